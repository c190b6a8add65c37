package check

import "testing"

func TestQueues(t *testing.T) {
	rulesHold(t, talos, []row{
		{"volcano.replicas: 0", "error"},
		{"volcano.queues: {default: {weight: 2}, a.b-c: , " + long(253) + ": }", pass},
		{"volcano.queues." + long(254) + ": {}", "error"},
		{"volcano.queues.Research: {}", "error"},
		{"volcano.queues.root: {}", "error"},
		{"volcano.queues: {" + many(1000, "q%d: {}") + "}", pass},
		{"volcano.queues: {" + many(1001, "q%d: {}") + "}", "error ~ at most 1000"},
		{"volcano.queues.a.weight: 65535", pass},
		{"volcano.queues.a.weight: 65536", "error"},
		{"volcano.queues.a.weight: 0", "error"},
		{"volcano.queues.a.priority: 0", pass},
		{"volcano.queues.a.priority: -1", "error"},

		{"volcano.queues.a.capability: {cpu: 0.5, memory: 1Mi, pods: 0, ephemeral-storage: 1e9, hugepages-2Mi: 1Gi, nvidia.com/gpu: 2000m}", pass},
		{"volcano.queues.a.capability.memory: 64GB", "error ~ write 64Gi"},
		{"volcano.queues.a.capability.memory: 64 gib", "error ~ write 64Gi"},
		{"volcano.queues.a.capability.memory: 64", "warning ~ counts bytes"},
		{"volcano.queues.a.capability.memory: 512m", "warning"},
		{"volcano.queues.a.capability.cpu: -1", "error ~ negative"},
		{"volcano.queues.a.capability.cpu: lots", "error ~ cores"},
		{"volcano.queues.a.capability.cpu: '1e2147483647'", "error"},
		{"volcano.queues.a.capability.cpu: ~", "error"},
		{"volcano.queues.a.capability.pods: 1.5", "error ~ whole number"},
		{"volcano.queues.a.capability: {nvidia.com/gpu: 0.5}", "error .nvidia.com/gpu ~ whole number"},
		{"volcano.queues.a.capability.gpu: 1", `error ~ "nvidia.com/gpu"`},
		{"volcano.queues.a.capability.Memory: 1Gi", `error ~ "memory"`},
		{"volcano.queues.a.capability: {nvidia.com/gpus: 1}", "warning .nvidia.com/gpus"},
		{"volcano.queues.a.capability: {amd.com/gpu: 1, nvidia.com/mig-1g.5gb: 2}", pass},
		{"volcano.queues.a.guarantee.memory: 64GB", "error"},
		{"volcano.queues.a: {guarantee: {cpu: 4000m}, capability: {cpu: 4}}", pass},
		{"volcano.queues.a: {guarantee: {cpu: 4001m}, capability: {cpu: 4}}", "error .guarantee.cpu"},
	})
}

func TestQueueTrees(t *testing.T) {
	tree := func(queues string) string { return "volcano.queues: {" + queues + "}, volcano.sharing: capacity" }
	const five = "a: , b: {parent: a}, c: {parent: b}, d: {parent: c}, e: {parent: d}"
	rulesHold(t, talos, []row{
		{tree("a: {guarantee: {cpu: 2, memory: 1Gi}, deserved: {cpu: 2}, capability: {cpu: 2}}"), pass},
		{tree("a: {guarantee: {cpu: 2}, deserved: {cpu: 1999m}}"), "error .a.deserved.cpu ~ guarantee"},
		{tree("a: {deserved: {cpu: 3}, capability: {cpu: 2}}"), "error .a.deserved.cpu ~ capability"},
		{tree("a: {parent: root}"), pass},
		{tree("a: {parent: default}"), "warning .a.parent"},
		{tree("research: , a: {parent: reserch}"), `error .a.parent ~ "research"`},
		{tree("a: {parent: a}"), "error .a.parent ~ above itself"},
		{tree("a: {parent: b}, b: {parent: a}, c: {parent: a}"), "error .a.parent & error .b.parent"},
		{tree(five), pass},
		{tree(five + ", f: {parent: e}"), "error .f.parent ~ 5 levels"},
		{tree("a: {capability: {cpu: 4}}, b: {parent: a}, c: {parent: b, capability: {cpu: 4, memory: 1Gi}}"), pass},
		{tree("a: {capability: {cpu: 4}}, b: {parent: a}, c: {parent: b, capability: {cpu: 5}}"), `error .c.capability.cpu ~ "a"`},
		{tree("a: {capability: {cpu: 0}}, b: {parent: a, capability: {cpu: 5}}"), pass},
		{tree("a: {deserved: {cpu: 4}}, b: {parent: a, deserved: {cpu: 2}}, c: {parent: a, deserved: {cpu: 2}}"), pass},
		{tree("a: {deserved: {cpu: 4}}, b: {parent: a, deserved: {cpu: 2}}, c: {parent: a, deserved: {cpu: 3}}"), "error .a.deserved.cpu ~ (b, c) add up to 5"},
		{tree("a: , b: {parent: a, deserved: {cpu: 1}}"), "error .a.deserved.cpu ~ has 0"},
		{tree("a: {guarantee: {cpu: 1}}, b: {parent: a, guarantee: {cpu: 1}}"), pass},
		{tree("a: {deserved: {cpu: 4}}, b: {parent: a, guarantee: {cpu: 1}}"), "error .a.guarantee.cpu"},
		{tree("a: , b: {parent: a, guarantee: {cpu: 1}, deserved: {cpu: 2}}"), "error .a.guarantee.cpu & error .a.deserved.cpu"},
		{tree("a: {deserved: {cpu: x}}, b: {parent: a, deserved: {cpu: 1}}"), "error .a.deserved.cpu ~ not a Kubernetes quantity"},
	})
}

