package main

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/spec"
)

// addons installs what turns a bare cluster into a batch cluster.
func (d *deployment) addons(c *cluster) error {
	if c == nil {
		return nil
	}
	return d.component("Addons", "addons", func(parent pulumi.ResourceOption) error {
		// A self-managed cluster's nodes stay tainted until the cloud controller runs, so all else waits for it.
		controller, err := d.cloudController(c, parent)
		if err != nil {
			return err
		}
		if err := d.disks(c, parent, controller); err != nil {
			return err
		}
		if err := d.gpuSupport(c, parent); err != nil {
			return err
		}
		return d.volcano(c, parent, controller)
	})
}

// nodeTaints returns the taints on a pool's nodes, with the one that the cloud adds to spot nodes.
func nodeTaints(pool spec.Pool) []string {
	const spotTaint = "kubernetes.azure.com/scalesetpriority=spot:NoSchedule"
	if pool.Spot && !slices.Contains(pool.Taints, spotTaint) {
		return append(slices.Clip(pool.Taints), spotTaint)
	}
	return pool.Taints
}

// tolerations returns one toleration for each distinct key and effect of the taints.
func tolerations(taints ...string) []values {
	var all []values
	seen := map[spec.Taint]bool{}
	for _, text := range taints {
		taint := spec.ParseTaint(text)
		if taint.Value = ""; seen[taint] {
			continue
		}
		seen[taint] = true
		toleration := values{"key": taint.Key, "operator": "Exists"}
		if taint.Effect != "" {
			toleration["effect"] = taint.Effect
		}
		all = append(all, toleration)
	}
	return all
}

// systemTaints returns the taints that an add-on must tolerate to run on the system pool.
func (d *deployment) systemTaints() []string { return d.spec.NodePools[d.spec.SystemPool()].Taints }
