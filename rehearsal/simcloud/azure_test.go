package simcloud

import (
	"slices"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// azureFixture is everything that a cluster needs.
type azureFixture struct {
	*client
	network, nodes, pods, identity made
}

func subnetInputs(name, prefix string) props {
	return props{"resourceGroupName": "rg", "virtualNetworkName": "net", "subnetName": name, "addressPrefix": prefix}
}

func newAzure(t *testing.T, backend Backend) azureFixture {
	t.Helper()
	t.Parallel()
	a := azureFixture{client: connect(t, newWorld(t, backend), azurePlugin(), nil)}
	a.create("ResourceGroup", props{"resourceGroupName": "rg", "location": "West Europe"})
	a.identity = a.create("UserAssignedIdentity", props{"resourceGroupName": "rg", "resourceName": "id"})
	a.network = a.create("VirtualNetwork", props{
		"resourceGroupName": "rg", "virtualNetworkName": "net", "addressSpace": props{"addressPrefixes": []string{"10.0.0.0/8"}},
	})
	a.nodes = a.create("Subnet", subnetInputs("nodes", "10.240.0.0/24"))
	a.pods = a.create("Subnet", with(subnetInputs("pods", "10.241.0.0/16"), props{"delegations": []props{{"serviceName": aksDelegation}}}))
	return a
}

func (a azureFixture) systemPool(edits props) props {
	return props{"agentPoolProfiles": []props{with(props{
		"name": "system", "mode": "System", "vmSize": "Standard_D4s_v5", "count": 2, "maxPods": 50,
		"vnetSubnetID": a.nodes.id, "podSubnetID": a.pods.id,
	}, edits)}}
}

func networkProfile(edits props) props {
	return props{"networkProfile": with(props{"networkPlugin": "azure", "serviceCidr": "172.16.0.0/16", "dnsServiceIP": "172.16.0.10"}, edits)}
}

func (a azureFixture) clusterInputs() props {
	return with(with(a.systemPool(nil), networkProfile(nil)), props{
		"resourceGroupName": "rg", "resourceName": "batch", "dnsPrefix": "batch", "kubernetesVersion": "1.35",
		"identity": props{"type": "UserAssigned", "userAssignedIdentities": []string{a.identity.id}},
	})
}

func (a azureFixture) poolInputs() props {
	return props{
		"resourceGroupName": "rg", "resourceName": "batch", "agentPoolName": "gpu", "vmSize": "Standard_NC4as_T4_v3",
		"type": "VirtualMachineScaleSets", "enableAutoScaling": true, "count": 0, "minCount": 0, "maxCount": 4,
		"vnetSubnetID": a.nodes.id, "podSubnetID": a.pods.id, "orchestratorVersion": "1.35",
	}
}

func TestAzureRefusesTwoSubnetWritesAtOnce(t *testing.T) {
	a := newAzure(t, NoMachines{})
	trap := a.w.Inject(Fault{Verb: Create, Type: "Subnet", Effect: Stall})
	first := make(chan error)
	go func() {
		_, err := a.try("Subnet", subnetInputs("one", "10.1.0.0/24"))
		first <- err
	}()
	<-trap.Sprung()
	_, err := a.try("Subnet", subnetInputs("two", "10.2.0.0/24"))
	wantRefusal(t, err, "AnotherOperationInProgress")
	wantRefusal(t, a.remove(a.pods), "AnotherOperationInProgress")

	trap.Release()
	check(t, <-first)
	a.create("Subnet", subnetInputs("two", "10.2.0.0/24"))
}

func TestAzureSubnetRules(t *testing.T) {
	a := newAzure(t, NoMachines{})
	a.refusesCreates("Subnet", subnetInputs("more", "10.1.0.0/24"), []refusal{
		{props{"resourceGroupName": "other"}, "ResourceGroupNotFound"},
		{props{"virtualNetworkName": "other"}, "ResourceNotFound"},
		{props{"virtualNetworkName": a.network.id}, "takes a name"},
		{props{"subnetName": "NODES"}, "already existing"},
		{props{"addressPrefix": "10.1.0.1/24"}, "InvalidCIDRNotation"},
		{props{"addressPrefix": "192.168.0.0/24"}, "NetcfgSubnetRangeOutsideVnet"},
		{props{"addressPrefix": "10.241.3.0/24"}, "NetcfgSubnetRangesOverlap"},
		{props{"addressPrefix": nil}, "missing required"},
	})
	cluster := a.create("ManagedCluster", a.clusterInputs())
	a.refusesUpdates(a.nodes, []refusal{{props{"addressPrefix": "10.240.0.0/23"}, "InUseSubnetCannotBeUpdated"}})
	a.refusesUpdates(a.pods, []refusal{{props{"delegations": nil}, "SubnetMissingRequiredDelegation"}})
	wantRefusal(t, a.remove(a.nodes), "InUseSubnetCannotBeDeleted")
	wantRefusal(t, a.remove(a.network), "CannotBeDeleted")
	check(t, a.remove(cluster))
	check(t, a.remove(a.nodes))
}

func TestAKSClusterRules(t *testing.T) {
	a := newAzure(t, NoMachines{})
	_, err := a.invoke("listManagedClusterUserCredentials", props{"resourceGroupName": "rg", "resourceName": "batch"})
	wantRefusal(t, err, "ResourceNotFound")
	cluster := a.refusesCreates("ManagedCluster", a.clusterInputs(), []refusal{
		{props{"dnsPrefix": "a_b"}, "InvalidParameter"},
		{props{"nodeResourceGroup": "rg"}, "NodeResourceGroupAlreadyExists"},
		{props{"disableLocalAccounts": true}, "needs Entra ID"},
		{props{"diskEncryptionSetID": a.identity.id}, "no DiskEncryptionSet"},
		{networkProfile(props{"serviceCidr": "10.240.0.0/16", "dnsServiceIP": "10.240.0.10"}), "ServiceCidrOverlapExistingSubnetsCidr"},
		{networkProfile(props{"dnsServiceIP": "10.0.0.10"}), "DnsServiceIpOutOfServiceCidr"},
		{networkProfile(props{"networkPolicy": "cilium"}), "needs the dataplane"},
		{a.systemPool(props{"vnetSubnetID": a.network.id}), "no Subnet"},
		{a.systemPool(props{"vnetSubnetID": a.pods.id}), "SubnetIsDelegated"},
		{a.systemPool(props{"podSubnetID": nil, "count": 10, "maxPods": 30}), "310 addresses are needed"},
		{a.systemPool(props{"mode": "User"}), "MustDefineAtLeastOneSystemPool"},
		{a.systemPool(props{"nodeTaints": []string{"a=b:NoSchedule"}}), "SystemPoolHasRestrictedTaint"},
	})
	a.create("AgentPool", a.poolInputs())
	a.refusesUpdates(cluster, []refusal{
		{props{"kubernetesVersion": "1.37"}, "one minor at a time"},
		{props{"kubernetesVersion": "1.34"}, "one minor at a time"},
		{with(a.systemPool(props{"orchestratorVersion": "1.36"}), props{"kubernetesVersion": "1.36"}), "NotAllAgentPoolOrchestratorVersion"},
		{a.systemPool(props{"vmSize": "Standard_D8s_v5"}), "PropertyChangeNotAllowed"},
		{a.systemPool(props{"name": "other"}), "new agent pool"},
		{props{"apiServerAccessProfile": props{"enablePrivateCluster": true}}, "PropertyChangeNotAllowed"},
	})
	a.plans(cluster, map[string][]props{
		"same":         {nil},
		"update":       {{"kubernetesVersion": "1.36"}, a.systemPool(props{"vmSize": "Standard_D8s_v5"}), {"location": "westeurope"}},
		"delete first": {networkProfile(props{"networkPolicy": "calico"}), {"dnsPrefix": "other"}, {"resourceName": "other"}, {"dnsPrefix": unknown}},
	})

	check(t, a.update(cluster, props{"kubernetesVersion": "1.36"}))
	system, err := a.invoke("getAgentPool", props{"resourceGroupName": "rg", "resourceName": "batch", "agentPoolName": "system"})
	check(t, err)
	if got := system.str("currentOrchestratorVersion"); minor(got) != 35 {
		t.Errorf("the system pool is at %s; an upgrade of the control plane must leave it behind", got)
	}
}

func TestAKSPoolRules(t *testing.T) {
	a := newAzure(t, NoMachines{})
	_, err := a.try("AgentPool", a.poolInputs())
	wantRefusal(t, err, "ParentResourceNotFound")
	a.create("ManagedCluster", a.clusterInputs())
	pool := a.refusesCreates("AgentPool", a.poolInputs(), []refusal{
		{props{"agentPoolName": "thirteenchars"}, "InvalidParameter"},
		{props{"agentPoolName": "system"}, "already existing"},
		{props{"count": 5}, "outside 0 to 4"},
		{props{"enableAutoScaling": false}, "go with enableAutoScaling"},
		{props{"orchestratorVersion": "1.36"}, "NodePoolMcVersionIncompatible"},
		{props{"scaleSetPriority": "Spot", "upgradeSettings": props{"maxSurge": "1"}}, "no maxSurge"},
		{props{"vmSize": "Standard_D4s_v5", "osDiskType": "Ephemeral"}, "VMCannotFitEphemeralOSDisk"},
		{props{"nodeLabels": props{"kubernetes.azure.com/x": "y"}}, "NodeLabelKeyNotAllowed"},
		{props{"podSubnetID": nil, "maxPods": 10}, "all pools have a pod subnet"},
	})
	a.refusesUpdates(pool, []refusal{
		{props{"maxPods": 60}, "PropertyChangeNotAllowed"},
		{props{"availabilityZones": []string{"1"}}, "PropertyChangeNotAllowed"},
		{props{"orchestratorVersion": "1.34"}, "downgraded"},
	})
	a.plans(pool, map[string][]props{"update": {{"maxPods": 60}}, "delete first": {{"vmSize": "Standard_D4s_v5"}}})

	check(t, a.w.ScalePool(t.Context(), pool.id, 3))
	wantRefusal(t, a.w.ScalePool(t.Context(), pool.id, 5), "takes 0 to 4")
	check(t, a.update(pool, props{"maxCount": 6}))
	if got := a.pool("gpu").Count; got != 0 {
		t.Errorf("the pool has %d nodes; the stale count that was resent must resize it to 0", got)
	}
}

func TestAKSAddsTheSpotLabelAndTaint(t *testing.T) {
	a := newAzure(t, NoMachines{})
	a.create("ManagedCluster", a.clusterInputs())
	a.create("AgentPool", with(a.poolInputs(), props{"scaleSetPriority": "Spot", "nodeTaints": []string{"gpu:NoSchedule"}}))
	pool := a.pool("gpu")
	want := []Taint{{"gpu", "", "NoSchedule"}, {spotLabel, "spot", "NoSchedule"}}
	if !slices.Equal(pool.Taints, want) || pool.Labels[spotLabel] != "spot" || pool.GPUs != 1 || pool.ReservedMilliCPU != 140 {
		t.Errorf("got %+v", pool)
	}
}

func TestAzureRoleAssignments(t *testing.T) {
	a := newAzure(t, NoMachines{})
	const existing = "/subscriptions/other/resourceGroups/hub/providers/Microsoft.ContainerRegistry/registries/images"
	a.w.AddExistingIn("registry: " + existing + " # ours")
	inputs := props{
		"scope": existing, "roleAssignmentName": newUUID(), "principalId": a.identity.out["principalId"], "principalType": "ServicePrincipal",
		"roleDefinitionId": "/providers/Microsoft.Authorization/roleDefinitions/" + clusterAdminRole,
	}
	a.refusesCreates("RoleAssignment", inputs, []refusal{
		{props{"scope": existing + "2"}, "ResourceNotFound"},
		{props{"roleAssignmentName": "pull"}, "InvalidRoleAssignmentId"},
		{props{"roleDefinitionId": clusterAdminRole}, "InvalidRoleDefinitionId"},
		{props{"principalId": a.identity.out["clientId"]}, "PrincipalNotFound"},
		{props{"principalType": "User"}, "PrincipalNotFound"},
	})
	_, err := a.try("RoleAssignment", with(inputs, props{"roleAssignmentName": newUUID()}))
	wantRefusal(t, err, "RoleAssignmentExists")

	cluster := a.create("ManagedCluster", a.clusterInputs())
	before := a.w.DeployerIsAdmin(cluster.id)
	a.w.DeployAsServicePrincipal(newUUID())
	a.refusesCreates("RoleAssignment", with(inputs, props{"scope": cluster.id, "principalId": DeployerID}), []refusal{
		{props{"principalType": "User"}, "UnmatchedPrincipalType"},
	})
	if after := a.w.DeployerIsAdmin(cluster.id); before || !after {
		t.Errorf("the deployer is admin: %v before the assignment, %v after", before, after)
	}
}

func TestAzurePreviewOfAnUpdateForgetsComputedOutputs(t *testing.T) {
	a := newAzure(t, NoMachines{})
	m := a.identity
	resp, err := a.rpc.Update(t.Context(), &rpc.UpdateRequest{
		Urn: m.urn, Id: m.id, Olds: toWire(m.out), News: toWire(with(m.in, props{"tags": props{"a": "b"}})), Preview: true,
	})
	check(t, err)
	if out := fromWire(resp.GetProperties()); out["principalId"] != unknown || out["name"] != "id" || out.str("tags.a") != "b" {
		t.Errorf("got %v", out)
	}
	if last := a.w.Log()[len(a.w.Log())-1]; last.Verb == Update {
		t.Error("a preview changed the cloud")
	}
}
