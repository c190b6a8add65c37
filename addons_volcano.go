package main

import (
	"cmp"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk/kube"
	"caldera/internal/spec"
)

// webhookStart is the wait for Volcano's webhook. It has no readiness probe, so Helm's own wait ends before it
// answers, and its cache may lack a parent queue that was created a moment ago.
var webhookStart = retry{
	name:    "volcano-webhook-start",
	waitFor: "Volcano's webhook",
	texts:   []string{"failed calling webhook", "failed to get parent queue"},
	tries:   40, longestPause: 5 * time.Second,
}

// priorityClasses are for jobs. One that names none has priority 0.
var priorityClasses = map[string]int{"batch-low": -5, "batch-normal": 0, "batch-high": 1000}

func (d *deployment) volcano(c *cluster, parent pulumi.ResourceOption, needs []pulumi.Resource) error {
	if !d.spec.Volcano.Enabled {
		return nil
	}
	ours, err := d.volcanoValues()
	if err != nil {
		return err
	}
	release, err := d.install(volcanoChart, d.spec.Charts.Volcano, ours, c.in(parent, dependsOn(needs...)))
	if err != nil {
		return err
	}
	d.ctx.Export("volcanoReleaseName", release.Name)
	for _, name := range spec.Keys(priorityClasses) {
		fields := kube.Fields{"metadata": kube.Fields{"name": name}, "value": priorityClasses[name]}
		if _, err := kube.New(d.ctx, kube.PriorityClass, name, fields, c.in(parent)...); err != nil {
			return err
		}
	}
	return d.queues(c, parent, release)
}

func (d *deployment) volcanoValues() (values, error) {
	custom, err := schedulerValues(d.spec)
	if err != nil {
		return nil, err
	}
	replicas := d.spec.Volcano.Replicas
	custom = merge(custom, values{
		"scheduler_replicas":  replicas,
		"controller_replicas": replicas,
		"admission_replicas":  replicas,
		"leader_elect_enable": replicas > 1,
		// Without this label, AKS rewrites the webhooks' selectors. It is harmless elsewhere.
		"common_labels": values{"admissions.enforcer/disabled": "true"},
	})
	if system := d.spec.SystemPool(); system != "" {
		custom["default_ns"] = values{spec.PoolLabel: system} // "ns" is short for node selector
	}
	if taints := d.systemTaints(); len(taints) > 0 {
		custom["default_tolerations"] = tolerations(taints...)
	}
	return values{"custom": custom}, nil
}

// queues registers each queue after its parent, which makes a destroy take the children first.
func (d *deployment) queues(c *cluster, parent pulumi.ResourceOption, release pulumi.Resource) error {
	wanted := d.spec.Volcano.Queues
	d.ctx.Export("queues", pulumi.ToStringArray(spec.Keys(wanted)))
	hook, err := webhookStart.register(d.ctx)
	if err != nil {
		return err
	}
	registered := map[string]pulumi.Resource{}
	var register func(name string) error
	register = func(name string) (err error) {
		queue, declared := wanted[name]
		if !declared || registered[name] != nil {
			return nil
		}
		if err := register(queue.Parent); err != nil {
			return err
		}
		needs := []pulumi.Resource{release}
		if above := registered[queue.Parent]; above != nil {
			needs = append(needs, above)
		}
		opts := c.in(parent, retrying(hook), dependsOn(needs...))
		metadata := kube.Fields{"name": name}
		fields := kube.Fields{"metadata": metadata, "spec": queueSpec(queue)}
		if name != spec.DefaultQueue {
			registered[name], err = kube.New(d.ctx, kube.Queue, name, fields, opts...)
			return err
		}
		// The scheduler makes this queue itself, owns its fields, and refuses its deletion.
		metadata["annotations"] = kube.Fields{"pulumi.com/patchForce": "true", "pulumi.com/patchFieldManager": "caldera"}
		registered[name], err = kube.Patch(d.ctx, kube.Queue, name, fields, append(opts, pulumi.RetainOnDelete(true))...)
		return err
	}
	for _, name := range spec.Keys(wanted) {
		if err := register(name); err != nil {
			return err
		}
	}
	return nil
}

func queueSpec(queue spec.Queue) kube.Fields {
	fields := kube.Fields{"weight": queue.Weight, "priority": queue.Priority, "reclaimable": queue.Reclaimable}
	if len(queue.Capability) > 0 {
		fields["capability"] = queue.Capability
	}
	if len(queue.Deserved) > 0 {
		fields["deserved"] = queue.Deserved
	}
	if len(queue.Guarantee) > 0 {
		fields["guarantee"] = kube.Fields{"resource": queue.Guarantee}
	}
	// Always sent: Volcano's controller would fill an empty one in, and then own the field.
	fields["parent"] = cmp.Or(queue.Parent, spec.RootQueue)
	return fields
}
