package plan

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"caldera/internal/check"
	"caldera/internal/page"
	"caldera/internal/spec"
)

const aks = `
  cloud: aks
  cluster: {name: batch, region: westeurope, version: "1.35", tier: standard}
  nodePools:
    system: {size: Standard_D4ds_v5, min: 2, max: 3, system: true}
    gpu: {size: Standard_NC4as_T4_v3, min: 0, max: 4}
    spot: {size: Standard_D16ds_v5, min: 0, max: 10, spot: true, maxPods: 30}
    work: {size: Standard_D8ds_v5, min: 1, max: 11}
  volcano:
    queues:
      research: {weight: 3, capability: {cpu: 64, nvidia.com/gpu: 8}}
      prod: {weight: 2, guarantee: {memory: 600Gi}}
  registry: {email: ops@example.com, plan: MEDIUM, projects: {ml: {public: true}}}
`

const ovh = `
  cloud: ovh
  cluster: {name: batch, region: EU-WEST-PAR, version: "1.35"}
  nodePools:
    system: {size: b3-16, min: 2, max: 3, system: true, zones: [eu-west-par-a]}
    gpu: {size: l4-180, min: 0, max: 2, zones: [eu-west-par-b]}
  volcano:
    sharing: capacity
    queues:
      lab: {deserved: {cpu: 50, nvidia.com/gpu: 3}, capability: {cpu: 80}}
      vision: {parent: lab, deserved: {cpu: 20, nvidia.com/gpu: 1}}
  teams:
    vision: {groups: [a]}
    interns: {groups: [b], queue: vision}
`

func load(t testing.TB, config string) spec.Spec {
	t.Helper()
	path := filepath.Join(t.TempDir(), "Pulumi.test.yaml")
	if err := os.WriteFile(path, []byte("config:"+config), 0o600); err != nil {
		t.Fatal(err)
	}
	s, found := check.File(path)
	if found.HasErrors() {
		t.Fatal(found)
	}
	return s
}

// expect compares values at dotted paths of the JSON form. Numbers may differ by its rounding.
func expect(t *testing.T, s spec.Spec, want map[string]any) {
	t.Helper()
	text, err := json.Marshal(New(s))
	var root any
	if err != nil || json.Unmarshal(text, &root) != nil {
		t.Fatal(err)
	}
	for path, value := range want {
		got := root
		for step := range strings.SplitSeq(path, ".") {
			var exists bool
			if i, err := strconv.Atoi(step); err == nil {
				got = got.([]any)[i]
			} else if got, exists = got.(map[string]any)[step]; !exists {
				t.Fatalf("there is no %s", path)
			}
		}
		if whole, ok := value.(int); ok {
			value = float64(whole)
		}
		a, aNumber := got.(float64)
		b, bNumber := value.(float64)
		if same := aNumber && bNumber && math.Abs(a-b) < 0.001 || got == value; !same {
			t.Errorf("%s: got %v, want %v", path, got, value)
		}
	}
}

// The wanted figures are sums written out from the clouds' published sizes, reservations and prices.
func TestAKSFigures(t *testing.T) {
	const (
		reserved50, reserved30 = (20*50 + 50 + 100) / 1024.0, (20*30 + 50 + 100) / 1024.0
		cpu                    = 3*3.86 + 4*3.86 + 10*15.74 + 11*7.82
		memory                 = 3*16 + 4*28 + 10*64 + 11*32 - 18*reserved50 - 10*reserved30
	)
	expect(t, load(t, aks), map[string]any{
		"pools.0.name": "gpu", "pools.0.idle.gpus": 0, "pools.0.peak.gpus": 4, "pools.0.peak.memoryGiB": 4 * (28 - reserved50),
		"idle.nodes": 3, "idle.cpu": 2*3.86 + 7.82, "peak.nodes": 28, "peak.cpu": cpu, "peak.memoryGiB": memory,

		"quotas.0.name": "Standard NCASv3_T4 Family", "quotas.0.peak": 16, "quotas.0.withSurge": 20,
		"quotas.1.name": "lowPriorityCores", "quotas.1.withSurge": 160,
		"quotas.2.name": "standardDDSv5Family", "quotas.2.peak": 3*4 + 11*8, "quotas.2.withSurge": 4*4 + 13*8,
		"quotas.3.name": "cores", "quotas.3.peak": 16 + 3*4 + 11*8,

		"ranges.0.needed": 4 + 5 + 10 + 13, "ranges.0.usable": 65536 - 5,
		"ranges.1.needed": 32 * 16, "ranges.1.neededFull": 22*64 + 10*48,

		// Research stops at its cap, and default and prod split the rest of the CPU 1 to 2.
		"queues.2.cpu.share": 64, "queues.2.cpu.cap": 64, "queues.0.cpu.share": (cpu - 64) / 3, "queues.1.cpu.share": (cpu - 64) * 2 / 3,
		// Prod's guarantee is above its third, and default and research split the rest of the memory 1 to 3.
		"queues.1.memoryGiB.share": 600, "queues.2.memoryGiB.share": (memory - 600) * 3 / 4,
		"queues.2.gpus.share": 2, "queues.2.gpus.percent": 50, "queues.2.weightPercent": 50,

		"costs.0.currency": "USD", "costs.0.pricesRegion": "eastus", "costs.0.pricesDate": "2026-06-18",
		"costs.0.total.idle":   730 * (2*0.226 + 0.452 + 0.10),
		"costs.0.total.peak":   730 * (3*0.226 + 4*0.526 + 10*0.904 + 11*0.452 + 0.10),
		"costs.0.items.1.name": "pool spot", "costs.0.items.1.upperBound": true, "costs.0.items.0.upperBound": false,
		"costs.0.total.upperBound": true, "costs.1.currency": "EUR", "costs.1.total.peak": 40,
	})
}

