package main

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestVolcanoPlacement(t *testing.T) {
	deploy(t, "examples/stacks/Pulumi.hardened.yaml").get("Release/volcano").expect(t, `
values > custom > default_ns: {caldera/pool: system}
values > custom > default_tolerations: [{key: CriticalAddonsOnly, operator: Exists, effect: NoSchedule}]
values > custom > scheduler_replicas: 2
values > custom > leader_elect_enable: true
values > custom > common_labels: {admissions.enforcer/disabled: "true"}`)
	deploy(t, "Pulumi.talos.yaml").get("Release/volcano").expect(t, "{values > custom > default_ns: null, values > custom > leader_elect_enable: false}")
	equal(t, "releases without Volcano", deploy(t, "Pulumi.aks.yaml", "volcano: {enabled: false, queues: null}").ids("Release/"), []string(nil))
}

func TestQueues(t *testing.T) {
	run := deploy(t, "examples/stacks/Pulumi.gpu-ovh.yaml", "volcano: {queues: {default: {guarantee: {cpu: 1}, priority: 2, reclaimable: false}}}")
	run.inOrder("Release/volcano", "Queue/ml", "Queue/training")
	run.get("Queue/notebooks").expect(t, `{spec > parent: ml, spec > capability: {nvidia.com/gpu: "2"}}`)

	tuned := run.get("QueuePatch/default")
	tuned.expect(t, `{spec > guarantee: {resource: {cpu: "1"}}, spec > deserved: {cpu: "1"}, spec > priority: 2, spec > reclaimable: false}`)
	if !tuned.request.GetRetainOnDelete() || run.find("Queue/default") != nil {
		t.Error("the default queue must be patched and kept, never owned")
	}
}

func TestRetryIsBoundedAndNarrow(t *testing.T) {
	starting := `Internal error occurred: failed calling webhook "mutatequeue.volcano.sh"`
	refused := `admission webhook "validatequeue.volcano.sh" denied the request`
	for name, c := range map[string]struct {
		failures []string
		again    bool
	}{
		"starting":              {[]string{starting}, true},
		"refused":               {[]string{refused}, false},
		"refused once started":  {[]string{refused, starting}, false},
		"the last try but one":  {slices.Repeat([]string{starting}, webhookStart.tries-1), true},
		"the last try":          {slices.Repeat([]string{starting}, webhookStart.tries), false},
		"after another's tries": {append([]string{starting}, slices.Repeat([]string{"is forbidden"}, 50)...), true},
	} {
		pause, again := webhookStart.next(c.failures)
		if again != c.again || pause > 5*time.Second {
			t.Errorf("%s: again is %v, after %v", name, again, pause)
		}
	}
}

func TestChartSources(t *testing.T) {
	for charts, want := range map[string]string{
		"{}":                                   "{chart: volcano, version: 1.15.0, repositoryOpts: {repo: 'https://volcano-sh.github.io/helm-charts'}}",
		"{mirror: 'https://m.example/helm'}":   "{chart: volcano, repositoryOpts: {repo: 'https://m.example/helm'}}",
		"{mirror: 'oci://m.example/charts/'}":  "{chart: 'oci://m.example/charts/volcano', version: 1.15.0, repositoryOpts: null}",
		"{volcano: {source: ./charts/custom}}": "{chart: ./charts/custom, version: null, repositoryOpts: null}",
		"{mirror: 'oci://m.example', volcano: {source: 'https://own.example', version: 1.15.1}}": "{version: 1.15.1, repositoryOpts: {repo: 'https://own.example'}}",
	} {
		deploy(t, "Pulumi.aks.yaml", "charts: "+charts).get("Release/volcano").expect(t, want)
	}
}

