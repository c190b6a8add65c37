package change

const (
	unprotected = `cluster: {protect: false}`
	tightSubnet = `network: {nodeSubnet: 10.240.0.0/28}`
	private     = `network: {nodeSubnet: 10.50.0.0/24}`
	ovhHarbor   = `registry: {email: ops@example.com, projects: {ml: {namespaces: [a, b]}}}`
	external    = `ovhServiceName: null, registry: {kind: external, url: "https://a.example.com", email: null, plan: null}`
	proxy       = `registry: {projects: {hub: {proxy: {provider: docker-hub, url: "https://hub.docker.com"}}}}`
	entra       = `cluster: {adminGroups: [` + guid + `]}`
	acr         = `cluster: {containerRegistryId: ` + group + `Microsoft.ContainerRegistry/registries/images}`
	team        = `volcano: {queues: {a: {weight: 1}, b: {weight: 1}}}, teams: {a: {groups: [people]}}`
	queueTree   = `volcano: {sharing: capacity, queues: {top: {deserved: {cpu: 10}, capability: {cpu: 20}},
	  a: {parent: top, deserved: {cpu: 6}, capability: {cpu: 12}}, b: {parent: top, deserved: {cpu: 4}}}}`
	otherProject = `ovhServiceName: 1f3c9a7be5d14c28a6b1e49d72c05f83`
)

