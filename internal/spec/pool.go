package spec

import (
	"fmt"
	"strconv"
	"strings"
)

// PoolLabel is the node label that holds a pool's key. It outlives a replacement of the pool.
const PoolLabel = "caldera/pool"

// Pool is a group of like nodes.
type Pool struct {
	// An Azure size or an OVH flavor.
	Size string `json:"size" required:"always" hint:"a size, such as Standard_D4ds_v5 on AKS or b3-16 on OVH"`
	// The fewest nodes.
	Min int `json:"min" default:"1" range:"0 1000"`
	// The most nodes. Above `min`, the pool autoscales. Unset, it is `min`, or 1 if that is 0.
	Max int `json:"max" range:"0 1000"`
	// Hosts the add-ons. A lone pool is the system pool; of several, exactly one says so.
	System bool `json:"system"`
	// Labels for the nodes.
	Labels map[string]string `json:"labels"`
	// Taints for the nodes, as `key=value:Effect` or `key:Effect`.
	Taints []string `json:"taints" form:"taint"`
	// Availability zones.
	Zones []string `json:"zones" form:"zone"`
	// GPUs on each node. Only for a size that the catalog lacks.
	GPUs int `json:"gpus" range:"0 64"`
	// Uses spot VMs, which Azure may take back at any time.
	Spot bool `json:"spot" only:"aks"`
	// The most pods on a node.
	MaxPods int `json:"maxPods" only:"aks" default:"50" range:"10 250"`
	// Extra nodes during an upgrade, as a number or a percentage. Spot pools take none.
	Surge string `json:"surge" only:"aks regular" default:"10%" form:"amount"`
	// The size of the OS disk. It is ephemeral where it fits the VM's own disk.
	DiskGiB int `json:"diskGiB" only:"aks" range:"0 2048"`
	// Encrypts the VM's own disks and caches. The subscription needs the `EncryptionAtHost` feature.
	HostEncryption bool `json:"hostEncryption" only:"aks"`
	// Puts each node on a different host. Five nodes at most.
	AntiAffinity bool `json:"antiAffinity" only:"ovh"`
	// Bills the nodes by the month.
	MonthlyBilled bool `json:"monthlyBilled" only:"ovh"`
}

// Autoscales reports whether the cloud's autoscaler owns the pool's node count.
func (p Pool) Autoscales() bool { return p.Max > p.Min }

// SurgeNodes is how many nodes an upgrade adds to the pool at its maximum. Percentages round up.
func (p Pool) SurgeNodes() int {
	digits, percent := strings.CutSuffix(p.Surge, "%")
	n, err := strconv.Atoi(digits)
	switch {
	case err != nil:
		return 0
	case percent:
		return (p.Max*n + 99) / 100
	}
	return n
}

// Taint is one of Pool.Taints, in parts.
type Taint struct{ Key, Value, Effect string }

// ParseTaint splits `key=value:Effect`. A missing part comes back empty.
func ParseTaint(text string) Taint {
	pair, effect, _ := strings.Cut(text, ":")
	key, value, _ := strings.Cut(pair, "=")
	return Taint{Key: key, Value: value, Effect: effect}
}

// SystemPool returns the key of the pool that hosts the add-ons, or "" if there is none.
func (s Spec) SystemPool() string {
	for _, key := range Keys(s.NodePools) {
		if s.NodePools[key].System {
			return key
		}
	}
	return ""
}

// HasGPUs reports whether any pool has GPUs.
func (s Spec) HasGPUs() bool {
	for _, pool := range s.NodePools {
		if pool.GPUs > 0 {
			return true
		}
	}
	return false
}

// PoolName is the pool's name in the cloud. It ends in a digest of the fields that the cloud cannot change,
// so an edit to one of them names a new pool, which is created before the old one is deleted.
// AKS's system pool is part of the cluster and cannot be swapped, so it keeps its key.
//
// Deployed pools carry these names: what goes into the digest must never change.
func (s Spec) PoolName(key string) string {
	p := s.NodePools[key]
	digest := Digest(4, fmt.Sprintln(key, strings.ToLower(p.Size), p.Zones, p.Spot, p.MaxPods, p.DiskGiB,
		p.HostEncryption, p.AntiAffinity, p.MonthlyBilled))
	switch {
	case s.Cloud == OVH:
		return key[:min(len(key), 46)] + "-" + digest
	case p.System:
		return key
	}
	return key[:min(len(key), 8)] + digest
}
