package main

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"caldera/internal/spec"
)

// schedulerConfig is Volcano's volcano-scheduler.conf. Volcano ignores a bad one in silence, hence the types.
type schedulerConfig struct {
	Actions string `yaml:"actions"`
	Tiers   []tier `yaml:"tiers"`
}

type tier struct {
	Plugins []plugin `yaml:"plugins"`
}

// plugin has each switch on unless it is set to false, except for the hierarchy.
type plugin struct {
	Name              string         `yaml:"name"`
	EnablePreemptable *bool          `yaml:"enablePreemptable,omitempty"`
	EnableReclaimable *bool          `yaml:"enableReclaimable,omitempty"`
	EnableHierarchy   bool           `yaml:"enableHierarchy,omitempty"`
	Arguments         map[string]any `yaml:"arguments,omitempty"`
}

// schedulerValues returns the chart's `custom` values that decide how Volcano schedules, and with what resources.
func schedulerValues(s spec.Spec) (values, error) {
	config, err := yaml.Marshal(schedulerConfig{Actions: strings.Join(schedulerActions(s), ", "), Tiers: schedulerTiers(s.Volcano)})
	scale := volcanoScale(s)
	requests := func(milliCPU, memoryMiB int) values {
		return values{"requests": values{"cpu": fmt.Sprint(milliCPU*scale, "m"), "memory": fmt.Sprint(memoryMiB*scale, "Mi")}}
	}
	return values{
		"scheduler_config_override": string(config),
		"scheduler_resources":       requests(200, 256),
		"controller_resources":      requests(100, 128),
		"admission_resources":       requests(50, 64),
		// The controllers create every pod, so their limit is the cluster's. The scheduler's own is 2,000 already.
		"controller_kube_api_qps":   100 * scale,
		"controller_kube_api_burst": 200 * scale,
		"controller_worker_threads": 3 * scale,
	}, err
}

// volcanoScale sizes Volcano for the most nodes that the cluster can have. It moves in steps, since a change
// restarts Volcano's pods.
func volcanoScale(s spec.Spec) int {
	peak := 0
	for _, pool := range s.NodePools {
		peak += pool.Max
	}
	switch {
	case peak > 500:
		return 4
	case peak > 100:
		return 2
	}
	return 1
}

func schedulerActions(s spec.Spec) []string {
	// enqueue creates no pods for a gang larger than the present cluster, so an autoscaler would never see it.
	mayGrow := !s.Managed()
	for _, pool := range s.NodePools {
		mayGrow = mayGrow || pool.Autoscales()
	}
	// It also hides waiting jobs from reclaim and preempt.
	var actions []string
	if !mayGrow && !s.Volcano.Preemption {
		actions = append(actions, "enqueue")
	}
	actions = append(actions, "allocate")
	if s.Volcano.Preemption {
		actions = append(actions, "reclaim", "preempt")
	}
	return append(actions, "backfill")
}

func schedulerTiers(volcano spec.Volcano) []tier {
	off := new(false)
	sharing := plugin{Name: "proportion"}
	if volcano.Sharing == spec.SharingCapacity {
		sharing = plugin{Name: "capacity", EnableHierarchy: true}
	}
	plugins := []plugin{
		{Name: "priority"},
		// gang offers only the pods above a job's minimum as victims, and a training job has none.
		{Name: "gang", EnablePreemptable: off, EnableReclaimable: off},
		{Name: "conformance"},
		{Name: "drf", EnablePreemptable: off},
		{Name: "predicates"},
		sharing,
		{Name: "nodeorder"},
	}
	if volcano.Binpack {
		// The weight must outvote nodeorder, which prefers the emptiest node.
		plugins = append(plugins, plugin{Name: "binpack", Arguments: map[string]any{
			"binpack.weight":                        10,
			"binpack.resources":                     spec.GPUResource,
			"binpack.resources." + spec.GPUResource: 10,
		}})
	}
	// One tier, because the first tier that names victims decides alone. In a tier before the queues' shares,
	// conformance would offer up every pod, also those of a queue within its share.
	return []tier{{Plugins: plugins}}
}
