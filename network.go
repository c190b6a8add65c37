package main

import (
	"net/netip"

	network "github.com/pulumi/pulumi-azure-native-sdk/network/v2/v20240501"
	"github.com/pulumi/pulumi-azure-native-sdk/resources/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk/ovh"
	"caldera/internal/spec"
)

// clusterNetwork is what a cluster needs to know of its network. An id that does not apply is nil.
type clusterNetwork struct {
	nodeSubnetID, podSubnetID pulumi.StringPtrInput

	resourceGroup pulumi.StringOutput           // Azure
	roleScopes    map[string]pulumi.StringInput // Azure: where the control plane needs Network Contributor

	openstackID pulumi.StringPtrInput // OVH
	gateway     []pulumi.Resource     // OVH
}

func (d *deployment) network() (*clusterNetwork, error) {
	n := &clusterNetwork{}
	var err error
	switch {
	case d.spec.Cloud == spec.AKS:
		err = d.component("Network", "network", func(parent pulumi.ResourceOption) error { return d.azureNetwork(n, parent) })
	case d.spec.Cloud == spec.OVH && d.spec.Network.NodeSubnet.IsValid():
		err = d.component("Network", "network", func(parent pulumi.ResourceOption) error { return d.ovhNetwork(n, parent) })
	}
	for name, id := range map[string]pulumi.StringPtrInput{"nodeSubnetId": n.nodeSubnetID, "podSubnetId": n.podSubnetID} {
		if id != nil {
			d.ctx.Export(name, id)
		}
	}
	return n, err
}

// azureNetwork names nothing after the cluster, so that a cluster can be replaced inside its network.
func (d *deployment) azureNetwork(n *clusterNetwork, parent pulumi.ResourceOption) error {
	settings, wanted := d.spec.Cluster, d.spec.Network
	group, err := resources.NewResourceGroup(d.ctx, "group", &resources.ResourceGroupArgs{
		ResourceGroupName: pulumi.String(settings.ResourceGroup),
		Location:          pulumi.String(settings.Region),
		Tags:              pulumi.ToStringMap(settings.Tags),
	}, parent, d.protect())
	if err != nil {
		return err
	}
	n.resourceGroup = after(group, settings.ResourceGroup)
	d.ctx.Export("resourceGroupName", n.resourceGroup)

	if wanted.NodeSubnetID != "" {
		n.nodeSubnetID, n.podSubnetID = optional(wanted.NodeSubnetID), optional(wanted.PodSubnetID)
		n.roleScopes = map[string]pulumi.StringInput{"node-subnet": pulumi.String(wanted.NodeSubnetID)}
		if wanted.PodSubnetID != "" {
			n.roleScopes["pod-subnet"] = pulumi.String(wanted.PodSubnetID)
		}
		return nil
	}
	return d.azureVNet(n, parent)
}

func (d *deployment) azureVNet(n *clusterNetwork, parent pulumi.ResourceOption) error {
	const vnetName = "vnet-caldera"
	wanted := d.spec.Network
	// Subnets stays unset: the provider then keeps the ones that are resources of their own.
	vnet, err := network.NewVirtualNetwork(d.ctx, "vnet", &network.VirtualNetworkArgs{
		VirtualNetworkName:   pulumi.String(vnetName),
		ResourceGroupName:    n.resourceGroup,
		Location:             pulumi.String(d.spec.Cluster.Region),
		AddressSpace:         network.AddressSpaceArgs{AddressPrefixes: cidrs([]netip.Prefix{wanted.AddressSpace})},
		FlowTimeoutInMinutes: pulumi.Int(10),
		Tags:                 pulumi.ToStringMap(d.spec.Cluster.Tags),
	}, parent, d.protect())
	if err != nil {
		return err
	}
	n.roleScopes = map[string]pulumi.StringInput{"vnet": vnet.ID().ToStringOutput()}
	subnet := func(name string, prefix netip.Prefix) *network.SubnetArgs {
		return &network.SubnetArgs{
			SubnetName:         pulumi.String(name),
			ResourceGroupName:  n.resourceGroup,
			VirtualNetworkName: after(vnet, vnetName),
			AddressPrefix:      pulumi.String(prefix.String()),
		}
	}

	nodes, err := network.NewSubnet(d.ctx, "nodes", subnet("nodes", wanted.NodeSubnet), parent, d.protect())
	if err != nil {
		return err
	}
	n.nodeSubnetID = nodes.ID().ToStringOutput()
	if wanted.Mode != spec.ModePodSubnet {
		return nil
	}

	// AKS adds this delegation itself, and Azure then refuses any write that lacks it.
	delegated := subnet("pods", wanted.PodSubnet)
	delegated.Delegations = network.DelegationArray{network.DelegationArgs{
		Name:        pulumi.String("aks-delegation"),
		ServiceName: pulumi.String("Microsoft.ContainerService/managedClusters"),
	}}
	// A VNet takes one subnet write at a time.
	pods, err := network.NewSubnet(d.ctx, "pods", delegated, parent, d.protect(), dependsOn(nodes))
	if err != nil {
		return err
	}
	n.podSubnetID = pods.ID().ToStringOutput()
	return nil
}

func (d *deployment) ovhNetwork(n *clusterNetwork, parent pulumi.ResourceOption) error {
	service, name, region := pulumi.String(d.spec.OVHServiceName), pulumi.String(d.spec.Cluster.Name), d.spec.Cluster.Region
	// New nodes stay uninitialised once their network or subnet has been renamed.
	keepName := pulumi.IgnoreChanges([]string{"name"})

	// A VLAN id can be in use only once, so the old network goes first.
	vlan, err := ovh.NewNetworkPrivate(d.ctx, "network", &ovh.NetworkPrivateArgs{
		ServiceName: service,
		Name:        name,
		VlanId:      pulumi.Int(d.spec.Network.VLANID),
		Regions:     pulumi.ToStringArray([]string{region}),
	}, parent, d.protect(), keepName, pulumi.ReplaceOnChanges([]string{"regions"}), pulumi.DeleteBeforeReplace(true))
	if err != nil {
		return err
	}
	// Everything below takes the network's OpenStack UUID, not its pn-… id.
	openstackID := vlan.RegionsOpenstackIds.MapIndex(pulumi.String(region))

	subnet, err := ovh.NewNetworkPrivateSubnetV2(d.ctx, "nodes", &ovh.NetworkPrivateSubnetV2Args{
		ServiceName:     service,
		Name:            name,
		Region:          pulumi.String(region),
		NetworkId:       openstackID,
		Cidr:            pulumi.String(d.spec.Network.NodeSubnet.String()),
		Dhcp:            pulumi.Bool(true),
		EnableGatewayIp: pulumi.Bool(true),
	}, parent, d.protect(), keepName)
	if err != nil {
		return err
	}
	gateway, err := ovh.NewGateway(d.ctx, "gateway", &ovh.GatewayArgs{
		ServiceName: service,
		Name:        name,
		Region:      pulumi.String(region),
		Model:       pulumi.String("s"),
		NetworkId:   openstackID,
		SubnetId:    subnet.ID().ToStringOutput(),
	}, parent, d.protect())
	if err != nil {
		return err
	}
	n.openstackID, n.nodeSubnetID, n.gateway = openstackID, subnet.ID().ToStringOutput(), []pulumi.Resource{gateway}
	return nil
}

func cidrs(prefixes []netip.Prefix) pulumi.StringArray {
	texts := make(pulumi.StringArray, len(prefixes))
	for i, prefix := range prefixes {
		texts[i] = pulumi.String(prefix.String())
	}
	return texts
}
