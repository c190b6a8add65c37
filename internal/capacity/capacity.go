// Package capacity works out what a stack's pools supply, and the addresses that they take.
// The checks, the judgement of a change and `caldera plan` all use these sums, so they cannot disagree.
package capacity

import (
	"caldera/internal/catalog"
	"caldera/internal/spec"
)

const (
	mib = 1 << 20
	gib = 1 << 30
)

// Amount is what pods can use, on one node or on many.
type Amount struct {
	Nodes       int64
	MilliCPU    int64
	MemoryBytes int64
	GPUs        int64
	// Partial says that some nodes have a size that the catalog lacks, so CPU and memory are lower bounds.
	Partial bool
}

// Times returns n of a.
func (a Amount) Times(n int) Amount {
	k := int64(n)
	return Amount{a.Nodes * k, a.MilliCPU * k, a.MemoryBytes * k, a.GPUs * k, a.Partial && n > 0}
}

// Plus returns a and b together.
func (a Amount) Plus(b Amount) Amount {
	return Amount{a.Nodes + b.Nodes, a.MilliCPU + b.MilliCPU, a.MemoryBytes + b.MemoryBytes, a.GPUs + b.GPUs,
		a.Partial || b.Partial}
}

// Node returns what is allocatable on one of a pool's nodes: its size, less what the cloud reserves.
func Node(cloud spec.Cloud, pool spec.Pool) Amount {
	size, known := catalog.For(cloud).Size(pool.Size)
	if !known {
		return Amount{Nodes: 1, GPUs: int64(pool.GPUs), Partial: true}
	}
	cores, memory := int64(size.VCPUs), int64(size.MemoryGiB)*gib
	reservedCPU, reservedMemory := 150+5*cores, int64(1590*mib) // OVH
	if cloud == spec.AKS {
		reservedCPU, reservedMemory = aksReservedCPU(cores), aksReservedMemory(memory, int64(pool.MaxPods))
	}
	return Amount{Nodes: 1, MilliCPU: 1000*cores - reservedCPU, MemoryBytes: memory - reservedMemory, GPUs: int64(size.GPUs)}
}

// Totals returns what is allocatable with every pool at its minimum, and at its maximum.
func Totals(s spec.Spec) (idle, peak Amount) {
	for _, pool := range s.NodePools {
		node := Node(s.Cloud, pool)
		idle, peak = idle.Plus(node.Times(pool.Min)), peak.Plus(node.Times(pool.Max))
	}
	return idle, peak
}

// aksReservedCPU follows AKS's table: 60m for one core, 100m for two, 140m for four, then 10m a core.
func aksReservedCPU(cores int64) int64 {
	if cores <= 2 {
		return 20 + 40*cores
	}
	return 100 + 10*cores
}

// aksReservedMemory is the rule from Kubernetes 1.29 on, with the eviction threshold.
func aksReservedMemory(memory, maxPods int64) int64 {
	const eviction = 100 * mib
	return min((20*maxPods+50)*mib, memory/4) + eviction
}
