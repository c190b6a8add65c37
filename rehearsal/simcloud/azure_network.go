package simcloud

import (
	"net/netip"
	"regexp"
	"slices"
)

const aksDelegation = "Microsoft.ContainerService/managedClusters"

var (
	networkName = regexp.MustCompile(`^[a-zA-Z0-9][-\w.]{0,62}\w$`)
	subnetName  = regexp.MustCompile(`^[a-zA-Z0-9]([-\w.]{0,78}\w)?$`)
)

func virtualNetworkKind() *kind {
	return &kind{
		path: networkPath, required: "resourceGroupName virtualNetworkName addressSpace",
		optional: "location tags flowTimeoutInMinutes enableDdosProtection enableVmProtection",
		replaces: "location", computed: "provisioningState resourceGuid subnets etag",
		create: 6, update: 6, remove: 12, write: writeVirtualNetwork,
	}
}

func subnetKind() *kind {
	return &kind{
		path: networkPath + "/subnets/{subnetName}", required: "resourceGroupName virtualNetworkName subnetName addressPrefix",
		optional: "name delegations defaultOutboundAccess privateEndpointNetworkPolicies privateLinkServiceNetworkPolicies",
		computed: "provisioningState etag", create: 5, update: 5, remove: 10, write: writeSubnet,
		erase: func(c *call) { c.claim("AnotherOperationInProgress", c.parent, true) },
	}
}

// addressSpace is empty for a network that a company already has, of which the simulation knows only the id.
func addressSpace(network props) []netip.Prefix {
	var space []netip.Prefix
	for _, text := range network.strs("addressSpace.addressPrefixes") {
		prefix, _ := netip.ParsePrefix(text)
		space = append(space, prefix)
	}
	return space
}

func prefixOf(subnet *record) netip.Prefix {
	prefix, _ := netip.ParsePrefix(subnet.out.str("addressPrefix"))
	return prefix
}

func fits(inner netip.Prefix, space []netip.Prefix) bool {
	return slices.ContainsFunc(space, func(outer netip.Prefix) bool {
		return outer.Contains(inner.Addr()) && outer.Bits() <= inner.Bits()
	})
}

func writeVirtualNetwork(c *call) {
	c.requireName("InvalidResourceName", c.out.str("name"), networkName)
	for _, text := range c.in.strs("addressSpace.addressPrefixes") {
		c.cidr("InvalidCIDRNotation", text)
	}
	if c.old != nil {
		c.claim("AnotherOperationInProgress", c.old, true)
		for _, subnet := range c.w.children("Subnet", c.old) {
			c.require(fits(prefixOf(subnet), addressSpace(c.out)), "NetcfgSubnetRangeOutsideVnet: %s", subnet.id)
		}
	}
	c.keep(props{"resourceGuid": newUUID()})
	c.out["provisioningState"] = "Succeeded"
}

func writeSubnet(c *call) {
	c.parent = c.need("ResourceNotFound", "VirtualNetwork", c.expand(networkPath))
	c.claim("AnotherOperationInProgress", c.parent, true)
	c.requireName("InvalidResourceName", c.out.str("name"), subnetName)
	prefix := c.cidr("InvalidCIDRNotation", c.in.str("addressPrefix"))
	c.require(prefix.Bits() <= 29, "NetcfgInvalidSubnet: %s is smaller than /29", prefix)
	c.require(fits(prefix, addressSpace(c.parent.out)), "NetcfgSubnetRangeOutsideVnet: %s", prefix)
	for _, other := range c.siblings() {
		c.require(!prefix.Overlaps(prefixOf(other)), "NetcfgSubnetRangesOverlap: %s overlaps %s", prefix, other.id)
	}
	if c.old != nil {
		c.require(!c.changed("addressPrefix") || c.w.userOf(c.old) == nil, "InUseSubnetCannotBeUpdated: %s", c.id)
		holdsPods := c.w.first("AgentPool", func(pool *record) bool { return c.w.byID("Subnet", pool.out.str("podSubnetID")) == c.old })
		c.require(holdsPods == nil || slices.Contains(delegations(c.record), aksDelegation), "SubnetMissingRequiredDelegation: %s", c.id)
	}
	c.out["provisioningState"] = "Succeeded"
}

func delegations(subnet *record) []string {
	var services []string
	for _, delegation := range subnet.out.objs("delegations") {
		services = append(services, delegation.str("serviceName"))
	}
	return services
}
