package main

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/deployed"
	"caldera/internal/sdk/ovh"
	"caldera/internal/spec"
)

func (d *deployment) ovhCluster(c *cluster, net *clusterNetwork) error {
	settings := d.spec.Cluster
	args := &ovh.KubeArgs{
		ServiceName:      pulumi.String(d.spec.OVHServiceName),
		Name:             pulumi.String(settings.Name),
		Region:           pulumi.String(settings.Region),
		Plan:             pulumi.String(settings.Tier),
		Version:          optional(settings.Version),
		UpdatePolicy:     pulumi.String("ALWAYS_UPDATE"),
		PrivateNetworkId: net.openstackID,
		NodesSubnetId:    net.nodeSubnetID,
	}
	if settings.Upgrades == spec.UpgradesNone {
		args.UpdatePolicy = pulumi.String("NEVER_UPDATE")
	}
	if net.openstackID != nil && settings.Tier == spec.TierFree {
		// An empty gateway means the one that the subnet's DHCP announces. The standard plan always routes this way.
		args.PrivateNetworkConfiguration = &ovh.KubePrivateNetworkConfigurationArgs{
			DefaultVrackGateway:            pulumi.String(""),
			PrivateNetworkRoutingAsDefault: pulumi.Bool(true),
		}
	}
	// The cluster needs the gateway, though none of its inputs says so.
	managed, err := ovh.NewKube(d.ctx, "cluster", args, c.parent, d.protect(), dependsOn(net.gateway...))
	if err != nil {
		return err
	}
	d.guarded = append(d.guarded, managed)
	kubeID := managed.ID().ToStringOutput()
	c.managed = managed
	c.kubeconfig, c.exported, c.identity = managed.Kubeconfig, managed.Kubeconfig, kubeID

	if len(settings.APIAccess) > 0 {
		_, err := ovh.NewKubeIpRestrictions(d.ctx, "api-access", &ovh.KubeIpRestrictionsArgs{
			ServiceName: args.ServiceName,
			KubeId:      kubeID,
			Ips:         cidrs(settings.APIAccess),
		}, c.parent)
		if err != nil {
			return err
		}
	}

	ids := pulumi.StringMap{}
	for _, key := range spec.Keys(d.spec.NodePools) {
		pool, err := d.ovhPool(c, key, kubeID)
		if err != nil {
			return err
		}
		id := d.healthyPoolID(key, pool)
		ids[key] = id
		if d.spec.NodePools[key].System {
			// The second option holds the add-ons back if the pool failed. It adds no dependency.
			healthy := id.ApplyT(func(string) []pulumi.Resource { return nil }).(pulumi.ResourceArrayOutput)
			c.ready = []pulumi.ResourceOption{dependsOn(pool), pulumi.DependsOnInputs(healthy)}
		}
	}
	d.ctx.Export("nodePoolIDs", ids)
	return nil
}

func (d *deployment) ovhPool(c *cluster, key string, kubeID pulumi.StringInput) (*ovh.KubeNodePool, error) {
	pool, name := d.spec.NodePools[key], d.spec.PoolName(key)
	taints := pulumi.StringMapArray{}
	for _, text := range pool.Taints {
		taint := spec.ParseTaint(text)
		// An absent value reads back as "", so it is always sent.
		taints = append(taints, pulumi.ToStringMap(map[string]string{"key": taint.Key, "value": taint.Value, "effect": taint.Effect}))
	}
	args := &ovh.KubeNodePoolArgs{
		ServiceName:   pulumi.String(d.spec.OVHServiceName),
		Name:          pulumi.String(name),
		FlavorName:    pulumi.String(pool.Size),
		Autoscale:     pulumi.Bool(pool.Autoscales()),
		MinNodes:      pulumi.Int(pool.Min),
		MaxNodes:      pulumi.Int(pool.Max),
		AntiAffinity:  pulumi.Bool(pool.AntiAffinity),
		MonthlyBilled: pulumi.Bool(pool.MonthlyBilled),
		Template: &ovh.KubeNodePoolTemplateArgs{
			Metadata: ovh.KubeNodePoolTemplateMetadataArgs{
				Annotations: pulumi.StringMap{},
				Finalizers:  pulumi.StringArray{},
				Labels:      pulumi.ToStringMap(nodeLabels(key, pool)),
			},
			Spec: ovh.KubeNodePoolTemplateSpecArgs{Taints: taints, Unschedulable: pulumi.Bool(false)},
		},
	}
	if len(pool.Zones) > 0 {
		args.AvailabilityZones = pulumi.ToStringArray(pool.Zones)
	}

	ref := deployed.Ref{Type: deployed.OVHPool, Name: name}
	count, ignore, err := d.nodeCount(countedPool{key: key, ref: ref, path: "desiredNodes", inputs: args, live: func() (int, error) {
		live, err := ovh.LookupKubeNodePool(d.ctx, &ovh.LookupKubeNodePoolArgs{
			ServiceName: d.spec.OVHServiceName, KubeId: d.past.Text(ref, "kubeId"), Name: name,
		})
		return live.DesiredNodes, err
	}})
	if err != nil {
		return nil, err
	}
	args.KubeId, args.DesiredNodes = kubeID, count
	// A swap has a new name. What `--replace` makes has the old one, which OVH gives out only once.
	return ovh.NewKubeNodePool(d.ctx, name, args, c.parent, pulumi.IgnoreChanges(ignore), pulumi.DeleteBeforeReplace(true))
}

// healthyPoolID fails the run for a pool in status ERROR, which the provider reports as created.
func (d *deployment) healthyPoolID(key string, pool *ovh.KubeNodePool) pulumi.StringOutput {
	id := pulumi.All(pool.ID(), pool.Status).ApplyT(func(values []any) (string, error) {
		if values[1] == "ERROR" {
			return "", fmt.Errorf("nodePools.%s: OVH reports the pool's status as ERROR, which is usually quota or stock; "+
				"mend that and run `pulumi up --replace '**::%s'`, or choose another size", key, d.spec.PoolName(key))
		}
		return string(values[0].(pulumi.ID)), nil
	})
	return id.(pulumi.StringOutput)
}
