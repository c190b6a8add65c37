// Package plan says, offline, what a stack gives and what it costs: capacity, quota, addresses, shares and prices.
package plan

import (
	"cmp"
	"net/netip"

	"caldera/internal/capacity"
	"caldera/internal/catalog"
	"caldera/internal/spec"
)

// Plan is the whole report. Its JSON form is what `caldera plan --json` prints.
// Idle means every pool at its minimum, and peak every pool at its maximum.
type Plan struct {
	Cloud   spec.Cloud `json:"cloud"`
	Cluster string     `json:"cluster,omitempty"`
	Region  string     `json:"region,omitempty"`
	Pools   []Pool     `json:"pools"`
	Idle    Supply     `json:"idle"`
	Peak    Supply     `json:"peak"`
	Quotas  []Quota    `json:"quotas"`
	// QuotaCommand shows the subscription's quotas as they are today.
	QuotaCommand string  `json:"quotaCommand,omitempty"`
	Ranges       []Range `json:"ranges"`
	Queues       []Queue `json:"queues"`
	Teams        []Team  `json:"teams"`
	// Costs has one entry for each cloud that sends a bill.
	Costs []Cost `json:"costs"`

	spec spec.Spec
}

// Pool is what one pool supplies.
type Pool struct {
	Name string `json:"name"`
	Size string `json:"size"`
	Spot bool   `json:"spot"`
	Idle Supply `json:"idle"`
	Peak Supply `json:"peak"`
}

// Supply is what is allocatable to pods on some nodes.
type Supply struct {
	Nodes     Figure `json:"nodes"`
	CPU       Figure `json:"cpu"`
	MemoryGiB Figure `json:"memoryGiB"`
	GPUs      Figure `json:"gpus"`
}

// Range is the use of one address range at peak, in the middle of an upgrade.
type Range struct {
	Key    string       `json:"key"`
	CIDR   netip.Prefix `json:"cidr"`
	Usable Figure       `json:"usable"`
	Needed int64        `json:"needed"`
	// NeededFull is the use with every node full of pods. It is above Needed only in a pod subnet.
	NeededFull int64 `json:"neededFull"`
}

// New works out the plan of a spec that has passed the checks.
func New(s spec.Spec) Plan {
	p := Plan{Cloud: s.Cloud, Region: s.Cluster.Region, Pools: []Pool{}, Ranges: []Range{}, spec: s}
	if s.Cloud != spec.None {
		p.Cluster = s.Cluster.Name
	}
	for _, key := range spec.Keys(s.NodePools) {
		pool := s.NodePools[key]
		node := capacity.Node(s.Cloud, pool)
		p.Pools = append(p.Pools, Pool{key, pool.Size, pool.Spot, supply(node.Times(pool.Min)), supply(node.Times(pool.Max))})
	}
	idle, peak := capacity.Totals(s)
	p.Idle, p.Peak = supply(idle), supply(peak)
	if s.Cloud == spec.Existing {
		p.Idle = Supply{unknown, unknown, unknown, unknown}
		p.Peak = p.Idle
	}
	for _, d := range capacity.Addresses(s) {
		usable := Figure{Value: float64(d.Usable()), Unknown: !d.Known()}
		p.Ranges = append(p.Ranges, Range{d.Path, d.Range, usable, d.Floor.Total(), d.Full.Total()})
	}
	p.Quotas, p.QuotaCommand = quotas(s)
	p.Queues = queues(s.Volcano, p.Peak)
	p.Teams = teams(s.Teams, p.Queues)
	p.Costs = costs(s)
	return p
}

func supply(a capacity.Amount) Supply {
	return Supply{
		Nodes:     Figure{Value: float64(a.Nodes)},
		CPU:       Figure{Value: float64(a.MilliCPU) / 1000, Unknown: a.Partial},
		MemoryGiB: Figure{Value: float64(a.MemoryBytes) / gib, Unknown: a.Partial},
		GPUs:      Figure{Value: float64(a.GPUs)},
	}
}

// Quota is what the pools ask of one of Azure's vCPU quotas.
type Quota struct {
	Name      string `json:"name"`
	Peak      Figure `json:"peak"`
	WithSurge Figure `json:"withSurge"`
}

// Beside its family's quota, a regular VM counts against the region's total. A spot VM counts against neither.
const (
	regionalQuota = "cores"
	spotQuota     = "lowPriorityCores"
)

func quotas(s spec.Spec) (list []Quota, command string) {
	list = []Quota{}
	if s.Cloud != spec.AKS {
		return list, ""
	}
	byName := map[string]Quota{}
	for _, pool := range s.NodePools {
		size, known := catalog.AzureSize(pool.Size)
		vcpus := Figure{Value: float64(size.VCPUs), Unknown: !known}
		names := []string{cmp.Or(size.Family, "the family of "+pool.Size), regionalQuota}
		if pool.Spot {
			names = []string{spotQuota}
		}
		for _, name := range names {
			q := byName[name]
			byName[name] = Quota{name, q.Peak.plus(vcpus.times(pool.Max)), q.WithSurge.plus(vcpus.times(pool.Max + capacity.Surge(pool)))}
		}
	}
	for _, name := range spec.Keys(byName) {
		if name != regionalQuota {
			list = append(list, byName[name])
		}
	}
	const columns = `"[].{quota:name.value, used:currentValue, limit:limit}"`
	return append(list, byName[regionalQuota]),
		"az vm list-usage --location " + shellWord(s.Cluster.Region) + " --query " + columns + " --output table"
}
