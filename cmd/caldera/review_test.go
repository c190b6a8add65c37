package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const reviewed = `config:
  cloud: aks
  cluster: {region: westeurope, version: "1.35"}
  nodePools:
    system: {size: Standard_D4ds_v5, min: 2, max: 3}
`

// review writes files into an empty folder, and runs a command there.
func review(t *testing.T, files map[string]string, stdin string, args ...string) (status int, stdout string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if os.MkdirAll(filepath.Dir(name), 0o700) != nil || os.WriteFile(name, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
	var out, ignored strings.Builder
	return run(args, strings.NewReader(stdin), &out, &ignored), out.String()
}

func TestReviewCommands(t *testing.T) {
	files := map[string]string{
		"Pulumi.yaml":             "name: ours\nruntime: go\n",
		"Pulumi.prod.yaml":        reviewed,
		"grown.yaml":              strings.Replace(reviewed, "max: 3", "max: 6", 1),
		"calico.yaml":             reviewed + "  network: {policy: calico}\n",
		"typo.yaml":               strings.Replace(reviewed, "nodePools", "nodePool", 1),
		"broken.yaml":             "config: [",
		"a,b:c%.yaml":             reviewed + "  \"x\\n::error::%\": 1\n",
		"saved/old.yaml":          reviewed,
		"renamed/Pulumi.yaml":     "name: theirs\nruntime: go\n",
		"renamed/Pulumi.old.yaml": reviewed,
	}
	for _, c := range []struct {
		call, stdin   string
		status        int
		want, without string
	}{
		{"diff Pulumi.prod.yaml grown.yaml", "", 0, "495 → 990 (+495)", "cluster.name"},
		{"diff --json saved/old.yaml Pulumi.prod.yaml", "", 0, "[]\n", "Capacity"},
		{"diff renamed/Pulumi.old.yaml Pulumi.prod.yaml", "", 1, `changing "theirs-prod" to "ours-prod"`, "warning"},
		{"diff Pulumi.prod.yaml calico.yaml", "", 1, "calico.yaml:6: error: network.policy: ", "###"},
		{"diff --markdown Pulumi.prod.yaml calico.yaml", "", 1, "### 1 error, 0 warnings\n\n- error at `network.policy`: ", "calico.yaml"},
		{"diff --github Pulumi.prod.yaml calico.yaml", "", 1, "::error file=calico.yaml,line=6::network.policy: ", "Capacity"},
		{"diff Pulumi.prod.yaml typo.yaml", "", 1, "error: nodePool: ", "removing"},
		{"diff typo.yaml Pulumi.prod.yaml", "", 0, "may never have been deployed", "Capacity"},
		{"diff broken.yaml Pulumi.prod.yaml", "", 1, "broken.yaml:1: error", "Capacity"},
		{"diff missing.yaml Pulumi.prod.yaml", "", 1, "missing.yaml", "Capacity"},
		{"diff Pulumi.prod.yaml", "", 2, "", "error"},
		{"diff --json --markdown Pulumi.prod.yaml grown.yaml", "", 2, "", "["},
		{"check --github a,b:c%.yaml", "", 1, `::error file=a%2Cb%3Ac%25.yaml,line=6::`, "\n::error::"},
		{"plan Pulumi.prod.yaml", "", 0, "ours-prod: AKS in westeurope", "mermaid"},
		{"plan --markdown Pulumi.prod.yaml", "", 0, "```mermaid", "warning"},
		{"plan --json Pulumi.prod.yaml", "", 0, `"peak": 494.94`, "warning"},
		{"plan --json typo.yaml", "", 1, `"severity": "error"`, "pools\":"},
		{"plan", "", 2, "", "error"},
		{"summary -", `{"changeSummary": {"same": 3}}`, 0, "No changes", "failed"},
		{"summary -", `{"steps": [`, 1, "cut short", "No changes"},
		{"summary broken.yaml", "", 1, "The preview failed", "No changes"},
		{"summary missing.json", "", 1, "", "No changes"},
	} {
		t.Run(c.call, func(t *testing.T) {
			status, out := review(t, files, c.stdin, strings.Fields(c.call)...)
			if status != c.status || !strings.Contains(out, c.want) || strings.Contains(out, c.without) {
				t.Errorf("want status %d with %q and without %q, got %d:\n%s", c.status, c.want, c.without, status, out)
			}
			if strings.Contains(c.call, "--json") && status != exitWrongCall && !json.Valid([]byte(out)) {
				t.Errorf("not JSON:\n%s", out)
			}
		})
	}
}
