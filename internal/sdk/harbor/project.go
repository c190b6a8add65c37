package harbor

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk"
)

// Project is a group of repositories.
type Project struct {
	pulumi.CustomResourceState

	Name pulumi.StringOutput `pulumi:"name"`
}

// ProjectArgs are the inputs of NewProject.
type ProjectArgs struct {
	Name                  pulumi.StringInput `pulumi:"name"`
	Public                pulumi.BoolInput   `pulumi:"public"`
	StorageQuota          pulumi.IntInput    `pulumi:"storageQuota"`
	VulnerabilityScanning pulumi.BoolInput   `pulumi:"vulnerabilityScanning"`
	ForceDestroy          pulumi.BoolInput   `pulumi:"forceDestroy"`
	RegistryId            pulumi.IntPtrInput `pulumi:"registryId"`
}

// NewProject registers the resource.
func NewProject(ctx *pulumi.Context, name string, args *ProjectArgs, opts ...pulumi.ResourceOption) (*Project, error) {
	return sdk.Register[Project](ctx, plugin, "harbor:index/project:Project", name, args, opts)
}

// RetentionPolicy deletes whatever none of its rules keeps.
type RetentionPolicy struct {
	pulumi.CustomResourceState
}

// RetentionPolicyArgs are the inputs of NewRetentionPolicy.
type RetentionPolicyArgs struct {
	Scope    pulumi.StringInput        `pulumi:"scope"`
	Schedule pulumi.StringInput        `pulumi:"schedule"`
	Rules    []RetentionPolicyRuleArgs `pulumi:"rules"`
}

// NewRetentionPolicy registers the resource.
func NewRetentionPolicy(ctx *pulumi.Context, name string, args *RetentionPolicyArgs, opts ...pulumi.ResourceOption) (*RetentionPolicy, error) {
	return sdk.Register[RetentionPolicy](ctx, plugin, "harbor:index/retentionPolicy:RetentionPolicy", name, args, opts)
}

// RetentionPolicyRuleArgs says what to keep.
type RetentionPolicyRuleArgs struct {
	MostRecentlyPushed pulumi.IntInput    `pulumi:"mostRecentlyPushed"`
	RepoMatching       pulumi.StringInput `pulumi:"repoMatching"`
	TagMatching        pulumi.StringInput `pulumi:"tagMatching"`
	UntaggedArtifacts  pulumi.BoolInput   `pulumi:"untaggedArtifacts"`
}

// ImmutableTagRule stops tags from being moved or deleted.
type ImmutableTagRule struct {
	pulumi.CustomResourceState
}

// ImmutableTagRuleArgs are the inputs of NewImmutableTagRule.
type ImmutableTagRuleArgs struct {
	ProjectId    pulumi.StringInput `pulumi:"projectId"`
	RepoMatching pulumi.StringInput `pulumi:"repoMatching"`
	TagMatching  pulumi.StringInput `pulumi:"tagMatching"`
}

// NewImmutableTagRule registers the resource.
func NewImmutableTagRule(ctx *pulumi.Context, name string, args *ImmutableTagRuleArgs, opts ...pulumi.ResourceOption) (*ImmutableTagRule, error) {
	return sdk.Register[ImmutableTagRule](ctx, plugin, "harbor:index/immutableTagRule:ImmutableTagRule", name, args, opts)
}
