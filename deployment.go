package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/change"
	"caldera/internal/deployed"
	"caldera/internal/spec"
)

// deployment is one run of the program: what it wants, and what it found.
type deployment struct {
	ctx  *pulumi.Context
	spec spec.Spec
	past *deployed.Stack
	root pulumi.Resource
	// keepsCluster is true when the cluster exists, and this run does not replace it.
	keepsCluster bool

	resources []pulumi.CustomResource // every one registered so far
	guarded   []pulumi.CustomResource // those whose protection the next run's judgement relies on
	sent      map[string]string       // digests of the autoscaled pools' inputs
}

// begin judges the change against what is deployed, and records the run's start. Nothing is registered before that.
func begin(ctx *pulumi.Context, wanted spec.Spec) (*deployment, error) {
	past, err := deployed.Read(ctx)
	if err != nil {
		return nil, err
	}
	if err := report(ctx, judge(past.Specs, wanted)); err != nil {
		return nil, err
	}
	d := &deployment{ctx: ctx, spec: wanted, past: past, sent: map[string]string{}}
	d.keepsCluster = len(past.Specs) > 0 && past.Specs[0].Cloud == wanted.Cloud && !change.ReplacesCluster(past.Specs[0], wanted)
	err = ctx.RegisterStackTransformation(func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
		if resource, ok := args.Resource.(pulumi.CustomResource); ok {
			d.resources = append(d.resources, resource)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	d.root, err = past.Begin(ctx, wanted)
	return d, err
}

// finish records how far the run got, as its resources settle.
func (d *deployment) finish() error {
	if err := d.past.NoteProtection(d.ctx, d.root, d.spec.Cluster.Protect, d.guarded); err != nil {
		return err
	}
	return d.past.NoteCompletion(d.ctx, d.root, d.sent, d.resources)
}

// component groups the resources that build registers under one parent.
func (d *deployment) component(kind, name string, build func(parent pulumi.ResourceOption) error) error {
	group := &pulumi.ResourceState{}
	if err := d.ctx.RegisterComponentResource("caldera:index:"+kind, name, group, pulumi.Parent(d.root)); err != nil {
		return err
	}
	if err := build(pulumi.Parent(group)); err != nil {
		return err
	}
	return d.ctx.RegisterResourceOutputs(group, pulumi.Map{})
}

func (d *deployment) protect() pulumi.ResourceOption { return pulumi.Protect(d.spec.Cluster.Protect) }

// steady gives a preview the deployed value of an output that is fixed for as long as the cluster lasts.
// A preview of any update leaves such outputs unknown, and all that they feed would show as replaced.
func (d *deployment) steady(output pulumi.StringOutput, ref deployed.Ref, path string) pulumi.StringOutput {
	if known := d.past.Text(ref, path); d.ctx.DryRun() && d.keepsCluster && known != "" {
		return pulumi.String(known).ToStringOutput()
	}
	return output
}

// after yields value once the resource exists, and makes whatever takes it depend on that resource.
func after(resource pulumi.CustomResource, value string) pulumi.StringOutput {
	return resource.ID().ApplyT(func(pulumi.ID) string { return value }).(pulumi.StringOutput)
}

func dependsOn(resources ...pulumi.Resource) pulumi.ResourceOption {
	return pulumi.DependsOn(resources)
}

// optional leaves an empty string unset.
func optional(value string) pulumi.StringPtrInput {
	if value == "" {
		return nil
	}
	return pulumi.String(value)
}
