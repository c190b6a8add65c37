package check

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"caldera/internal/finding"
)

const cleanFile = `config:
  cloud: aks
  cluster:
    region: westeurope
    version: "1.35"
    apiAccess: [203.0.113.7/32]
    protect: false
  network:
    mode: overlay
  nodePools:
    system:
      size: Standard_D4ds_v5
      min: 2
      system: true
    work:
      size: Standard_D4ds_v5
      min: 2
      max: 4
      zones: ["1", "2"]
      taints: ["a=b:NoSchedule"]
`

func TestInputAsPeopleWriteIt(t *testing.T) {
	want := asJSON(Parse("Pulumi.dev.yaml", []byte(cleanFile)).Spec)
	for name, swaps := range map[string][]string{
		"byte-order mark":    {"config:", "\ufeffconfig:"},
		"CRLF":               {"\n", "\r\n"},
		"document marks":     {"config:", "---\nconfig:", `NoSchedule"]`, `NoSchedule"]` + "\n---"},
		"comments":           {"\n", " # why\n"},
		"Pulumi's own keys":  {"config:", "encryptionsalt: v1:a\nconfig:"},
		"the project's name": {"  cloud", "  caldera:cloud", "  network", "  caldera:config:network"},
		"anchors and merges": {"config:", "x-pool: &pool {size: Standard_D4ds_v5, min: 2, max: 4}\nconfig:",
			"size: Standard_D4ds_v5\n      min: 2\n      max: 4", "<<: [*pool, {min: 9}]", "system: true", "system: true\n      max: 2\n      <<: *pool"},
		"empty sections": {"  network:", "  volcano:\n  azure: {}\n  registry: {projects: }\n  storage: {classes: {}}\n  teams: []\n  network:"},
		"quotes":         {"min: 2", `min: "2"`, "true", "'true'"},
		"yes and no":     {"true", "Yes", "false", "no"},
		"numbers":        {`["1", "2"]`, "[2, 1, 2]", `"1.35"`, "1.35", "max: 4", "max: 4.0"},
		"letter case":    {"aks", "AKS", "overlay", "Overlay", "Standard_D4ds_v5", "standard_d4DS_v5", "westeurope", "WestEurope", "NoSchedule", "noschedule"},
		"display names":  {"westeurope", "West Europe", `"1.35"`, "v1.35"},
		"stray spaces":   {"aks", "' aks '", "Standard_D4ds_v5", "\"Standard_D4ds_v5\u00a0\"", "max: 4", "max: ' 4'", "a=b:No", "a = b: No"},
		"one for a list": {"[203.0.113.7/32]", "203.0.113.7", `["a=b:NoSchedule"]`, "a=b:NoSchedule"},
		"JSON text":      {"network:\n    mode: overlay", `network: '{"mode": "overlay"}'`},
		"flat keys":      {"    region: westeurope\n", "", "  network:", "  cluster:region: westeurope\n  network:"},
	} {
		t.Run(name, func(t *testing.T) {
			text := []byte(strings.NewReplacer(swaps...).Replace(cleanFile))
			file := Parse("Pulumi.dev.yaml", text)
			if got := asJSON(file.Spec); got != want || file.Findings.HasErrors() || string(text) == cleanFile {
				t.Errorf("%s\ngives %v\n%s\nwant\n%s", text, file.Findings, got, want)
			}
			routesAgree(t, text)
		})
	}
}

func errorsIn(found finding.List) (places []string) {
	for _, f := range found {
		if f.Severity == finding.Error {
			places = append(places, fmt.Sprintf("%s:%d %s", filepath.Base(f.File), f.Line, f.Path))
		}
	}
	return places
}

func TestFindingsStandOnTheirLines(t *testing.T) {
	for want, swaps := range map[string][]string{
		"a.yaml:18 nodePools.work.max":                      {"max: 4", "max: 1"},
		"a.yaml:3 cluster.region":                           {"region: westeurope", ""},
		"a.yaml:8 cluster.apiAccess[1]":                     {"[203.0.113.7/32]", "\n    - 203.0.113.7\n    - office"},
		"a.yaml:19 nodePools.work.labels.kubernetes.io/a.b": {"max: 4", "labels:\n        kubernetes.io/a.b: c"},
		"a.yaml:2 nodePools.work.max":                       {"config:", "x: &x\n  max: 1\nconfig:", "max: 4", "<<: *x"},
		"a.yaml:3 cloud":                                    {"cloud: aks", "cloud: aks\n  caldera:cloud: aks"},
		"a.yaml:19 nodePools.work.max":                      {"max: 4", "max: 4\n      max: 5"},
		"a.yaml:1 volcano":                                  {"config:", "volcano: &v {replicas: 2}\nconfig:"},
		"a.yaml:1 cluster:name":                             {"config:", "cluster:name: a\nconfig:"},
		"a.yaml:1 secretsProvider":                          {"config:", "secretsProvider: passphrase\nconfig:"},
		"a.yaml:3 cluster.name":                             {"cloud: aks", "cloud: aks\n  cluster.name: a"},
		"a.yaml:3 cluster:nme":                              {"cloud: aks", "cloud: aks\n  cluster:nme: a"},
		"a.yaml:3 a:b:c":                                    {"cloud: aks", "cloud: aks\n  a:b:c: d"},
		"a.yaml:18 nodePools.work.labels.007":               {"max: 4", "labels: {007: a}"},
	} {
		found := Parse("a.yaml", []byte(strings.NewReplacer(swaps...).Replace(cleanFile))).Findings
		if got := strings.Join(errorsIn(found), ", "); got != want {
			t.Errorf("got %q, want %q: %v", got, want, found)
		}
	}
}

