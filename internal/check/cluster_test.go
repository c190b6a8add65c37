package check

import "testing"

func TestAKSCluster(t *testing.T) {
	rulesHold(t, aks, []row{
		{"cluster.name: " + long(63), pass},
		{"cluster.name: " + long(64), "error ~ 64 characters"},
		{"cluster.name: 9_a-B", pass},
		{"cluster.name: batch-", "error"},
		{"cluster.name: a.b", "error"},
		{"cluster.resourceGroup: " + long(90), pass},
		{"cluster.resourceGroup: " + long(91), "error"},
		{"cluster.resourceGroup: a.(b)", pass},
		{"cluster.resourceGroup: a.", "error"},
		{"cluster.resourceGroup: " + long(63) + ", network.mode: overlay", pass},
		{"cluster.resourceGroup: " + long(64) + ", network.mode: overlay", "error ~ node label"},
		{"cluster.name: " + long(63) + ", network.mode: overlay", pass},
		{"cluster.region: ", "error ~ required"},
		{"cluster.region: , azure-native:location: West Europe", pass},
		{"cluster.region: westeurop", `warning ~ "westeurope"`},
		{"cluster.region: GRA11", "error ~ OVH region"},
		{"cluster.tier: standard", pass},
		{"cluster.tier: premium", "error ~ free or standard"},
		{"cluster.adminGroups: " + guid, pass},
		{"cluster.adminGroups: admins", "error ~ object id"},
		{"nodePools.work.size: Standard_NC4as_T4_v3", "warning cluster.upgrades"},
		{"nodePools.work.size: Standard_NC4as_T4_v3, cluster.upgrades: none", pass},
	})
}

func TestTags(t *testing.T) {
	rulesHold(t, aks, []row{
		{"cluster.tags: {" + many(50, "t%d: x") + "}", pass},
		{"cluster.tags: {" + many(51, "t%d: x") + "}", "error"},
		{"cluster.tags." + long(512) + ": " + long(256), pass},
		{"cluster.tags." + long(513) + ": x", "error"},
		{"cluster.tags.a: " + long(257), "error"},
		{"cluster.tags.a/b: x", "error"},
		{"cluster.tags.cost center: 1234", pass},
		{"cluster.tags.team: a, cluster.tags.Team: b", "error ~ ignores case"},
		{"cluster.tags.aks-managed-x: a", "error"},
		{"cluster.tags.K8s-azure-x: a", "error"},
	})
}

func TestWhatACompanyAlreadyHas(t *testing.T) {
	workspace := "cluster.logAnalyticsWorkspaceId: " + provider + "microsoft.operationalinsights/workspaces/logs"
	registry := provider + "Microsoft.ContainerRegistry/registries/acr"
	rulesHold(t, aks, []row{
		{workspace, pass},
		{"cluster.logAnalyticsWorkspaceId: " + guid, "error ~ workspaces/NAME"},
		{"cluster.logAnalyticsRegion: North Europe, " + workspace, pass},
		{"cluster.logAnalyticsRegion: nowhere, " + workspace, "warning"},
		{"cluster.logAnalyticsRegion: northeurope", "error ~ only means something"},
		{"cluster.diskEncryptionSetId: " + provider + "Microsoft.Compute/diskEncryptionSets/keys", pass},
		{"cluster.diskEncryptionSetId: " + registry, "error"},
		{"cluster.containerRegistryId: " + registry, pass},
		{"cluster.containerRegistryId: /subscriptions/mine/resourceGroups/a/providers/Microsoft.ContainerRegistry/registries/acr", "error"},
		{"cluster.containerRegistryId: " + registry + ", cluster.resourceGroup: Shared", "warning ~ Caldera creates"},
		{"cluster.maintenance: {day: sunday, start: '23:59', hours: 24}", pass},
		{"cluster.maintenance: {day: Sunday, start: '24:00'}", "error .start"},
		{"cluster.maintenance: {day: Sunday, hours: 4}", pass},
		{"cluster.maintenance: {day: Sunday, hours: 3}", "error .hours"},
		{"cluster.maintenance: {day: Sunday, hours: 25}", "error .hours"},
		{"cluster.maintenance: {hours: 4}", "error .day ~ required"},
		{"cluster.maintenance: {day: Sunday}, cluster.upgrades: none", "error"},
	})
}

