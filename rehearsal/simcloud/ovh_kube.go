package simcloud

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	freeRegions      = "GRA5 GRA7 GRA9 GRA11 SBG5 DE1 UK1 WAW1 SGP1 SYD1 BHS5 US-WEST-OR-1 US-EAST-VA-1"
	threeZoneRegions = "EU-WEST-PAR EU-SOUTH-MIL"
	standardRegions  = threeZoneRegions + " EU-WEST-RBX RBX-A AP-SOUTH-MUM AP-SOUTH-MUM-1"

	scaleDownInputs = "autoscalingScaleDownUnneededTimeSeconds autoscalingScaleDownUnreadyTimeSeconds autoscalingScaleDownUtilizationThreshold"
)

var nodePoolName = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`)

func kubeKind() *kind {
	return &kind{
		required: "serviceName region",
		optional: `name version plan updatePolicy kubeProxyMode privateNetworkId nodesSubnetId loadBalancersSubnetId
			privateNetworkConfiguration customizationApiservers customizationKubeProxy customizations`,
		replaces: "serviceName region privateNetworkId kubeProxyMode",
		computed: `name version plan updatePolicy kubeProxyMode nodesSubnetId customizationApiservers customizations
			kubeconfig kubeconfigAttributes url nodesUrl status isUpToDate controlPlaneIsUpToDate nextUpgradeVersions`,
		secrets: "kubeconfig kubeconfigAttributes", importID: "service/id",
		create: 394, update: 300, remove: 90, write: writeKube,
		live: func(_ *World, r *record, out props) {
			a := r.access
			out.set(props{"kubeconfig": kubeconfig(r), "kubeconfigAttributes": []props{{
				"host": a.Server, "clusterCaCertificate": encode(a.CA), "clientCertificate": encode(a.ClientCert), "clientKey": encode(a.ClientKey),
			}}})
		},
	}
}

func nodePoolKind() *kind {
	const chosen = "name antiAffinity monthlyBilled autoscale desiredNodes minNodes maxNodes " + scaleDownInputs
	return &kind{
		required: "serviceName kubeId flavorName", optional: chosen + " availabilityZones template",
		replaces: "serviceName kubeId name flavorName antiAffinity monthlyBilled availabilityZones",
		computed: chosen + " availableNodes currentNodes upToDateNodes flavor projectId sizeStatus status",
		importID: "service/kube/pool", create: 275, update: 60, remove: 120, write: writeNodePool,
		live: func(_ *World, r *record, out props) {
			if p := r.pool; p != nil {
				out.set(props{"desiredNodes": p.Count, "currentNodes": p.Count, "availableNodes": p.Count, "upToDateNodes": p.Count})
			}
		},
	}
}

func writeKube(c *call) {
	c.keep(props{
		"version": defaultVersion, "plan": "free", "updatePolicy": "ALWAYS_UPDATE", "kubeProxyMode": "iptables",
		"url": c.id[:6] + ".simulated.invalid", "nodesUrl": c.id[:6] + ".nodes.simulated.invalid",
		"status": "READY", "isUpToDate": true, "controlPlaneIsUpToDate": true,
	})
	region, plan := c.in.str("region"), c.out.str("plan")
	c.require(region == strings.ToUpper(region), "400 Bad Request: there is no region %q", region)
	c.require(plan == "free" && !oneOf(region, standardRegions) || plan == "standard" && !oneOf(region, freeRegions),
		"400 Bad Request: %s does not offer the plan %q", region, plan)
	c.require(!c.changed("plan"), "400 Bad Request: the plan cannot change")
	c.require(oneOf(c.out.str("updatePolicy"), "ALWAYS_UPDATE MINIMAL_DOWNTIME NEVER_UPDATE"), "400 Bad Request: updatePolicy")
	c.cluster = &Cluster{ID: c.id, Cloud: "ovh", Name: c.in.str("name")}
	judgeKubeVersion(c)
	judgeKubeNetwork(c)
}

func judgeKubeVersion(c *call) {
	version := c.out.str("version")
	c.require(minor(version) > 0, "400 Bad Request: there is no version %q", version)
	if c.changed("version") {
		from := c.old.out.str("version")
		c.require(minor(version) == minor(from)+1, "cannot go from %s to %s: upgrade one minor at a time", from, version)
		// The provider applies the version before the policy.
		c.require(c.old.out.str("updatePolicy") != "NEVER_UPDATE", "400 Bad Request: the update policy forbids an upgrade")
	}
	c.out["version"] = fmt.Sprintf("1.%d", minor(version))
}

func judgeKubeNetwork(c *call) {
	standard := c.out.str("plan") == "standard"
	if !c.in.has("privateNetworkId") {
		c.require(!standard, "400 Bad Request: the standard plan needs a private network")
		c.require(!c.in.has("nodesSubnetId") && !c.in.has("loadBalancersSubnetId"), "a subnet needs privateNetworkId")
		return
	}
	if c.old != nil {
		// A changed nodesSubnetId is neither refused nor sent.
		c.uses, c.out["nodesSubnetId"] = c.old.uses, c.old.out["nodesSubnetId"]
		return
	}
	network := c.openStackNetwork("privateNetworkId")
	if subnets := c.w.children("NetworkPrivateSubnetV2", network); len(subnets) > 0 {
		c.in.fill(props{"nodesSubnetId": subnets[0].id})
	}
	subnet := c.usePrivateSubnet("nodesSubnetId", network)
	c.out["nodesSubnetId"] = subnet.id
	if c.in.has("loadBalancersSubnetId") {
		c.usePrivateSubnet("loadBalancersSubnetId", network)
	}
	gateway := c.w.first("Gateway", func(r *record) bool { return !r.creating && slices.Contains(r.uses, subnet) })
	c.require(!standard || gateway != nil, "400 Bad Request: the standard plan needs a gateway on the nodes' subnet")
}

func writeKubeRestrictions(c *call) {
	c.id = c.in.str("kubeId")
	c.parent = c.inProject("Kube", c.id)
	for _, text := range c.in.strs("ips") {
		c.cidr("400 Bad Request", text)
	}
	if c.old == nil {
		c.old = c.w.byID(c.typ, c.id) // there is one list, which a write replaces whole
	}
}

func writeNodePool(c *call) {
	c.parent = c.inProject("Kube", c.in.str("kubeId"))
	name, flavor := c.in.str("name"), c.in.str("flavorName")
	c.requireName("400 Bad Request", name, nodePoolName)
	for _, other := range c.siblings() {
		c.require(other.in.str("name") != name, "409 Conflict: the pool %s exists", name)
	}
	machine, known := ovhFlavor(flavor)
	c.require(known, "400 Bad Request: there is no flavor %q", flavor)

	status := "READY"
	if c.trap.does(PoolError) {
		status = "ERROR"
	}
	c.keep(props{
		"status": status, "sizeStatus": "CAPACITY_OK", "flavor": flavor, "projectId": c.in["serviceName"], "currentNodes": 0,
		"autoscale": false, "antiAffinity": false, "monthlyBilled": false, "minNodes": 0, "maxNodes": 100,
	})
	c.keep(props{"desiredNodes": c.out["minNodes"]})
	pool := &Pool{
		ID: c.id, ClusterID: c.parent.id, Name: name, Size: flavor, MaxPods: 110, Zones: c.in.strs("availabilityZones"),
		CPU: machine.cpu, MemoryMiB: machine.memoryGiB << 10, GPUs: machine.gpus,
		ReservedMilliCPU: 150 + 5*machine.cpu, ReservedMemoryMiB: 1590,
	}
	judgeNodeCount(c, pool)
	judgeZones(c, pool)
	describeOVHNodes(c, pool)
	if c.out.str("status") == "READY" {
		c.pool = pool
	}
}

// judgeNodeCount resizes the pool to whatever count is sent, however stale.
func judgeNodeCount(c *call, p *Pool) {
	p.Count, p.Min, p.Max, p.Autoscale = c.out.num("desiredNodes"), c.out.num("minNodes"), c.out.num("maxNodes"), c.out.flag("autoscale")
	c.require(0 <= p.Min && p.Min <= p.Count && p.Count <= p.Max, "400 Bad Request: desiredNodes %d is outside %d to %d", p.Count, p.Min, p.Max)
	c.require(p.Min <= 100 && p.Max <= 999, "400 Bad Request: minNodes is 100 at most, and maxNodes 999")
	c.require(p.Max <= 5 || !c.out.flag("antiAffinity"), "400 Bad Request: an anti-affinity pool has 5 nodes at most")
	if !p.Autoscale {
		p.Min, p.Max = p.Count, p.Count
	}
}

func judgeZones(c *call, p *Pool) {
	region := c.parent.in.str("region")
	if !oneOf(region, threeZoneRegions) {
		return
	}
	zones := fmt.Sprintf("%[1]s-a %[1]s-b %[1]s-c", strings.ToLower(region))
	c.require(len(p.Zones) == 1 && oneOf(p.Zones[0], zones), "400 Bad Request: a pool in %s takes one of the zones %s", region, zones)
}

func describeOVHNodes(c *call, p *Pool) {
	if template := c.in.obj("template"); template != nil {
		for field := range strings.FieldsSeq("metadata.annotations metadata.finalizers metadata.labels spec.taints spec.unschedulable") {
			c.require(template.has(field), "missing required property template.%s", field)
		}
	}
	p.Labels = c.in.strMap("template.metadata.labels")
	for _, taint := range c.out.objs("template.spec.taints") {
		c.require(taint.str("key") != "" && oneOf(taint.str("effect"), "NoSchedule PreferNoSchedule NoExecute"), "a taint needs a key and an effect")
		taint.fill(props{"value": ""}) // it reads back so, and an input without it never settles
		p.Taints = append(p.Taints, Taint{taint.str("key"), taint.str("value"), taint.str("effect")})
	}
	if len(p.Labels)+len(p.Taints)+len(c.in.obj("template.metadata.annotations")) == 0 {
		delete(c.out, "template") // an empty one is not read back
	}
	p.Labels["nodepool"], p.Labels["node.kubernetes.io/instance-type"] = p.Name, p.Size
	p.Labels["topology.kubernetes.io/region"] = c.parent.in.str("region")
}

func getNodePool(c *call) props {
	kube, name := c.inProject("Kube", c.in.str("kubeId")), c.in.str("name")
	for _, pool := range c.w.children("KubeNodePool", kube) {
		if pool.in.str("name") == name {
			out := c.w.view(pool)
			out["id"] = pool.id
			return out
		}
	}
	c.require(false, "the node pool %s was not found in the cluster %s", name, kube.id)
	return nil
}
