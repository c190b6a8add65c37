package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"caldera/internal/spec"
)

func TestFirstPreviewShowsEveryResource(t *testing.T) {
	for _, file := range sampleStacks {
		t.Run(file, func(t *testing.T) {
			preview := &mockRun{t: t, preview: true}
			if err := preview.start(file); err != nil {
				t.Fatal(err)
			}
			update := deploy(t, file)
			// A read is no resource of the stack's, and a first preview has no id to read by.
			update.resources = slices.DeleteFunc(update.resources, func(r *declared) bool { return r.request == nil })
			equal(t, "the preview's resources", preview.ids(""), update.ids(""))
			for _, call := range preview.calls {
				if strings.HasSuffix(call.Token, "Credentials") {
					t.Errorf("a first preview asked for the credentials of a cluster that does not exist")
				}
			}
		})
	}
}

func TestMistakesStopTheRunBeforeAnyResource(t *testing.T) {
	run := &mockRun{t: t}
	err := run.start("Pulumi.aks.yaml", "{nodePools: {work: {mxa: 3}}, volcano: {replicas: many}}")
	for _, path := range []string{"nodePools.work.mxa", "volcano.replicas"} {
		if err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("the error does not name %s: %v", path, err)
		}
	}
	equal(t, "the resources", run.ids(""), []string(nil))
}

func TestOutputs(t *testing.T) {
	registry := []string{"projects", "pushRobots", "registryPassword", "registryURL", "registryUser"}
	cluster := []string{"clusterName", "kubeconfig", "queues", "volcanoReleaseName"}
	for name, c := range map[string]struct {
		file, edit string
		want       []string
	}{
		"aks":      {"Pulumi.aks.yaml", "{}", slices.Concat(registry, cluster, []string{"nodePoolIDs", "nodeSubnetId", "podSubnetId", "resourceGroupName"})},
		"ovh":      {"Pulumi.ovh.yaml", "{}", slices.Concat(registry, cluster, []string{"nodePoolIDs", "nodeSubnetId"})},
		"existing": {"Pulumi.talos.yaml", "{}", append(slices.Clone(cluster), "talosPatch")},
		"none":     {"", "{cloud: none, registry: {email: ops@example.com, projects: {ci: {pushRobot: true}}}}", registry},
	} {
		t.Run(name, func(t *testing.T) {
			exports := deploy(t, c.file, c.edit).exports
			equal(t, "the outputs", spec.Keys(exports), slices.Sorted(slices.Values(c.want)))
			for output, result := range exports {
				equal(t, output+"'s secrecy", result.Secret, slices.Contains([]string{"kubeconfig", "registryPassword", "pushRobots"}, output))
			}
		})
	}
}

func TestProtect(t *testing.T) {
	protected := func(run *mockRun) (ids []string) {
		for _, id := range run.ids("") {
			if run.get(id).request.GetProtect() {
				ids = append(ids, id)
			}
		}
		return ids
	}
	equal(t, "protected on AKS", protected(deploy(t, "Pulumi.aks.yaml")), []string{
		"ContainerRegistry/registry", "ManagedCluster/cluster", "Project/research", "ResourceGroup/group", "Subnet/nodes", "Subnet/pods", "VirtualNetwork/vnet",
	})
	equal(t, "protected on OVH", protected(deploy(t, "Pulumi.ovh.yaml")), []string{
		"ContainerRegistry/registry", "Gateway/gateway", "Kube/cluster", "NetworkPrivate/network", "NetworkPrivateSubnetV2/nodes",
		"Project/base-images", "Project/research",
	})
	equal(t, "protected when lifted", protected(deploy(t, "Pulumi.aks.yaml", "cluster: {protect: false}")), []string(nil))
}

func TestNoSecretIsAPlainInput(t *testing.T) {
	for _, file := range sampleStacks {
		for _, r := range deploy(t, file).resources {
			visible := jsonText(r.inputs.MapRepl(nil, func(v resource.PropertyValue) (any, bool) { return nil, v.IsSecret() }))
			for _, text := range []string{"mock-token", "admin-password", `\"secret\"`, `"data":{`} {
				if strings.Contains(visible, text) {
					t.Errorf("%s: %s holds %s in plain text", file, r.id(), text)
				}
			}
		}
	}
}

func TestKubernetesAndHarborResourcesNameTheirProvider(t *testing.T) {
	for _, file := range sampleStacks {
		for _, r := range deploy(t, file).resources {
			explicit := strings.HasPrefix(r.kind, "kubernetes:") || strings.HasPrefix(r.kind, "harbor:")
			if r.request != nil && explicit != (r.request.GetProvider() != "") {
				t.Errorf("%s: %s has the provider %q", file, r.id(), r.request.GetProvider())
			}
		}
	}
}

// One careless import, such as the Kubernetes SDK's helm/v3 or yaml, more than doubles the cold build.
func TestImportsStayLight(t *testing.T) {
	const azure, k8s = "github.com/pulumi/pulumi-azure-native-sdk/", "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/"
	allowed := []string{
		azure + "v2/utilities", azure + "authorization/v2", azure + "containerservice/v2/v20250101", azure + "insights/v2/v20220601",
		azure + "managedidentity/v2", azure + "network/v2/v20240501", azure + "resources/v2",
		k8s + "kubernetes", k8s + "kubernetes/utilities",
	}
	imports := func(target string) []string {
		list, err := exec.Command("go", "list", "-deps", target).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Fields(string(list))
	}
	allowed = append(allowed, imports("github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals")...)
	for _, path := range imports(".") {
		heavy := slices.ContainsFunc([]string{"github.com/pulumi/", "github.com/pulumiverse/", "github.com/ovh/", "k8s.io/client-go", "k8s.io/api/", "helm.sh/"},
			func(prefix string) bool { return strings.HasPrefix(path, prefix) })
		if heavy && !slices.Contains(allowed, path) {
			t.Errorf("the program imports %s; measure it with `make bench BENCH=build` before you allow it", path)
		}
	}
	for _, path := range imports("./cmd/caldera") {
		if strings.HasPrefix(path, "github.com/pulumi/") {
			t.Errorf("caldera imports %s, and no longer builds in seconds", path)
		}
	}
}
