package change

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"caldera/internal/check"
	"caldera/internal/spec"
)

const (
	guid   = "0b9c1d52-6f3e-4a7b-8c1d-2e3f4a5b6c7d"
	group  = "/subscriptions/" + guid + "/resourceGroups/net/providers/"
	subnet = group + "Microsoft.Network/virtualNetworks/hub/subnets/"
)

var bases = map[string]string{
	"aks": `cloud: aks, cluster: {name: batch, region: westeurope, version: "1.35", resourceGroup: rg},
	  nodePools: {system: {size: Standard_D4ds_v5, min: 2, max: 3, system: true}, work: {size: Standard_D8ds_v5, min: 0, max: 4}}`,
	"ovh": `cloud: ovh, ovhServiceName: 0f3c9a7be5d14c28a6b1e49d72c05f83, cluster: {name: batch, region: GRA11, version: "1.33"},
	  nodePools: {system: {size: b3-16, min: 2, max: 3, system: true}, work: {size: b3-32, min: 0, max: 4}}`,
	"existing": `cloud: existing, cluster: {name: batch, version: "1.35"}, azure: {tenantId: ` + guid + `, subscriptionId: ` + guid + `,
	  resourceGroup: rg, location: westeurope, vmType: standard, vnetName: vnet, subnetName: nodes, securityGroupName: nsg, managedIdentity: true}`,
	"none": `cloud: none, ovhServiceName: 0f3c9a7be5d14c28a6b1e49d72c05f83,
	  registry: {email: ops@example.com, plan: MEDIUM, projects: {ml: {keepLast: 5, pushRobot: true}}}`,
}

// load decodes a base stack with patches, in which null removes a key.
func load(t *testing.T, base string, patches ...string) spec.Spec {
	t.Helper()
	config := map[string]any{}
	for _, text := range append([]string{bases[base]}, patches...) {
		var patch map[string]any
		if err := yaml.Unmarshal([]byte("{"+text+"}"), &patch); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		merge(config, patch)
	}
	text, _ := json.Marshal(map[string]any{"config": config})
	path := filepath.Join(t.TempDir(), "Pulumi.test.yaml")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	s, found := check.File(path)
	if found.HasErrors() {
		t.Fatalf("%s with %q is no valid stack: %v", base, patches, found)
	}
	return s
}

func merge(into, patch map[string]any) {
	for key, value := range patch {
		section, isSection := value.(map[string]any)
		present, wasSection := into[key].(map[string]any)
		switch {
		case value == nil:
			delete(into, key)
		case isSection && wasSection:
			merge(present, section)
		default:
			into[key] = value
		}
	}
}

// recorded is a spec as the program reads it back from the state.
func recorded(t *testing.T, s spec.Spec) (back spec.Spec) {
	t.Helper()
	text, err := json.Marshal(s)
	if err == nil {
		err = json.Unmarshal(text, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return back
}

func verdict(old, next spec.Spec) string {
	var parts []string
	for _, f := range Judge(old, next) {
		parts = append(parts, string(f.Severity)+" "+f.Path)
	}
	if ReplacesCluster(old, next) {
		parts = append(parts, "new cluster")
	}
	return strings.Join(parts, ", ")
}

func TestJudge(t *testing.T) {
	used := map[string]bool{}
	expect := func(name string, old, next spec.Spec, want string) {
		if got := verdict(old, next); got != want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
		for _, f := range Judge(old, next) {
			if !strings.Contains(f.Message, "; ") || strings.ContainsAny(f.Message, "<>") {
				t.Errorf("no advice, or a blank in it: %s", f)
			}
		}
		for _, e := range classify(old, next) {
			used[e.rule.id()] = true
		}
	}
	for _, c := range edits {
		expect(c.base+" {"+c.old+"} + {"+c.edit+"}", recorded(t, load(t, c.base, c.old)), load(t, c.base, c.old, c.edit), c.want)
	}
	old, next := load(t, "ovh"), load(t, "ovh")
	next.Cluster.Version, next.Cluster.Tier = "1.33.2", spec.TierStandard
	expect("edits that no valid file makes", old, next, "error cluster.version, error cluster.tier")
	for _, r := range rules {
		if (r.class != inPlace || r.when.holds != nil) && !used[r.id()] {
			t.Errorf("no case reaches the rule for %s", r.id())
		}
	}
}

func (r rule) id() string { return strings.Join(r.keys, " ") + " " + r.when.text }

func TestRevertingIsNoChange(t *testing.T) {
	for _, c := range edits {
		s := load(t, c.base, c.old, c.edit)
		if old := recorded(t, s); len(Paths(old, s)) > 0 || len(Judge(old, s)) > 0 {
			t.Errorf("%s {%s} + {%s} differs from its own record: %v %v", c.base, c.old, c.edit, Paths(old, s), Judge(old, s))
		}
	}
}

func TestOtherSpellingsAreNoChange(t *testing.T) {
	old := load(t, "ovh", `nodePools: {system: null, work: {min: 1, taints: ["a:PreferNoSchedule", "b:PreferNoSchedule"]}}`)
	spelled := load(t, "ovh", `nodePools: {system: null, work: {min: "1", size: B3-32, labels: {}, taints: ["b:PreferNoSchedule", "a:PreferNoSchedule"]}},
	  volcano: {enabled: true, sharing: weights}, cluster: {region: null, protect: yes}, "cluster:region": gra11`)
	if paths := Paths(old, spelled); len(paths) > 0 {
		t.Errorf("these differ: %v", paths)
	}
}

func TestWhatAFailedDeployLeftOutIsSafeToAdd(t *testing.T) {
	for _, base := range slices.Sorted(maps.Keys(bases)) {
		next := load(t, base, `registry: {email: ops@example.com, projects: {ml: {}}}`)
		noPools := recorded(t, next)
		noPools.NodePools, noPools.Volcano, noPools.Azure, noPools.Registry.Projects = nil, spec.Volcano{}, nil, nil
		for _, old := range []spec.Spec{noPools, {Cloud: spec.None, Cluster: spec.Cluster{Protect: true}}} {
			if got := verdict(old, next); got != "" {
				t.Errorf("%s: %s", base, got)
			}
		}
	}
}

func TestMessagesSayHowToGetThere(t *testing.T) {
	for _, c := range []struct{ base, old, edit, want string }{
		{"ovh", "", `cluster: {version: "1.35"}`, `deploy "1.34" first`},
		{"aks", "", `cluster: {version: "1.36"}`, "--resource-group 'rg' --cluster-name batch --name system --kubernetes-version 1.36"},
		{"aks", "", `network: {policy: calico}`, "first deploy `cluster.protect: false` on its own"},
		{"aks", tightSubnet, `nodePools: {work: {size: Standard_D16ds_v5}}`,
			"the old work 4 + system (3 + 1 surge) + work (4 + 1 surge) = 13 addresses, but 10.240.0.0/28 has 11"},
	} {
		found := Judge(load(t, c.base, c.old), load(t, c.base, c.old, c.edit))
		if len(found) == 0 || !strings.Contains(found[len(found)-1].Message, c.want) {
			t.Errorf("{%s}: want %q in %v", c.edit, c.want, found)
		}
	}
}
