package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// realChart finds a chart's folder or archive in $CHARTS.
func realChart(t *testing.T, name string) string {
	t.Helper()
	if _, err := exec.LookPath("helm"); err != nil || os.Getenv("CHARTS") == "" {
		t.Skip("needs helm on PATH, and CHARTS set to a folder that holds the real charts")
	}
	found, _ := filepath.Glob(filepath.Join(os.Getenv("CHARTS"), name+"*"))
	if len(found) == 0 {
		t.Skipf("$CHARTS holds no %s", name)
	}
	return found[0]
}

func render(t *testing.T, chart, namespace string, set values) string {
	t.Helper()
	helm := exec.Command("helm", "template", "release", chart, "--namespace", namespace, "--kube-version", "1.35.0", "--values", "-")
	var problems bytes.Buffer
	helm.Stdin, helm.Stderr = strings.NewReader(jsonText(set)), &problems
	manifests, err := helm.Output()
	if err != nil {
		t.Fatalf("helm template: %v: %s", err, &problems)
	}
	return string(manifests)
}

// changed returns tree with another value at path.
func changed(tree values, path []string) values {
	var other any
	switch value := tree[path[0]].(type) {
	case values:
		other = changed(value, path[1:])
	case bool:
		other = !value
	case float64:
		other = value + 1
	case []any:
		other = value[1:]
	case string:
		other = value + "0"
	}
	return merge(tree, values{path[0]: other})
}

func TestEveryHelmValueChangesWhatTheRealChartRenders(t *testing.T) {
	runs := everyFeature(t)
	for _, chart := range []chart{ccmChart, diskChart, devicePluginChart, gpuOperatorChart, volcanoChart} {
		t.Run(chart.name, func(t *testing.T) {
			path, tried := realChart(t, chart.name), map[string]bool{}
			for _, run := range runs {
				release := run.find("Release/" + chart.name)
				if release == nil {
					continue
				}
				ours := release.at("values").(values)
				rendered := render(t, path, chart.namespace, ours)
				equal(t, "a second rendering's likeness", render(t, path, chart.namespace, ours) == rendered, true)
				leaves(ours, nil, func(key []string) {
					name := strings.Join(key, ".")
					if !tried[name] && render(t, path, chart.namespace, changed(ours, key)) == rendered {
						t.Errorf("%s has no effect", name)
					}
					tried[name] = true
				})
			}
			if len(tried) == 0 {
				t.Error("no stack installs this chart")
			}
		})
	}
}
