package main

import (
	"strings"

	aks "github.com/pulumi/pulumi-azure-native-sdk/containerservice/v2/v20250101"
	"github.com/pulumi/pulumi-azure-native-sdk/managedidentity/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/deployed"
	"caldera/internal/spec"
)

var aksRef = deployed.ClusterRef(spec.AKS)

// aksScope is a cluster, and what its child resources need to name it.
type aksScope struct {
	managed     *aks.ManagedCluster
	group, name pulumi.StringOutput
	parent      pulumi.ResourceOption
}

func (d *deployment) aksCluster(c *cluster, net *clusterNetwork) error {
	identity, roles, err := d.controlPlaneIdentity(net, c.parent)
	if err != nil {
		return err
	}
	args, system := d.aksArgs(), d.systemPoolProfile()
	count, ignore, err := d.nodeCount(countedPool{
		key: d.spec.SystemPool(), ref: aksRef, path: "agentPoolProfiles[0].count",
		inputs: []any{args, system}, drifted: d.poolListDrifted(), live: d.liveAKSCount(d.spec.SystemPool()),
	})
	if err != nil {
		return err
	}
	if d.keepsCluster && d.poolListDrifted() {
		system.OsDiskType = optional(d.deployedSystemPool(diskTypeInput))
	} else if d.keepsCluster {
		ignore = append(ignore, "agentPoolProfiles[0]."+diskTypeInput)
	}
	system.Count, system.VnetSubnetID, system.PodSubnetID = count, net.nodeSubnetID, net.podSubnetID
	args.AgentPoolProfiles = aks.ManagedClusterAgentPoolProfileArray{system}
	args.ResourceGroupName = net.resourceGroup
	args.Identity = aks.ManagedClusterIdentityArgs{
		Type:                   aks.ResourceIdentityTypeUserAssigned,
		UserAssignedIdentities: pulumi.StringArray{identity.ID().ToStringOutput()},
	}
	managed, err := aks.NewManagedCluster(d.ctx, "cluster", args, c.parent, d.protect(), dependsOn(roles...), pulumi.IgnoreChanges(ignore))
	if err != nil {
		return err
	}
	d.guarded = append(d.guarded, managed)
	c.managed = managed
	c.identity, c.gpuDrivers = d.steady(managed.ResourceUID, aksRef, "resourceUID"), true

	// The names wait for the cluster's id, or a first preview would ask Azure about a cluster that is not there.
	scope := aksScope{managed, after(managed, d.spec.Cluster.ResourceGroup), after(managed, d.spec.Cluster.Name), c.parent}
	if err := d.aksPools(scope, net); err != nil {
		return err
	}
	if err := d.aksAccess(c, scope); err != nil {
		return err
	}
	if err := d.kubeletRoles(c, scope); err != nil {
		return err
	}
	if err := d.maintenanceWindows(scope); err != nil {
		return err
	}
	return d.containerInsights(scope)
}

// controlPlaneIdentity is user-assigned so that it can hold its roles before the cluster exists.
func (d *deployment) controlPlaneIdentity(net *clusterNetwork, parent pulumi.ResourceOption) (pulumi.CustomResource, []pulumi.Resource, error) {
	ref := deployed.Ref{Type: "azure-native:managedidentity:UserAssignedIdentity", Name: "control-plane"}
	identity, err := managedidentity.NewUserAssignedIdentity(d.ctx, ref.Name, &managedidentity.UserAssignedIdentityArgs{
		ResourceName:      pulumi.String("id-caldera-control-plane"),
		ResourceGroupName: net.resourceGroup,
		Location:          pulumi.String(d.spec.Cluster.Region),
		Tags:              pulumi.ToStringMap(d.spec.Cluster.Tags),
	}, parent)
	if err != nil {
		return nil, nil, err
	}
	holder := principal{d.steady(identity.PrincipalId, ref, "principalId"), servicePrincipal}
	grants := map[string]grant{}
	for name, scope := range net.roleScopes {
		grants["control-plane-"+name] = grant{holder, networkContributor, scope}
	}
	if id := d.spec.Cluster.DiskEncryptionSetID; id != "" {
		grants["control-plane-encryption-set"] = grant{holder, reader, pulumi.String(id)}
	}
	roles, err := d.assignRoles(grants, parent)
	return identity, roles, err
}

