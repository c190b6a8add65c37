package check

import "testing"

func TestPools(t *testing.T) {
	for _, base := range []string{aks, ovh} {
		rulesHold(t, base, []row{
			{"nodePools: ", "error ~ required"},
			{"nodePools.work.size: ", "error ~ required"},
			{"nodePools.work.max: 2, nodePools.work.min: 2", pass},
			{"nodePools.work.max: 2, nodePools.work.min: 3", "error ~ below `min`"},
			{"nodePools.work.max: 0", pass},
			{"nodePools.work.min: -1", "error"},
			{"nodePools.system.system: ", "error nodePools ~ no pool hosts"},
			{"nodePools.system.system: , nodePools.work: ", pass},
			{"nodePools.system.system: false, nodePools.work: ", "error ~ lone pool"},
			{"nodePools.work.system: true, nodePools.work.min: 2", "error ~ system pool too"},
			{"nodePools.work.size: huge, nodePools.work.gpus: 2, cluster.upgrades: none", "warning"},
			{"nodePools.work.gpus: 0", pass},
			{"nodePools.work.gpus: 1", "error ~ would be ignored"},

			{"nodePools.work.labels: {example.com/" + long(63) + ": " + long(63) + ", empty: , n: 1, b: true}", pass},
			{"nodePools.work.labels." + long(64) + ": a", "error ~ label key"},
			{"nodePools.work.labels.a: " + long(64), "error ~ label value"},
			{"nodePools.work.labels.a: two words", "error"},
			{"nodePools.work.labels.caldera/pool: a", "error ~ Caldera sets"},
			{"nodePools.work.taints: ['a=b:NoSchedule', 'a:NoExecute', 'x.io/y:PreferNoSchedule']", pass},
			{"nodePools.work.taints: a=b", "error ~ no effect"},
			{"nodePools.work.taints: 'a=b:NoSchedul'", `error ~ "NoSchedule"`},
			{"nodePools.work.taints: '=b:NoSchedule'", "error ~ valid key"},
			{"nodePools.work.taints: 'a=b=c:NoSchedule'", "error ~ valid value"},
			{"nodePools.work.taints: ['a=b:NoSchedule', 'a=c:NoSchedule']", "error ~ repeats"},
			{"nodePools.work.taints: [{key: a}]", "error [0] ~ a map"},
		})
	}
}

func TestAKSPools(t *testing.T) {
	const pool = "{size: Standard_D4ds_v5, min: 0}"
	const roomy = ", network.mode: nodeSubnet, network.nodeSubnet: 10.0.0.0/12"
	big := func(last string) string {
		return "cluster.tier: standard, " + many(5, "nodePools.p%d: {size: Standard_D4ds_v5, max: 900}") + ", nodePools.work.max: " + last + roomy
	}
	rulesHold(t, aks, []row{
		{"nodePools." + long(12) + ": " + pool, pass},
		{"nodePools." + long(13) + ": " + pool, "error"},
		{"nodePools.gpu-a: " + pool, "error"},
		{"nodePools.1a: " + pool, "error"},
		{"nodePools.Gpu: " + pool, "error"},
		{"nodePools.aksmanagedap: " + pool, "error ~ keeps this name"},
		{many(98, "nodePools.p%d: "+pool), pass},
		{many(99, "nodePools.p%d: "+pool), "error nodePools ~ at most 100"},

		{"nodePools.work.max: 997, nodePools.work.surge: 3" + roomy, pass},
		{"nodePools.work.max: 997, nodePools.work.surge: 4" + roomy, "warning ~ blocks upgrades"},
		{"nodePools.work.max: 998, nodePools.work.surge: 1" + roomy, "error nodePools ~ tier: standard"},
		{"nodePools.work.max: 1000, nodePools.work.spot: true, cluster.tier: standard" + roomy, pass},
		{"nodePools.work.max: 1001", "error ~ 0 to 1000"},
		{big("497"), pass},
		{big("498"), "error nodePools ~ 5001"},
		{"nodePools.work.surge: 100%", pass},
		{"nodePools.work.surge: 101%", "error"},
		{"nodePools.work.surge: 0", "error"},
		{"nodePools.work.surge: 1.5", "error"},
		{"nodePools.work.surge: 1, nodePools.work.spot: true", "error ~ spot"},

		{"nodePools.work.maxPods: 10", pass},
		{"nodePools.work.maxPods: 9", "error"},
		{"nodePools.work.maxPods: 250", pass},
		{"nodePools.work.maxPods: 251", "error"},
		{"nodePools.system.maxPods: 15", pass},
		{"nodePools.system.maxPods: 14", "error ~ 2 x 14 = 28"},
		{"nodePools.work.maxPods: 29, nodePools.work.min: 1", "warning"},
		{"nodePools.work.diskGiB: 0", pass},
		{"nodePools.work.diskGiB: 29", "warning"},
		{"nodePools.work.diskGiB: 30", pass},
		{"nodePools.work.diskGiB: 2048", pass},
		{"nodePools.work.diskGiB: 2049", "error"},
		{"nodePools.work.hostEncryption: true", "warning ~ EncryptionAtHost"},

		{"nodePools.work.zones: [1, 2, 3]", pass},
		{"nodePools.work.zones: 4", "warning"},
		{"nodePools.work.zones: 0", "error"},
		{"nodePools.work.zones: westeurope-1", "error"},
		{"nodePools.work.zones: 1, cluster.region: westcentralus", "warning ~ no zones"},

		{"nodePools.work.labels: {kubernetes.azure.com/a: b}", "error .kubernetes.azure.com/a"},
		{"nodePools.work.labels: {kubernetes.io/a: b}", "error .kubernetes.io/a"},
		{"nodePools.work.labels: {node-role.kubernetes.io/a: b}", "error .node-role.kubernetes.io/a"},
		{"nodePools.work.labels: {x.k8s.io/a: b}", "error .x.k8s.io/a"},
		{"nodePools.work.labels: {myk8s.io/a: b}", pass},
		{"nodePools.work.labels.accelerator: nvidia", "warning"},
	})
}

