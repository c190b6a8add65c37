package check

import (
	"fmt"
	"strings"

	"caldera/internal/capacity"
)

// addressSizing checks that each range holds every pool at its maximum, in the middle of an upgrade.
// The clouds test less than that at creation, so a range can also run out months later.
func (c *checker) addressSizing() {
	if !c.known("network.mode", "network.nodeSubnetId") {
		return
	}
	for _, demand := range capacity.Addresses(c.Spec) {
		shown := c.addressRange(strings.TrimPrefix(demand.Path, "network."), demand.Range).shown
		switch {
		case !demand.Fits(demand.Floor):
			c.Errorf(demand.Path, "%s has %d usable addresses, and the pools at their maximum need %s; use a /%d or larger%s, or lower the pools' `max`",
				shown, demand.Usable(), demand.Floor, demand.SmallestPrefix(demand.Floor), forFullNodes(demand))
		case !demand.Fits(demand.Full):
			c.Warnf(demand.Path, "%s has %d usable addresses, and the pools need %s once their nodes are full of pods; use a /%d or larger, or lower `maxPods`",
				shown, demand.Usable(), demand.Full, demand.SmallestPrefix(demand.Full))
		}
	}
}

// forFullNodes names the larger prefix, if any, that would also spare the user the warning.
func forFullNodes(demand capacity.Demand) string {
	if full := demand.SmallestPrefix(demand.Full); full < demand.SmallestPrefix(demand.Floor) {
		return fmt.Sprintf(" (a /%d for nodes full of pods)", full)
	}
	return ""
}