func TestQueuesAgainstPools(t *testing.T) {
	const gpus = ", nodePools.work.size: Standard_NC4as_T4_v3, cluster.upgrades: none"
	// The pools supply 3 x (4000 - 140) + 4 x (8000 - 180) millicores.
	rulesHold(t, aks, []row{
		{"volcano.queues.a.capability.cpu: 42860m", pass},
		{"volcano.queues.a.capability.cpu: 42861m", "warning ~ supply 42.86"},
		{"volcano.queues.a.guarantee.memory: 160Gi", pass},
		{"volcano.queues.a.guarantee.memory: 176Gi", "warning"},
		{"volcano.queues.a.capability.cpu: 999, nodePools.work.size: Standard_D8ds_v9", "warning nodePools.work.size"},
		{"volcano.queues: {a: {guarantee: {cpu: 21}}, b: {guarantee: {cpu: 21}}}", pass},
		{"volcano.queues: {a: {guarantee: {cpu: 21}}, b: {guarantee: {cpu: 22}}}", "warning ~ add up to 43"},
		{"volcano.queues.a.capability: {nvidia.com/gpu: 0}", pass},
		{"volcano.queues.a.capability: {nvidia.com/gpu: 1}", "warning .nvidia.com/gpu ~ no pool has GPUs"},
		{"volcano.queues.a.capability: {nvidia.com/gpu: 4}" + gpus, pass},
		{"volcano.queues.a.capability: {nvidia.com/gpu: 5}" + gpus, "warning .nvidia.com/gpu ~ supply 4"},
	})
}

func TestTeams(t *testing.T) {
	const team = "{groups: a, queue: default}"
	rulesHold(t, ovh, []row{
		{"teams.vision.groups: a, volcano.queues.vision: {}", pass},
		{"teams.vision: {groups: a}", "error .queue ~ no queue"},
		{"teams.vision: {groups: a, queue: root}", "error .queue"},
		{"teams.a: {groups: a}, volcano: {sharing: capacity, queues: {a: , b: {parent: a}}}", "error .queue ~ queues below it"},
		{"teams.b: {groups: a}, volcano: {sharing: capacity, queues: {a: , b: {parent: a}}}", pass},
		{"teams." + long(63) + ": " + team, pass},
		{"teams." + long(64) + ": " + team, "error"},
		{"teams.my_team: " + team, "error"},
		{"teams.kubeflow: " + team, pass},
		{"teams.kube-system: " + team, "error ~ system namespace"},
		{"teams.default: " + team, "error"},
		{"teams.volcano-system: " + team, "error"},
		{"teams.a: {queue: default}", "warning .groups"},
		{"teams.a: {queue: default, groups: 'system:authenticated'}", "warning .groups"},
		{"teams: {a: " + team + "}, volcano.enabled: false", "error"},
	})
	rulesHold(t, aks, []row{
		{"teams.a: {queue: default, groups: " + guid + "}, cluster.adminGroups: " + guid2, pass},
		{"teams.a: {queue: default, groups: " + guid + "}", "error teams ~ adminGroups"},
		{"teams.a: " + team + ", cluster.adminGroups: " + guid2, "error .groups"},
	})
}
