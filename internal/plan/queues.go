package plan

import (
	"cmp"
	"maps"
	"math"

	"k8s.io/apimachinery/pkg/api/resource"

	"caldera/internal/spec"
)

// Queue is what a queue gets at peak, while every queue is busy.
type Queue struct {
	Name   string `json:"name"`
	Parent string `json:"parent,omitempty"`
	// Weight and WeightPercent are there only where queues share by weight.
	Weight        int     `json:"weight,omitempty"`
	WeightPercent float64 `json:"weightPercent,omitempty"`
	CPU           Share   `json:"cpu"`
	MemoryGiB     Share   `json:"memoryGiB"`
	GPUs          Share   `json:"gpus"`
}

// Share is a queue's part of one resource.
type Share struct {
	Share Figure `json:"share"`
	// Percent is of the peak.
	Percent Figure `json:"percent"`
	// Cap is the queue's own, or else that of the nearest queue above it.
	Cap *float64 `json:"cap,omitempty"`
}

// Team is a team's queue, and what that queue gets.
type Team struct {
	Name  string `json:"name"`
	Queue Queue  `json:"queue"`
	// TeamsInQueue is how many teams compete for that share, this one among them.
	TeamsInQueue int `json:"teamsInQueue"`
}

func queues(v spec.Volcano, peak Supply) []Queue {
	list := []Queue{}
	if !v.Enabled {
		return list
	}
	// Volcano makes `default` itself, and it competes like any other queue.
	all := map[string]spec.Queue{spec.DefaultQueue: {Weight: 1}}
	maps.Copy(all, v.Queues)
	names := spec.Keys(all)
	cpu := shares(v.Sharing, claims(all, names, "cpu", 1), peak.CPU)
	memory := shares(v.Sharing, claims(all, names, "memory", gib), peak.MemoryGiB)
	gpus := shares(v.Sharing, claims(all, names, spec.GPUResource, 1), peak.GPUs)
	weights := 0
	for _, queue := range all {
		weights += queue.Weight
	}
	for i, name := range names {
		queue := Queue{Name: name, Parent: all[name].Parent, CPU: cpu[i], MemoryGiB: memory[i], GPUs: gpus[i]}
		if v.Sharing != spec.SharingCapacity {
			queue.Weight = all[name].Weight
			queue.WeightPercent = round(100*float64(queue.Weight)/float64(max(weights, 1)), 3)
		}
		list = append(list, queue)
	}
	return list
}

// claim is what a queue asks of one resource. Without a cap, limit is infinite.
type claim struct{ weight, guarantee, deserved, limit float64 }

func claims(all map[string]spec.Queue, names []string, resourceName string, unit float64) []claim {
	amount := func(resources spec.Resources) float64 {
		quantity, _ := resource.ParseQuantity(resources[resourceName])
		return quantity.AsApproximateFloat64() / unit
	}
	list := make([]claim, len(names))
	for i, name := range names {
		queue := all[name]
		list[i] = claim{float64(queue.Weight), amount(queue.Guarantee), amount(queue.Deserved), math.Inf(1)}
		const maxDepth = 5
		for range maxDepth {
			if _, capped := queue.Capability[resourceName]; capped {
				list[i].limit = amount(queue.Capability)
				break
			}
			queue = all[queue.Parent]
		}
	}
	return list
}

func shares(sharing string, claims []claim, peak Figure) []Share {
	level := fillLevel(claims, peak.Value)
	list := make([]Share, len(claims))
	for i, c := range claims {
		share := Share{Share: unknown, Percent: unknown}
		switch {
		case sharing == spec.SharingCapacity:
			share.Share = Figure{Value: c.deserved}
		case !peak.Unknown:
			share.Share = Figure{Value: c.at(level)}
		}
		if !peak.Unknown {
			share.Percent = Figure{Value: 100 * share.Share.Value / cmp.Or(peak.Value, math.Inf(1))}
		}
		if !math.IsInf(c.limit, 1) {
			share.Cap = new(round(c.limit, 3))
		}
		list[i] = share
	}
	return list
}

// at is what the queue gets when one unit of weight is worth level.
func (c claim) at(level float64) float64 { return max(c.guarantee, min(c.weight*level, c.limit)) }

// fillLevel finds the worth of a unit of weight that uses the total up, so that what a capped queue
// cannot take goes to the others. It bisects a fixed number of times, which keeps the plan linear.
func fillLevel(claims []claim, total float64) float64 {
	low, high := 0.0, total
	for range 64 {
		level, used := (low+high)/2, 0.0
		for _, c := range claims {
			used += c.at(level)
		}
		if used > total {
			high = level
		} else {
			low = level
		}
	}
	return low
}

func teams(all map[string]spec.Team, queues []Queue) []Team {
	byName, members := make(map[string]Queue, len(queues)), map[string]int{}
	for _, queue := range queues {
		byName[queue.Name] = queue
	}
	for _, team := range all {
		members[team.Queue]++
	}
	list := []Team{}
	for _, name := range spec.Keys(all) {
		queue := all[name].Queue
		list = append(list, Team{name, byName[queue], members[queue]})
	}
	return list
}