func TestAKSSystemPoolAndSizes(t *testing.T) {
	rulesHold(t, aks, []row{
		{"nodePools.system.spot: true", "error"},
		{"nodePools.system.min: 0", "error"},
		{"nodePools.system.min: 1", "warning"},
		{"nodePools.system.taints: ['CriticalAddonsOnly=true:NoSchedule', 'a=b:PreferNoSchedule']", pass},
		{"nodePools.system.taints: 'a=b:NoExecute'", "error"},
		{"nodePools.system.taints: 'CriticalAddonsOnly=true:NoSchedule', nodePools.work: ", "warning ~ nowhere to run"},
		{"nodePools.system.size: Standard_D2ds_v5", "warning ~ 4 vCPUs"},
		{"nodePools.system.size: Standard_B4ms", "warning ~ B series & warning ~ retires"},
		{"nodePools.system.size: Standard_B1s", "error ~ too small & warning ~ catalog"},
		{"nodePools.system.size: Standard_NC4as_T4_v3, cluster.upgrades: none", "warning nodePools.system ~ has GPUs"},
		{"nodePools.work.size: Standard_D2ds_v5", pass},
		{"nodePools.work.size: Standard_B1s", "warning ~ may refuse & warning ~ catalog"},
		{"nodePools.work.size: Standard_D8ds_v9", "warning ~ Standard_D8ds_v5"},
		{"nodePools.work.size: D8ds_v5", "error ~ Standard_D8ds_v5"},
		{"nodePools.work.size: b3-16", "error ~ OVH flavor"},
		{"nodePools.work.size: Standard_NV8as_v4", "error"},
		{"nodePools.work.size: Standard_NC6s_v3", "error"},
	})
}

func TestOVHPools(t *testing.T) {
	const pool = "{size: b2-7, min: 0}"
	const standard = ", cluster.region: RBX-A, nodePools.system.size: b2-7, nodePools.work.size: b2-7"
	const paris = ", cluster.region: eu-west-par, nodePools.system.size: b2-7, nodePools.work: "
	rulesHold(t, ovh, []row{
		{"nodePools." + long(51) + ": " + pool, pass},
		{"nodePools." + long(52) + ": " + pool, "error"},
		{"nodePools.1-gpu: " + pool, pass},
		{"nodePools.gpu_a: " + pool, "error"},
		{"nodePools.-gpu: " + pool, "error"},
		{"nodePools.work.max: 97", pass},
		{"nodePools.work.max: 98", "warning nodePools ~ 101 nodes"},
		{"nodePools.work.min: 100, nodePools.work.max: 100" + standard, pass},
		{"nodePools.work.min: 101, nodePools.work.max: 101" + standard, "error"},
		{"nodePools.work.max: 497" + standard, "warning"},
		{"nodePools.work.max: 999" + standard, "warning & warning nodePools ~ advises 500"},
		{"nodePools.work.max: 1000" + standard, "error & warning nodePools"},
		{"nodePools.system.min: 1", pass},
		{"nodePools.system.min: 0", "warning"},
		{"nodePools.system.max: 0, nodePools.system.min: 0", "error"},
		{"nodePools.system.taints: 'a=b:NoSchedule'", pass},
		{"nodePools.work.max: 5, nodePools.work.antiAffinity: true", pass},
		{"nodePools.work.max: 6, nodePools.work.antiAffinity: true", "error"},
		{"nodePools.work: {size: b2-7, min: 2, monthlyBilled: true}", pass},
		{"nodePools.work: {size: b2-7, max: 2, monthlyBilled: true}", "warning .monthlyBilled ~ autoscaler"},
		{"nodePools.work: {size: b3-8, monthlyBilled: true}", "warning .monthlyBilled ~ no monthly price"},
		{"nodePools.work.size: rtx5000-28, cluster.upgrades: none", "warning ~ GRA9"},
		{"nodePools.work.size: t2-45, cluster.upgrades: none", pass},
		{"nodePools.work.size: t2-45, nodePools.work.min: 1, cluster.upgrades: none", "warning ~ over an hour"},
		{"nodePools.work.size: Standard_D4ds_v5", "error ~ Azure size"},
		{"nodePools.work.zones: a", "error ~ has no zones"},
		{"nodePools.system.zones: EU-WEST-PAR-A" + paris, pass},
		{"nodePools.system.zones: " + paris, "error ~ needs a zone"},
		{"nodePools.system.zones: [eu-west-par-a, eu-west-par-b]" + paris, "error ~ one zone"},
		{"nodePools.system.zones: eu-south-mil-a" + paris, "error ~ not a zone"},
	})
}
