// Package kube registers Kubernetes objects under the official SDK's type tokens.
// The typed packages would add a fifth to the cold build, and the API server checks every field anyway.
package kube

import (
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk"
)

// Plugin is the Kubernetes provider, at the version of the SDK in go.mod.
var Plugin = sdk.Plugin{Version: "4.32.0"}

// Fields is part of a manifest. Its values may be Pulumi outputs.
type Fields = map[string]any

// Kind is a type of object.
type Kind struct{ APIVersion, Name string }

// The kinds that Caldera uses.
var (
	Namespace                        = Kind{"v1", "Namespace"}
	Secret                           = Kind{"v1", "Secret"}
	ServiceAccount                   = Kind{"v1", "ServiceAccount"}
	StorageClass                     = Kind{"storage.k8s.io/v1", "StorageClass"}
	PriorityClass                    = Kind{"scheduling.k8s.io/v1", "PriorityClass"}
	Role                             = Kind{"rbac.authorization.k8s.io/v1", "Role"}
	RoleBinding                      = Kind{"rbac.authorization.k8s.io/v1", "RoleBinding"}
	ClusterRole                      = Kind{"rbac.authorization.k8s.io/v1", "ClusterRole"}
	ClusterRoleBinding               = Kind{"rbac.authorization.k8s.io/v1", "ClusterRoleBinding"}
	ValidatingAdmissionPolicy        = Kind{"admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy"}
	ValidatingAdmissionPolicyBinding = Kind{"admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding"}
	Queue                            = Kind{"scheduling.volcano.sh/v1beta1", "Queue"}
)

// Token is the kind's Pulumi type.
func (k Kind) Token() string {
	if !strings.Contains(k.APIVersion, "/") {
		return "kubernetes:core/" + k.APIVersion + ":" + k.Name
	}
	return "kubernetes:" + k.APIVersion + ":" + k.Name
}

// Object is a Kubernetes object, or a patch to one.
type Object struct {
	pulumi.CustomResourceState
}

// New registers an object that Pulumi owns.
func New(ctx *pulumi.Context, kind Kind, name string, fields Fields, opts ...pulumi.ResourceOption) (*Object, error) {
	manifest := kind.manifest(fields)
	if kind == Secret {
		manifest["data"] = pulumi.ToSecret(sdk.Input(fields["data"]))
		opts = append(slices.Clip(opts), pulumi.AdditionalSecretOutputs([]string{"data", "stringData"}))
	}
	return sdk.Register[Object](ctx, Plugin, kind.Token(), name, manifest, opts)
}

// Patch sets fields on an object that Pulumi does not own, by server-side apply. Deleting it unsets only those.
func Patch(ctx *pulumi.Context, kind Kind, name string, fields Fields, opts ...pulumi.ResourceOption) (*Object, error) {
	return sdk.Register[Object](ctx, Plugin, kind.Token()+"Patch", name, kind.manifest(fields), opts)
}

func (k Kind) manifest(fields Fields) Fields {
	manifest := Fields{"apiVersion": k.APIVersion, "kind": k.Name}
	maps.Copy(manifest, fields)
	return manifest
}

// LiveServiceAccount is a service account as the cluster holds it now.
type LiveServiceAccount struct {
	pulumi.CustomResourceState

	ImagePullSecrets pulumi.StringMapArrayOutput `pulumi:"imagePullSecrets"`
}

// GetServiceAccount reads the service account whose id is namespace/name.
func GetServiceAccount(ctx *pulumi.Context, name string, id pulumi.IDInput, opts ...pulumi.ResourceOption) (*LiveServiceAccount, error) {
	var account LiveServiceAccount
	opts = append([]pulumi.ResourceOption{pulumi.Version(Plugin.Version)}, opts...)
	return &account, ctx.ReadResource(ServiceAccount.Token(), name, id, nil, &account, opts...)
}
