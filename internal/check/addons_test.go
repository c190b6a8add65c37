package check

import "testing"

func TestAzureConfig(t *testing.T) {
	rows := []row{
		{"azure.tenantId: contoso.onmicrosoft.com", "error"},
		{"azure.subscriptionId: " + guid[1:], "error"},
		{"azure.location: West Europe", pass},
		{"azure.location: nowhere", "warning"},
		{"azure.vmType: VMSSFlex", pass},
		{"azure.vmType: vm", "error"},
		{"azure.resourceGroup: a.", "error"},
		{"azure.vnetResourceGroup: net", pass},
		{"azure.vnetResourceGroup: a/b", "error"},
		{"azure.vnetName: a_", pass},
		{"azure.vnetName: a", "error"},
		{"azure.vnetName: " + long(64), pass},
		{"azure.vnetName: " + long(65), "error"},
		{"azure.subnetName: " + long(80), pass},
		{"azure.subnetName: " + long(81), "error"},
		{"azure.securityGroupName: a-", "error"},
		{"azure.clusterName: my cluster", "error"},
		{"azure.routes: true", "error azure.routeTableName ~ required"},
		{"azure.routeTableName: a, azure.routes: true", pass},
		{"azure.routeTableName: _a, azure.routes: true", "error"},
		{"azure.clientId: my-app", "error"},
		{"azure.clientId: ", "error ~ no way to sign in"},
		{"azure.clientSecret: ", "warning ~ pulumi config set --secret --path azure.clientSecret"},
		{"azure.clientSecret: hunter2", "error ~ pulumi config set --secret --path azure.clientSecret"},
		{"azure.managedIdentity: true", "error azure.clientSecret ~ ignored"},
		{"azure.managedIdentity: true, azure.clientSecret: ", pass},
		{"azure.managedIdentity: true, azure.clientSecret: , azure.clientId: ", pass},
		{"azure.managedIdentity: true, azure.clientSecret: , azure.clientId: " + provider + "Microsoft.ManagedIdentity/userAssignedIdentities/a", pass},
		{"azure.principalId: " + guid2, pass},
		{"azure.principalId: me", "error"},
		{"azure.principalId: " + guid, "error ~ object id"},
		{"cluster.kubeconfig: ", "warning"},
		{"cluster.kubeconfig: {apiVersion: v1}", "error ~ plain text"},
	}
	for _, key := range []string{"tenantId", "subscriptionId", "resourceGroup", "location", "vmType", "vnetName", "subnetName", "securityGroupName"} {
		rows = append(rows, row{"azure." + key + ": ", "error ~ required"})
	}
	rulesHold(t, talos, rows)
}

func TestStorage(t *testing.T) {
	rulesHold(t, talos, []row{
		{"storage.classes.managed-csi: {sku: premium_lrs, reclaim: retain, default: true}", pass},
		{"storage.classes.Fast: {}", "error"},
		{"storage.classes.a.sku: Premium", "error"},
		{"storage.classes.a.reclaim: Recycle", "error"},
		{"storage.classes.b.default: true, storage.classes.a.default: true", "error"},
		{"storage.classes.a.binding: Immediate", "warning"},
		{"storage.classes.a: {binding: Immediate, sku: Premium_ZRS}", pass},
	})
	rulesHold(t, aks, []row{
		{"storage.classes.managed-csi: {}", "error"},
		{"storage.classes.a.default: true", "warning"},
		{"storage.classes.a.binding: Immediate", pass},
		{"storage.classes.a.binding: Immediate, nodePools.work.zones: 1", "warning"},
		{"storage.driver: chart", "warning"},
	})
}

func TestRegistry(t *testing.T) {
	rulesHold(t, ovh, []row{
		{"registry.region: de", pass},
		{"registry.region: GRA9", "error ~ that site GRA"},
		{"registry.region: SBG5", "error"},
		{"registry.region: EU-NORTH-OSL", "warning"},
		{"registry.plan: XL", "error"},
		{"registry.email: , registry.plan: large", "error ~ required"},
		{"registry.email: ops", "error"},
		{"registry.email: Ops <ops@example.com>", "error"},
		{"registry.login: " + long(255), pass},
		{"registry.login: " + long(256), "error"},
		{"registry.login: a$b", "error"},
		{"registry.apiAccess: 203.0.113.7", "warning ~ runs Pulumi"},
		{"registry.imageAccess: 203.0.113.7", "warning ~ nodes'"},
		{"registry.projects.a.quotaGiB: 200", pass},
		{"registry.projects.a.quotaGiB: 201", "warning ~ SMALL"},
		{"registry.projects.a.quotaGiB: 600, registry.plan: MEDIUM", pass},
		{"registry.projects: {a: {quotaGiB: 100}, b: {quotaGiB: 101}}", "warning ~ 201"},
		{"registry.projects.a.namespaces: [" + long(63) + ", default]", pass},
		{"registry.projects.a.namespaces: [a.b]", "error"},
	})
	rulesHold(t, harbor, []row{
		{"registry: ", "error ~ required"},
		{"registry.url: ", "error ~ required"},
		{"registry.url: 'https://harbor.example.com:8443/'", pass},
		{"registry.url: 'http://harbor.example.com'", "error ~ https://"},
		{"registry.url: harbor.example.com", "error"},
		{"registry.url: 'https://harbor.example.com/harbor/projects'", "error"},
		{"registry.url: 'https://me:hunter2@harbor.example.com'", "error ~ holds a login"},
		{"registry.password: ", "warning"},
		{"registry.password: 1234", "error ~ plain text"},
	})
}