func TestWhatOnlyTheFileShows(t *testing.T) {
	for _, test := range []struct{ edit, want string }{
		{"azure.clientSecret: plain, azure.tenantId: " + sealed, "error azure.clientSecret & warning azure.tenantId ~ encrypted"},
		{"azure: " + sealed + ", storage.classes.a: {}", "warning azure ~ encrypted"},
	} {
		text, _ := edited(t, talos, test.edit)
		expect(t, Parse("a.yaml", text).Findings, "", test.want)
	}
	expect(t, Parse("a.yaml", []byte("environment: [shared]\nconfig: {cluster: {nme: a}}")).Findings, "", "warning cloud ~ environment & error cluster.nme")
}

func TestProjectFile(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "Pulumi.yaml", `name: batch
config:
  cloud: ovh
  cluster:region: GRA9
  cluster:flavor: {value: d2-4}
  cluster:max_nodes: 9
  batch:registryUserEmail: {type: string, default: ops@example.com}
  volcano: {value: {replicas: 2, binpack: false}}
  cluster.upgrades: none
`)
	stack := write(t, dir, "Pulumi.prod.yaml", "config:\n  cluster:max_nodes: 3\n  batch:volcano: {replicas: 3}\n")
	s, found := File(stack)
	got := fmt.Sprintln(s.Cluster.Name, s.Cluster.Region, s.Cluster.Upgrades, s.NodePools["default"].Max, s.Registry.Email, s.Volcano.Replicas, s.Volcano.Binpack)
	if want := "batch-prod GRA9 none 3 ops@example.com 3 true\n"; got != want || found.HasErrors() {
		t.Errorf("got %q, want %q; %v", got, want, found)
	}

	old := OpenAs(write(t, t.TempDir(), "old.yaml", "config:\n  cluster:max_nodes: 2\n"), stack)
	placed := old.Place(finding.List{{Severity: finding.Error, Path: "nodePools.default.max"}, {Severity: finding.Error, Path: "cluster.region"}})
	if got := fmt.Sprintln(old.Spec.Cluster.Name, errorsIn(placed)); !strings.HasPrefix(got, "batch-prod") ||
		!strings.Contains(got, "old.yaml:2 nodePools.default.max") || !strings.Contains(got, "Pulumi.yaml:4 cluster.region") {
		t.Errorf("got %s", got)
	}

	_, found = File(write(t, dir, "Pulumi.dev.yaml", "config:\n  caldera:cloud: ovh\n"))
	if got := fmt.Sprint(errorsIn(found)); got != "[Pulumi.dev.yaml:2 caldera:cloud]" {
		t.Errorf("a key with the project's old name gives %v", found)
	}
}

func TestMistakesInTheProjectFile(t *testing.T) {
	for entry, want := range map[string]string{
		"cluster:name: -a":              "error cluster.name",
		"cluster:name:":                 "error cluster:name ~ give it a value",
		"other:version: 1.35":           "error other:version ~ quote it",
		"cluster:name: {default: a}":    "error cluster:name ~ under `value:`",
		"volcano: {replicas: 2}":        "error volcano ~ under `value:`",
		"volcano: {type: object}":       "error volcano ~ requires it",
		"cloud: {value: a, default: a}": "error cloud ~ either",
	} {
		dir := t.TempDir()
		write(t, dir, "Pulumi.yaml", "name: caldera\nstackConfigDir: stacks\nconfig:\n  "+entry)
		_, found := File(write(t, dir, "stacks/Pulumi.dev.yaml", cleanFile))
		expect(t, found, "", want+" & warning cluster.apiAccess")
		if places := errorsIn(found); len(places) != 1 || !strings.HasPrefix(places[0], "Pulumi.yaml:4 ") {
			t.Errorf("%s: errors at %v", entry, places)
		}
	}
}

// BenchmarkFile shows that time grows with the stack: `tenth` and `limits` take about as long for each entry.
func BenchmarkFile(b *testing.B) {
	for _, size := range []struct {
		name  string
		pools int
	}{{"usual", 1}, {"tenth", 10}, {"limits", 100}} {
		n := 10 * size.pools
		text, _ := edited(b, ovh, "nodePools: {"+many(size.pools, "p%d: {size: b3-8, labels: {a: b}, taints: 'a:NoSchedule'}")+"}, nodePools.p0.system: true, "+
			"volcano: {sharing: capacity, queues: {top: {deserved: {cpu: 1}}, "+many(n-1, "q%d: {parent: top, deserved: {cpu: 1m}, capability: {memory: 1Gi}}")+"}}, "+
			"registry.projects: {"+many(n, "r%d: {keepLast: 5, namespaces: [a, b]}")+"}")
		b.Run(size.name, func(b *testing.B) {
			for b.Loop() {
				if found := Parse("a.yaml", text).Findings; found.HasErrors() {
					b.Fatal(found)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*(size.pools+2*n)), "ns/entry")
		})
	}
}
