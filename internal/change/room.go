package change

import (
	"slices"

	"caldera/internal/capacity"
	"caldera/internal/finding"
	"caldera/internal/spec"
)

// judgeRoom checks the ranges at their fullest: Pulumi creates every new pool before it deletes an old one.
func judgeRoom(list *finding.List, old, next spec.Spec) {
	leaving, arriving := poolsOnlyIn(old, next), poolsOnlyIn(next, old)
	if len(leaving) == 0 || len(arriving) == 0 {
		return
	}
	meanwhile := next
	meanwhile.NodePools = map[string]spec.Pool{}
	for key, pool := range leaving {
		pool.Surge = "" // it is deleted, not upgraded
		meanwhile.NodePools["the old "+key] = pool
	}
	extra := capacity.Addresses(meanwhile)
	for i, demand := range capacity.Addresses(next) {
		floor, full := slices.Concat(extra[i].Floor, demand.Floor), slices.Concat(extra[i].Full, demand.Full)
		const message = "old and new pools exist together during this deploy and %s %s addresses, but %s has %d; " +
			"lower the new pool's `max` for this deploy, or remove the old pool in a deploy of its own"
		switch {
		case !demand.Fits(demand.Floor): // too small even without the old pools: the checks say so
		case !demand.Fits(floor):
			list.Errorf(demand.Path, message, "need", floor, demand.Range, demand.Usable())
		case !demand.Fits(full):
			list.Warnf(demand.Path, message, "full of pods need", full, demand.Range, demand.Usable())
		}
	}
}

// poolsOnlyIn returns a's pools that b does not have under the same name in the cloud.
func poolsOnlyIn(a, b spec.Spec) map[string]spec.Pool {
	only := map[string]spec.Pool{}
	for key, pool := range a.NodePools {
		if _, kept := b.NodePools[key]; !kept || a.PoolName(key) != b.PoolName(key) {
			only[key] = pool
		}
	}
	return only
}
