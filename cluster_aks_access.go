package main

import (
	"cmp"
	"encoding/base64"
	"errors"
	"os"
	"time"

	"github.com/pulumi/pulumi-azure-native-sdk/authorization/v2"
	aks "github.com/pulumi/pulumi-azure-native-sdk/containerservice/v2/v20250101"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/kubelogin"
)

// roleSpread is the wait for a new role to reach the API server.
var roleSpread = retry{
	name:    "role-spread",
	waitFor: "the deployer's role to reach the cluster",
	texts:   []string{"is forbidden: User", "does not have access to the resource in Azure"},
	tries:   36, longestPause: 20 * time.Second,
}

// aksAccess reads the kubeconfig and, with Entra ID, lets the deployer and the groups in.
func (d *deployment) aksAccess(c *cluster, scope aksScope) error {
	entra := len(d.spec.Cluster.AdminGroups) > 0
	args := aks.ListManagedClusterUserCredentialsOutputArgs{ResourceGroupName: scope.group, ResourceName: scope.name}
	if entra {
		args.Format = pulumi.String("exec")
	}
	credentials := aks.ListManagedClusterUserCredentialsOutput(d.ctx, args).Kubeconfigs()
	kubeconfig := secret(credentials.ApplyT(func(all []aks.CredentialResultResponse) (string, error) {
		if len(all) == 0 {
			return "", errors.New("the cluster's credentials hold no kubeconfig")
		}
		text, err := base64.StdEncoding.DecodeString(all[0].Value)
		return string(text), err
	}))
	c.kubeconfig, c.exported = kubeconfig, kubeconfig
	if !entra {
		return nil
	}

	login := kubelogin.Follow(func(key, variable string) string {
		value, _ := d.ctx.GetConfig("azure-native:" + key)
		return cmp.Or(value, os.Getenv(variable))
	})
	c.kubeconfig = kubeconfig.ApplyT(login.Apply).(pulumi.StringOutput)
	c.exported = kubeconfig.ApplyT(login.WithoutSecrets().Apply).(pulumi.StringOutput)
	if err := d.groupRoles(scope); err != nil {
		return err
	}
	return d.deployerRole(c, scope)
}

func (d *deployment) deployerRole(c *cluster, scope aksScope) error {
	deployer, err := authorization.GetClientConfig(d.ctx)
	if err != nil {
		return err
	}
	// Keyed by the deployer, so that another's role is created before this one is deleted.
	roles, err := d.assignRoles(map[string]grant{
		"deployer-" + deployer.ObjectId: {principal{id: pulumi.String(deployer.ObjectId)}, aksClusterAdmin, scope.managed.ID().ToStringOutput()},
	}, scope.parent)
	if err != nil {
		return err
	}
	hook, err := roleSpread.register(d.ctx)
	c.ready, c.retries = append(c.ready, dependsOn(roles...)), append(c.retries, hook)
	return err
}

// groupRoles lets the admins and the teams fetch a kubeconfig. That gives no right inside the cluster.
func (d *deployment) groupRoles(scope aksScope) error {
	grants := map[string]grant{}
	allow := func(groups []string) {
		for _, id := range groups {
			grants["group-"+id] = grant{principal{pulumi.String(id), "Group"}, aksClusterUser, scope.managed.ID().ToStringOutput()}
		}
	}
	allow(d.spec.Cluster.AdminGroups)
	for _, team := range d.spec.Teams {
		allow(team.Groups)
	}
	_, err := d.assignRoles(grants, scope.parent)
	return err
}

// kubeletRoles gives the nodes' identity what the stack asks of it: pulling images, and managing disks.
func (d *deployment) kubeletRoles(c *cluster, scope aksScope) error {
	id := scope.managed.IdentityProfile.MapIndex(pulumi.String("kubeletidentity")).ObjectId().Elem()
	kubelet := principal{d.steady(id, aksRef, "identityProfile.kubeletidentity.objectId"), servicePrincipal}
	if registry := d.spec.Cluster.ContainerRegistryID; registry != "" {
		if _, err := d.assignRoles(map[string]grant{"kubelet-pull": {kubelet, acrPull, pulumi.String(registry)}}, scope.parent); err != nil {
			return err
		}
	}
	if !d.spec.InstallsDiskChart() {
		return nil
	}
	nodeGroup := scope.managed.ID().ApplyT(func(id pulumi.ID) string {
		return subscriptionOf(string(id)) + "/resourceGroups/" + d.nodeResourceGroup()
	}).(pulumi.StringOutput)
	roles, err := d.assignRoles(map[string]grant{"kubelet-disks": {kubelet, contributor, nodeGroup}}, scope.parent)
	c.diskDriverNeeds = roles
	return err
}
