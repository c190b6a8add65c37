package harbor

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk"
)

// RobotAccount is a login for a machine. FullName is its user name.
type RobotAccount struct {
	pulumi.CustomResourceState

	FullName pulumi.StringOutput `pulumi:"fullName"`
	Secret   pulumi.StringOutput `pulumi:"secret"`
}

// RobotAccountArgs are the inputs of NewRobotAccount.
type RobotAccountArgs struct {
	Name        pulumi.StringInput           `pulumi:"name"`
	Description pulumi.StringInput           `pulumi:"description"`
	Level       pulumi.StringInput           `pulumi:"level"`
	Permissions []RobotAccountPermissionArgs `pulumi:"permissions"`
}

// NewRobotAccount registers the resource.
func NewRobotAccount(ctx *pulumi.Context, name string, args *RobotAccountArgs, opts ...pulumi.ResourceOption) (*RobotAccount, error) {
	opts = append(opts, pulumi.AdditionalSecretOutputs([]string{"secret"}))
	return sdk.Register[RobotAccount](ctx, plugin, "harbor:index/robotAccount:RobotAccount", name, args, opts)
}

// RobotAccountPermissionArgs is what a robot may do in one project.
type RobotAccountPermissionArgs struct {
	Kind      pulumi.StringInput                 `pulumi:"kind"`
	Namespace pulumi.StringInput                 `pulumi:"namespace"`
	Accesses  []RobotAccountPermissionAccessArgs `pulumi:"accesses"`
}

// RobotAccountPermissionAccessArgs is one action on one kind of thing.
type RobotAccountPermissionAccessArgs struct {
	Resource pulumi.StringInput `pulumi:"resource"`
	Action   pulumi.StringInput `pulumi:"action"`
}
