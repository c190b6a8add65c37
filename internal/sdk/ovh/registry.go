package ovh

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk"
)

// ContainerRegistry is a Managed Private Registry.
type ContainerRegistry struct {
	pulumi.CustomResourceState

	Url pulumi.StringOutput `pulumi:"url"`
}

// ContainerRegistryArgs are the inputs of NewContainerRegistry.
type ContainerRegistryArgs struct {
	ServiceName pulumi.StringInput `pulumi:"serviceName"`
	Name        pulumi.StringInput `pulumi:"name"`
	Region      pulumi.StringInput `pulumi:"region"`
	PlanId      pulumi.StringInput `pulumi:"planId"`
}

// NewContainerRegistry registers the resource.
func NewContainerRegistry(ctx *pulumi.Context, name string, args *ContainerRegistryArgs, opts ...pulumi.ResourceOption) (*ContainerRegistry, error) {
	return sdk.Register[ContainerRegistry](ctx, plugin, "ovh:CloudProject/containerRegistry:ContainerRegistry", name, args, opts)
}

// ContainerRegistryUser is a Harbor admin.
type ContainerRegistryUser struct {
	pulumi.CustomResourceState

	User     pulumi.StringOutput `pulumi:"user"`
	Password pulumi.StringOutput `pulumi:"password"`
}

// ContainerRegistryUserArgs are the inputs of NewContainerRegistryUser.
type ContainerRegistryUserArgs struct {
	ServiceName pulumi.StringInput `pulumi:"serviceName"`
	RegistryId  pulumi.StringInput `pulumi:"registryId"`
	Login       pulumi.StringInput `pulumi:"login"`
	Email       pulumi.StringInput `pulumi:"email"`
}

// NewContainerRegistryUser registers the resource.
func NewContainerRegistryUser(ctx *pulumi.Context, name string, args *ContainerRegistryUserArgs, opts ...pulumi.ResourceOption) (*ContainerRegistryUser, error) {
	opts = append(opts, pulumi.AdditionalSecretOutputs([]string{"password"}))
	return sdk.Register[ContainerRegistryUser](ctx, plugin, "ovh:CloudProject/containerRegistryUser:ContainerRegistryUser", name, args, opts)
}

// ContainerRegistryIPRestrictionsManagement lists who may reach Harbor's UI and API.
type ContainerRegistryIPRestrictionsManagement struct {
	pulumi.CustomResourceState
}

// ContainerRegistryIPRestrictionsManagementArgs are the inputs of NewContainerRegistryIPRestrictionsManagement.
type ContainerRegistryIPRestrictionsManagementArgs struct {
	ServiceName    pulumi.StringInput         `pulumi:"serviceName"`
	RegistryId     pulumi.StringInput         `pulumi:"registryId"`
	IpRestrictions pulumi.StringMapArrayInput `pulumi:"ipRestrictions"`
}

// NewContainerRegistryIPRestrictionsManagement registers the resource.
func NewContainerRegistryIPRestrictionsManagement(ctx *pulumi.Context, name string, args *ContainerRegistryIPRestrictionsManagementArgs, opts ...pulumi.ResourceOption) (*ContainerRegistryIPRestrictionsManagement, error) {
	return sdk.Register[ContainerRegistryIPRestrictionsManagement](ctx, plugin, "ovh:CloudProject/containerRegistryIPRestrictionsManagement:ContainerRegistryIPRestrictionsManagement", name, args, opts)
}

// ContainerRegistryIPRestrictionsRegistry lists who may pull and push.
type ContainerRegistryIPRestrictionsRegistry struct {
	pulumi.CustomResourceState
}

// ContainerRegistryIPRestrictionsRegistryArgs are the inputs of NewContainerRegistryIPRestrictionsRegistry.
type ContainerRegistryIPRestrictionsRegistryArgs struct {
	ServiceName    pulumi.StringInput         `pulumi:"serviceName"`
	RegistryId     pulumi.StringInput         `pulumi:"registryId"`
	IpRestrictions pulumi.StringMapArrayInput `pulumi:"ipRestrictions"`
}

// NewContainerRegistryIPRestrictionsRegistry registers the resource.
func NewContainerRegistryIPRestrictionsRegistry(ctx *pulumi.Context, name string, args *ContainerRegistryIPRestrictionsRegistryArgs, opts ...pulumi.ResourceOption) (*ContainerRegistryIPRestrictionsRegistry, error) {
	return sdk.Register[ContainerRegistryIPRestrictionsRegistry](ctx, plugin, "ovh:CloudProject/containerRegistryIPRestrictionsRegistry:ContainerRegistryIPRestrictionsRegistry", name, args, opts)
}

// GetCapabilitiesContainerFilterArgs are the inputs of GetCapabilitiesContainerFilter.
type GetCapabilitiesContainerFilterArgs struct {
	ServiceName string `pulumi:"serviceName"`
	PlanName    string `pulumi:"planName"`
	Region      string `pulumi:"region"`
}

// GetCapabilitiesContainerFilterResult is what GetCapabilitiesContainerFilter finds.
type GetCapabilitiesContainerFilterResult struct {
	Id string `pulumi:"id"`
}

// GetCapabilitiesContainerFilter looks a registry plan up.
func GetCapabilitiesContainerFilter(ctx *pulumi.Context, args *GetCapabilitiesContainerFilterArgs) (*GetCapabilitiesContainerFilterResult, error) {
	return sdk.Invoke[GetCapabilitiesContainerFilterResult](ctx, plugin, "ovh:CloudProject/getCapabilitiesContainerFilter:getCapabilitiesContainerFilter", args)
}
