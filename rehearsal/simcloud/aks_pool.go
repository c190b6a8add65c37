package simcloud

import (
	"regexp"
	"slices"
	"strings"
)

const (
	spotLabel = "kubernetes.azure.com/scalesetpriority"
	spotTaint = spotLabel + "=spot:NoSchedule"

	// fixedPoolFields are planned as updates, which Azure then refuses.
	fixedPoolFields = `vmSize maxPods osDiskType osDiskSizeGB osType availabilityZones vnetSubnetID podSubnetID type
		scaleSetPriority scaleSetEvictionPolicy spotMaxPrice enableEncryptionAtHost enableNodePublicIP gpuProfile`
)

var (
	agentPoolName = regexp.MustCompile(`^[a-z][a-z0-9]{0,11}$`)
	aksTaint      = regexp.MustCompile(`^([^=:]+)(?:=([^=:]*))?:(NoSchedule|PreferNoSchedule|NoExecute)$`)
	reservedLabel = regexp.MustCompile(`^(kubernetes\.azure\.com/|kubernetes\.io/|(agentpool|storageprofile|storagetier|accelerator)$)`)
)

func agentPoolKind() *kind {
	return &kind{
		path: clusterPath + "/agentPools/{agentPoolName}", required: "resourceGroupName resourceName agentPoolName vmSize",
		optional: fixedPoolFields + ` mode count minCount maxCount enableAutoScaling nodeLabels nodeTaints tags
			orchestratorVersion upgradeSettings osSKU scaleDownMode`,
		replaces: "vmSize", computed: "currentOrchestratorVersion provisioningState",
		create: 180, update: 60, remove: 90,
		write: writeAgentPool, erase: eraseAgentPool,
		live: func(_ *World, r *record, out props) { out.set(props{"count": r.pool.Count}) },
	}
}

func writeAgentPool(c *call) {
	c.parent = c.need("ParentResourceNotFound", "ManagedCluster", c.expand(clusterPath))
	c.claim("OperationNotAllowed", c.parent, false)
	judgeAgentPool(c, c.parent)
}

func eraseAgentPool(c *call) {
	c.claim("OperationNotAllowed", c.parent, false)
	c.require(slices.ContainsFunc(c.siblings(), func(r *record) bool { return r.out.str("mode") == "System" }),
		"OperationNotAllowed: the last system pool cannot be deleted")
}

// judgeAgentPool holds the rules of inline and standalone pools alike. cluster is the cluster as it will be.
func judgeAgentPool(c *call, cluster *record) {
	name := c.out.str("name")
	c.requireName("InvalidParameter", name, agentPoolName)
	machine, known := azureSize(c.in.str("vmSize"))
	c.require(known, "InvalidParameter: there is no VM size %q", c.in.str("vmSize"))

	maxPods := 30
	if isOverlay(cluster) || c.in.has("podSubnetID") {
		maxPods = 250
	}
	c.keep(props{"maxPods": maxPods, "mode": "User", "osType": "Linux", "orchestratorVersion": cluster.out["kubernetesVersion"]})
	c.out["provisioningState"] = "Succeeded"
	maxPods = c.out.num("maxPods")
	c.require(maxPods >= 10 && maxPods <= 250, "InvalidParameter: maxPods is %d, not 10 to 250", maxPods)
	c.pool = &Pool{
		ID: c.id, ClusterID: cluster.id, Name: name, Size: c.in.str("vmSize"), MaxPods: maxPods,
		CPU: machine.cpu, MemoryMiB: machine.memoryGiB << 10, GPUs: machine.gpus,
		ReservedMilliCPU:  min(100+10*machine.cpu, 20+40*machine.cpu),
		ReservedMemoryMiB: min(20*maxPods+50, machine.memoryGiB<<8) + 100,
	}

	judgePoolCount(c)
	judgePoolDisk(c, machine)
	judgePoolVersion(c, cluster)
	judgeSpot(c)
	describeAKSNodes(c, cluster)
	judgeSystemPool(c, machine)
	judgePoolSubnets(c, cluster)
	for field := range strings.FieldsSeq(fixedPoolFields) {
		c.require(!c.changed(field), "PropertyChangeNotAllowed: changing %s of the pool %s is not allowed", field, name)
	}
}

