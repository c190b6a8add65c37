package ovh

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk"
)

// Kube is a Managed Kubernetes cluster.
type Kube struct {
	pulumi.CustomResourceState

	Kubeconfig pulumi.StringOutput `pulumi:"kubeconfig"`
	Url        pulumi.StringOutput `pulumi:"url"`
}

// KubeArgs are the inputs of NewKube.
type KubeArgs struct {
	ServiceName                 pulumi.StringInput                   `pulumi:"serviceName"`
	Name                        pulumi.StringInput                   `pulumi:"name"`
	Region                      pulumi.StringInput                   `pulumi:"region"`
	Plan                        pulumi.StringInput                   `pulumi:"plan"`
	Version                     pulumi.StringPtrInput                `pulumi:"version"`
	UpdatePolicy                pulumi.StringInput                   `pulumi:"updatePolicy"`
	PrivateNetworkId            pulumi.StringPtrInput                `pulumi:"privateNetworkId"`
	NodesSubnetId               pulumi.StringPtrInput                `pulumi:"nodesSubnetId"`
	PrivateNetworkConfiguration *KubePrivateNetworkConfigurationArgs `pulumi:"privateNetworkConfiguration"`
}

// NewKube registers the resource.
func NewKube(ctx *pulumi.Context, name string, args *KubeArgs, opts ...pulumi.ResourceOption) (*Kube, error) {
	opts = append(opts, pulumi.AdditionalSecretOutputs([]string{"kubeconfig", "kubeconfigAttributes"}))
	return sdk.Register[Kube](ctx, plugin, "ovh:CloudProject/kube:Kube", name, args, opts)
}

// KubePrivateNetworkConfigurationArgs routes the nodes' traffic.
type KubePrivateNetworkConfigurationArgs struct {
	DefaultVrackGateway            pulumi.StringInput `pulumi:"defaultVrackGateway"`
	PrivateNetworkRoutingAsDefault pulumi.BoolInput   `pulumi:"privateNetworkRoutingAsDefault"`
}

// KubeNodePool is a pool of nodes.
type KubeNodePool struct {
	pulumi.CustomResourceState

	Status pulumi.StringOutput `pulumi:"status"`
}

// KubeNodePoolArgs are the inputs of NewKubeNodePool.
type KubeNodePoolArgs struct {
	ServiceName       pulumi.StringInput        `pulumi:"serviceName"`
	KubeId            pulumi.StringInput        `pulumi:"kubeId"`
	Name              pulumi.StringInput        `pulumi:"name"`
	FlavorName        pulumi.StringInput        `pulumi:"flavorName"`
	Autoscale         pulumi.BoolInput          `pulumi:"autoscale"`
	MinNodes          pulumi.IntInput           `pulumi:"minNodes"`
	MaxNodes          pulumi.IntInput           `pulumi:"maxNodes"`
	DesiredNodes      pulumi.IntPtrInput        `pulumi:"desiredNodes"`
	AntiAffinity      pulumi.BoolInput          `pulumi:"antiAffinity"`
	MonthlyBilled     pulumi.BoolInput          `pulumi:"monthlyBilled"`
	AvailabilityZones pulumi.StringArrayInput   `pulumi:"availabilityZones"`
	Template          *KubeNodePoolTemplateArgs `pulumi:"template"`
}

// NewKubeNodePool registers the resource.
func NewKubeNodePool(ctx *pulumi.Context, name string, args *KubeNodePoolArgs, opts ...pulumi.ResourceOption) (*KubeNodePool, error) {
	return sdk.Register[KubeNodePool](ctx, plugin, "ovh:CloudProject/kubeNodePool:KubeNodePool", name, args, opts)
}

// KubeNodePoolTemplateArgs describes each new node. The provider needs every field, if only empty.
type KubeNodePoolTemplateArgs struct {
	Metadata KubeNodePoolTemplateMetadataArgs `pulumi:"metadata"`
	Spec     KubeNodePoolTemplateSpecArgs     `pulumi:"spec"`
}

// KubeNodePoolTemplateMetadataArgs is a new node's metadata.
type KubeNodePoolTemplateMetadataArgs struct {
	Annotations pulumi.StringMapInput   `pulumi:"annotations"`
	Finalizers  pulumi.StringArrayInput `pulumi:"finalizers"`
	Labels      pulumi.StringMapInput   `pulumi:"labels"`
}

// KubeNodePoolTemplateSpecArgs is a new node's spec. A taint has `key`, `value` and `effect`.
type KubeNodePoolTemplateSpecArgs struct {
	Taints        pulumi.StringMapArrayInput `pulumi:"taints"`
	Unschedulable pulumi.BoolInput           `pulumi:"unschedulable"`
}

// KubeIpRestrictions is the whole list of addresses that may reach the API server.
type KubeIpRestrictions struct {
	pulumi.CustomResourceState
}

// KubeIpRestrictionsArgs are the inputs of NewKubeIpRestrictions.
type KubeIpRestrictionsArgs struct {
	ServiceName pulumi.StringInput      `pulumi:"serviceName"`
	KubeId      pulumi.StringInput      `pulumi:"kubeId"`
	Ips         pulumi.StringArrayInput `pulumi:"ips"`
}

// NewKubeIpRestrictions registers the resource.
func NewKubeIpRestrictions(ctx *pulumi.Context, name string, args *KubeIpRestrictionsArgs, opts ...pulumi.ResourceOption) (*KubeIpRestrictions, error) {
	return sdk.Register[KubeIpRestrictions](ctx, plugin, "ovh:CloudProject/kubeIpRestrictions:KubeIpRestrictions", name, args, opts)
}

// LookupKubeNodePoolArgs are the inputs of LookupKubeNodePool.
type LookupKubeNodePoolArgs struct {
	ServiceName string `pulumi:"serviceName"`
	KubeId      string `pulumi:"kubeId"`
	Name        string `pulumi:"name"`
}

// LookupKubeNodePoolResult is what LookupKubeNodePool finds.
type LookupKubeNodePoolResult struct {
	DesiredNodes int `pulumi:"desiredNodes"`
}

// LookupKubeNodePool reads a pool as it is now.
func LookupKubeNodePool(ctx *pulumi.Context, args *LookupKubeNodePoolArgs) (*LookupKubeNodePoolResult, error) {
	return sdk.Invoke[LookupKubeNodePoolResult](ctx, plugin, "ovh:CloudProject/getKubeNodePool:getKubeNodePool", args)
}
