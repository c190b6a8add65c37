package main

import (
	"slices"
	"strings"
	"testing"
)

func TestAzureNetworkModes(t *testing.T) {
	const base = "{cloud: aks, cluster: {region: westeurope}, nodePools: {system: {size: Standard_D4ds_v5, min: 2}}}"
	run := deploy(t, "", base)
	run.get("VirtualNetwork/vnet").expect(t, "{flowTimeoutInMinutes: 10, subnets: null}")
	run.get("Subnet/nodes").expect(t, "{addressPrefix: 10.240.0.0/16, delegations: null}")
	run.get("Subnet/pods").expect(t, "delegations > 0 > serviceName: Microsoft.ContainerService/managedClusters")
	run.inOrder("Subnet/nodes", "Subnet/pods", "ManagedCluster/cluster")
	run.inOrder("UserAssignedIdentity/control-plane", "RoleAssignment/control-plane-vnet", "ManagedCluster/cluster")
	run.get("RoleAssignment/control-plane-vnet").expect(t, `
principalId: control-plane-principal
principalType: ServicePrincipal
roleDefinitionId: `+mockSubscription+`/providers/Microsoft.Authorization/roleDefinitions/4d97b98b-1d4f-4787-a291-c67834d212e7`)
	run.get("ManagedCluster/cluster").expect(t, `
agentPoolProfiles > 0 > podSubnetID: `+mockSubscription+`/Subnet/pods
networkProfile > networkPluginMode: null
networkProfile > networkDataplane: cilium
networkProfile > dnsServiceIP: 172.16.0.10`)

	overlay := deploy(t, "", base, "network: {mode: overlay, policy: calico}")
	equal(t, "subnets", overlay.ids("Subnet/"), []string{"Subnet/nodes"})
	overlay.get("ManagedCluster/cluster").expect(t, `
agentPoolProfiles > 0 > podSubnetID: null
networkProfile > networkPluginMode: overlay
networkProfile > podCidr: 100.64.0.0/14
networkProfile > networkPolicy: calico
networkProfile > networkDataplane: azure`)

	flat := deploy(t, "", base, "network: {mode: nodeSubnet}")
	flat.get("ManagedCluster/cluster").expect(t, "{agentPoolProfiles > 0 > podSubnetID: null, networkProfile > networkPluginMode: null}")
}

func TestAKSIsSafeByDefault(t *testing.T) {
	deploy(t, "Pulumi.aks.yaml").get("ManagedCluster/cluster").expect(t, `
enableRBAC: true
sku > tier: Free
oidcIssuerProfile > enabled: true
securityProfile > workloadIdentity > enabled: true
autoUpgradeProfile: {upgradeChannel: patch, nodeOSUpgradeChannel: NodeImage}
agentPoolProfiles > 0 > enableNodePublicIP: false
agentPoolProfiles > 0 > osDiskType: Ephemeral
agentPoolProfiles > 0 > orchestratorVersion: null
agentPoolProfiles > 1: null`)
	deploy(t, "Pulumi.aks.yaml", "cluster: {upgrades: none, private: true}").get("ManagedCluster/cluster").expect(t, `
autoUpgradeProfile: {upgradeChannel: none, nodeOSUpgradeChannel: None}
apiServerAccessProfile > enablePrivateCluster: true`)
}

func TestDerivedAzureNamesFit(t *testing.T) {
	cluster := deploy(t, "Pulumi.aks.yaml", "cluster: {name: "+strings.Repeat("a_", 31)+"z}").get("ManagedCluster/cluster")
	if prefix := cluster.at("dnsPrefix").(string); len(prefix) > 54 || strings.Contains(prefix, "_") {
		t.Errorf("dnsPrefix is %q", prefix)
	}
	if group := cluster.at("nodeResourceGroup").(string); len(group) > 80 {
		t.Errorf("nodeResourceGroup is %q", group)
	}
}

func TestAKSPools(t *testing.T) {
	run := deploy(t, "examples/stacks/Pulumi.gpu-aks.yaml",
		"nodePools: {cpu: {size: Standard_D8s_v5, min: 2, zones: [2, 1], surge: 2, diskGiB: 64, maxPods: 30, labels: {a: b}}}")
	run.pool("gpuspot").expect(t, `
scaleSetPriority: Spot
upgradeSettings: null
nodeTaints: ["nvidia.com/gpu=present:NoSchedule", "kubernetes.azure.com/scalesetpriority=spot:NoSchedule"]
nodeLabels: {caldera/pool: gpuspot, nvidia.com/gpu.present: "true"}`)
	run.pool("gpu").expect(t, `{enableAutoScaling: true, count: 0, minCount: 0, maxCount: 4, orchestratorVersion: "1.35", osDiskType: Ephemeral}`)
	run.pool("cpu").expect(t, `{enableAutoScaling: false, count: 2, minCount: null, availabilityZones: ["1", "2"], maxPods: 30,
upgradeSettings: {maxSurge: "2"}, osDiskSizeGB: 64, osDiskType: null, nodeLabels: {caldera/pool: cpu, a: b}}`)
}

