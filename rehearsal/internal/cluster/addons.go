package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"

	"caldera/rehearsal/internal/kube"
)

// applyAddOns does to the nodes what an add-on's pods would, once its Helm release exists: the cloud controller
// manager lifts their first taint, and a device plugin offers their GPUs.
func (c *Cluster) applyAddOns(ctx context.Context) error {
	releases, err := c.releases(ctx)
	if err != nil || maps.Equal(releases, c.appliedReleases) {
		return err
	}
	c.nodesMu.Lock()
	defer c.nodesMu.Unlock()
	c.devicePlugin = releases["nvidia-device-plugin"] || releases["gpu-operator"]
	nodes, err := kube.List[kube.Node](ctx, c.API, nodesPath)
	for _, node := range nodes {
		if releases["cloud-provider-azure"] {
			err = errors.Join(err, c.initialize(ctx, node))
		}
		err = errors.Join(err, c.offerGPUs(ctx, node))
	}
	if err == nil {
		c.appliedReleases = releases
	}
	return err
}

// releases reads the names from the secrets in which Helm keeps its releases.
func (c *Cluster) releases(ctx context.Context) (map[string]bool, error) {
	secrets, err := kube.List[struct{ Metadata kube.Metadata }](ctx, c.API,
		"/api/v1/secrets?resourceVersion=0&labelSelector=owner=helm,name!=volcano")
	names := map[string]bool{}
	for _, secret := range secrets {
		names[secret.Metadata.Labels["name"]] = true
	}
	return names, err
}

func (c *Cluster) initialize(ctx context.Context, node kube.Node) error {
	taints := slices.DeleteFunc(node.Spec.Taints, func(t kube.Taint) bool { return t.Key == UninitializedTaint })
	return c.API.Patch(ctx, nodesPath+"/"+node.Metadata.Name, kube.Object{"spec": kube.Object{"taints": taints}})
}

func (c *Cluster) offerGPUs(ctx context.Context, node kube.Node) error {
	fitted := node.Metadata.Annotations[gpusAnnotation]
	if _, offered := node.Status.Allocatable[kube.GPU]; fitted == "" || fitted == "0" || offered == c.devicePlugin {
		return nil
	}
	gpus := kube.Object{kube.GPU: nil}
	if c.devicePlugin {
		gpus[kube.GPU] = fitted
	}
	return c.API.Patch(ctx, nodesPath+"/"+node.Metadata.Name+"/status",
		kube.Object{"status": kube.Object{"capacity": gpus, "allocatable": gpus}})
}