// judgePoolCount resizes the pool to whatever count is sent, however stale.
func judgePoolCount(c *call) {
	p := c.pool
	p.Count, p.Autoscale = c.in.num("count"), c.in.flag("enableAutoScaling")
	if !c.in.has("count") {
		c.require(c.old != nil, "InvalidParameter: a new pool needs a count")
		if c.old != nil {
			p.Count = c.old.pool.Count
		}
	}
	c.require(p.Autoscale == c.in.has("minCount") && p.Autoscale == c.in.has("maxCount"),
		"InvalidParameter: minCount and maxCount go with enableAutoScaling")
	p.Min, p.Max = p.Count, p.Count
	if p.Autoscale {
		p.Min, p.Max = c.in.num("minCount"), c.in.num("maxCount")
	}
	c.require(0 <= p.Min && p.Min <= p.Max && p.Max <= 1000, "InvalidParameter: a pool takes 0 to 1000 nodes, not %d to %d", p.Min, p.Max)
	// Azure does not demand this of an update.
	c.require(c.old != nil || p.Min <= p.Count && p.Count <= p.Max, "InvalidParameter: count %d is outside %d to %d", p.Count, p.Min, p.Max)
}

func judgePoolDisk(c *call, machine size) {
	diskGiB, diskType := c.in.num("osDiskSizeGB"), "Managed"
	c.require(diskGiB == 0 || diskGiB >= 30 && diskGiB <= 2048, "InvalidParameter: osDiskSizeGB is %d, not 30 to 2048", diskGiB)
	if diskGiB == 0 {
		delete(c.out, "osDiskSizeGB")
		diskGiB = 128
	}
	if machine.localGiB >= diskGiB {
		diskType = "Ephemeral"
	}
	c.require(c.in.str("osDiskType") != "Ephemeral" || diskType == "Ephemeral" || machine.localGiB < 0,
		"VMCannotFitEphemeralOSDisk: %s has %d GiB for a disk of %d", c.pool.Size, machine.localGiB, diskGiB)
	c.keep(props{"osDiskSizeGB": diskGiB, "osDiskType": diskType})
}

func judgePoolVersion(c *call, cluster *record) {
	version, controlPlane := c.out.str("orchestratorVersion"), cluster.out.str("kubernetesVersion")
	behind := minor(controlPlane) - minor(version)
	c.require(behind >= 0 && behind <= 3, "NodePoolMcVersionIncompatible: the pool is at %s and the control plane at %s", version, controlPlane)
	c.require(c.old == nil || minor(version) >= minor(c.old.out.str("orchestratorVersion")), "OperationNotAllowed: a pool cannot be downgraded")
	c.out["currentOrchestratorVersion"] = runningVersion(version)
}

// judgeSpot also adds the label and the taint that Azure gives a spot pool.
func judgeSpot(c *call) {
	if c.in.str("scaleSetPriority") != "Spot" {
		c.require(!c.in.has("scaleSetEvictionPolicy") && !c.in.has("spotMaxPrice"), "InvalidParameter: only spot pools take an eviction policy or a price")
		return
	}
	c.require(c.out.str("mode") == "User", "SystemPoolMustBeRegular: %s", c.pool.Name)
	c.require(c.in.str("type") == "VirtualMachineScaleSets", "InvalidParameter: a spot pool must be a scale set")
	c.require(!c.in.has("upgradeSettings.maxSurge"), "InvalidParameter: a spot pool takes no maxSurge")
	labels, taints := c.in.strMap("nodeLabels"), c.in.strs("nodeTaints")
	labels[spotLabel] = "spot"
	if !slices.Contains(taints, spotTaint) {
		taints = append(taints, spotTaint)
	}
	c.out.set(props{"nodeLabels": labels, "nodeTaints": taints})
}