func TestOVHFigures(t *testing.T) {
	const cpu = 3*(4-0.17) + 2*(45-0.375)
	expect(t, load(t, ovh), map[string]any{
		"peak.cpu": cpu, "peak.memoryGiB": 3*16 + 2*180 - 5*1590/1024.0, "peak.gpus": 4, "ranges.0.needed": 5,
		"costs.0.currency": "EUR", "costs.0.total.idle": 730*(2*0.09+0.09) + 2, "costs.0.total.peak": 730*(3*0.09+2*1.5+0.09) + 2,
		"queues.1.name": "lab", "queues.1.gpus.percent": 75, "queues.2.cpu.cap": 80, "queues.0.cpu.share": 0,
		"teams.0.name": "interns", "teams.0.teamsInQueue": 2, "teams.0.queue.cpu.percent": 100 * 20 / cpu,
	})
}

func render(s spec.Spec, markdown bool) string {
	out := page.New(markdown)
	New(s).Write(out)
	return strings.Join(strings.Fields(out.String()), " ")
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestWhatIsUnknownIsNeverZero(t *testing.T) {
	s := load(t, strings.Replace(aks, "Standard_NC4as_T4_v3", "Standard_NC4_v9, gpus: 2", 1))
	expect(t, s, map[string]any{
		"pools.0.peak.cpu": nil, "peak.cpu": nil, "peak.gpus": 8, "idle.cpu": 2*3.86 + 7.82, "quotas.2.peak": nil, "quotas.3.peak": nil,
		"costs.0.items.0.idle": 0, "costs.0.items.0.peak": nil, "costs.0.total.peak": nil, "queues.0.cpu.share": nil,
	})
	contains(t, render(s, false), "pool gpu 0 unknown", "10,797 + unknown", "pool spot 0 at most 6,599", "the family of Standard_NC4_v9 unknown")

	existing := load(t, "\n  cloud: existing\n  volcano: {queues: {a: {weight: 3, capability: {cpu: 8}}}}")
	expect(t, existing, map[string]any{"peak.nodes": nil, "peak.gpus": nil, "queues.0.weightPercent": 75})
	contains(t, render(existing, false), "a 3 (75%) unknown, cap 8 unknown")
}

func TestMarkdownDrawsEveryPart(t *testing.T) {
	contains(t, render(load(t, aks), true), "| research | 3 (50%) | 64 (24%), cap 64 |", "cap 8 (above the peak)",
		"az vm list-usage --location westeurope", "```mermaid", "VNet 10.0.0.0/8", `["Pods<br>10.241.0.0/16"]`,
		"gpu<br>0 to 4 × Standard#95;NC4as#95;T4#95;v3", "Volcano<br>3 queues", "NVIDIA device plugin", "ml<br>public project")
	contains(t, render(load(t, ovh), true), "| interns | vision (shared by 2 teams) | 20 (20%), cap 80 |", "Gateway", "GPU Operator")
}

func TestNamesStayTextInTheDiagramAndTheCommand(t *testing.T) {
	s := load(t, aks)
	s.Cluster.Name, s.Cluster.Region = "\"]\nclick a <b>`%%", "a'; b"
	contains(t, render(s, true), `["AKS#58; #34;#93;#92;nclick a #60;b#62;#96;#37;#37;"]`, `--location 'a'\''; b' `)
}

func TestDelta(t *testing.T) {
	delta := func(old, next string) string {
		out := page.New(true)
		WriteDelta(out, New(load(t, old)), New(load(t, next)))
		return out.String()
	}
	contains(t, delta(aks, aks), "do not change")
	contains(t, delta(aks, strings.NewReplacer("min: 0, max: 4", "min: 1, max: 2", "MEDIUM", "LARGE").Replace(aks)),
		"| GPUs | 0 → 1 (+1) | 4 → 2 (-2) |", "| USD a month, at most | 733 → 1,117 (+384) | 12,333 → 11,565 (-768) |",
		"| EUR a month | 40 → 190 (+150) |")
	unpriced := strings.Replace(ovh, "l4-180", "z9-1", 1)
	contains(t, delta(unpriced, strings.Replace(unpriced, "z9-1", "z9-2", 1)), "| EUR a month | 199 | 265 + unknown |")
}
