package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"go.yaml.in/yaml/v3"

	"caldera/internal/spec"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for name, want := range must(generate()) {
		if got, _ := os.ReadFile(filepath.Join(projectRoot, name)); !bytes.Equal(got, want) {
			t.Errorf("%s is stale; run `go generate ./internal/reference`", name)
		}
	}
}

func TestEveryKeyIsExplained(t *testing.T) {
	page := string(must(generate())["docs/stack-file.md"])
	spec.Walk(func(section string, field spec.Field) {
		if !strings.Contains(page, "| `"+field.Name+"` |") {
			t.Errorf("the page lacks %s.%s", section, field.Name)
		}
	})
	for _, unexplained := range []string{"|  |\n", "| Only with", "| Required"} {
		if strings.Contains(page, unexplained) {
			t.Errorf("a field of internal/spec has no comment: its row holds %q", unexplained)
		}
	}
}

func validator() func(stackFile []byte) error {
	schema := jsonschema.MustCompileString("caldera.schema.json", string(must(generate())["caldera.schema.json"]))
	return func(stackFile []byte) error {
		var fromYAML, fromJSON any
		if err := yaml.Unmarshal(stackFile, &fromYAML); err != nil {
			panic(err)
		}
		if err := json.Unmarshal(must(json.Marshal(fromYAML)), &fromJSON); err != nil {
			panic(err)
		}
		return schema.Validate(fromJSON)
	}
}

func TestSchemaMarksOnlyRealMistakes(t *testing.T) {
	validate := validator()
	for config, valid := range map[string]bool{
		`cloud: AKS`:             true,
		`cloud: gke`:             false,
		`clod: aks`:              false,
		`"batch:cloud": aks`:     true,
		`"batch:cloud": gke`:     false,
		`"ovh:endpoint": ovh-eu`: true,
		`"cluster:min_nodes": 1, planName: SMALL`:      true,
		`volcano: , cluster: {private: "yes"}`:         true,
		`cluster: {private: maybe}`:                    false,
		`cluster: {apiAccess: 203.0.113.7}`:            true,
		`cluster: {apiAccess: [office]}`:               false,
		`cluster: {kubeconfig: {secure: abc}}`:         true,
		`cluster: {kubeconfig: plain}`:                 false,
		`nodePools: {a: {max: "3", zones: [1, 2]}}`:    true,
		`nodePools: {a: {mxa: 3}}`:                     false,
		`nodePools: {a: {maxPods: 250}}`:               true,
		`nodePools: {a: {maxPods: 251}}`:               false,
		`registry: {projects: {a: {quotaGiB: -1}}}`:    true,
		`charts: {gpu: {values: {any: [{thing: 1}]}}}`: true,
	} {
		if err := validate([]byte("config: {" + config + "}")); (err == nil) != valid {
			t.Errorf("%s: want valid = %v, got %v", config, valid, err)
		}
	}
}

func TestSamplesPointToTheSchemaAndFitIt(t *testing.T) {
	validate := validator()
	samples := append(must(filepath.Glob(projectRoot+"/Pulumi.*.yaml")), must(filepath.Glob(projectRoot+"/examples/stacks/*.yaml"))...)
	for _, sample := range samples {
		text := must(os.ReadFile(sample))
		if err := validate(text); err != nil {
			t.Errorf("%s: %v", sample, err)
		}
		// A fork's own stacks stand beside the samples, and need not name the schema.
		own := filepath.Dir(sample) == projectRoot && !strings.Contains("Pulumi.aks.yaml Pulumi.ovh.yaml Pulumi.talos.yaml", filepath.Base(sample))
		pointer := "# yaml-language-server: $schema=" + must(filepath.Rel(filepath.Dir(sample), projectRoot+"/caldera.schema.json"))
		if !own && !strings.Contains(strings.ReplaceAll(string(text), "=./", "="), filepath.ToSlash(pointer)) {
			t.Errorf("%s lacks the line %q", sample, pointer)
		}
	}
}
