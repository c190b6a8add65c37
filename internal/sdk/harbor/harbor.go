// Package harbor binds the resources of the Harbor provider that Caldera uses.
package harbor

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk"
)

var plugin = sdk.Plugin{Version: "3.10.21", DownloadURL: "github://api.github.com/pulumiverse/pulumi-harbor"}

// Provider is one Harbor and a login to it.
type Provider struct {
	pulumi.ProviderResourceState
}

// ProviderArgs are the inputs of NewProvider. Left unset, Insecure is true.
type ProviderArgs struct {
	Url        pulumi.StringInput `pulumi:"url"`
	Username   pulumi.StringInput `pulumi:"username"`
	Password   pulumi.StringInput `pulumi:"password"`
	Insecure   pulumi.BoolInput   `pulumi:"insecure"`
	ApiVersion pulumi.IntInput    `pulumi:"apiVersion"`
}

// NewProvider registers the provider.
func NewProvider(ctx *pulumi.Context, name string, args *ProviderArgs, opts ...pulumi.ResourceOption) (*Provider, error) {
	args.Password = pulumi.ToSecret(args.Password).(pulumi.StringOutput)
	opts = append(opts, pulumi.AdditionalSecretOutputs([]string{"password"}))
	return sdk.Register[Provider](ctx, plugin, "pulumi:providers:harbor", name, args, opts)
}

// Registry is another registry, which a project may cache.
type Registry struct {
	pulumi.CustomResourceState

	RegistryId pulumi.IntOutput `pulumi:"registryId"`
}

// RegistryArgs are the inputs of NewRegistry.
type RegistryArgs struct {
	Name         pulumi.StringInput `pulumi:"name"`
	ProviderName pulumi.StringInput `pulumi:"providerName"`
	EndpointUrl  pulumi.StringInput `pulumi:"endpointUrl"`
}

// NewRegistry registers the resource.
func NewRegistry(ctx *pulumi.Context, name string, args *RegistryArgs, opts ...pulumi.ResourceOption) (*Registry, error) {
	opts = append(opts, pulumi.AdditionalSecretOutputs([]string{"accessSecret"}))
	return sdk.Register[Registry](ctx, plugin, "harbor:index/registry:Registry", name, args, opts)
}

// GarbageCollection frees the space of deleted images. A Harbor has one.
type GarbageCollection struct {
	pulumi.CustomResourceState
}

// GarbageCollectionArgs are the inputs of NewGarbageCollection.
type GarbageCollectionArgs struct {
	Schedule       pulumi.StringInput `pulumi:"schedule"`
	DeleteUntagged pulumi.BoolInput   `pulumi:"deleteUntagged"`
}

// NewGarbageCollection registers the resource.
func NewGarbageCollection(ctx *pulumi.Context, name string, args *GarbageCollectionArgs, opts ...pulumi.ResourceOption) (*GarbageCollection, error) {
	return sdk.Register[GarbageCollection](ctx, plugin, "harbor:index/garbageCollection:GarbageCollection", name, args, opts)
}
