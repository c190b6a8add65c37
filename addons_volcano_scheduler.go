package main

import (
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
	requests := func(cpu, memory string) values { return values{"requests": values{"cpu": cpu, "memory": memory}} }
	return values{
		"scheduler_config_override": string(config),
		"scheduler_resources":       requests("200m", "256Mi"),
		"controller_resources":      requests("100m", "128Mi"),
		"admission_resources":       requests("50m", "64Mi"),
	}, err
}

func schedulerActions(s spec.Spec) []string {
	// enqueue creates no pods for a gang larger than the present cluster, so an autoscaler would never see it.
	mayGrow := !s.Managed()
	for _, pool := range s.NodePools {
		mayGrow = mayGrow || pool.Autoscales()
	}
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
	placement := []plugin{{Name: "drf", EnablePreemptable: off}, {Name: "predicates"}, sharing, {Name: "nodeorder"}}
	if volcano.Binpack {
		placement = append(placement, plugin{Name: "binpack", Arguments: map[string]any{
			"binpack.weight":                        10,
			"binpack.resources":                     spec.GPUResource,
			"binpack.resources." + spec.GPUResource: 10,
		}})
	}
	return []tier{
		// gang offers only the pods above a job's minimum as victims, and a training job has none.
		{Plugins: []plugin{{Name: "priority"}, {Name: "gang", EnablePreemptable: off, EnableReclaimable: off}, {Name: "conformance"}}},
		{Plugins: placement},
	}
}
