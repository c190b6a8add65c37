package check

import (
	"slices"
	"strings"

	"caldera/internal/catalog"
	"caldera/internal/finding"
	"caldera/internal/spec"
)

const (
	ovhMaxMin            = 100
	ovhMaxMax            = 999
	ovhAdvisedPoolNodes  = 100
	maxAntiAffinityNodes = 5
)

func (c *checker) ovhPool(key, path string, pool spec.Pool) {
	c.name(path, key, ovhPoolName)
	switch {
	case pool.Min > ovhMaxMin:
		c.Errorf(path+".min", "%d is more than OVH allows; use at most %d, or split the pool", pool.Min, ovhMaxMin)
	case pool.Max > ovhMaxMax:
		c.Errorf(path+".max", "%d is more than OVH allows; use at most %d, or split the pool", pool.Max, ovhMaxMax)
	case pool.Max > ovhAdvisedPoolNodes:
		c.Warnf(path+".max", "OVH may stop a pool at %d nodes; split it", ovhAdvisedPoolNodes)
	case pool.System && pool.Max == 0:
		c.Errorf(path+".max", "the system pool has no node for the add-ons; use 1 or more")
	case pool.System && pool.Min == 0:
		c.Warnf(path+".min", "the system pool starts with no node, so the add-ons may time out waiting for one; use 1 or more")
	}
	if pool.AntiAffinity && pool.Max > maxAntiAffinityNodes {
		c.Errorf(path+".max", "a pool with `antiAffinity` holds %d nodes at most; lower `max`, or split the pool", maxAntiAffinityNodes)
	}
	if pool.MonthlyBilled && pool.Autoscales() {
		c.Warnf(path+".monthlyBilled", "each node that the autoscaler adds is billed by the month; set `max` to `min`, or bill by the hour")
	}
	c.ovhFlavor(path, pool)
	c.ovhZones(path+".zones", pool.Zones)
}

func (c *checker) ovhFlavor(path string, pool spec.Pool) {
	flavor, _ := catalog.OVHFlavor(pool.Size)
	region, _ := catalog.OVH.Region(c.Cluster.Region)
	if pool.MonthlyBilled && flavor.HourlyOnly {
		c.Warnf(path+".monthlyBilled", "OVH lists no monthly price for %s, and may refuse it; bill by the hour", pool.Size)
	}
	if region.Name != "" && len(flavor.Regions) > 0 && !slices.Contains(flavor.Regions, region.Name) {
		c.Warnf(path+".size", "the catalog lists %s in %s only; check in OVH's console that %s sells it",
			pool.Size, strings.Join(flavor.Regions, ", "), region.Name)
	}
	if pool.Min > 0 && (strings.HasPrefix(pool.Size, "t1-") || strings.HasPrefix(pool.Size, "t2-")) {
		c.Warnf(path+".size", "t1 and t2 nodes can take over an hour to start, longer than the provider waits; set `min: 0`, or use another flavor")
	}
}

func (c *checker) ovhZones(path string, zones []string) {
	region, known := catalog.OVH.Region(c.Cluster.Region)
	switch {
	case known && len(region.Zones) == 0 && len(zones) > 0:
		c.Errorf(path, "%s has no zones; remove this key", region.Name)
	case len(zones) > 1:
		c.Errorf(path, "an OVH pool lives in one zone; make a pool for each")
	case len(region.Zones) == 0:
	case len(zones) == 0 && !c.given(path):
		c.Errorf(path, "each pool in %s needs a zone; use %s", region.Name, finding.OneOf(region.Zones))
	case len(zones) == 1 && !slices.Contains(region.Zones, zones[0]):
		c.Errorf(path, "%q is not a zone of %s; use %s", zones[0], region.Name, finding.OneOf(region.Zones))
	}
}
