// Package helm binds the Kubernetes provider's Helm Release.
// The official package imports every API group, which more than doubles the cold build.
package helm

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk"
	"caldera/internal/sdk/kube"
)

// ReleaseToken is a Release's Pulumi type.
const ReleaseToken = "kubernetes:helm.sh/v3:Release"

// Release is an installed chart. Unlike a helm/v4 Chart, it runs the chart's hooks.
type Release struct {
	pulumi.CustomResourceState

	Name pulumi.StringPtrOutput `pulumi:"name"`
}

// ReleaseArgs are the inputs of NewRelease.
type ReleaseArgs struct {
	Name            pulumi.StringInput    `pulumi:"name"`
	Namespace       pulumi.StringInput    `pulumi:"namespace"`
	CreateNamespace pulumi.BoolPtrInput   `pulumi:"createNamespace"`
	Chart           pulumi.StringInput    `pulumi:"chart"`
	Version         pulumi.StringPtrInput `pulumi:"version"`
	RepositoryOpts  *RepositoryOptsArgs   `pulumi:"repositoryOpts"`
	Timeout         pulumi.IntPtrInput    `pulumi:"timeout"`
	Values          pulumi.Input          `pulumi:"values"`
	Compat          pulumi.StringPtrInput `pulumi:"compat"`
}

// RepositoryOptsArgs names a Helm repository.
type RepositoryOptsArgs struct {
	Repo pulumi.StringInput `pulumi:"repo"`
}

// NewRelease registers the resource.
func NewRelease(ctx *pulumi.Context, name string, args *ReleaseArgs, opts ...pulumi.ResourceOption) (*Release, error) {
	args.Compat = pulumi.String("true") // as the official SDK does
	return sdk.Register[Release](ctx, kube.Plugin, ReleaseToken, name, args, opts)
}
