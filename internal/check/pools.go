package check

import (
	"strconv"
	"strings"

	"caldera/internal/catalog"
	"caldera/internal/spec"
)

func (c *checker) pools() {
	for _, key := range spec.Keys(c.NodePools) {
		pool, path := c.NodePools[key], "nodePools."+key
		if pool.Min > pool.Max && c.known(path+".min") {
			c.Errorf(path+".max", "%d is below `min`, which is %d; raise `max`, or lower `min`", pool.Max, pool.Min)
		}
		if pool.System && pool.GPUs > 0 {
			c.Warnf(path, "the system pool has GPUs, so the add-ons keep a costly node running; add a small pool with `system: true`")
		}
		c.size(path, pool)
		c.labels(path+".labels", pool)
		c.taints(path+".taints", pool)
		if c.Cloud == spec.AKS {
			c.aksPool(key, path, pool)
		} else {
			c.ovhPool(key, path, pool)
		}
	}
	c.oneSystemPool()
	c.clusterSize()
}

func (c *checker) oneSystemPool() {
	system, certain := c.SystemPool(), true
	for _, key := range spec.Keys(c.NodePools) {
		path := "nodePools." + key + ".system"
		certain = certain && c.known(path)
		if c.NodePools[key].System && key != system {
			c.Errorf(path, "%q is the system pool too; keep `system: true` on one pool", system)
		}
	}
	if len(c.NodePools) > 0 && system == "" && certain {
		c.Errorf("nodePools", "no pool hosts the add-ons; set `system: true` on one that always runs")
	}
}

// maxNodes is each plan's limit. OVH's is advice.
var maxNodes = map[spec.Cloud]map[string]int{
	spec.AKS: {spec.TierFree: 1000, spec.TierStandard: 5000},
	spec.OVH: {spec.TierFree: 100, spec.TierStandard: 500},
}

func (c *checker) clusterSize() {
	nodes := 0
	for _, pool := range c.NodePools {
		nodes += pool.Max
	}
	switch limit := maxNodes[c.Cloud][c.Cluster.Tier]; {
	case nodes <= limit, !c.known("cluster.tier"):
	case c.Cloud == spec.OVH:
		c.Warnf("nodePools", "the pools can grow to %d nodes, and OVH advises %d on the %s plan; lower their `max`", nodes, limit, c.Cluster.Tier)
	case c.Cluster.Tier == spec.TierFree:
		c.Errorf("nodePools", "the pools can grow to %d nodes, and the free tier allows %d; lower their `max`, or set `cluster.tier: standard`", nodes, limit)
	default:
		c.Errorf("nodePools", "the pools can grow to %d nodes, and AKS allows %d; lower their `max`", nodes, limit)
	}
}

// size warns of a size that the catalog lacks, and refuses only what cannot be one of this cloud's.
func (c *checker) size(poolPath string, pool spec.Pool) {
	path, sizes := poolPath+".size", catalog.For(c.Cloud)
	if _, known := sizes.Size(pool.Size); known {
		c.catalogGPUs(poolPath+".gpus", pool)
		return
	}
	_, ofOVH := catalog.OVHFlavor(pool.Size)
	prefixed, lacksPrefix := sizes.Size("Standard_" + pool.Size)
	switch {
	case pool.Size == "":
	case ofOVH:
		c.Errorf(path, "%q is an OVH flavor; use an Azure size, such as Standard_D4ds_v5", pool.Size)
	case c.Cloud == spec.OVH && strings.HasPrefix(pool.Size, "standard_"):
		c.Errorf(path, "%q is an Azure size; use an OVH flavor, such as b3-16", pool.Size)
	case lacksPrefix:
		c.Errorf(path, "%q is only part of a size's name; use %q", pool.Size, prefixed.Name)
	case c.Cloud == spec.AKS && isUnsupportedGPUSize(pool.Size):
		c.Errorf(path, "AKS does not support the NVv4 series, and the NCv3 series is retired; use another, such as Standard_NC4as_T4_v3")
	default:
		c.Warnf(path, "the catalog has no size %q, so its capacity and price are not counted; %s", pool.Size,
			orElse(pool.Size, sizes.SizeNames(), "check that the region sells it, and set `gpus` if it has any"))
	}
}

var isUnsupportedGPUSize = pattern(`^(?i)Standard_(NV\d+as_v4|NC\d+r?s_v3)$`)

// catalogGPUs lets a right `gpus` pass, so that a newer catalog does not break a stack.
func (c *checker) catalogGPUs(path string, pool spec.Pool) {
	if source, _ := c.decoded.Source(path); c.given(path) {
		if n, _ := strconv.Atoi(strings.TrimSpace(source.Text)); n != pool.GPUs {
			c.Errorf(path, "%s has %d, so this count would be ignored; remove this key", pool.Size, pool.GPUs)
		}
	}
}
