package check

import "testing"

func TestUnknownKeys(t *testing.T) {
	rulesHold(t, aks, []row{
		{"nodePools.work.mxa: 3", `error ~ "max"`},
		{"nodePools.work.sise: a, nodePools.work.size: ", `error ~ "size"`},
		{"nodePools.work.vmSize: a", `error ~ "size"`},
		{"nodePools.work.min_nodes: 1", `error ~ "min"`},
		{"node_pools: {}", `error ~ "nodePools"`},
		{"planname: SMALL", `error ~ "planName"`},
		{"volcano.zzzzzz: 1", "error ~ use enabled, replicas"},
		{"cluster.serviceCidr: 172.16.0.0/16", "error ~ under `network`"},
		{"cluster.nodePools: {}", "error ~ right under `config:`"},
		{"cluster:flavour: a", `error ~ "cluster:flavor"`},
		{"cluster:tier: free", "error ~ nest `tier`"},
		{"network:mode: overlay", "error ~ nest `mode`"},
		{"calder:volcano: {}", "error ~ write `volcano`"},
		{"other:volcano: {}", "warning"},
		{"azure-native:useOidc: true, azure:tenantId: a, kubernetes:cluster: a, pulumi:tags: {a: b}, aws:region: a", pass},
		{"cloud: ", "error ~ aks, ovh, existing or none"},
		{"cloud: gke, cluster.nam: a", "error & error cluster.nam"},
		{"network.mode: overlai, network.podCidr: 10.0.0.0/16", `error ~ "overlay"`},
	})
}

func TestKeysThatMeanNothing(t *testing.T) {
	for base, edits := range map[string][]string{
		aks: {
			"azure: {location: a}", "ovhServiceName: a", "cluster.kubeconfig: " + sealed, "network.vlanId: 0", "network.podCidr: 100.64.0.0/14",
			"network.podSubnet: 10.241.0.0/16, network.mode: overlay", "nodePools.work.antiAffinity: false", "nodePools.work.monthlyBilled: true",
			"volcano.queues.a.deserved: {cpu: 1}", "volcano.queues.a.parent: root", "volcano.queues.a.weight: 1, volcano.sharing: capacity",
			"volcano.queues: {a: }, volcano.enabled: false", "charts.volcano: {version: 1.15.0}, volcano.enabled: false",
			"charts.ccm: {version: 1.36.0}", "charts.diskCsi: {version: 1.34.5}",
		},
		ovh: {
			"cluster.tier: free", "cluster.private: true", "cluster.tags: {a: b}", "cluster.adminGroups: " + guid, "cluster.azurePolicy: true",
			"network.mode: overlay", "network.serviceCidr: 172.16.0.0/16", "nodePools.work.spot: false", "nodePools.work.maxPods: 50",
			"nodePools.work.surge: 1", "storage: {classes: {a: }}", "registry.url: a", "registry.password: " + sealed, "azure:location: a",
		},
		talos: {
			"cluster.region: a", "cluster.upgrades: none", "cluster.apiAccess: 203.0.113.7", "nodePools: {a: }", "network: {policy: none}",
			"storage.driver: chart", "storage: {classes: {a: }}, azure: ", "charts.gpu: {version: 1.0.0}",
		},
		harbor: {
			"cluster.version: '1.35'", "volcano: {enabled: false}", "teams: {a: }", "charts: {mirror: a}", "ovhServiceName: a",
			"registry.plan: SMALL", "registry.email: a", "registry.apiAccess: 203.0.113.7", "registry.projects.a.namespaces: a",
		},
	} {
		var rows []row
		for _, edit := range edits {
			rows = append(rows, row{edit, "error ~ only means something with"})
		}
		rulesHold(t, base, append(rows, row{"cluster.protect: false, cluster.name: mine", pass}))
	}
}

func TestWrongTypes(t *testing.T) {
	rulesHold(t, aks, []row{
		{"nodePools.work.min: one", "error ~ whole number"},
		{"nodePools.work.min: 1.5", "error ~ whole number"},
		{"nodePools.work.min: '99999999999999999999'", "error ~ out of range"},
		{"nodePools.work.max: [1], nodePools.work.min: 2", "error ~ a list"},
		{"nodePools.work.spot: maybe", "error ~ true nor false"},
		{"nodePools.work: large", "error ~ where a map belongs"},
		{"nodePools: [{size: a}]", "error ~ a list"},
		{"volcano: true", "error ~ where a map belongs"},
		{"cluster.name: {a: b}", "error ~ a map"},
	})
}

func TestWhatPulumiMangles(t *testing.T) {
	rulesHold(t, ovh, []row{
		{"cluster.version: 1.35", pass},
		{"cluster.version: 1.30", "error ~ quote it"},
		{"cluster.version: , cluster:version: 1.30", "error ~ quote it"},
		{"ovhServiceName: '12345678901234567890123456789012'", pass},
		{"ovhServiceName: 12345678901234567890123456789012", "error ~ quote it"},
		{"ovhServiceName: 12345678901234567890123456789e12", "error ~ quote it"},
		{"nodePools.work.labels: {a: 7, b: '007', c: '1.10', d: '2026-01-02', e: yes}", pass},
		{"nodePools.work.labels.a: 007", "error ~ quote it"},
		{"nodePools.work.labels.a: 1.10", "error ~ quote it"},
		{"nodePools.work.labels.a: 1e3", "error ~ quote it"},
		{"nodePools.work.labels.a: True", "error ~ quote it"},
		{"nodePools.work.labels.a: 2026-01-02", "error ~ quote it"},
		{"nodePools.work.max: 07", pass},
		{"nodePools.work.max: 010", "error ~ octal"},
		{"volcano.queues.a.capability: {cpu: 0.50, memory: 1e9}", pass},
		{"charts.volcano.values: {since: 2026-01-02}", "error ~ quote it"},
		{"charts.volcano.values: {id: 12345678901234567890}", "error ~ quote it"},
	})
}

func TestFlatKeys(t *testing.T) {
	const flat = `{cloud: ovh, ovhServiceName: 0f3c9a7be5d14c28a6b1e49d72c05f83, "cluster:region": GRA9, "cluster:version": "1.35",
		"cluster:nodepool": workers, "cluster:flavor": d2-4, "cluster:min_nodes": 1, "cluster:max_nodes": 2, registryUserEmail: a@example.com}`
	rulesHold(t, flat, []row{
		{"cluster.upgrades: none, registry.projects.a: {}, planName: '', cluster:nodepool: ", pass},
		{"cluster:min_nodes: one", "error nodePools.workers.min ~ `cluster:min_nodes`"},
		{"cluster:min_nodes: 3", "error nodePools.workers.max ~ `cluster:max_nodes`"},
		{"cluster:nodepool: my_pool", "error nodePools.my_pool ~ `cluster:nodepool`"},
		{"cluster:nodepool: [a]", "error"},
		{"cluster:flavor: ", "error nodePools.workers.size ~ required"},
		{"ovhRegion: GRA9", "error registry.region ~ `ovhRegion`"},
		{"cluster.region: GRA9", "error ~ both"},
		{"registry.email: b@example.com", "error ~ both"},
		{"nodePools: {a: {size: d2-4}}", "error ~ both"},
	})
	rulesHold(t, aks, []row{
		{"cluster.region: , azure:location: westeurope", pass},
		{"cluster.region: , azure:location: westeurope, cluster:region: westeurope", "error ~ both"},
	})
}
