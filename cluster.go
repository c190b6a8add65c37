package main

import (
	"slices"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk/kube"
	"caldera/internal/spec"
)

// cluster is a Kubernetes cluster from any cloud, as the add-ons, the registry and the teams see it.
type cluster struct {
	// kubeconfig is what the deploy uses, and exported what users get: the same, less the deployer's own secrets.
	kubeconfig, exported pulumi.StringOutput
	// identity changes when the cluster is another, and not when a credential does.
	identity pulumi.StringInput
	// managed is the cloud's resource for the cluster, or nil for one that already existed.
	managed pulumi.Resource
	// ready holds what must be in place before the first request: nodes, and the deployer's rights.
	ready []pulumi.ResourceOption
	// retries holds the passing errors that any request to this cluster may meet.
	retries []*pulumi.ErrorHook
	// diskDriverNeeds holds what a disk driver from a chart must wait for.
	diskDriverNeeds []pulumi.Resource
	// gpuDrivers is true where GPU nodes come with NVIDIA's driver installed.
	gpuDrivers bool

	parent     pulumi.ResourceOption
	provider   *kubernetes.Provider
	adopter    *kubernetes.Provider
	namespaces map[string]pulumi.Resource
}

// cluster returns nil for a stack that has none.
func (d *deployment) cluster(net *clusterNetwork) (*cluster, error) {
	if d.spec.Cloud == spec.None {
		return nil, nil
	}
	c := &cluster{namespaces: map[string]pulumi.Resource{}}
	err := d.component("Cluster", "cluster", func(parent pulumi.ResourceOption) (err error) {
		c.parent = parent
		switch d.spec.Cloud {
		case spec.AKS:
			err = d.aksCluster(c, net)
		case spec.OVH:
			err = d.ovhCluster(c, net)
		default:
			// The name stands for the cluster, so a new address or CA in its kubeconfig uninstalls nothing.
			c.kubeconfig, c.identity = secret(d.spec.Cluster.Kubeconfig.Reveal()), pulumi.String(d.spec.Cluster.Name)
			c.exported = c.kubeconfig
		}
		if err != nil {
			return err
		}
		c.provider, err = c.newProvider(d.ctx, "cluster", c.identity, false)
		return err
	})
	if err != nil {
		return nil, err
	}
	d.ctx.Export("clusterName", pulumi.String(d.spec.Cluster.Name))
	d.ctx.Export("kubeconfig", secret(c.exported))
	return c, nil
}

func (c *cluster) newProvider(ctx *pulumi.Context, name string, identity pulumi.StringInput, adopts bool) (*kubernetes.Provider, error) {
	return kubernetes.NewProvider(ctx, name, &kubernetes.ProviderArgs{
		Kubeconfig:        secret(c.kubeconfig),
		ClusterIdentifier: identity.ToStringOutput(),
		// Azure's cloud controller sees an update of its secret, but not a delete and a create.
		EnableSecretMutable:   pulumi.Bool(true),
		EnableServerSideApply: pulumi.Bool(true),
		UpsertExistingObjects: pulumi.Bool(adopts),
	}, append(slices.Clip(c.ready), c.parent)...)
}

// in returns the options for an object in this cluster.
func (c *cluster) in(opts ...pulumi.ResourceOption) []pulumi.ResourceOption {
	// Objects go with their cluster. Deleting them one by one would fail a replacement, in which the engine has
	// closed the old provider by then (pulumi/pulumi#14650), and any destroy of a cluster that is out of reach.
	return append([]pulumi.ResourceOption{pulumi.Provider(c.provider), retrying(c.retries...), pulumi.DeletedWith(c.managed)}, opts...)
}

// retrying returns the option that adds these hooks to those of a resource.
func retrying(hooks ...*pulumi.ErrorHook) pulumi.ResourceOption {
	return pulumi.ResourceHooks(&pulumi.ResourceHookBinding{OnError: hooks})
}

// namespace creates a namespace or adopts it, once however many parts ask for it. Caldera never deletes one.
func (c *cluster) namespace(ctx *pulumi.Context, name string) (pulumi.Resource, error) {
	if namespace, ok := c.namespaces[name]; ok {
		return namespace, nil
	}
	// Adopting has a provider of its own, so that anything else that already exists is an error, not taken over.
	// Reads use it too, so it is never replaced: the engine corrupts the state when it replaces the provider of a read.
	if c.adopter == nil {
		var err error
		if c.adopter, err = c.newProvider(ctx, "namespaces", pulumi.String("any"), true); err != nil {
			return nil, err
		}
	}
	namespace, err := kube.New(ctx, kube.Namespace, name, kube.Fields{"metadata": kube.Fields{"name": name}},
		c.parent, pulumi.Provider(c.adopter), retrying(c.retries...), pulumi.RetainOnDelete(true), pulumi.ReplacementTrigger(c.identity))
	c.namespaces[name] = namespace
	return namespace, err
}
