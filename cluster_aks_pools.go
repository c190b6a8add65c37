package main

import (
	"fmt"

	aks "github.com/pulumi/pulumi-azure-native-sdk/containerservice/v2/v20250101"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/catalog"
	"caldera/internal/deployed"
	"caldera/internal/spec"
)

// diskTypeInput comes from the catalog, which may learn of a size later. Azure cannot change it, so a pool keeps its first.
const diskTypeInput = "osDiskType"

// aksPools registers every pool but the system pool, which is part of the cluster.
func (d *deployment) aksPools(scope aksScope, net *clusterNetwork) error {
	ids := pulumi.StringMap{}
	for _, key := range spec.Keys(d.spec.NodePools) {
		name := d.spec.PoolName(key)
		if d.spec.NodePools[key].System {
			ids[key] = pulumi.Sprintf("%s/agentPools/%s", scope.managed.ID(), name)
			continue
		}
		args := d.agentPoolArgs(key)
		count, ignore, err := d.nodeCount(countedPool{
			key: key, ref: deployed.Ref{Type: deployed.AKSPool, Name: name}, path: "count", inputs: args, live: d.liveAKSCount(key),
		})
		if err != nil {
			return err
		}
		args.Count, args.ResourceGroupName, args.ResourceName = count, scope.group, scope.name
		args.VnetSubnetID, args.PodSubnetID = net.nodeSubnetID, net.podSubnetID
		pool, err := aks.NewAgentPool(d.ctx, name, args, scope.parent, pulumi.IgnoreChanges(append(ignore, diskTypeInput)))
		if err != nil {
			return err
		}
		ids[key] = pool.ID().ToStringOutput()
	}
	d.ctx.Export("nodePoolIDs", ids)
	return d.warnIfSystemPoolLags()
}

func (d *deployment) agentPoolArgs(key string) *aks.AgentPoolArgs {
	pool := d.spec.NodePools[key]
	labels := nodeLabels(key, pool)
	args := &aks.AgentPoolArgs{
		AgentPoolName:          pulumi.String(d.spec.PoolName(key)),
		Mode:                   aks.AgentPoolModeUser,
		Type:                   aks.AgentPoolTypeVirtualMachineScaleSets,
		OsType:                 aks.OSTypeLinux,
		VmSize:                 pulumi.String(pool.Size),
		OrchestratorVersion:    optional(d.spec.Cluster.Version),
		EnableAutoScaling:      pulumi.Bool(pool.Autoscales()),
		MaxPods:                pulumi.Int(pool.MaxPods),
		EnableNodePublicIP:     pulumi.Bool(false),
		EnableEncryptionAtHost: pulumi.Bool(pool.HostEncryption),
	}
	if pool.Autoscales() {
		args.MinCount, args.MaxCount = pulumi.Int(pool.Min), pulumi.Int(pool.Max)
	}
	if len(pool.Zones) > 0 {
		args.AvailabilityZones = pulumi.ToStringArray(pool.Zones)
	}
	if pool.DiskGiB > 0 {
		args.OsDiskSizeGB = pulumi.Int(pool.DiskGiB)
	}
	// Left unset, Azure chooses, and takes an ephemeral disk where one fits.
	if size, known := catalog.AzureSize(pool.Size); known && size.FitsEphemeral(pool.DiskGiB) {
		args.OsDiskType = aks.OSDiskTypeEphemeral
	}
	if pool.GPUs > 0 {
		labels[gpuNodeLabel] = "true"
	}
	if pool.Spot {
		// A price of -1 means up to the on-demand price, so that only a lack of capacity evicts a node.
		args.ScaleSetPriority, args.ScaleSetEvictionPolicy = aks.ScaleSetPrioritySpot, aks.ScaleSetEvictionPolicyDelete
		args.SpotMaxPrice = pulumi.Float64(-1)
	} else {
		args.UpgradeSettings = aks.AgentPoolUpgradeSettingsArgs{MaxSurge: pulumi.String(pool.Surge)}
	}
	args.NodeLabels, args.NodeTaints = pulumi.ToStringMap(labels), append(pulumi.StringArray{}, pulumi.ToStringArray(nodeTaints(pool))...)
	return args
}

