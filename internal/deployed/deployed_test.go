package deployed

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"caldera/internal/spec"
)

func ovhSpec(edit func(*spec.Spec)) spec.Spec {
	s := spec.Spec{
		Cloud:     spec.OVH,
		Cluster:   spec.Cluster{Region: "GRA11", Version: "1.34", Upgrades: spec.UpgradesPatch, Protect: true},
		NodePools: map[string]spec.Pool{"system": {Size: "b3-8", System: true}},
		Registry:  &spec.Registry{Kind: spec.RegistryOVH, Plan: "SMALL"},
	}
	if edit != nil {
		edit(&s)
	}
	return s
}

// afterRun opens the state that a second run, from before toward wanted, left. A nil in changes deletes the resource.
func afterRun(t *testing.T, before, wanted spec.Spec, changes Resources) *Stack {
	t.Helper()
	last := record{Format: format, Run: 2, ClusterUID: "first", PlanID: "small"}
	last.Before, _ = encode(before)
	last.Wanted, _ = encode(wanted)
	text, _ := json.Marshal(last)
	resources := Resources{
		startRef:                             {"record": string(text)},
		protectionRef:                        {"protect": before.Cluster.Protect},
		completionRef:                        {"run": 1.0, "inputs": map[string]any{"pool": "digest"}},
		ClusterRef(spec.OVH):                 {"url": "first", "version": "1.34"},
		{OVHPool, before.PoolName("system")}: {},
		registryRef:                          {"planId": "small"},
	}
	maps.Copy(resources, changes)
	maps.DeleteFunc(resources, func(_ Ref, outputs map[string]any) bool { return outputs == nil })
	stack, err := Open(resources)
	if err != nil {
		t.Fatal(err)
	}
	return stack
}

func TestWhatAHalfFailedRunLeftIsReadFromItsResources(t *testing.T) {
	upgrade := ovhSpec(func(s *spec.Spec) { s.Cluster.Version, s.Cluster.Protect, s.Registry.Plan = "1.35", false, "LARGE" })
	move := ovhSpec(func(s *spec.Spec) { s.Cluster.Region = "DE1" })
	resize := ovhSpec(func(s *spec.Spec) { s.NodePools["system"] = spec.Pool{Size: "b3-16", System: true} })
	cluster := ClusterRef(spec.OVH)
	for name, c := range map[string]struct {
		wanted  spec.Spec
		changes Resources
		holds   func(spec.Spec) bool
	}{
		"nothing reached": {upgrade, nil, func(s spec.Spec) bool {
			return s.Cluster.Version == "1.34" && s.Registry.Plan == "SMALL" && s.Cluster.Protect
		}},
		"the cluster reached": {upgrade, Resources{cluster: {"url": "first", "version": "1.35"}}, func(s spec.Spec) bool {
			return s.Cluster.Version == "1.35" && s.Registry.Plan == "SMALL"
		}},
		"the registry reached": {upgrade, Resources{registryRef: {"planId": "large"}}, func(s spec.Spec) bool { return s.Registry.Plan == "LARGE" }},
		"protection lifted":    {upgrade, Resources{protectionRef: {"protect": false}}, func(s spec.Spec) bool { return !s.Cluster.Protect }},
		"the old cluster left": {move, nil, func(s spec.Spec) bool { return s.Cluster.Region == "GRA11" }},
		"the new cluster made": {move, Resources{cluster: {"url": "second"}}, func(s spec.Spec) bool { return s.Cluster.Region == "DE1" }},
		"no cluster":           {move, Resources{cluster: nil}, func(s spec.Spec) bool { return s.Cloud == spec.None && s.Registry != nil }},
		"no registry":          {upgrade, Resources{registryRef: nil}, func(s spec.Spec) bool { return s.Registry == nil }},
		"the old pool left":    {resize, nil, func(s spec.Spec) bool { return s.NodePools["system"].Size == "b3-8" }},
	} {
		stack := afterRun(t, ovhSpec(nil), c.wanted, c.changes)
		if len(stack.Specs) != 2 || slices.ContainsFunc(stack.Specs, func(s spec.Spec) bool { return !c.holds(s) }) {
			t.Errorf("%s: got %+v", name, stack.Specs)
		}
		if stack.Sent("pool") != "" {
			t.Errorf("%s: an unfinished run's inputs count as sent", name)
		}
	}
}

func TestAFailedDeleteStillCountsAsDeployed(t *testing.T) {
	finished := Resources{completionRef: {"run": 2.0, "inputs": map[string]any{"pool": "digest"}}}
	stack := afterRun(t, ovhSpec(nil), ovhSpec(func(s *spec.Spec) { s.Registry = nil }), finished)
	if len(stack.Specs) != 1 || stack.Specs[0].Registry == nil || stack.Sent("pool") != "digest" {
		t.Errorf("got %+v", stack.Specs)
	}
}

func TestARecordFromANewerCalderaIsRefused(t *testing.T) {
	if _, err := Open(Resources{startRef: {"record": `{"format": 2}`}}); err == nil || !strings.Contains(err.Error(), "upgrade Caldera") {
		t.Errorf("got %v", err)
	}
}

func TestVersionIsNoMoreExactThanRecorded(t *testing.T) {
	for _, c := range [][3]string{{"1.35", "1.35.6", "1.35"}, {"1.35.2", "1.35.6", "1.35.6"}, {"", "1.36.1", "1.36"}, {"1.35", "", "1.35"}} {
		if got := version(c[0], c[1]); got != c[2] {
			t.Errorf("version(%q, %q) is %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
