package summary

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// These previews are written for the edge cases. Those of the real engine are in rehearsal/review_test.go.

const urn = "urn:pulumi:prod::caldera::caldera:index:Cluster$pkg:module:"

const everyKind = `{
  "config": {"caldera:registry": "hunter2"},
  "steps": [
    {"op": "same", "urn": "` + urn + `Stack::caldera-prod"},
    {"op": "read", "urn": "` + urn + `Account::default"},
    {"op": "update", "urn": "` + urn + `Secret::pull", "diffReasons": ["data"], "newState": {"inputs": {"data": "hunter2"}}},
    {"op": "replace", "urn": "urn:pulumi:prod::caldera::pulumi:providers:kubernetes::a"},
    {"op": "create-replacement", "urn": "` + urn + `Kube::b", "replaceReasons": ["network"],
     "detailedDiff": {"network.id": {"kind": "update-replace"}, "name": {"kind": "update"}}},
    {"op": "replace", "urn": "` + urn + `Kube::b", "detailedDiff": {"network.id": {"kind": "update-replace"}}},
    {"op": "delete-replaced", "urn": "` + urn + `Kube::b"},
    {"op": "create", "urn": "` + urn + `KubeNodePool::gpu-2",
     "newState": {"inputs": {"flavorName": "l4-180", "template": {"metadata": {"labels": {"caldera/pool": "gpu"}}}}}},
    {"op": "delete", "urn": "` + urn + `KubeNodePool::gpu-1",
     "oldState": {"inputs": {"flavorName": "l4-90", "template": {"metadata": {"labels": {"caldera/pool": "gpu"}}}}}},
    {"op": "delete", "urn": "` + urn + `Namespace::team", "oldState": {"retainOnDelete": true}},
    {"op": "delete", "urn": "` + urn + `Queue::a::<b>\n@c"}
  ],
  "diagnostics": [
    {"severity": "info", "message": "hunter2"},
    {"severity": "warning", "urn": "` + urn + `Kube::b", "message": "warning: old\u001b[2J\n"},
    {"severity": "warning", "urn": "` + urn + `Kube::b", "message": "warning: old\u001b[2J\n"}
  ],
  "changeSummary": {"same": 7}
}`

func TestTheGravestComesFirstAndNoValueIsShown(t *testing.T) {
	want := strings.ReplaceAll(`### 2 to delete, 2 to replace

#### Deletes and replacements

- delete KubeNodePool ~gpu-1~, because of ~flavorName~; ~gpu-2~ is created first
- delete Queue ~a::<b>\n@c~, which the stack no longer declares
- replace Kube ~b~, because of ~network.id~
- replace kubernetes provider ~a~, along with something that it depends on, or on request

#### Warnings

~~~text
Kube b: old\x1b[2J
~~~

In all: 2 to delete, 2 to replace, 1 to create, 1 to update, 1 to drop from state, 7 unchanged.

<details><summary>3 other changes</summary>

- create KubeNodePool ~gpu-2~
- update Secret ~pull~: ~data~
- drop from state Namespace ~team~

</details>
`, "~", "`")
	if p := Read(strings.NewReader(everyKind)); p.Markdown() != want || p.Failed() {
		t.Errorf("got\n%s\nwant\n%s", p.Markdown(), want)
	}
}

func TestAFileCutAnywhereSaysSo(t *testing.T) {
	for end := 1; end < len(everyKind); end++ {
		p := Read(strings.NewReader(everyKind[:end]))
		text := p.Markdown()
		keepsEarlierSteps := end < strings.Index(everyKind, "Namespace") || strings.Contains(text, "gpu-1")
		if !p.Failed() || !strings.HasPrefix(text, "### The preview is cut short") || !keepsEarlierSteps {
			t.Fatalf("cut at %d:\n%s", end, text)
		}
	}
}

func TestFailures(t *testing.T) {
	for input, want := range map[string]string{
		"":                         "The file is empty",
		"error: no stack selected": "is not the output",
		`{"sequence": 0}`:          "is not the output",
		`{"steps": 3}`:             "is not the output",
		`{"steps": [{"op": "same", "urn": "a"}]}`: "did not finish",
		`{"changeSummary": {}, "diagnostics": [{"severity": "error", "message": "error: no"},
		  {"severity": "info#err", "message": "main.go:3: undefined: x"}]}`: "no\n```\n\n#### The program's error output\n\n```text\nmain.go:3",
	} {
		if p := Read(strings.NewReader(input)); !p.Failed() || !strings.Contains(p.Markdown(), want) {
			t.Errorf("%s: want %q in\n%s", input, want, p.Markdown())
		}
	}
}

func TestFiveThousandStepsFitAComment(t *testing.T) {
	for _, filler := range []string{"", strings.Repeat("\x00😀", 300)} {
		var steps []step
		var diagnostics []diagnostic
		for i := range 5000 {
			name := fmt.Sprint(i, filler)
			op := []string{"create", "update", "replace", "delete"}[i%4]
			steps = append(steps, step{Op: op, URN: urn + "Queue::" + name, ReplaceReasons: []string{name}})
			diagnostics = append(diagnostics, diagnostic{Message: name, Severity: []string{"error", "warning"}[i%2]})
		}
		preview, _ := json.Marshal(map[string]any{"steps": steps, "diagnostics": diagnostics, "changeSummary": map[string]int{}})
		text := Read(strings.NewReader(string(preview))).Markdown()
		if len(text) > MaxBytes || !strings.HasSuffix(text, " more\n\n</details>\n") {
			t.Errorf("%d bytes, ending in %q", len(text), text[len(text)-40:])
		}
		for _, want := range []string{"- delete Queue", "1250 to delete, 1250 to replace", "#### Errors"} {
			if !strings.Contains(text, want) {
				t.Errorf("no %q", want)
			}
		}
	}
}