// systemPoolProfile has no version: a cluster write must name a version for all of its pools, or for none.
func (d *deployment) systemPoolProfile() aks.ManagedClusterAgentPoolProfileArgs {
	key := d.spec.SystemPool()
	pool := d.agentPoolArgs(key)
	return aks.ManagedClusterAgentPoolProfileArgs{
		Name:                   pulumi.String(d.spec.PoolName(key)),
		Mode:                   aks.AgentPoolModeSystem,
		Type:                   pool.Type,
		OsType:                 pool.OsType,
		VmSize:                 pool.VmSize,
		EnableAutoScaling:      pool.EnableAutoScaling,
		MinCount:               pool.MinCount,
		MaxCount:               pool.MaxCount,
		MaxPods:                pool.MaxPods,
		AvailabilityZones:      pool.AvailabilityZones,
		OsDiskSizeGB:           pool.OsDiskSizeGB,
		OsDiskType:             pool.OsDiskType,
		EnableNodePublicIP:     pool.EnableNodePublicIP,
		EnableEncryptionAtHost: pool.EnableEncryptionAtHost,
		NodeLabels:             pool.NodeLabels,
		NodeTaints:             pool.NodeTaints,
		UpgradeSettings:        pool.UpgradeSettings,
	}
}

// deployedSystemPool returns one of the system pool's outputs. Azure lists all pools on the cluster, in any order.
func (d *deployment) deployedSystemPool(output string) string {
	return d.past.Text(aksRef, "agentPoolProfiles."+d.spec.PoolName(d.spec.SystemPool())+"."+output)
}

// poolListDrifted reports whether a refresh has copied that list into the cluster's saved inputs.
// Ignoring a field of the first entry could then take its value from another pool.
func (d *deployment) poolListDrifted() bool {
	return d.past.Text(aksRef, "__inputs.agentPoolProfiles.1.name") != ""
}

func (d *deployment) liveAKSPool(key string) (*aks.LookupAgentPoolResult, error) {
	return aks.LookupAgentPool(d.ctx, &aks.LookupAgentPoolArgs{
		ResourceGroupName: d.spec.Cluster.ResourceGroup, ResourceName: d.spec.Cluster.Name, AgentPoolName: d.spec.PoolName(key),
	})
}

func (d *deployment) liveAKSCount(key string) func() (int, error) {
	return func() (int, error) {
		pool, err := d.liveAKSPool(key)
		if err != nil || pool.Count == nil {
			return 0, err
		}
		return *pool.Count, nil
	}
}

// warnIfSystemPoolLags tells of a system pool that an earlier upgrade left behind, for as long as it is.
func (d *deployment) warnIfSystemPoolLags() error {
	running, _ := catalog.Minor(d.past.Text(aksRef, "currentKubernetesVersion"))
	lags := func(version string) bool {
		minor, known := catalog.Minor(version)
		return known && minor < running
	}
	if !d.keepsCluster || !lags(d.deployedSystemPool("currentOrchestratorVersion")) {
		return nil
	}
	// The state does not know of an upgrade by hand. A failure to ask must not stop a deploy.
	key, settings := d.spec.SystemPool(), d.spec.Cluster
	if pool, err := d.liveAKSPool(key); err == nil && !lags(pool.CurrentOrchestratorVersion) {
		return nil
	}
	return d.ctx.Log.Warn(fmt.Sprintf("nodePools.%s: the system pool is behind the control plane's 1.%d; run "+
		"`az aks nodepool upgrade --resource-group '%s' --cluster-name %s --name %s --kubernetes-version 1.%d`",
		key, running, settings.ResourceGroup, settings.Name, d.spec.PoolName(key), running), nil)
}