func TestOVHCluster(t *testing.T) {
	rulesHold(t, ovh, []row{
		{"cluster.name: " + long(64), pass},
		{"cluster.name: " + long(65), "warning"},
		{"cluster.name: a9", pass},
		{"cluster.name: a", "warning"},
		{"cluster.name: 9a", "warning"},
		{"cluster.region: ", "error"},
		{"cluster.region: GRA12", "warning"},
		{"cluster.region: GRA", "error ~ registry's region"},
		{"cluster.region: westeurope", "error ~ Azure region"},
		{"ovhServiceName: my-project", "warning"},
		{"ovhServiceName: ", "warning ~ OVH_CLOUD_PROJECT_SERVICE"},
	})
}

func TestVersions(t *testing.T) {
	rulesHold(t, aks, []row{
		{"cluster.version: ", "warning ~ cloud chooses"},
		{"cluster.version: latest", "error"},
		{"cluster.version: '2.10'", "error"},
		{"cluster.version: '1.34'", "warning ~ the catalog lists"},
		{"cluster.version: '1.36'", "warning ~ Volcano"},
		{"cluster.version: '1.36', volcano.enabled: false", pass},
		{"cluster.version: '1.35', charts.volcano.version: 1.14.0", "warning ~ Volcano 1.14.0"},
		{"cluster.version: 1.35.2", "error ~ upgrades: none"},
		{"cluster.version: 1.35.2, cluster.upgrades: none", pass},
	})
	rulesHold(t, ovh, []row{
		{"cluster.version: '1.31'", pass},
		{"cluster.version: '1.30'", "warning"},
		{"cluster.version: 1.35.2, cluster.upgrades: none", `error ~ "1.35"`},
	})
	rulesHold(t, talos, []row{
		{"cluster.version: ", "error ~ required"},
		{"cluster.version: , azure: ", pass},
		{"cluster.version: v1.35.2", pass},
		{"cluster.version: '1.23'", pass},
		{"cluster.version: '1.22'", "warning ~ Volcano"},
		{"cluster.version: '1.36', volcano.enabled: no", pass},
		{"cluster.version: '1.37', volcano.enabled: no", "warning ~ images"},
		{"cluster.version: '1.30', teams.a: {groups: a, queue: default}", pass},
		{"cluster.version: '1.29', teams.a: {groups: a, queue: default}", "error ~ admission policies"},
	})
}

func TestAPIAccess(t *testing.T) {
	const wayIn = "warning ~ runs Pulumi"
	text, _ := edited(t, aks, "")
	expect(t, Parse("a.yaml", text).Findings, "cluster.apiAccess", "warning ~ open to the whole internet")
	rulesHold(t, aks, []row{
		{"cluster.apiAccess: 203.0.113.7", wayIn},
		{"cluster.apiAccess: [" + many(200, "203.0.113.%d") + "]", wayIn},
		{"cluster.apiAccess: [" + many(201, "203.0.113.%d") + "]", "error ~ 201"},
		{"cluster.apiAccess: [0.0.0.0/32]", wayIn},
		{"cluster.apiAccess: [0.0.0.0/32, 203.0.113.7]", "error ~ on its own"},
		{"cluster.apiAccess: [0.0.0.0/0]", "warning ~ whole internet"},
		{"cluster.apiAccess: [192.168.1.0/24]", "warning ~ private range & " + wayIn},
		{"cluster.apiAccess: ['2001:db8::1']", "warning ~ IPv6 & " + wayIn},
		{"cluster.apiAccess: [office]", "error [0]"},
		{"cluster.apiAccess: [203.0.113.7/24]", "error [0] ~ 203.0.113.0/24"},
		{"cluster.private: true", "warning ~ inside the VNet"},
		{"cluster.apiAccess: 203.0.113.7, cluster.private: true", "error"},
	})
	rulesHold(t, ovh, []row{{"cluster.apiAccess: [" + many(201, "203.0.113.%d") + "]", wayIn}})
}