func TestProjects(t *testing.T) {
	const hub = "{provider: docker-hub, url: 'https://hub.docker.com'}"
	rulesHold(t, harbor, []row{
		{"registry.projects: {a.b_c-d: , " + long(255) + ": }", pass},
		{"registry.projects." + long(256) + ": {}", "error"},
		{"registry.projects.Research: {}", "error"},
		{"registry.projects.a--b: {}", "error"},
		{"registry.projects.library: {}", "warning"},
		{"registry.projects: {" + many(1000, "p%d: {}") + "}", pass},
		{"registry.projects: {" + many(1001, "p%d: {}") + "}", "error"},
		{"registry.projects.a.quotaGiB: -1", pass},
		{"registry.projects.a.quotaGiB: 0", "error"},
		{"registry.projects.a.quotaGiB: 1048576", pass},
		{"registry.projects.a.quotaGiB: 1048577", "error"},
		{"registry.projects.a.keepLast: 1", pass},
		{"registry.projects.a.keepLast: 0", "error"},
		{"registry.projects.a.immutableTags: '{v[0-9]*,release-?}.**'", pass},
		{"registry.projects.a.immutableTags: '^v.*$'", "error"},
		{"registry.projects.a.immutableTags: '{v*'", "error"},
		{"registry.projects.a.proxy: " + hub, pass},
		{"registry.projects.a.proxy: {provider: quay, url: 'https://quay.io'}", "error .provider ~ docker-registry serves"},
		{"registry.projects.a.proxy: {provider: github}", "error .url ~ required"},
		{"registry.projects.a.proxy: {provider: github, url: ghcr.io}", "error .url"},
		{"registry.projects.a.pushRobot: true", pass},
		{"registry.projects.a.pushRobot: true, registry.projects.a.proxy: " + hub, "error"},
	})
}

func TestCharts(t *testing.T) {
	const scheduler = "charts.volcano.values.custom.scheduler_config_override: "
	rulesHold(t, talos, []row{
		{"charts.mirror: 'oci://mirror.example.com/charts'", pass},
		{"charts.mirror: mirror.example.com", "error"},
		{"charts.ccm: {source: ./charts/ccm.tgz, version: v1.36.0-rc.1}", pass},
		{"charts.ccm.source: 'ftp://example.com'", "error"},
		{"charts.ccm.version: latest", "error"},
		{"charts.volcano.version: 1.5.0", pass},
		{"charts.volcano.version: 1.2.0", "error ~ oldest"},
		{"charts.volcano.source: 'https://volcano.sh/charts'", "error"},
		{"charts.volcano.values: {custom: {default_ns: {a.b/c: d}, metrics_enable: false}}", pass},
		{"charts.volcano.values: {custom.default_ns: a}", "error .custom.default_ns ~ nest it"},
		{"charts.volcano.values.nodeSelector: {a: b}", "warning ~ default_ns"},
		{"charts.volcano.values.custom.metrics_enable: true", "warning"},
		{"charts.ccm.values.cloud-provider-azure: {a: b}", "warning"},
		{"charts.ccm.values.cloudNodeManager.imageTag: v1.35.4", pass},
		{"charts.ccm.values.cloudNodeManager.imageTag: ''", "error"},
		{"charts.diskCsi.values.imagePullSecrets: [a]", pass},
		{"charts.diskCsi.values.imagePullSecrets: [{name: a}]", "error"},
		{scheduler + `'{actions: "allocate, reclaim", tiers: [plugins: [name: gang, name: capacity]]}'`, pass},
		{scheduler + "{actions: allocate}", "error ~ YAML text"},
		{scheduler + "'actions: ['", "error"},
		{scheduler + "'actions: alocate'", `warning ~ "allocate"`},
		{scheduler + "'{actions: allocate, tiers: [plugins: [name: gnag]]}'", `warning ~ "gang"`},
		{scheduler + "'{actions: allocate, tiers: [plugins: [name: proportion, name: capacity]]}'", "error ~ conflict"},
		{scheduler + "'actions: preempt, gangreclaim'", "error ~ mixed"},
	})
	rulesHold(t, ovh, []row{
		{"charts.gpu: {version: v26.3.2}", "warning ~ no pool has GPUs"},
		{"charts.gpu: {version: v26.3.2}, nodePools.work.size: l4-90, cluster.upgrades: none", pass},
	})
}