func describeAKSNodes(c *call, cluster *record) {
	// Assumed, as the harsher reading: an update that leaves these out keeps them.
	c.keep(props{"nodeLabels": nil, "nodeTaints": nil})
	p, region := c.pool, cluster.out.str("location")
	p.Labels = c.out.strMap("nodeLabels")
	for key := range p.Labels {
		c.require(!reservedLabel.MatchString(key) || key == spotLabel && c.in.str("scaleSetPriority") == "Spot", "NodeLabelKeyNotAllowed: %s", key)
	}
	p.Labels["agentpool"], p.Labels["kubernetes.azure.com/agentpool"] = p.Name, p.Name
	p.Labels["kubernetes.azure.com/mode"] = strings.ToLower(c.out.str("mode"))
	p.Labels["node.kubernetes.io/instance-type"], p.Labels["topology.kubernetes.io/region"] = p.Size, region
	if p.GPUs > 0 {
		p.Labels["kubernetes.azure.com/accelerator"] = "nvidia"
	}
	for _, text := range c.out.strs("nodeTaints") {
		parts := aksTaint.FindStringSubmatch(text)
		c.require(parts != nil, "InvalidParameter: the taint %q is not key=value:Effect", text)
		if parts != nil {
			p.Taints = append(p.Taints, Taint{parts[1], parts[2], parts[3]})
		}
	}
	for _, zone := range c.in.strs("availabilityZones") {
		c.require(oneOf(zone, "1 2 3"), "InvalidAvailabilityZoneFormat: %q", zone)
		p.Zones = append(p.Zones, region+"-"+zone)
	}
}

func judgeSystemPool(c *call, machine size) {
	if c.out.str("mode") != "System" {
		return
	}
	c.require(c.pool.Min >= 1, "InvalidParameter: a system pool needs a node")
	c.require(machine.cpu >= 2 && machine.memoryGiB >= 4, "SystemPoolSkuTooLow: %s", c.pool.Size)
	c.require(c.pool.MaxPods*c.pool.Min >= 30, "InsufficientAgentPoolMaxPodsPerAgentPool: room for 30 pods is needed")
	for _, taint := range c.pool.Taints {
		c.require(taint.Key == "CriticalAddonsOnly" || taint.Effect == "PreferNoSchedule", "SystemPoolHasRestrictedTaint: %s", taint.Key)
	}
}

func judgePoolSubnets(c *call, cluster *record) {
	if !c.in.has("vnetSubnetID") {
		return
	}
	nodes := c.use("InvalidParameter", "Subnet", c.in.str("vnetSubnetID"))
	c.require(len(delegations(nodes)) == 0, "SubnetIsDelegated: %s", nodes.id)
	if c.in.has("podSubnetID") {
		pods := c.use("InvalidParameter", "Subnet", c.in.str("podSubnetID"))
		c.require(pods != nodes && pods.parent == nodes.parent && !isOverlay(cluster),
			"InvalidParameter: the pod subnet must be another subnet of the nodes' network, without overlay")
	}

	// Azure's test leaves the surge out, and counts every pool at its limit.
	needed := addressesFor(c.record, cluster)
	for _, other := range c.siblings() {
		c.require(other.in.has("podSubnetID") == c.in.has("podSubnetID"), "InvalidParameter: all pools have a pod subnet, or none")
		if slices.Contains(other.uses, nodes) {
			needed += addressesFor(other, cluster)
		}
	}
	if prefix := prefixOf(nodes); prefix.IsValid() {
		usable := 1<<(32-prefix.Bits()) - 5
		c.require(needed <= usable, "InsufficientSubnetSize: %d addresses are needed, and %s has %d", needed, prefix, usable)
	}
}

func addressesFor(pool, cluster *record) int {
	if isOverlay(cluster) || pool.in.has("podSubnetID") {
		return pool.pool.Max
	}
	return pool.pool.Max * (pool.pool.MaxPods + 1)
}

func getAgentPool(c *call) props {
	pool := c.need("NotFound", "AgentPool", c.expand(agentPoolKind().path))
	out := c.w.view(pool)
	out["id"] = pool.id
	return out
}
