package main

import (
	"fmt"
	"net/netip"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk/harbor"
	"caldera/internal/sdk/ovh"
	"caldera/internal/spec"
)

// harborLogin is an admin's way into a Harbor.
type harborLogin struct{ url, user, password pulumi.StringOutput }

// registry is built alongside the cluster: only the pull secrets wait for it. c is nil when there is none.
func (d *deployment) registry(c *cluster) error {
	wanted := d.spec.Registry
	if wanted == nil {
		return nil
	}
	return d.component("Registry", "registry", func(parent pulumi.ResourceOption) (err error) {
		var owned *ovh.ContainerRegistry
		login := harborLogin{
			pulumi.String(wanted.URL).ToStringOutput(), pulumi.String(wanted.Login).ToStringOutput(), secret(wanted.Password.Reveal()),
		}
		if wanted.Kind == spec.RegistryOVH {
			if owned, login, err = d.ovhRegistry(parent); err != nil {
				return err
			}
		}
		d.ctx.Export("registryURL", login.url)
		d.ctx.Export("registryUser", login.user)
		d.ctx.Export("registryPassword", secret(login.password))

		provider, err := harbor.NewProvider(d.ctx, "harbor", &harbor.ProviderArgs{
			Url:        login.url,
			Username:   login.user,
			Password:   login.password,
			Insecure:   pulumi.Bool(false), // the provider's default is not to verify TLS
			ApiVersion: pulumi.Int(2),
		}, parent)
		if err != nil {
			return err
		}
		h := &harborContents{deployment: d, parent: parent, provider: provider, projects: map[string]*harbor.Project{}}
		if err := h.build(c, login.url); err != nil || owned == nil {
			return err
		}
		return d.registryAccess(owned, parent, h.all)
	})
}

func (d *deployment) ovhRegistry(parent pulumi.ResourceOption) (*ovh.ContainerRegistry, harborLogin, error) {
	wanted, service := d.spec.Registry, pulumi.String(d.spec.OVHServiceName)
	// Looked up in the background, so that the rest of the program does not wait for OVH's answer.
	planID := service.ToStringOutput().ApplyT(func(service string) (string, error) {
		plan, err := ovh.GetCapabilitiesContainerFilter(d.ctx, &ovh.GetCapabilitiesContainerFilterArgs{
			ServiceName: service, PlanName: wanted.Plan, Region: wanted.Region,
		})
		if err != nil {
			return "", fmt.Errorf("registry.plan: looking up plan %s in region %s: %w", wanted.Plan, wanted.Region, err)
		}
		return plan.Id, nil
	})
	registry, err := ovh.NewContainerRegistry(d.ctx, "registry", &ovh.ContainerRegistryArgs{
		ServiceName: service,
		Name:        pulumi.String(wanted.Name),
		Region:      pulumi.String(wanted.Region),
		PlanId:      planID.(pulumi.StringOutput),
	}, parent, d.protect())
	if err != nil {
		return nil, harborLogin{}, err
	}
	d.guarded = append(d.guarded, registry)
	// A second user would collide with the first on its login or its email address.
	user, err := ovh.NewContainerRegistryUser(d.ctx, wanted.UserName, &ovh.ContainerRegistryUserArgs{
		ServiceName: service,
		RegistryId:  registry.ID().ToStringOutput(),
		Login:       pulumi.String(wanted.Login),
		Email:       pulumi.String(wanted.Email),
	}, parent, pulumi.DeleteBeforeReplace(true))
	if err != nil {
		return nil, harborLogin{}, err
	}
	return registry, harborLogin{registry.Url, user.User, user.Password}, nil
}

// registryAccess comes after everything in Harbor, and so goes before it: the list may shut the deployer out.
func (d *deployment) registryAccess(registry *ovh.ContainerRegistry, parent pulumi.ResourceOption, contents []pulumi.Resource) error {
	wanted, service, id := d.spec.Registry, pulumi.String(d.spec.OVHServiceName), registry.ID().ToStringOutput()
	if len(wanted.APIAccess) > 0 {
		_, err := ovh.NewContainerRegistryIPRestrictionsManagement(d.ctx, "api-access", &ovh.ContainerRegistryIPRestrictionsManagementArgs{
			ServiceName: service, RegistryId: id, IpRestrictions: ipRestrictions(wanted.APIAccess),
		}, parent, dependsOn(contents...))
		if err != nil {
			return err
		}
	}
	if len(wanted.ImageAccess) == 0 {
		return nil
	}
	_, err := ovh.NewContainerRegistryIPRestrictionsRegistry(d.ctx, "image-access", &ovh.ContainerRegistryIPRestrictionsRegistryArgs{
		ServiceName: service, RegistryId: id, IpRestrictions: ipRestrictions(wanted.ImageAccess),
	}, parent)
	return err
}

func ipRestrictions(prefixes []netip.Prefix) pulumi.StringMapArray {
	var entries pulumi.StringMapArray
	for _, cidr := range cidrs(prefixes) {
		// The key stays in snake case, and an entry without a description crashes the provider.
		entries = append(entries, pulumi.StringMap{"ip_block": cidr, "description": pulumi.String("Caldera")})
	}
	return entries
}
