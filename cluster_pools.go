package main

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/deployed"
	"caldera/internal/spec"
)

// countedPool is a pool, or a resource that holds one, whose node count an autoscaler may have changed.
type countedPool struct {
	key string
	ref deployed.Ref
	// path is the count's place among the resource's inputs.
	path string
	// inputs is everything else that the resource sends, less the values of other resources.
	inputs any
	// drifted is true when the saved inputs no longer match, so that the run writes to the pool in any case.
	drifted bool
	// live asks the cloud for the count.
	live func() (int, error)
}

// nodeCount returns the count to send for a pool, and the inputs whose changes Pulumi must ignore.
//
// Both clouds take the count with every write, and would resize an autoscaled pool to a stale one. So a run that
// writes to the pool sends the live count, within the new limits. Any other run ignores the count, and plans nothing.
func (d *deployment) nodeCount(p countedPool) (count pulumi.IntPtrInput, ignore []string, err error) {
	pool := d.spec.NodePools[p.key]
	if !pool.Autoscales() {
		return pulumi.Int(pool.Min), nil, nil
	}
	inputs, err := json.Marshal(p.inputs)
	if err != nil {
		return nil, nil, fmt.Errorf("nodePools.%s: %w", p.key, err)
	}
	name := d.spec.PoolName(p.key)
	d.sent[name] = spec.Digest(16, string(inputs))
	switch {
	case !d.keepsCluster || !d.past.Has(p.ref):
		return pulumi.Int(pool.Min), nil, nil
	case d.past.Sent(name) == d.sent[name] && !p.drifted:
		return pulumi.Int(pool.Min), []string{p.path}, nil
	}
	// Asked in the background, so that several pools are read at once.
	return pulumi.Int(0).ToIntOutput().ApplyT(func(int) (int, error) {
		live, err := p.live()
		if err != nil {
			return 0, fmt.Errorf("nodePools.%s: reading the node count of pool %s (if it is gone, run `pulumi refresh`): %w", p.key, name, err)
		}
		return min(max(live, pool.Min), pool.Max), nil
	}).(pulumi.IntOutput), nil, nil
}

// nodeLabels returns a pool's own labels, and the one by which jobs select it.
func nodeLabels(key string, pool spec.Pool) map[string]string {
	labels := map[string]string{spec.PoolLabel: key}
	maps.Copy(labels, pool.Labels)
	return labels
}