// edits holds a base stack, a patch that makes it the old one, the edit, and the whole verdict.
var edits = []struct{ base, old, edit, want string }{
	{"none", "", `cloud: ovh, cluster: {region: GRA11}, nodePools: {p: {size: b3-8}}`, ""},
	{"ovh", "", `cloud: existing, ovhServiceName: null, nodePools: null, cluster: {region: null}`, "error cloud, new cluster"},
	{"existing", "", `cloud: ovh, azure: null, cluster: {region: GRA11}, nodePools: {p: {size: b3-8}}`, "error cloud, new cluster"},
	{"ovh", "", otherProject, "error ovhServiceName, new cluster"},
	{"ovh", "", `ovhServiceName: null`, ""},
	{"none", "", otherProject, "error ovhServiceName"},

	// Protection counts once it is deployed, and does not lift a refusal.
	{"aks", "", `cluster: {region: northeurope, protect: false}`, "error cluster.region, new cluster"},
	{"aks", unprotected, `cluster: {region: northeurope}`, "warning cluster.region, new cluster"},
	{"aks", unprotected, `nodePools: {system: {maxPods: 60}}`, "error nodePools.system.maxPods"},
	{"aks", unprotected, `cluster: {name: b2, private: true}, nodePools: {system: {maxPods: 60}}`, "warning cluster.name, new cluster"},
	{"aks", "", `cluster: {name: b2}`, "error cluster.name, new cluster"},
	{"existing", "", `cluster: {name: b2}`, "error cluster.name, new cluster"},
	{"ovh", "", `cluster: {name: b2, apiAccess: [203.0.113.0/24], upgrades: none}`, ""},
	{"aks", "", `cluster: {tier: standard, tags: {a: b}, azurePolicy: true, maintenance: {day: Sunday}}`, ""},
	{"aks", "", `cluster: {private: true}`, "error cluster.private"},
	{"aks", "", `cluster: {diskEncryptionSetId: ` + group + `Microsoft.Compute/diskEncryptionSets/a}`, "error cluster.diskEncryptionSetId, new cluster"},
	{"aks", "", acr, ""},
	{"aks", acr, `cluster: {containerRegistryId: null}`, "warning cluster.containerRegistryId"},
	{"existing", `azure: {principalId: ` + guid + `}`, `azure: {principalId: null}`, "warning azure.principalId"},
	{"aks", "", entra, "warning cluster.adminGroups"},
	{"aks", entra, `cluster: {adminGroups: null}`, "error cluster.adminGroups"},

	{"aks", "", `cluster: {version: "1.36"}`, "warning cluster.version"},
	{"aks", "", `cluster: {version: "1.37"}`, "error cluster.version"},
	{"aks", `cluster: {version: "1.36"}`, `cluster: {version: "1.35"}`, "error cluster.version"},
	{"aks", `cluster: {version: 1.35.6, upgrades: none}`, `cluster: {version: 1.35.4}`, "error cluster.version"},
	{"aks", `cluster: {version: 1.35.6, upgrades: none}`, `cluster: {version: 1.35.10}`, "warning cluster.version"},
	{"aks", `cluster: {version: 1.35.6, upgrades: none}`, `cluster: {version: "1.35"}`, ""},
	{"aks", "", `cluster: {version: null}`, ""},
	{"aks", `cluster: {version: null}`, `cluster: {version: "1.35"}`, "warning cluster.version"},
	{"ovh", "", `cluster: {version: "1.34"}`, "warning cluster.version"},
	{"ovh", `cluster: {upgrades: none}`, `cluster: {version: "1.34", upgrades: patch}`, "error cluster.version"},
	{"ovh", unprotected, `cluster: {version: "1.35", region: GRA9}`, "warning cluster.region, new cluster"},
	{"existing", "", `cluster: {version: "1.33"}`, ""},

	{"aks", "", `network: {mode: overlay}`, "error network.mode, new cluster"},
	{"aks", "", `network: {mode: nodeSubnet}`, "error network.mode"},
	{"aks", "", `network: {serviceCidr: 172.20.0.0/16}`, "error network.serviceCidr, new cluster"},
	{"aks", "", `network: {nodeSubnetId: ` + subnet + `a, podSubnetId: ` + subnet + `b}`, "error network.nodeSubnetId, error network.podSubnetId"},
	{"aks", unprotected, `cluster: {name: b2}, network: {podSubnet: 10.9.0.0/16}`, "warning cluster.name, error network.podSubnet, new cluster"},
	{"aks", unprotected, `cluster: {resourceGroup: rg2}, network: {podSubnet: 10.9.0.0/16}`, "warning cluster.resourceGroup, new cluster"},
	{"ovh", "", private, "error network.nodeSubnet, new cluster"},
	{"ovh", private, `network: {nodeSubnet: 10.51.0.0/24}`, "error network.nodeSubnet"},
	{"ovh", private + ", " + unprotected, `network: {nodeSubnet: 10.51.0.0/24, vlanId: 7}`, "warning network.vlanId, new cluster"},

	{"aks", "", `nodePools: {more: {size: Standard_D8ds_v5}, system: {max: 9, labels: {a: b}}, work: {taints: ["a=b:NoSchedule"]}}`, ""},
	{"aks", "", `nodePools: {work: null}`, "warning nodePools.work"},
	{"aks", "", `nodePools: {work: {zones: [1], spot: true}}`, "warning nodePools.work.zones, warning nodePools.work.spot"},
	{"aks", "", `nodePools: {work: {max: 3, taints: ["a=b:NoExecute"]}}`, "warning nodePools.work.max, warning nodePools.work.taints"},
	{"aks", `nodePools: {work: {size: Standard_X9_v9}}`, `nodePools: {work: {size: Standard_x9_v9}}`, ""},
	{"aks", "", `nodePools: {system: null, sys2: {size: Standard_D4ds_v5, min: 2, system: true}}`, "error nodePools.system"},
	{"aks", "", `nodePools: {system: {system: false}, work: {system: true, min: 2}}`, "error nodePools.system.system"},
	{"ovh", "", `nodePools: {system: {system: false}, work: {system: true, min: 2}}`, ""},
	{"ovh", "", `nodePools: {system: {size: b3-32}}`, "warning nodePools.system.size"},

	// A /28 has 11 addresses, and the old pool takes 4 of them until the end.
	{"aks", tightSubnet, `nodePools: {work: {diskGiB: 64, max: 3}}`, "warning nodePools.work.max, warning nodePools.work.diskGiB, error network.nodeSubnet"},
	{"aks", tightSubnet, `nodePools: {work: {diskGiB: 64, max: 2}}`, "warning nodePools.work.max, warning nodePools.work.diskGiB"},
	{"aks", tightSubnet, `nodePools: {work: null, other: {size: Standard_D8ds_v5, max: 4}}`, "warning nodePools.work, error network.nodeSubnet"},
	{"aks", `network: {podSubnet: 10.241.0.0/22}, nodePools: {work: {max: 6}}`, `nodePools: {work: {diskGiB: 64}}`,
		"warning nodePools.work.diskGiB, warning network.podSubnet"},

	{"ovh", `volcano: {queues: {a: {weight: 2}}}`, `volcano: {enabled: false, queues: null}`, "error volcano.enabled"},
	{"ovh", `volcano: {enabled: false}`, `volcano: {enabled: true, preemption: true}`, ""},
	{"ovh", "", `volcano: {preemption: true, replicas: 2}`, "warning volcano.preemption"},
	{"ovh", `volcano: {queues: {a: {weight: 2}, default: {weight: 2}}}`, `volcano: null`, "warning volcano.queues.a"},
	{"ovh", queueTree, `volcano: {queues: {top: {deserved: {cpu: 12}}, b: {deserved: {cpu: 6}}}}`, ""},
	{"ovh", queueTree, `volcano: {queues: {a: {deserved: {cpu: 4}}, b: {deserved: {cpu: 6}}}}`, "error volcano.queues.top.deserved"},
	{"ovh", queueTree, `volcano: {queues: {top: {deserved: {cpu: 8}}, a: {deserved: {cpu: 4}}}}`, "error volcano.queues.top.deserved"},
	{"ovh", queueTree, `volcano: {queues: {top: {capability: {cpu: 11}}, a: {capability: {cpu: 11}}}}`, "error volcano.queues.top.capability"},
	{"ovh", queueTree, `volcano: {queues: {top: {capability: {cpu: 12}}}}`, ""},
	{"ovh", queueTree, `volcano: {queues: {c: {parent: b}}}`, "warning volcano.queues.b"},
	{"ovh", team, `teams: null`, "warning teams.a"},
	{"ovh", team, `teams: {a: {queue: b, groups: [others]}}`, "warning teams.a.queue"},

	{"existing", "", `azure: null`, "warning azure, warning storage.classes.azuredisk-standard-ssd-lrs"},
	{"existing", "", `azure: {clusterName: other}`, "error azure.clusterName"},
	{"existing", "", `azure: {resourceGroup: rg2, routes: true, routeTableName: t}`, "warning azure.resourceGroup, warning azure.routes"},
	{"aks", "", `storage: {driver: chart}`, "warning storage.driver"},
	{"aks", `storage: {driver: chart}`, `storage: null`, "warning storage.driver"},
	{"aks", `storage: {classes: {a: {sku: Premium_LRS}}}`, `storage: {classes: {a: {reclaim: Retain}}}`, "warning storage.classes.a.reclaim"},

	{"ovh", "", ovhHarbor, ""},
	{"ovh", ovhHarbor, `registry: null`, "error registry"},
	{"ovh", ovhHarbor + ", " + unprotected, `cluster: {region: DE1}`, "warning cluster.region, error registry.region, new cluster"},
	{"ovh", ovhHarbor, `registry: {projects: {ml: {namespaces: [b, c]}}}`, "warning registry.projects.ml.namespaces"},
	{"ovh", ovhHarbor, `registry: {projects: {ml: {namespaces: [a, b, c], keepLast: 3}}}`, "warning registry.projects.ml.keepLast"},
	{"aks", `registry: {kind: external, url: "https://a.example.com", projects: {ml: {public: true}}}`, `registry: null`, "error registry"},
	{"none", "", external, "error registry.kind"},
	{"none", external, `registry: {login: other}`, ""},
	{"none", "", `registry: {plan: SMALL}`, "error registry.plan"},
	{"none", "", `registry: {plan: LARGE, name: other, projects: {ml: {keepLast: 6, quotaGiB: 5}}}`, ""},
	{"none", "", `registry: {userName: other, login: other}`, "warning registry.login, error registry.userName"},
	{"none", "", `registry: {projects: {ml: {keepLast: 4, pushRobot: false}}}`, "warning registry.projects.ml.keepLast, warning registry.projects.ml.pushRobot"},
	{"none", "", `registry: {projects: null}`, "error registry.projects.ml"},
	{"none", unprotected, `registry: {projects: null}`, "warning registry.projects.ml"},
	{"none", proxy, `registry: {projects: {hub: {proxy: null}}}`, "error registry.projects.hub.proxy"},
}
