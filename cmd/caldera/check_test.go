package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
)

var checked = map[string]string{
	"Pulumi.dev.yaml":        reviewed,
	"Pulumi.prod.yaml":       strings.Replace(reviewed, "max: 3", "max: 1", 1),
	"Pulumi.dev.deploy.yaml": "settings: {}",
}

func TestCheckCommand(t *testing.T) {
	for _, c := range []struct {
		call          string
		status        int
		want, without string
	}{
		{"check Pulumi.dev.yaml", 0, "Pulumi.dev.yaml:3: warning: cluster.apiAccess: ", "prod"},
		{"check", 1, "Pulumi.prod.yaml:5: error: nodePools.system.max: ", "deploy.yaml"},
		{"check missing.yaml", 1, "missing.yaml:1: error: there is no such file", "Pulumi.prod"},
		{"check --help", 0, "Exit status", "warning:"},
		{"check --version", 0, "caldera ", "warning:"},
		{"--version", 0, "caldera ", "Usage"},
		{"check --yaml", 2, "", "warning:"},
		{"chekc", 2, "", "warning:"},
		{"", 2, "", "warning:"},
	} {
		t.Run(c.call, func(t *testing.T) {
			status, out := review(t, checked, "", strings.Fields(c.call)...)
			if status != c.status || !strings.Contains(out, c.want) || strings.Contains(out, c.without) {
				t.Errorf("want status %d with %q and without %q, got %d:\n%s", c.status, c.want, c.without, status, out)
			}
		})
	}
	if status, _ := review(t, nil, "", "check"); status != exitWrongCall {
		t.Errorf("a folder without stacks gives status %d", status)
	}
}

func TestCheckPrintsOneJSONArray(t *testing.T) {
	_, out := review(t, checked, "", "check", "--json")
	var found []map[string]any
	if err := json.Unmarshal([]byte(out), &found); err != nil || len(found) == 0 {
		t.Fatalf("%v:\n%s", err, out)
	}
	for _, f := range found {
		if fields := slices.Sorted(maps.Keys(f)); !slices.Equal(fields, []string{"file", "line", "message", "path", "severity"}) {
			t.Errorf("a finding has the fields %q", fields)
		}
	}
}