func TestExistingAzureResourcesGetOnlyARole(t *testing.T) {
	run := deploy(t, "examples/stacks/Pulumi.hardened.yaml")
	equal(t, "network resources", slices.Concat(run.ids("Subnet/"), run.ids("VirtualNetwork/")), []string(nil))
	for name, want := range map[string][3]string{
		"control-plane-node-subnet":    {"control-plane-principal", "4d97b98b", "/subnets/nodes"},
		"control-plane-pod-subnet":     {"control-plane-principal", "4d97b98b", "/subnets/pods"},
		"control-plane-encryption-set": {"control-plane-principal", "acdd72a7", "/diskEncryptionSets/nodes"},
		"kubelet-pull":                 {"kubelet-principal", "7f951dda", "/registries/images"},
	} {
		r := run.get("RoleAssignment/" + name)
		if r.at("principalId") != want[0] || !strings.Contains(r.at("roleDefinitionId").(string), want[1]) || !strings.HasSuffix(r.at("scope").(string), want[2]) {
			t.Errorf("%s is %v, want %v", name, r.plain(), want)
		}
	}
	equal(t, "maintenance windows", len(run.ids("MaintenanceConfiguration/")), 2)
	run.inOrder("DataCollectionRule/container-insights", "DataCollectionRuleAssociation/container-insights")
}

func TestEntraDeployerGetsItsRoleFirst(t *testing.T) {
	t.Setenv("ARM_CLIENT_ID", "app")
	t.Setenv("ARM_CLIENT_SECRET", "deployer-secret")
	run := deploy(t, "examples/stacks/Pulumi.teams.yaml")
	run.get("ManagedCluster/cluster").expect(t, "{disableLocalAccounts: true, aadProfile > enableAzureRBAC: true}")
	run.get("RoleAssignment/deployer-deployer").expect(t, "principalType: null") // a person or an app
	run.inOrder("RoleAssignment/deployer-deployer", "Release/volcano")
	equal(t, "the release's retries", run.get("Release/volcano").request.GetHooks().GetOnError(), []string{"role-spread"})
	equal(t, "a queue's retries", run.get("Queue/vision").request.GetHooks().GetOnError(), []string{"role-spread", "volcano-webhook-start"})
	equal(t, "groups that may fetch a kubeconfig", len(run.ids("RoleAssignment/group-")), 3)

	used, exported := run.get("kubernetes/cluster").at("kubeconfig").(string), run.exports["kubeconfig"].Value.(string)
	if !strings.Contains(used, "deployer-secret") || strings.Contains(exported, "deployer-secret") {
		t.Errorf("the deployer's secret belongs in the provider's kubeconfig alone:\n%s\n%s", used, exported)
	}
	if strings.Contains(used+exported, "devicecode") {
		t.Error("a kubeconfig would wait for a device code")
	}
}

func TestOVHWiring(t *testing.T) {
	run := deploy(t, "Pulumi.ovh.yaml", `{cluster: {apiAccess: [203.0.113.7]}, nodePools: {work: {taints: ["ml:NoSchedule"], antiAffinity: true}}}`)
	run.get("NetworkPrivateSubnetV2/nodes").expect(t, "{networkId: openstack-uuid, dhcp: true}")
	run.get("Gateway/gateway").expect(t, "{networkId: openstack-uuid, subnetId: NetworkPrivateSubnetV2/nodes}")
	run.get("Kube/cluster").expect(t, "{privateNetworkId: openstack-uuid, nodesSubnetId: NetworkPrivateSubnetV2/nodes, plan: free}")
	run.get("KubeIpRestrictions/api-access").expect(t, "ips: [203.0.113.7/32]")
	run.pool("work").expect(t, `
antiAffinity: true
template:
  metadata: {annotations: {}, finalizers: [], labels: {caldera/pool: work}}
  spec: {unschedulable: false, taints: [{key: ml, value: "", effect: NoSchedule}]}`)
	run.inOrder("Gateway/gateway", "Kube/cluster", run.pool("system").id(), "Release/volcano")
	if run.waitsFor("Release/volcano", run.pool("work").id()) {
		t.Error("Volcano waits for a pool that it does not run on")
	}
}

func TestOVHNetworkOnlyWhereAskedOrNeeded(t *testing.T) {
	const base = "{cloud: ovh, cluster: {region: GRA11}, nodePools: {system: {size: b3-8}}}"
	public := deploy(t, "", base)
	public.get("Kube/cluster").expect(t, "{privateNetworkId: null, privateNetworkConfiguration: null}")
	equal(t, "gateways", public.ids("Gateway/"), []string(nil))

	paris := deploy(t, "", base, "{cluster: {region: EU-WEST-PAR}, nodePools: {system: {zones: [eu-west-par-a]}}}")
	paris.get("Kube/cluster").expect(t, "{plan: standard, privateNetworkId: openstack-uuid, privateNetworkConfiguration: null}")
	paris.inOrder("Gateway/gateway", "Kube/cluster")
}

func TestOVHPoolInErrorFailsTheRun(t *testing.T) {
	run := &mockRun{t: t, outputs: map[string]map[string]any{"KubeNodePool": {"status": "ERROR"}}}
	if err := run.start("Pulumi.ovh.yaml"); err == nil || !strings.Contains(err.Error(), "ERROR") {
		t.Errorf("got %v", err)
	}
	equal(t, "releases", run.ids("Release/"), []string(nil))
}

func TestExistingClusterIsKnownByItsName(t *testing.T) {
	deploy(t, "Pulumi.talos.yaml").get("kubernetes/cluster").expect(t,
		`{clusterIdentifier: talos, enableSecretMutable: true, upsertExistingObjects: false}`)
}
