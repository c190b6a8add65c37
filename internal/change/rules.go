package change

import "caldera/internal/spec"

// rule gives a class to the edits of some keys. A message reads: the edit, its effect; the advice.
type rule struct {
	keys   []string
	when   condition
	class  class
	effect string
	advice string
	// outlivesCluster keeps the finding when the cluster is replaced anyway.
	outlivesCluster bool
}

const (
	revert         = "revert it"
	restore        = "set it back to <old value>" // for a key whose default may have moved, which no revert of it undoes
	rebuildCluster = "deletes the cluster, with its jobs and volume claims, and builds another"
	viaNewCluster  = "revert it, or deploy `cluster.protect: false` and then make this edit along with a new `cluster.name`"
	viaWorkPool    = "add a work pool and move Volcano there with `charts.volcano.values.custom.default_ns`, " +
		"or deploy `cluster.protect: false` and then make this edit along with a new `cluster.name`"
	viaNewRegistry  = "set it back to <old value>, or copy the images out, deploy without `registry`, and then add it again"
	whenIdle        = "deploy when its jobs have finished"
	replacesProject = "replaces the project, which Harbor refuses while it holds images"
)

var fixedPoolFields = in("nodePools.*", "size", "zones", "spot", "maxPods", "diskGiB", "hostEncryption",
	"antiAffinity", "monthlyBilled")

