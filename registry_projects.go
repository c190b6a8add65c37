package main

import (
	"cmp"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk/harbor"
	"caldera/internal/spec"
)

// everything is Harbor's pattern for every repository or tag.
const everything = pulumi.String("**")

// harborContents registers what a stack keeps in a Harbor.
type harborContents struct {
	*deployment
	parent   pulumi.ResourceOption
	provider *harbor.Provider
	projects map[string]*harbor.Project
	all      []pulumi.Resource
}

func (h *harborContents) opts(more ...pulumi.ResourceOption) []pulumi.ResourceOption {
	return append([]pulumi.ResourceOption{h.parent, pulumi.Provider(h.provider)}, more...)
}

// keep notes a resource that was just registered.
func (h *harborContents) keep(resource pulumi.Resource, err error) error {
	if err == nil {
		h.all = append(h.all, resource)
	}
	return err
}

func (h *harborContents) build(c *cluster, url pulumi.StringOutput) error {
	wanted := h.spec.Registry
	retains := false
	for _, name := range spec.Keys(wanted.Projects) {
		if err := h.project(name, wanted.Projects[name]); err != nil {
			return err
		}
		retains = retains || wanted.Projects[name].KeepLast > 0
	}
	h.ctx.Export("projects", pulumi.ToStringArray(spec.Keys(wanted.Projects)))
	// Retention frees no space until this runs. There is one schedule to a Harbor, so another's is left alone.
	if retains && wanted.Kind == spec.RegistryOVH {
		args := &harbor.GarbageCollectionArgs{Schedule: pulumi.String("Weekly"), DeleteUntagged: pulumi.Bool(false)}
		if err := h.keep(harbor.NewGarbageCollection(h.ctx, "garbage-collection", args, h.opts()...)); err != nil {
			return err
		}
	}
	if err := h.pushRobots(); err != nil {
		return err
	}
	return h.pullSecrets(c, url)
}

func (h *harborContents) project(name string, wanted spec.Project) error {
	const unlimited = -1
	args := &harbor.ProjectArgs{
		Name:                  pulumi.String(name),
		Public:                pulumi.Bool(wanted.Public),
		StorageQuota:          pulumi.Int(cmp.Or(wanted.QuotaGiB, unlimited)),
		VulnerabilityScanning: pulumi.Bool(h.spec.Registry.Plan != spec.PlanSmall),
		ForceDestroy:          pulumi.Bool(false),
	}
	if proxy := wanted.Proxy; proxy != nil {
		upstream, err := harbor.NewRegistry(h.ctx, name, &harbor.RegistryArgs{
			Name:         pulumi.String(spec.Shorten(h.stackTag()+"-"+name, 64)),
			ProviderName: pulumi.String(proxy.Provider),
			EndpointUrl:  pulumi.String(proxy.URL),
		}, h.opts()...)
		if err := h.keep(upstream, err); err != nil {
			return err
		}
		args.RegistryId = upstream.RegistryId
	}
	project, err := harbor.NewProject(h.ctx, name, args, h.opts(h.protect())...)
	if err := h.keep(project, err); err != nil {
		return err
	}
	h.projects[name] = project
	return h.projectRules(name, wanted, project.ID().ToStringOutput())
}

// projectRules takes the project's Pulumi id, /projects/N. A bare number would force a replacement on every run.
func (h *harborContents) projectRules(name string, wanted spec.Project, id pulumi.StringInput) error {
	if wanted.KeepLast > 0 {
		err := h.keep(harbor.NewRetentionPolicy(h.ctx, name, &harbor.RetentionPolicyArgs{
			Scope:    id,
			Schedule: pulumi.String("Daily"),
			Rules: []harbor.RetentionPolicyRuleArgs{{
				MostRecentlyPushed: pulumi.Int(wanted.KeepLast),
				RepoMatching:       everything,
				TagMatching:        everything,
				UntaggedArtifacts:  pulumi.Bool(true), // else no rule would keep an image that is pulled by its digest
			}},
		}, h.opts()...))
		if err != nil {
			return err
		}
	}
	if wanted.ImmutableTags == "" {
		return nil
	}
	return h.keep(harbor.NewImmutableTagRule(h.ctx, name, &harbor.ImmutableTagRuleArgs{
		ProjectId: id, RepoMatching: everything, TagMatching: pulumi.String(wanted.ImmutableTags),
	}, h.opts()...))
}