func TestUserValuesMergeOverOurs(t *testing.T) {
	const edit = "charts: {volcano: {values: {custom: {admission_replicas: 3, common_labels: {team: ml}}}}}"
	release := deploy(t, "Pulumi.aks.yaml", edit).get("Release/volcano")
	release.expect(t, `
values > custom > admission_replicas: 3
values > custom > scheduler_replicas: 1
values > custom > common_labels: {team: ml, admissions.enforcer/disabled: "true"}`)
	equal(t, "the secrecy of plain values", release.inputs["values"].IsSecret(), false)

	encrypted := deploy(t, "Pulumi.aks.yaml", "charts: {volcano: {values: {password: hunter2}}}").get("Release/volcano")
	equal(t, "the secrecy of encrypted values", encrypted.inputs["values"].IsSecret(), true)
}

func TestGPUChartsReachEveryGPUPool(t *testing.T) {
	tolerated := func(r *declared, path string) (keys []string) {
		for _, toleration := range r.at(path).([]any) {
			keys = append(keys, toleration.(values)["key"].(string))
		}
		return keys
	}
	const edit = `nodePools: {gpu: {taints: ["sku=gpu:NoExecute"]}}`
	aks := deploy(t, "examples/stacks/Pulumi.gpu-aks.yaml", edit)
	equal(t, "releases on AKS", aks.ids("Release/"), []string{"Release/nvidia-device-plugin", "Release/volcano"})
	equal(t, "the plugin's tolerations", tolerated(aks.get("Release/nvidia-device-plugin"), "values > tolerations"),
		[]string{"nvidia.com/gpu", "sku", "kubernetes.azure.com/scalesetpriority", "CriticalAddonsOnly"})

	ovh := deploy(t, "examples/stacks/Pulumi.gpu-ovh.yaml", edit)
	equal(t, "releases on OVH", ovh.ids("Release/"), []string{"Release/gpu-operator", "Release/volcano"})
	for _, path := range []string{"values > daemonsets > tolerations", "values > node-feature-discovery > worker > tolerations"} {
		equal(t, path, tolerated(ovh.get("Release/gpu-operator"), path), []string{"nvidia.com/gpu", "sku"})
	}
	equal(t, "releases without GPUs", deploy(t, "Pulumi.ovh.yaml").ids("Release/"), []string{"Release/volcano"})
}

func storedCloudConfig(t *testing.T, run *mockRun) (config values) {
	t.Helper()
	text, err := base64.StdEncoding.DecodeString(run.get("Secret/azure-cloud-provider").at("data > cloud-config").(string))
	if err != nil || json.Unmarshal(text, &config) != nil {
		t.Fatalf("the cloud config is not base64 of JSON: %v", err)
	}
	return config
}

func TestSelfManagedAzure(t *testing.T) {
	run := deploy(t, "Pulumi.talos.yaml", "azure: {vnetResourceGroup: hub}")
	run.inOrder("Secret/azure-cloud-provider", "Release/cloud-provider-azure", "Release/azuredisk-csi-driver", "StorageClass/azuredisk-standard-ssd-lrs")
	run.inOrder("RoleAssignment/cloud-provider-network", "Release/cloud-provider-azure", "Release/volcano")
	equal(t, "the client secret", storedCloudConfig(t, run)["aadClientSecret"], mockClientSecret)
	equal(t, "roles", len(run.ids("RoleAssignment/")), 3)
	run.get("RoleAssignment/cloud-provider-vnet").expect(t, "scope: /subscriptions/6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a52/resourceGroups/hub")
	for _, id := range run.ids("Release/") {
		if strings.Contains(jsonText(run.get(id).plain()), `\"secret\"`) {
			t.Errorf("%s holds the client secret", id)
		}
	}

	rotated := deploy(t, "Pulumi.talos.yaml", "azure: {vnetResourceGroup: hub, clientSecret: another}")
	for _, path := range []string{"values > controller > podAnnotations", "values > linux > podAnnotations"} {
		if jsonText(rotated.get("Release/azuredisk-csi-driver").at(path)) == jsonText(run.get("Release/azuredisk-csi-driver").at(path)) {
			t.Errorf("a new client secret leaves %s as it was", path)
		}
	}
}

