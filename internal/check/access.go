package check

import (
	"net/netip"
	"slices"

	"caldera/internal/spec"
)

const maxAuthorizedRanges = 200

// onlyOutboundAddress is AKS's way to say "the cluster's own outbound address, and nobody else".
var onlyOutboundAddress = netip.MustParsePrefix("0.0.0.0/32")

func (c *checker) apiAccess() {
	const path = "cluster.apiAccess"
	ranges := c.Cluster.APIAccess
	switch {
	case !c.Managed() || !c.known("cluster.private"):
	case c.Cluster.Private && len(ranges) > 0:
		c.Errorf(path, "a private cluster has no public address to guard; remove this key, or `private`")
	case c.Cluster.Private:
		c.Warnf("cluster.private", "the API server gets a private address only, and Helm must reach it; run Pulumi inside the VNet, or over a VPN or peering")
	case !c.given(path):
		c.Warnf(path, "the API server is open to the whole internet; list the addresses that need it, the deployer's among them")
	case c.Cloud == spec.AKS && len(ranges) > maxAuthorizedRanges:
		c.Errorf(path, "there are %d ranges; AKS allows %d, so merge some", len(ranges), maxAuthorizedRanges)
	case c.Cloud == spec.AKS && len(ranges) > 1 && slices.Contains(ranges, onlyOutboundAddress):
		c.Errorf(path, "AKS takes %s only on its own; remove it", onlyOutboundAddress)
	default:
		c.allowList(path, ranges, "Helm hangs unless the machine that runs Pulumi is among them")
	}
}

// allowList checks who may reach a public endpoint, and says what happens to someone who is left out.
func (c *checker) allowList(path string, ranges []netip.Prefix, lockOut string) {
	open := false
	for _, allowed := range ranges {
		switch address := allowed.Addr(); {
		case !address.Is4():
			c.Warnf(path, "%s is IPv6, which the cloud may refuse here; use an IPv4 address", allowed)
		case allowed.Bits() == 0:
			open = true
			c.Warnf(path, "%s lets the whole internet in; list only the addresses that need it", allowed)
		case isPrivate(allowed), address.IsLoopback(), address.IsLinkLocalUnicast():
			c.Warnf(path, "%s is a private range, which never reaches a public endpoint and may be refused; use the public address that it leaves by", allowed)
		}
	}
	if len(ranges) > 0 && !open {
		c.Warnf(path, "only these addresses get in, and %s; check that before you deploy", lockOut)
	}
}
