package main

import (
	"strings"

	"github.com/google/uuid"
	"github.com/pulumi/pulumi-azure-native-sdk/authorization/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/spec"
)

// role is the id of one of Azure's built-in roles.
type role string

const (
	reader                    role = "acdd72a7-3385-48ef-bd42-f606fba81ae7"
	contributor               role = "b24988ac-6180-42a0-ab88-20f7382dd24c"
	networkContributor        role = "4d97b98b-1d4f-4787-a291-c67834d212e7"
	virtualMachineContributor role = "9980e02c-c2be-4d73-94e8-173b1dc7cf3c"
	acrPull                   role = "7f951dda-4ed3-4680-a7ca-43fe172d538d"
	aksClusterAdmin           role = "b1ff04bb-8a4e-4dc4-8eb5-8693973ce19b"
	aksClusterUser            role = "4abbcc35-e782-43d8-92c5-2d3f1bd2253f"
)

// servicePrincipal is the kind of an app or a managed identity. Naming it spares Azure from looking a new one up too early.
const servicePrincipal = "ServicePrincipal"

// principal is who holds a role. Its kind is empty where it is not known.
type principal struct {
	id   pulumi.StringInput
	kind string
}

type grant struct {
	holder principal
	role   role
	scope  pulumi.StringInput
}

// assignRoles registers a role assignment for each grant, under the grant's key.
func (d *deployment) assignRoles(grants map[string]grant, parent pulumi.ResourceOption) ([]pulumi.Resource, error) {
	var assignments []pulumi.Resource
	for _, key := range spec.Keys(grants) {
		g := grants[key]
		// Azure wants a GUID that is new for a new grant, and the same when a failed run is repeated.
		name := pulumi.Sprintf("%s %s %s", g.scope, g.holder.id, g.role).ApplyT(func(text string) string {
			return uuid.NewSHA1(uuid.NameSpaceURL, []byte(strings.ToLower(text))).String()
		})
		definition := g.scope.ToStringOutput().ApplyT(func(scope string) string {
			return subscriptionOf(scope) + "/providers/Microsoft.Authorization/roleDefinitions/" + string(g.role)
		})
		assignment, err := authorization.NewRoleAssignment(d.ctx, key, &authorization.RoleAssignmentArgs{
			RoleAssignmentName: name.(pulumi.StringOutput),
			PrincipalId:        g.holder.id,
			PrincipalType:      principalType(g.holder.kind),
			RoleDefinitionId:   definition.(pulumi.StringOutput),
			Scope:              g.scope,
		}, parent)
		if err != nil {
			return nil, err
		}
		assignments = append(assignments, assignment)
	}
	return assignments, nil
}

// principalType leaves an unknown kind for Azure to look up. Given a plain nil, the SDK would send "User".
func principalType(kind string) pulumi.StringPtrInput {
	if kind != "" {
		return pulumi.String(kind)
	}
	return pulumi.String("").ToStringOutput().ApplyT(func(string) *string { return nil }).(pulumi.StringPtrOutput)
}

// subscriptionOf cuts a resource id down to /subscriptions/<id>.
func subscriptionOf(id string) string {
	parts := strings.SplitN(id, "/", 4)
	return strings.Join(parts[:min(len(parts), 3)], "/")
}
