package check

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"caldera/internal/finding"
)

const schedulerConfigKey = "custom.scheduler_config_override"

// The names that Volcano 1.15 registers.
var (
	schedulerActions = strings.Fields("enqueue allocate backfill preempt reclaim shuffle gangpreempt gangreclaim")
	schedulerPlugins = strings.Fields(`binpack capacity cdp conformance deviceshare drf extender gang network-topology-aware nodegroup
		nodeorder numa-aware overcommit pdb predicates priority proportion rescheduling
		resource-strategy-fit resourcequota sla task-topology tdm usage`)
)

// schedulerConfig checks a scheduler config of the user's own. Volcano only logs a mistake in one, and carries on.
func (c *checker) schedulerConfig() {
	const path = "charts.volcano.values." + schedulerConfigKey
	const maxBytes = 16 << 10 // Past any real config, and short of where the YAML library gets slow.
	value := helmValue(c.Charts.Volcano, schedulerConfigKey)
	text, isText := value.(string)
	if value == nil || isText && (text == "" || len(text) > maxBytes) {
		return
	}
	var config struct {
		Actions string
		Tiers   []struct{ Plugins []struct{ Name string } }
	}
	if !isText || yaml.Unmarshal([]byte(text), &config) != nil {
		c.Errorf(path, "this is not a scheduler config as YAML text; write `|`, then the `actions` and `tiers` below it")
		return
	}
	var actions, plugins []string
	for action := range strings.SplitSeq(config.Actions, ",") {
		actions = append(actions, strings.TrimSpace(action))
	}
	for _, tier := range config.Tiers {
		for _, plugin := range tier.Plugins {
			plugins = append(plugins, plugin.Name)
		}
	}
	c.schedulerNames(path, "an action", actions, schedulerActions)
	c.schedulerNames(path, "a plugin", plugins, schedulerPlugins)
	if slices.Contains(plugins, "capacity") && slices.Contains(plugins, "proportion") {
		c.Errorf(path, "the plugins capacity and proportion conflict; keep the one that matches `volcano.sharing`")
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(actions, name) })
	}
	if has("preempt", "reclaim") && has("gangpreempt", "gangreclaim") {
		c.Errorf(path, "gangpreempt and gangreclaim must not be mixed with preempt and reclaim; keep one pair")
	}
}

// schedulerNames only warns, since another version of Volcano may know more.
func (c *checker) schedulerNames(path, kind string, names, known []string) {
	for _, name := range names {
		if !slices.Contains(known, name) {
			c.Warnf(path, "this names %s that Volcano does not know, so some or all of it would be ignored; %s", kind, finding.Suggest(name, known))
		}
	}
}