// rules holds the class of every key. The first rule that holds for an edit decides,
// so each key ends in a rule without a condition. docs/change-classes.md is made from this table.
var rules = []rule{
	{keys: keys("cloud"), when: from("none")},
	{keys: keys("cloud"), when: from("existing"), class: newCluster,
		effect: "uninstalls the add-ons from the old cluster, which deletes every Volcano job", advice: revert},
	{keys: keys("cloud"), class: newCluster, effect: "deletes the cluster and its network", advice: revert},
	{keys: keys("ovhServiceName"), when: addedOrGone},
	{keys: keys("ovhServiceName"), when: ovhRegistry.and(registryStays), class: refused,
		effect: "would fail, since a registry cannot move to another project", advice: viaNewRegistry},
	{keys: keys("ovhServiceName"), when: on(spec.OVH), class: newCluster, effect: rebuildCluster, advice: revert},
	{keys: keys("ovhServiceName")},

	{keys: keys("cluster.name"), when: on(spec.AKS), class: newCluster, effect: rebuildCluster, advice: restore},
	{keys: keys("cluster.name"), when: on(spec.Existing), class: newCluster,
		effect: "uninstalls every add-on and installs it again, which deletes every Volcano job", advice: restore},
	{keys: in("cluster", "region", "resourceGroup"), class: newCluster, effect: rebuildCluster, advice: restore},
	{keys: keys("cluster.diskEncryptionSetId"), class: newCluster, effect: rebuildCluster, advice: revert},
	{keys: keys("cluster.containerRegistryId", "azure.principalId"), when: added},
	{keys: keys("cluster.containerRegistryId"), class: disruptive,
		effect: "stops the nodes from pulling from the old registry", advice: "deploy when no job uses its images"},
	{keys: keys("cluster.version"), when: on(spec.Existing)},
	{keys: keys("cluster.version"), when: removed},
	{keys: keys("cluster.version"), when: added, class: disruptive,
		effect: "may upgrade the cluster and restart its nodes", advice: "use the minor that it runs now, or the next"},
	{keys: keys("cluster.version"), when: patchDropped},
	{keys: keys("cluster.version"), when: downgrade, class: refused,
		effect: "is a downgrade, which the cloud refuses", advice: "keep <old value>"},
	{keys: keys("cluster.version"), when: skipsMinor, class: refused,
		effect: "skips a minor, which the cloud refuses", advice: "deploy <next minor> first"},
	{keys: keys("cluster.version"), when: on(spec.OVH).and(sameMinor), class: refused,
		effect: "names a patch, which OVH refuses", advice: "keep <old value>"},
	{keys: keys("cluster.version"), when: on(spec.OVH).and(neverUpdates), class: refused,
		effect: "would fail, since OVH applies the version before the update policy",
		advice: "deploy `cluster.upgrades: patch` on its own first"},
	{keys: keys("cluster.version"), when: on(spec.AKS), class: disruptive,
		effect: "upgrades the control plane, then restarts the work pools' nodes, which evicts their jobs",
		advice: "if the system pool lags afterwards, run `az aks nodepool upgrade --resource-group '<group>' " +
			"--cluster-name <cluster> --name <system pool> --kubernetes-version <version>`"},
	{keys: keys("cluster.version"), class: disruptive,
		effect: "upgrades the control plane, then restarts every node, which evicts its jobs", advice: whenIdle},
	{keys: keys("cluster.tier"), when: on(spec.OVH), class: refused,
		effect: "would fail, since an OVH cluster keeps its plan", advice: revert},
	{keys: keys("cluster.private"), class: refused,
		effect: "is not something that Azure does to a cluster that exists", advice: viaNewCluster},
	{keys: keys("cluster.adminGroups"), when: removed, class: refused,
		effect: "turns Entra ID off, which Azure refuses", advice: viaNewCluster},
	{keys: keys("cluster.adminGroups"), when: added, class: disruptive,
		effect: "turns local accounts off, for good", advice: "have everyone fetch a new kubeconfig, and install `kubelogin`"},
	{keys: in("cluster", "name", "tier", "upgrades", "apiAccess", "adminGroups", "tags", "protect", "kubeconfig",
		"logAnalyticsWorkspaceId", "logAnalyticsRegion", "azurePolicy", "keyVaultSecrets",
		"maintenance", "maintenance.day", "maintenance.start", "maintenance.hours")},

	{keys: keys("network.mode"), when: overlayEither, class: newCluster, effect: rebuildCluster, advice: revert},
	{keys: in("network", "mode", "nodeSubnetId", "podSubnetId"), class: refused,
		effect: "changes the subnets of the system pool, which Azure refuses", advice: viaNewCluster},
	{keys: keys("network.nodeSubnet"), when: on(spec.OVH).and(addedOrGone), class: newCluster,
		effect: rebuildCluster, advice: revert},
	{keys: keys("network.nodeSubnet"), when: on(spec.OVH), class: refused,
		effect: "makes a new subnet, which the cluster would silently ignore",
		advice: "revert it, or deploy `cluster.protect: false` and then make this edit along with a new `network.vlanId`"},
	// A range comes or goes with the mode or with a subnet's id, and those keys decide.
	{keys: in("network", "addressSpace", "nodeSubnet", "podSubnet", "podCidr"), when: addedOrGone},
	{keys: in("network", "addressSpace", "nodeSubnet", "podSubnet"), when: vnetRebuilt},
	{keys: in("network", "addressSpace", "nodeSubnet", "podSubnet"), class: refused, outlivesCluster: true,
		effect: "edits a range that is in use, which Azure refuses",
		advice: "revert it, or deploy `cluster.protect: false` and then make this edit along with a new `cluster.resourceGroup`"},
	{keys: in("network", "podCidr", "serviceCidr", "policy"), class: newCluster, effect: rebuildCluster, advice: revert},
	{keys: keys("network.vlanId"), when: privateNetwork, class: newCluster, effect: rebuildCluster, advice: revert},
	{keys: keys("network.vlanId")},

	{keys: keys("nodePools.*"), when: added},
	{keys: fixedPoolFields, when: caseOnly},
	{keys: append(keys("nodePools.*", "nodePools.*.system"), fixedPoolFields...), when: inlinePool, class: refused,
		effect: "would be refused by Azure, since the system pool is a fixed part of the cluster", advice: viaWorkPool},
	{keys: keys("nodePools.*"), class: disruptive, effect: "deletes the pool's nodes, and evicts their jobs", advice: whenIdle},
	{keys: fixedPoolFields, class: disruptive,
		effect: "creates a new pool and then deletes the old one, which evicts its jobs", advice: whenIdle},
	{keys: keys("nodePools.*.max"), when: lowered, class: disruptive,
		effect: "removes any nodes above the new limit, and evicts their jobs", advice: whenIdle},
	{keys: keys("nodePools.*.taints"), when: newNoExecute, class: disruptive,
		effect: "evicts the pods that do not tolerate the new taint", advice: "use `NoSchedule` to let them finish"},
	{keys: in("nodePools.*", "min", "max", "system", "labels", "taints", "gpus", "surge")},

	{keys: keys("volcano.enabled"), when: to("false"), class: destructive,
		effect: "uninstalls Volcano, which deletes every job and queue", advice: revert},
	{keys: keys("volcano.preemption"), when: to("true"), class: disruptive,
		effect: "lets Volcano evict jobs that are running", advice: "set `reclaimable: false` on the queues that must keep what they borrow"},
	{keys: keys("volcano.queues.*"), when: removed.and(ownQueue), class: disruptive,
		effect: "deletes the queue, and the jobs that are left in it are never scheduled", advice: whenIdle},
	{keys: in("volcano", "enabled", "replicas", "sharing", "binpack", "preemption", "queues.*")},
	{keys: in("volcano.queues.*", "weight", "capability", "guarantee", "deserved", "parent", "priority", "reclaimable")},

	{keys: keys("azure"), when: removed, class: disruptive,
		effect: "uninstalls the cloud controller manager and the disk driver, so disks no longer attach",
		advice: "first delete the load balancers and claims that need them"},
	{keys: keys("azure.clusterName"), class: destructive, outlivesCluster: true,
		effect: "abandons the load balancer that is named after it, with the services' addresses", advice: revert},
	{keys: in("azure", "tenantId", "subscriptionId", "resourceGroup", "location"), class: disruptive,
		effect: "leaves the load balancers and disks that exist where they are", advice: "do so only to match where the VMs are"},
	{keys: keys("azure.principalId"), class: disruptive,
		effect: "takes the old principal's roles away", advice: "make sure that the cluster no longer signs in as it"},
	{keys: keys("azure.routes"), class: disruptive,
		effect: "changes who routes the pods' traffic, which can cut them off", advice: "change the CNI's mode along with it"},
	{keys: append(keys("azure"), in("azure", "vmType", "vnetName", "subnetName", "securityGroupName", "vnetResourceGroup",
		"routeTableName", "clientId", "clientSecret", "managedIdentity")...)},

	{keys: keys("teams.*"), when: removed, class: disruptive,
		effect: "takes the team's rights and its queue rule away, and leaves its namespace and data",
		advice: "delete the namespace by hand once nobody needs it"},
	{keys: keys("teams.*.queue"), class: disruptive,
		effect: "refuses new pods of the jobs that are still in the old queue", advice: whenIdle},
	{keys: keys("teams.*", "teams.*.groups")},

	{keys: keys("storage.driver"), when: from(spec.DriverChart), class: disruptive,
		effect: "turns AKS's own disk driver on before the chart is removed, and the two collide",
		advice: "run `helm uninstall azuredisk-csi-driver --namespace kube-system` just before this deploy, when no job is starting"},
	{keys: keys("storage.driver"), class: disruptive,
		effect: "swaps the disk driver, and no disk attaches until the new one runs", advice: "deploy when no job is starting"},
	{keys: keys("storage.classes.*"), when: removed, class: disruptive,
		effect: "leaves new claims of the class pending, and keeps the volumes that exist", advice: "move the jobs to another class first"},
	{keys: in("storage.classes.*", "sku", "reclaim", "binding"), class: disruptive,
		effect: "replaces the class, and the volumes that exist keep the old setting", advice: "add a second class to offer both"},
	{keys: keys("storage.classes.*", "storage.classes.*.default")},

	{keys: keys("registry"), when: removed.and(ovhRegistry), class: destructive,
		effect: "deletes the registry, with every image", advice: revert},
	{keys: keys("registry"), when: removed.and(hadProjects), class: destructive,
		effect: "deletes its projects, which Harbor refuses while they hold images", advice: revert},
	{keys: in("registry", "kind", "url"), class: refused,
		effect: "would look for the old projects and robots in another Harbor", advice: viaNewRegistry},
	{keys: keys("registry.region"), class: refused,
		effect: "would be accepted and ignored, since a registry cannot move", advice: viaNewRegistry},
	{keys: keys("registry.plan"), when: smallerPlan, class: refused,
		effect: "would be refused by OVH, since a plan only goes up", advice: viaNewRegistry},
	{keys: keys("registry.userName"), class: refused,
		effect: "would create the same user a second time, which OVH refuses", advice: restore},
	{keys: in("registry", "login", "email"), when: ovhRegistry, class: disruptive,
		effect: "deletes the admin user and creates another, with a new password", advice: "read `registryPassword` again afterwards"},
	{keys: append(keys("registry"), in("registry", "name", "plan", "login", "email", "password", "apiAccess", "imageAccess")...)},

	{keys: keys("registry.projects.*"), when: removed, class: destructive,
		effect: "deletes the project and its robots, which Harbor refuses while it holds images", advice: revert},
	{keys: in("registry.projects.*", "proxy", "proxy.provider"), class: destructive,
		effect: replacesProject, advice: "add a project under another name"},
	{keys: keys("registry.projects.*.keepLast"), when: keepsFewer, class: disruptive,
		effect: "deletes each repository's older pushes within a day", advice: "cover the tags to keep with `immutableTags`"},
	{keys: keys("registry.projects.*.namespaces"), when: dropsNamespace, class: disruptive,
		effect: "stops the dropped namespaces from pulling the project's images", advice: "deploy when their jobs have finished"},
	{keys: keys("registry.projects.*.pushRobot"), when: to("false"), class: disruptive,
		effect: "deletes the robot, so its pushes fail", advice: "take its credential out of CI first"},
	{keys: append(keys("registry.projects.*"), in("registry.projects.*", "public", "quotaGiB", "keepLast", "immutableTags",
		"proxy.url", "namespaces", "pushRobot")...)},

	{keys: in("charts", "mirror", "volcano.version", "volcano.source", "volcano.values", "ccm.version", "ccm.source",
		"ccm.values", "diskCsi.version", "diskCsi.source", "diskCsi.values", "gpu.version", "gpu.source", "gpu.values")},
}

var rulesByKey = func() map[string][]rule {
	index := map[string][]rule{}
	for _, r := range rules {
		for _, key := range r.keys {
			index[key] = append(index[key], r)
		}
	}
	return index
}()

func keys(list ...string) []string { return list }

// in names several keys of one section.
func in(section string, names ...string) []string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = section + "." + name
	}
	return list
}
