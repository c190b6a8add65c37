package ovh

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk"
)

// NetworkPrivate is a VLAN. Its id (pn-…) is not the OpenStack id that other resources take.
type NetworkPrivate struct {
	pulumi.CustomResourceState

	RegionsOpenstackIds pulumi.StringMapOutput `pulumi:"regionsOpenstackIds"`
}

// NetworkPrivateArgs are the inputs of NewNetworkPrivate.
type NetworkPrivateArgs struct {
	ServiceName pulumi.StringInput      `pulumi:"serviceName"`
	Name        pulumi.StringInput      `pulumi:"name"`
	VlanId      pulumi.IntInput         `pulumi:"vlanId"`
	Regions     pulumi.StringArrayInput `pulumi:"regions"`
}

// NewNetworkPrivate registers the resource.
func NewNetworkPrivate(ctx *pulumi.Context, name string, args *NetworkPrivateArgs, opts ...pulumi.ResourceOption) (*NetworkPrivate, error) {
	return sdk.Register[NetworkPrivate](ctx, plugin, "ovh:CloudProject/networkPrivate:NetworkPrivate", name, args, opts)
}

// NetworkPrivateSubnetV2 is a subnet.
type NetworkPrivateSubnetV2 struct {
	pulumi.CustomResourceState
}

// NetworkPrivateSubnetV2Args are the inputs of NewNetworkPrivateSubnetV2.
type NetworkPrivateSubnetV2Args struct {
	ServiceName     pulumi.StringInput `pulumi:"serviceName"`
	Name            pulumi.StringInput `pulumi:"name"`
	Region          pulumi.StringInput `pulumi:"region"`
	NetworkId       pulumi.StringInput `pulumi:"networkId"`
	Cidr            pulumi.StringInput `pulumi:"cidr"`
	Dhcp            pulumi.BoolInput   `pulumi:"dhcp"`
	EnableGatewayIp pulumi.BoolInput   `pulumi:"enableGatewayIp"`
}

// NewNetworkPrivateSubnetV2 registers the resource.
func NewNetworkPrivateSubnetV2(ctx *pulumi.Context, name string, args *NetworkPrivateSubnetV2Args, opts ...pulumi.ResourceOption) (*NetworkPrivateSubnetV2, error) {
	return sdk.Register[NetworkPrivateSubnetV2](ctx, plugin, "ovh:CloudProject/networkPrivateSubnetV2:NetworkPrivateSubnetV2", name, args, opts)
}

// Gateway gives a subnet its way out.
type Gateway struct {
	pulumi.CustomResourceState
}

// GatewayArgs are the inputs of NewGateway.
type GatewayArgs struct {
	ServiceName pulumi.StringInput `pulumi:"serviceName"`
	Name        pulumi.StringInput `pulumi:"name"`
	Region      pulumi.StringInput `pulumi:"region"`
	Model       pulumi.StringInput `pulumi:"model"`
	NetworkId   pulumi.StringInput `pulumi:"networkId"`
	SubnetId    pulumi.StringInput `pulumi:"subnetId"`
}

// NewGateway registers the resource.
func NewGateway(ctx *pulumi.Context, name string, args *GatewayArgs, opts ...pulumi.ResourceOption) (*Gateway, error) {
	return sdk.Register[Gateway](ctx, plugin, "ovh:CloudProject/gateway:Gateway", name, args, opts)
}
