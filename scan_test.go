package main

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// armTemplate lays the cluster's inputs out as ARM does. The provider only flattens ARM's `properties`, and lists the identities.
func armTemplate(cluster *declared) values {
	properties := cluster.plain()
	resource := values{"type": "Microsoft.ContainerService/managedClusters", "apiVersion": "2025-01-01", "name": properties["resourceName"]}
	for _, key := range []string{"location", "tags", "sku", "identity"} {
		resource[key] = properties[key]
		delete(properties, key)
	}
	delete(properties, "resourceName")
	delete(properties, "resourceGroupName")
	identity, identities := resource["identity"].(values), values{}
	for _, id := range identity["userAssignedIdentities"].([]any) {
		identities[id.(string)] = values{}
	}
	identity["userAssignedIdentities"], resource["properties"] = identities, properties
	return values{
		"$schema":        "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
		"contentVersion": "1.0.0.0",
		"resources":      []any{resource},
	}
}

// TestCheckov is what `make scan` runs. It keeps the templates in $CALDERA_SCAN_DIR.
func TestCheckov(t *testing.T) {
	if _, err := exec.LookPath("checkov"); err != nil || testing.Short() {
		t.Skip("needs checkov on PATH, and no -short")
	}
	folder := cmp.Or(os.Getenv("CALDERA_SCAN_DIR"), t.TempDir())
	for file, atLeast := range map[string]int{"Pulumi.aks.yaml": 6, "examples/stacks/Pulumi.hardened.yaml": 10} {
		template := filepath.Join(folder, strings.Split(filepath.Base(file), ".")[1]+".json")
		text, _ := json.MarshalIndent(armTemplate(deploy(t, file).get("ManagedCluster/cluster")), "", "  ")
		if err := os.WriteFile(template, text, 0o644); err != nil {
			t.Fatal(err)
		}
		checkov := exec.Command("checkov", "--skip-download", "--soft-fail", "--framework", "arm", "--output", "json", "--file", template)
		checkov.Env = append(os.Environ(), "CKV_SKIP_PACKAGE_UPDATE_CHECK=true")
		output, err := checkov.Output()
		var report struct {
			Results map[string][]struct {
				ID   string `json:"check_id"`
				Name string `json:"check_name"`
			}
		}
		if err != nil || json.Unmarshal(output, &report) != nil {
			t.Fatalf("checkov: %v: %s", err, output)
		}
		passed, failed := report.Results["passed_checks"], report.Results["failed_checks"]
		t.Logf("%s passes %d of %d checks (%s)", file, len(passed), len(passed)+len(failed), template)
		for _, check := range failed {
			t.Logf("  fails %s: %s", check.ID, check.Name)
		}
		if len(passed) < atLeast || len(report.Results["skipped_checks"]) > 0 {
			t.Errorf("%s must pass at least %d, with none skipped", file, atLeast)
		}
	}
}