func TestManagedIdentityAndRoutes(t *testing.T) {
	run := deploy(t, "Pulumi.talos.yaml", "azure: {clientSecret: null, managedIdentity: true, principalId: null, routes: true, routeTableName: rt}")
	config := storedCloudConfig(t, run)
	equal(t, "the sign-in", []any{config["useManagedIdentityExtension"], config["userAssignedIdentityID"], config["aadClientId"], config["routeTableName"]},
		[]any{true, "6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a53", nil, "rt"})
	equal(t, "roles", run.ids("RoleAssignment/"), []string(nil))
	run.get("Release/cloud-provider-azure").expect(t,
		`{values > cloudControllerManager > allocateNodeCidrs: "true", values > cloudControllerManager > configureCloudRoutes: "true"}`)
}

func TestDiskControllerHasRoomToRoll(t *testing.T) {
	controller := func(file string, edits ...string) values {
		return deploy(t, file, edits...).get("Release/azuredisk-csi-driver").at("values > controller").(values)
	}
	equal(t, "hostNetwork with a client secret", controller("Pulumi.talos.yaml")["hostNetwork"], false)
	equal(t, "hostNetwork with a managed identity", controller("Pulumi.talos.yaml", "azure: {clientSecret: null, managedIdentity: true}")["hostNetwork"], nil)
	for nodes, want := range map[string]float64{"1": 1, "2": 1, "3": 2} {
		equal(t, "replicas on "+nodes+" nodes", controller("Pulumi.aks.yaml", "storage: {driver: chart}", "nodePools: {system: {min: "+nodes+"}}")["replicas"], want)
	}
}

func TestCloudControllerImageFollowsTheVersion(t *testing.T) {
	for version, want := range map[string]string{
		"1.31":   "mcr.microsoft.com/oss/kubernetes v1.31.12",
		"1.32":   "mcr.microsoft.com/oss/v2/kubernetes v1.32.17",
		"1.35.2": "mcr.microsoft.com/oss/v2/kubernetes v1.35.4",
		"1.37":   "mcr.microsoft.com/oss/v2/kubernetes v1.37.0",
	} {
		release := deploy(t, "Pulumi.talos.yaml", "cluster: {version: '"+version+"'}").get("Release/cloud-provider-azure")
		for _, part := range []string{"cloudControllerManager", "cloudNodeManager"} {
			image := release.at("values > " + part).(values)
			equal(t, part+" of "+version, image["imageRepository"].(string)+" "+image["imageTag"].(string), want)
		}
	}
}

func TestDiskChartOnAKS(t *testing.T) {
	run := deploy(t, "Pulumi.aks.yaml", "storage: {driver: chart, classes: {fast: {sku: PremiumV2_LRS, reclaim: Retain, default: true}}}")
	equal(t, "releases", run.ids("Release/"), []string{"Release/azuredisk-csi-driver", "Release/volcano"})
	run.get("ManagedCluster/cluster").expect(t, "storageProfile > diskCSIDriver > enabled: false")
	run.get("RoleAssignment/kubelet-disks").expect(t,
		"{principalId: kubelet-principal, scope: "+mockSubscription+"/resourceGroups/MC_rg-batch_batch_westeurope}")
	run.inOrder("RoleAssignment/kubelet-disks", "Release/azuredisk-csi-driver", "StorageClass/fast")

	class := run.get("StorageClass/fast")
	class.expect(t, `{parameters: {skuName: PremiumV2_LRS, cachingMode: None}, reclaimPolicy: Retain, allowVolumeExpansion: true,
metadata > annotations: {storageclass.kubernetes.io/is-default-class: "true"}}`)
	equal(t, "what replaces a class", class.request.GetReplaceOnChanges(), []string{"reclaimPolicy", "volumeBindingMode"})
	equal(t, "delete first", class.request.GetDeleteBeforeReplace(), true)
}
