package change

import (
	"slices"
	"strconv"
	"strings"

	"caldera/internal/catalog"
	"caldera/internal/spec"
)

// condition narrows a rule to some edits of its keys. The zero condition always holds.
type condition struct {
	text  string // for the table in the docs
	holds func(edit) bool
}

func (c condition) and(other condition) condition {
	return condition{c.text + ", " + other.text, func(e edit) bool { return c.holds(e) && other.holds(e) }}
}

func on(cloud spec.Cloud) condition {
	return condition{"on `" + string(cloud) + "`", func(e edit) bool { return e.old.Cloud == cloud && e.next.Cloud == cloud }}
}

func from(value string) condition {
	return condition{"from `" + value + "`", func(e edit) bool { return e.from == value }}
}

func to(value string) condition {
	return condition{"to `" + value + "`", func(e edit) bool { return e.to == value }}
}

var (
	added         = condition{"added", edit.added}
	removed       = condition{"removed", edit.removed}
	addedOrGone   = condition{"added or removed", func(e edit) bool { return e.added() || e.removed() }}
	caseOnly      = condition{"in letter case only", func(e edit) bool { return strings.EqualFold(e.from, e.to) }}
	lowered       = condition{"lowered", func(e edit) bool { return number(e.to) < number(e.from) }}
	overlayEither = condition{"to or from `overlay`", func(e edit) bool {
		return e.from == spec.ModeOverlay || e.to == spec.ModeOverlay
	}}
	vnetRebuilt = condition{"along with the resource group or the region", func(e edit) bool {
		return e.old.Cluster.ResourceGroup != e.next.Cluster.ResourceGroup || e.old.Cluster.Region != e.next.Cluster.Region
	}}
	privateNetwork = condition{"with a private network", func(e edit) bool {
		return e.old.Network.NodeSubnet.IsValid() && e.next.Network.NodeSubnet.IsValid()
	}}
)

// Versions.
var (
	downgrade = condition{"lowered", func(e edit) bool {
		a, b := minors(e)
		return b < a || (a == b && patch(e.to) >= 0 && patch(e.to) < patch(e.from))
	}}
	skipsMinor   = condition{"raised by more than one minor", func(e edit) bool { a, b := minors(e); return b > a+1 }}
	sameMinor    = condition{"within one minor", func(e edit) bool { a, b := minors(e); return a == b }}
	patchDropped = condition{"from a patch to its own minor", func(e edit) bool { return sameMinor.holds(e) && patch(e.to) < 0 }}
	neverUpdates = condition{"while `upgrades: none` is deployed", func(e edit) bool {
		return e.old.Cluster.Upgrades == spec.UpgradesNone
	}}
)

// Pools and queues.
var (
	inlinePool = condition{"on AKS's system pool", func(e edit) bool {
		return e.old.Cloud == spec.AKS && e.old.NodePools[e.name].System
	}}
	newNoExecute = condition{"with a new `NoExecute` taint", func(e edit) bool {
		return slices.ContainsFunc(e.next.NodePools[e.name].Taints, func(taint string) bool {
			return spec.ParseTaint(taint).Effect == "NoExecute" && !slices.Contains(e.old.NodePools[e.name].Taints, taint)
		})
	}}
	ownQueue = condition{"other than `default`", func(e edit) bool { return e.name != spec.DefaultQueue }}
)

// The registry.
var (
	ovhRegistry = condition{"with an OVH registry", func(e edit) bool {
		return e.old.Registry != nil && e.old.Registry.Kind == spec.RegistryOVH
	}}
	registryStays = condition{"which stays", func(e edit) bool { return e.next.Registry != nil }}
	hadProjects   = condition{"with projects", func(e edit) bool { return len(e.old.Registry.Projects) > 0 }}
	smallerPlan   = condition{"lowered", func(e edit) bool {
		a, _ := catalog.OVHRegistryPlan(e.from)
		b, known := catalog.OVHRegistryPlan(e.to)
		return known && b.StorageGiB < a.StorageGiB
	}}
	keepsFewer = condition{"set or lowered", func(e edit) bool {
		return number(e.to) > 0 && (number(e.from) == 0 || lowered.holds(e))
	}}
	dropsNamespace = condition{"with a namespace dropped", func(e edit) bool {
		return slices.ContainsFunc(e.old.Registry.Projects[e.name].Namespaces, func(namespace string) bool {
			return !slices.Contains(e.next.Registry.Projects[e.name].Namespaces, namespace)
		})
	}}
)

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func minors(e edit) (old, next int) {
	old, _ = catalog.Minor(e.from)
	next, _ = catalog.Minor(e.to)
	return old, next
}

// patch returns 6 for 1.35.6, and -1 for 1.35.
func patch(version string) int {
	if parts := strings.Split(version, "."); len(parts) == 3 {
		return number(parts[2])
	}
	return -1
}
