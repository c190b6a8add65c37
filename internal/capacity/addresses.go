package capacity

import (
	"fmt"
	"math/bits"
	"net/netip"
	"strings"

	"caldera/internal/spec"
)

const (
	azureReserved    = 5   // addresses that Azure keeps in each subnet
	ovhReserved      = 3   // at least: the network, broadcast and gateway addresses
	smallestSubnet   = 29  // the longest prefix that Azure takes
	overlayPerNode   = 256 // a /24
	podBatch         = 16  // a node takes pod addresses this many at a time,
	podBatchHeadroom = 8   // whenever fewer than this are free
)

// Term is one pool's part of a sum: (Nodes + Surge) x PerNode.
type Term struct {
	Pool                  string
	Nodes, Surge, PerNode int64
}

// Addresses is the term's value.
func (t Term) Addresses() int64 { return (t.Nodes + t.Surge) * t.PerNode }

// String reads `work (8 + 1 surge) x 31`.
func (t Term) String() string {
	text := fmt.Sprintf("%s %d", t.Pool, t.Nodes)
	if t.Surge > 0 {
		text = fmt.Sprintf("%s (%d + %d surge)", t.Pool, t.Nodes, t.Surge)
	}
	if t.PerNode != 1 {
		text += fmt.Sprintf(" x %d", t.PerNode)
	}
	return text
}

// Sum is the addresses that several pools take.
type Sum []Term

// Total is the sum's value.
func (s Sum) Total() (total int64) {
	for _, term := range s {
		total += term.Addresses()
	}
	return total
}

// String reads `system 2 x 31 + work (8 + 1 surge) x 31 = 341`. A long sum shows its first terms.
func (s Sum) String() string {
	const shown = 6
	var terms []string
	for _, term := range s[:min(len(s), shown)] {
		terms = append(terms, term.String())
	}
	if len(s) > shown {
		terms = append(terms, fmt.Sprintf("%d for the rest", s[shown:].Total()))
	}
	return fmt.Sprintf("%s = %d", strings.Join(terms, " + "), s.Total())
}

// Demand is what the pools ask of one range, each at its maximum and in the middle of an upgrade.
type Demand struct {
	// Path is the range's key, such as `network.nodeSubnet`.
	Path string
	// Range is the zero Prefix for a subnet given by its id, whose size is not known.
	Range netip.Prefix
	// Reserved is how many of the range's addresses the cloud keeps.
	Reserved int64
	// Floor must fit, or the cloud refuses the pools.
	Floor Sum
	// Full is the demand with every node full of pods. It is above Floor only in a pod subnet.
	Full Sum
}

// Known reports whether the range's size is known.
func (d Demand) Known() bool { return d.Range.IsValid() && d.Range.Addr().Is4() }

// Usable is how many addresses the range offers, or 0 if that is not known.
func (d Demand) Usable() int64 {
	if !d.Known() {
		return 0
	}
	return max(0, 1<<(32-d.Range.Bits())-d.Reserved)
}

// Fits reports whether the range holds sum. A range of unknown size is taken to.
func (d Demand) Fits(sum Sum) bool { return !d.Known() || sum.Total() <= d.Usable() }

// SmallestPrefix returns the length of the smallest range that holds sum: 23 for a /23.
func (d Demand) SmallestPrefix(sum Sum) int {
	hostBits := bits.Len64(uint64(max(1, sum.Total()+d.Reserved) - 1))
	return max(0, min(32-hostBits, smallestSubnet))
}

// Addresses returns the demand on each range that nodes or pods draw from, the nodes' subnet first.
func Addresses(s spec.Spec) []Demand {
	perNode := func(n int64) func(spec.Pool) int64 { return func(spec.Pool) int64 { return n } }
	demand := func(path string, prefix netip.Prefix, reserved int64, each func(spec.Pool) int64) Demand {
		sum := sumPools(s.NodePools, each)
		return Demand{Path: path, Range: prefix, Reserved: reserved, Floor: sum, Full: sum}
	}
	network := s.Network
	switch {
	case s.Cloud == spec.OVH && network.NodeSubnet.IsValid():
		return []Demand{demand("network.nodeSubnet", network.NodeSubnet, ovhReserved, perNode(1))}
	case s.Cloud != spec.AKS:
		return nil
	case network.Mode == spec.ModeNodeSubnet:
		return []Demand{demand("network.nodeSubnet", network.NodeSubnet, azureReserved, nodeAndPods)}
	}
	nodes := demand("network.nodeSubnet", network.NodeSubnet, azureReserved, perNode(1))
	if network.Mode == spec.ModeOverlay {
		return []Demand{nodes, demand("network.podCidr", network.PodCIDR, 0, perNode(overlayPerNode))}
	}
	pods := demand("network.podSubnet", network.PodSubnet, azureReserved, perNode(podBatch))
	pods.Full = sumPools(s.NodePools, fullNodeBatches)
	return []Demand{nodes, pods}
}

func nodeAndPods(pool spec.Pool) int64 { return int64(pool.MaxPods) + 1 }

func fullNodeBatches(pool spec.Pool) int64 {
	return (int64(pool.MaxPods) + podBatchHeadroom + podBatch - 1) / podBatch * podBatch
}

func sumPools(pools map[string]spec.Pool, perNode func(spec.Pool) int64) Sum {
	sum := make(Sum, 0, len(pools))
	for _, key := range spec.Keys(pools) {
		pool := pools[key]
		sum = append(sum, Term{Pool: key, Nodes: int64(pool.Max), Surge: int64(Surge(pool)), PerNode: perNode(pool)})
	}
	return sum
}

// Surge is how many nodes an upgrade adds to a pool at its maximum. Spot pools take none.
func Surge(pool spec.Pool) int {
	if pool.Spot {
		return 0
	}
	return pool.SurgeNodes()
}
