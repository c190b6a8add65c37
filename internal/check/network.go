package check

import (
	"net/netip"
	"slices"

	"caldera/internal/spec"
)

const (
	smallestSubnet      = 29
	largestServiceRange = 13
	// smallestServiceRange still holds the tenth address, which is DNS's.
	smallestServiceRange = 28
	highestKnownVLAN     = 4000
)

func prefixes(texts ...string) (ranges []netip.Prefix) {
	for _, text := range texts {
		ranges = append(ranges, netip.MustParsePrefix(text))
	}
	return ranges
}

var (
	privateRanges = prefixes("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10")
	aksReserved   = prefixes("169.254.0.0/16", "172.30.0.0/16", "172.31.0.0/16", "192.0.2.0/24")
	ovhReserved   = map[string][]netip.Prefix{
		spec.TierFree:     prefixes("10.2.0.0/16", "10.3.0.0/16", "172.17.0.0/16"),
		spec.TierStandard: prefixes("10.240.0.0/13", "10.3.0.0/16"),
	}
)

const privateAdvice = "use a range inside 10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16 or 100.64.0.0/10"

func within(inner, outer netip.Prefix) bool {
	return outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
}

func isPrivate(r netip.Prefix) bool {
	return slices.ContainsFunc(privateRanges, func(private netip.Prefix) bool { return within(r, private) })
}

// addressRange is one of the network's ranges. It is not valid if the stack has none, or a wrong one.
type addressRange struct {
	netip.Prefix
	path string
	// shown is how a message names it, since a user may not know of a default.
	shown string
}

func (c *checker) addressRange(key string, prefix netip.Prefix) addressRange {
	r := addressRange{path: "network." + key, shown: prefix.String()}
	if c.known(r.path, "network.nodeSubnetId") {
		r.Prefix = prefix
	}
	if !c.given(r.path) {
		r.shown += " (the default)"
	}
	return r
}

func (c *checker) network() {
	switch {
	case c.Cloud == spec.AKS && c.known("network.mode"):
		c.aksNetwork()
	case c.Cloud == spec.OVH:
		c.ovhNetwork()
	}
}

func (c *checker) aksNetwork() {
	var (
		vnet     = c.addressRange("addressSpace", c.Network.AddressSpace)
		nodes    = c.addressRange("nodeSubnet", c.Network.NodeSubnet)
		pods     = c.addressRange("podSubnet", c.Network.PodSubnet)
		overlay  = c.addressRange("podCidr", c.Network.PodCIDR)
		services = c.addressRange("serviceCidr", c.Network.ServiceCIDR)
	)
	for _, r := range []addressRange{vnet, overlay, services} {
		c.avoids(r, aksReserved, "AKS")
	}
	c.subnet(nodes, vnet)
	c.subnet(pods, vnet)
	c.apart(pods, nodes)
	c.apart(overlay, vnet, services)
	if c.apart(services, nodes, pods) && services.Overlaps(vnet.Prefix) {
		c.Warnf(services.path, "%s overlaps the VNet, %s, so a later subnet there would clash with services; use a range outside it", services.shown, vnet.shown)
	}
	c.serviceRange(services)
	for _, r := range []addressRange{vnet, overlay} {
		if r.IsValid() && !isPrivate(r.Prefix) {
			c.Warnf(r.path, "%s is not a private range, so it hides public addresses from pods; %s", r.shown, privateAdvice)
		}
	}
	c.givenSubnets()
}

func (c *checker) avoids(r addressRange, reserved []netip.Prefix, owner string) {
	if i := slices.IndexFunc(reserved, r.Overlaps); i >= 0 {
		c.Errorf(r.path, "%s overlaps %s, which %s keeps for itself; use a range outside all of %v", r.shown, reserved[i], owner, reserved)
	}
}

// apart reports whether r overlaps none of the others, and adds a finding if it does.
func (c *checker) apart(r addressRange, others ...addressRange) bool {
	for _, other := range others {
		if r.Overlaps(other.Prefix) {
			c.Errorf(r.path, "%s overlaps `%s`, %s; move one of the two", r.shown, other.path, other.shown)
			return false
		}
	}
	return true
}

func (c *checker) subnet(subnet, vnet addressRange) {
	if subnet.Bits() > smallestSubnet {
		c.Errorf(subnet.path, "%s is smaller than Azure allows; use a /%d or larger", subnet.shown, smallestSubnet)
	}
	if subnet.IsValid() && vnet.IsValid() && !within(subnet.Prefix, vnet.Prefix) {
		c.Errorf(subnet.path, "%s is not inside `%s`, %s; use a part of that range", subnet.shown, vnet.path, vnet.shown)
	}
}

func (c *checker) serviceRange(services addressRange) {
	switch bits := services.Bits(); {
	case !services.IsValid():
	case bits < largestServiceRange-1:
		c.Errorf(services.path, "%s is larger than AKS allows; use a /%d or smaller", services.shown, largestServiceRange)
	case bits > smallestServiceRange:
		c.Errorf(services.path, "%s has no tenth address for DNS; use a /%d or larger", services.shown, smallestServiceRange)
	case !isPrivate(services.Prefix):
		c.Errorf(services.path, "%s is not a private range, and AKS refuses those; %s", services.shown, privateAdvice)
	case bits < largestServiceRange:
		c.Warnf(services.path, "AKS asks for a range smaller than a /%d, and may refuse this one; use a /%d", bits, largestServiceRange)
	}
}

// givenSubnets checks the subnets that a company already has. Their ranges cannot be seen offline.
func (c *checker) givenSubnets() {
	const nodesPath, podsPath = "network.nodeSubnetId", "network.podSubnetId"
	nodes := c.resourceID(nodesPath, c.Network.NodeSubnetID, subnetIDType)
	pods := c.resourceID(podsPath, c.Network.PodSubnetID, subnetIDType)
	if nodes == nil {
		return
	}
	c.overlayLabel(nodesPath, "the subnet's", nodes.name())
	c.overlayLabel(nodesPath, "the VNet's", nodes.parent().name())
	c.overlayLabel(nodesPath, "the resource group's", nodes.resourceGroup())
	switch {
	case pods == nil:
	case pods.equal(nodes):
		c.Errorf(podsPath, "this is the nodes' subnet too; give the pods their own, or set `mode: nodeSubnet`")
	case !pods.parent().equal(nodes.parent()):
		c.Errorf(podsPath, "this subnet is in another VNet than the nodes'; use two subnets of one VNet")
	}
}

func (c *checker) ovhNetwork() {
	nodes := c.addressRange("nodeSubnet", c.Network.NodeSubnet)
	c.avoids(nodes, ovhReserved[c.Cluster.Tier], "OVH's "+c.Cluster.Tier+" plan")
	if nodes.IsValid() && !isPrivate(nodes.Prefix) {
		c.Warnf(nodes.path, "%s is not a private range, so it hides public addresses from the nodes; %s", nodes.shown, privateAdvice)
	}
	if c.Network.VLANID > highestKnownVLAN {
		c.Warnf("network.vlanId", "OVH may refuse a VLAN this high; use 0 to %d", highestKnownVLAN)
	}
}
