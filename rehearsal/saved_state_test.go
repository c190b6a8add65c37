package rehearsal_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var rewriteURNs = flag.Bool("rewrite-urns", false, "rewrite the golden lists of URNs, and save a state for each sample stack that has none")

// savedState is the output of `pulumi stack export`.
type savedState struct {
	Version    int      `json:"version"`
	Features   []string `json:"features,omitempty"`
	Deployment struct {
		Secrets   any              `json:"secrets_providers,omitempty"`
		Resources []map[string]any `json:"resources"`
	} `json:"deployment"`
}

// TestSavedStates keeps a new version of the program from deleting or replacing what an earlier one deployed.
// A saved state is never rewritten: add another file beside it.
func TestSavedStates(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"aks", "ovh", "talos"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startClouds(t, sampleStack(t, name))
			s.tryUp().succeeds() // the clouds must hold what the saved state names
			var current savedState
			must(t, json.Unmarshal(s.exportState("--show-secrets"), &current))
			compareURNs(t, filepath.Join("testdata", "urns", name+".txt"), current)

			for _, path := range savedStates(t, name, current) {
				s.importState(path, current.Deployment.Secrets)
				s.plansNone("delete", "replace")
			}
		})
	}
}

func compareURNs(t *testing.T, golden string, state savedState) {
	t.Helper()
	var urns []string
	for _, resource := range state.Deployment.Resources {
		// A default provider's name holds its version, and an upgrade of it replaces nothing.
		if urn := resource["urn"].(string); !strings.Contains(urn, "::pulumi:providers:") {
			urns = append(urns, urn)
		}
	}
	slices.Sort(urns)
	if *rewriteURNs {
		writeTestdata(t, golden, []byte(strings.Join(urns, "\n")+"\n"))
	}
	text, err := os.ReadFile(golden)
	must(t, err)
	want := strings.Fields(string(text))
	for _, urn := range slices.Concat(urns, want) {
		if !slices.Contains(urns, urn) {
			t.Errorf("%s is gone; without an alias, a rename deletes the resource", urn)
		} else if !slices.Contains(want, urn) {
			t.Errorf("%s is new; if that is meant, run the test with -rewrite-urns", urn)
		}
	}
}

func savedStates(t *testing.T, name string, current savedState) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", "states", name+"*.json"))
	must(t, err)
	if len(paths) > 0 {
		return paths
	}
	if !*rewriteURNs {
		t.Fatalf("testdata/states has no state of %s", name)
	}
	current.Deployment.Secrets = nil
	for _, resource := range current.Deployment.Resources {
		for _, local := range []string{"sourcePosition", "stackTrace", "created", "modified"} {
			delete(resource, local)
		}
		// The record of the deploy is a secret that holds none, and a later version must be able to read it.
		if resource["type"] != "caldera:index:Deployment" {
			blankSecrets(resource)
		}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", " ")
	must(t, encoder.Encode(current))
	path := filepath.Join("testdata", "states", name+".json")
	writeTestdata(t, path, text.Bytes())
	return []string{path}
}

// blankSecrets keeps even made-up credentials out of the repository.
func blankSecrets(value any) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			blankSecrets(item)
		}
	case map[string]any:
		if text, secret := v["plaintext"].(string); secret {
			v["plaintext"] = map[byte]string{'"': `"blank"`, '{': "{}", '[': "[]"}[text[0]]
		}
		for _, item := range v {
			blankSecrets(item)
		}
	}
}

// importState replaces the stack's state with a saved one, under the stack's own key.
func (s liveStack) importState(path string, secretsProvider any) {
	s.t.Helper()
	text, err := os.ReadFile(path)
	must(s.t, err)
	var state savedState
	must(s.t, json.Unmarshal(text, &state))
	state.Deployment.Secrets = secretsProvider
	text, err = json.Marshal(state)
	must(s.t, err)
	file := filepath.Join(s.t.TempDir(), "state.json")
	must(s.t, os.WriteFile(file, text, 0o600))
	s.pulumi("stack", "import", "--file", file)
}

func writeTestdata(t *testing.T, path string, content []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o750))
	must(t, os.WriteFile(path, content, 0o600))
}