// aksArgs returns the cluster's own settings. A switch that is off is sent too: Azure keeps what a write leaves out.
func (d *deployment) aksArgs() *aks.ManagedClusterArgs {
	settings := d.spec.Cluster
	args := &aks.ManagedClusterArgs{
		ResourceName:      pulumi.String(settings.Name),
		Location:          pulumi.String(settings.Region),
		DnsPrefix:         pulumi.String(spec.Shorten(strings.ReplaceAll(settings.Name, "_", "-"), 54)),
		NodeResourceGroup: pulumi.String(d.nodeResourceGroup()),
		KubernetesVersion: optional(settings.Version),
		Tags:              pulumi.ToStringMap(settings.Tags),
		Sku:               aks.ManagedClusterSKUArgs{Name: aks.ManagedClusterSKUNameBase, Tier: aks.ManagedClusterSKUTierFree},
		EnableRBAC:        pulumi.Bool(true),
		NetworkProfile:    networkProfile(d.spec.Network),
		AutoUpgradeProfile: aks.ManagedClusterAutoUpgradeProfileArgs{
			UpgradeChannel: aks.UpgradeChannelPatch, NodeOSUpgradeChannel: aks.NodeOSUpgradeChannelNodeImage,
		},
		ApiServerAccessProfile: aks.ManagedClusterAPIServerAccessProfileArgs{
			AuthorizedIPRanges: cidrs(settings.APIAccess), EnablePrivateCluster: pulumi.Bool(settings.Private),
		},
		OidcIssuerProfile: aks.ManagedClusterOIDCIssuerProfileArgs{Enabled: pulumi.Bool(true)},
		SecurityProfile: aks.ManagedClusterSecurityProfileArgs{
			WorkloadIdentity: aks.ManagedClusterSecurityProfileWorkloadIdentityArgs{Enabled: pulumi.Bool(true)},
		},
		StorageProfile: aks.ManagedClusterStorageProfileArgs{
			DiskCSIDriver: aks.ManagedClusterStorageProfileDiskCSIDriverArgs{Enabled: pulumi.Bool(!d.spec.InstallsDiskChart())},
		},
		DiskEncryptionSetID: optional(settings.DiskEncryptionSetID),
		AddonProfiles:       addonProfiles(settings),
	}
	if settings.Tier == spec.TierStandard {
		args.Sku = aks.ManagedClusterSKUArgs{Name: aks.ManagedClusterSKUNameBase, Tier: aks.ManagedClusterSKUTierStandard}
	}
	if settings.Upgrades == spec.UpgradesNone {
		args.AutoUpgradeProfile = aks.ManagedClusterAutoUpgradeProfileArgs{
			UpgradeChannel: aks.UpgradeChannelNone, NodeOSUpgradeChannel: aks.NodeOSUpgradeChannelNone,
		}
	}
	if len(settings.AdminGroups) > 0 {
		args.DisableLocalAccounts = pulumi.Bool(true)
		args.AadProfile = aks.ManagedClusterAADProfileArgs{
			Managed:             pulumi.Bool(true),
			EnableAzureRBAC:     pulumi.Bool(true),
			AdminGroupObjectIDs: pulumi.ToStringArray(settings.AdminGroups),
		}
	}
	return args
}

// nodeResourceGroup is Azure's own default name, cut to the 80 characters that Azure allows but does not keep to.
func (d *deployment) nodeResourceGroup() string {
	settings := d.spec.Cluster
	return spec.Shorten(strings.Join([]string{"MC", settings.ResourceGroup, settings.Name, settings.Region}, "_"), 80)
}

// networkProfile must never change for a given spec: any difference in it replaces the cluster.
func networkProfile(wanted spec.Network) aks.ContainerServiceNetworkProfileArgs {
	dns := wanted.ServiceCIDR.Addr()
	for range 10 {
		dns = dns.Next()
	}
	profile := aks.ContainerServiceNetworkProfileArgs{
		NetworkPlugin:    aks.NetworkPluginAzure,
		NetworkPolicy:    pulumi.String(wanted.Policy),
		NetworkDataplane: aks.NetworkDataplaneAzure,
		LoadBalancerSku:  aks.LoadBalancerSkuStandard,
		ServiceCidr:      pulumi.String(wanted.ServiceCIDR.String()),
		DnsServiceIP:     pulumi.String(dns.String()),
	}
	if wanted.Policy == spec.PolicyCilium {
		profile.NetworkDataplane = aks.NetworkDataplaneCilium
	}
	if wanted.Mode == spec.ModeOverlay {
		profile.NetworkPluginMode, profile.PodCidr = aks.NetworkPluginModeOverlay, pulumi.String(wanted.PodCIDR.String())
	}
	return profile
}

func addonProfiles(settings spec.Cluster) aks.ManagedClusterAddonProfileMap {
	addon := func(enabled bool, config map[string]string) aks.ManagedClusterAddonProfileArgs {
		profile := aks.ManagedClusterAddonProfileArgs{Enabled: pulumi.Bool(enabled)}
		if enabled && config != nil {
			profile.Config = pulumi.ToStringMap(config)
		}
		return profile
	}
	return aks.ManagedClusterAddonProfileMap{
		"azurepolicy":                  addon(settings.AzurePolicy, nil),
		"azureKeyvaultSecretsProvider": addon(settings.KeyVaultSecrets, map[string]string{"enableSecretRotation": "true"}),
		"omsagent": addon(settings.LogAnalyticsWorkspaceID != "", map[string]string{
			"logAnalyticsWorkspaceResourceID": settings.LogAnalyticsWorkspaceID, "useAADAuth": "true",
		}),
	}
}
