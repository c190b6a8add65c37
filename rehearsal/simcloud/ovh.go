package simcloud

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/google/uuid"
)

// ovhPlugin follows pulumi-ovh's schema. OVH has published the times to create a cluster, a pool and a registry;
// the other durations are assumed.
func ovhPlugin() *plugin {
	const module = "ovh:CloudProject/"
	return &plugin{
		name: "ovh", version: "2.13.0", dialect: bridged{}, admit: admitOVH,
		kinds: map[string]*kind{
			module + "networkPrivate:NetworkPrivate": {
				required: "serviceName", optional: "name regions vlanId", replaces: "serviceName vlanId", defaults: props{"vlanId": 0},
				computed: "name regions regionsAttributes regionsOpenstackIds regionsStatuses status type",
				importID: "service/id", create: 20, update: 2, remove: 15, write: writePrivateNetwork,
			},
			module + "networkPrivateSubnetV2:NetworkPrivateSubnetV2": {
				required: "serviceName region networkId cidr", optional: subnetV2Options, replaces: "serviceName region networkId cidr " + subnetV2Options,
				computed: "name allocationPools dnsNameservers gatewayIp", defaults: props{"dhcp": true, "enableGatewayIp": true},
				importID: "service/region/network/id", create: 3, remove: 3, write: writePrivateSubnet,
			},
			module + "gateway:Gateway": {
				required: "serviceName region networkId subnetId model", optional: "name", replaces: "serviceName region networkId subnetId",
				computed: "name externalInformations interfaces status",
				importID: "service/region/id", create: 60, update: 30, remove: 45, write: writeGateway,
			},
			module + "kube:Kube":                 kubeKind(),
			module + "kubeNodePool:KubeNodePool": nodePoolKind(),
			module + "kubeIpRestrictions:KubeIpRestrictions": {
				required: "serviceName kubeId ips", replaces: "serviceName kubeId",
				importID: "service/kube", create: 15, update: 15, remove: 15, write: writeKubeRestrictions,
			},
			module + "containerRegistry:ContainerRegistry":         registryKind(),
			module + "containerRegistryUser:ContainerRegistryUser": registryUserKind(),

			module + "containerRegistryIPRestrictionsManagement:ContainerRegistryIPRestrictionsManagement": registryRestrictionsKind(),
			module + "containerRegistryIPRestrictionsRegistry:ContainerRegistryIPRestrictionsRegistry":     registryRestrictionsKind(),
		},
		invokes: map[string]func(*call) props{
			module + "getCapabilitiesContainerFilter:getCapabilitiesContainerFilter": getRegistryPlan,
			module + "getKubeNodePool:getKubeNodePool":                               getNodePool,
		},
	}
}

const subnetV2Options = "name allocationPools dhcp dnsNameservers enableGatewayIp gatewayIp hostRoutes useDefaultPublicDnsResolver"

func admitOVH(c *call, verb Verb) {
	c.require(verb != Update || c.old != nil, "404 Not Found: %s %s", c.typ, c.id)
	c.require(verb != Create || c.in.str("serviceName") != "", "serviceName is empty")
	if verb == Create {
		// The same deploy gets the same ids in every World, so that a saved state fits them.
		c.w.created[c.urn]++
		c.id = uuid.NewSHA1(uuid.Nil, fmt.Append(nil, c.urn, c.w.created[c.urn])).String()
	}
}

// inProject is need, for a resource that must be in the request's own project.
func (c *call) inProject(typ, id string) *record {
	r := c.need("404 Not Found", typ, id)
	c.require(r.in.str("serviceName") == c.in.str("serviceName"), "404 Not Found: %s %s is in another project", typ, id)
	return r
}

func writePrivateNetwork(c *call) {
	vlan := c.in.num("vlanId")
	c.require(vlan >= 0 && vlan <= 4000, "400 Bad Request: vlanId %d is not 0 to 4000", vlan)
	if c.old == nil {
		c.id = fmt.Sprintf("pn-%d_%d", 1000000+c.w.nextSerial(), vlan)
	}
	for _, other := range c.siblings() {
		c.require(other.in.num("vlanId") != vlan || other.in.str("serviceName") != c.in.str("serviceName"), "409 Conflict: VLAN %d is taken", vlan)
	}
	ids, attributes := props{}, []props{}
	for _, region := range c.in.strs("regions") {
		if c.old != nil {
			ids.fill(props{region: c.old.out.obj("regionsOpenstackIds")[region]})
		}
		ids.fill(props{region: newUUID()})
		attributes = append(attributes, props{"region": region, "openstackid": ids[region], "status": "ACTIVE"})
	}
	c.out.set(props{"regionsOpenstackIds": ids, "regionsAttributes": attributes, "status": "ACTIVE", "type": "private"})
}

// openStackNetwork finds a network by its UUID in the request's region, which is not the network's own id.
func (c *call) openStackNetwork(input string) *record {
	id, region := c.in.str(input), c.in.str("region")
	network := c.w.first("NetworkPrivate", func(r *record) bool { return !r.creating && r.out.obj("regionsOpenstackIds")[region] == id })
	if network == nil {
		c.require(false, "400 Bad Request: %s %q is not the OpenStack UUID of a network in %s", input, id, region)
		return &record{}
	}
	return network
}

func (c *call) usePrivateSubnet(input string, network *record) *record {
	subnet := c.use("400 Bad Request", "NetworkPrivateSubnetV2", c.in.str(input))
	c.require(subnet.parent == network, "400 Bad Request: %s is in another network", input)
	return subnet
}

func writePrivateSubnet(c *call) {
	c.parent = c.openStackNetwork("networkId")
	prefix := c.cidr("400 Bad Request", c.in.str("cidr"))
	c.require(!slices.ContainsFunc(c.siblings(), func(r *record) bool {
		return netip.MustParsePrefix(r.in.str("cidr")).Overlaps(prefix)
	}), "400 Bad Request: %s overlaps another subnet", prefix)
	if c.in.flag("enableGatewayIp") {
		c.keep(props{"gatewayIp": prefix.Addr().Next().String()})
	}
}

func writeGateway(c *call) {
	subnet := c.usePrivateSubnet("subnetId", c.openStackNetwork("networkId"))
	c.require(subnet.out.has("gatewayIp"), "400 Bad Request: the subnet has no gateway address")
	c.require(oneOf(c.in.str("model"), "s m l xl 2xl 3xl"), "400 Bad Request: there is no gateway model %q", c.in.str("model"))
	c.keep(props{"status": "active", "externalInformations": []props{{
		"networkId": newUUID(), "ips": []props{{"ip": "192.0.2.10", "subnetId": newUUID()}},
	}}})
}
