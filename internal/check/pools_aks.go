package check

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"caldera/internal/catalog"
	"caldera/internal/finding"
	"caldera/internal/spec"
)

const (
	reservedPoolName = "aksmanagedap"
	minPodsPerPool   = 30
	maxPoolNodes     = 1000
	minDiskGiB       = 30
	minVCPUs         = 2
	minSystemGiB     = 4
	advisedVCPUs     = 4
)

var (
	isSurge = pattern(`^([1-9]\d{0,2}|1000|([1-9]\d?|100)%)$`)
	isZone  = pattern(`^[1-9]$`)
	// An Azure size's name holds its vCPUs, except in a few old series where it is a model number, never a smaller one.
	vCPUsInName = regexp.MustCompile(`^(?i)Standard_[A-Z]+(\d+)`)
)

func (c *checker) aksPool(key, path string, pool spec.Pool) {
	if c.name(path, key, aksPoolName) && key == reservedPoolName {
		c.Errorf(path, "AKS keeps this name for a pool of its own; use another")
	}
	switch {
	case pool.Surge != "" && !isSurge(pool.Surge):
		c.Errorf(path+".surge", "%q is no valid surge; use 1 to %d nodes, or 1%% to 100%%", pool.Surge, maxPoolNodes)
	case pool.Max+pool.SurgeNodes() > maxPoolNodes:
		c.Warnf(path+".max", "%d nodes and a surge of %d pass a pool's limit of %d, which blocks upgrades at full size; lower `max`, or split the pool",
			pool.Max, pool.SurgeNodes(), maxPoolNodes)
	}
	if pool.DiskGiB > 0 && pool.DiskGiB < minDiskGiB {
		c.Warnf(path+".diskGiB", "AKS is likely to refuse a disk this small; use %d or more", minDiskGiB)
	}
	if pool.HostEncryption {
		c.Warnf(path+".hostEncryption", "this fails unless the subscription has the feature; register it once with "+
			"`az feature register --namespace Microsoft.Compute --name EncryptionAtHost`")
	}
	c.podsPerPool(path, pool)
	c.aksSize(path+".size", pool)
	c.aksZones(path+".zones", pool.Zones)
	if pool.System {
		c.aksSystemPool(path, pool)
	}
}

// podsPerPool refuses only a system pool, since Azure's pages disagree about the others.
func (c *checker) podsPerPool(path string, pool spec.Pool) {
	if pool.Min == 0 || pool.Min*pool.MaxPods >= minPodsPerPool || !c.known(path+".min") {
		return
	}
	report := c.Warnf
	if pool.System {
		report = c.Errorf
	}
	report(path+".maxPods", "`min` x `maxPods` is %d x %d = %d pods, and AKS wants room for %d in a pool; raise either",
		pool.Min, pool.MaxPods, pool.Min*pool.MaxPods, minPodsPerPool)
}

func (c *checker) aksSystemPool(path string, pool spec.Pool) {
	if pool.Spot {
		c.Errorf(path+".spot", "the system pool cannot be spot; add a regular pool with `system: true`")
	}
	switch pool.Min {
	case 0:
		c.Errorf(path+".min", "the system pool cannot scale to zero; use 1 or more, or add a pool with `system: true`")
	case 1:
		c.Warnf(path+".min", "with one system node, DNS and the add-ons stop whenever it does; Azure advises 2 or more")
	}
}

func (c *checker) aksSize(path string, pool spec.Pool) {
	size, known := catalog.AzureSize(pool.Size)
	if digits := vCPUsInName.FindStringSubmatch(pool.Size); !known && digits != nil {
		size.VCPUs, _ = strconv.Atoi(digits[1])
	} else if !known {
		return
	}
	switch {
	case pool.System && (size.VCPUs < minVCPUs || known && size.MemoryGiB < minSystemGiB):
		c.Errorf(path, "%s is too small for the system pool; use at least %d vCPUs and %d GiB", pool.Size, minVCPUs, minSystemGiB)
	case size.VCPUs < minVCPUs:
		c.Warnf(path, "AKS may refuse a size as small as %s; use at least %d vCPUs", pool.Size, minVCPUs)
	case pool.System && (size.VCPUs < advisedVCPUs || strings.HasPrefix(pool.Size, "Standard_B")):
		c.Warnf(path, "Azure advises %d vCPUs and no B series for the system pool; use a size such as Standard_D4ds_v5", advisedVCPUs)
	}
	if size.Retires != "" {
		c.Warnf(path, "%s retires on %s, and new subscriptions may get no quota for it; use a newer series", pool.Size, size.Retires)
	}
}

func (c *checker) aksZones(path string, zones []string) {
	region, known := catalog.Azure.Region(c.Cluster.Region)
	for _, zone := range zones {
		switch {
		case !isZone(zone):
			c.Errorf(path, "%q is not an Azure zone; use numbers in a list, such as [1, 2, 3]", zone)
		case known && len(region.Zones) == 0:
			c.Warnf(path, "the catalog lists no zones in %s; remove this key, unless the region has gained them", region.Name)
		case known && !slices.Contains(region.Zones, zone):
			c.Warnf(path, "the catalog lists no zone %s in %s; use %s", zone, region.Name, finding.OneOf(region.Zones))
		}
	}
}
