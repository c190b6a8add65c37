package check

import (
	"net/mail"
	"net/url"
	"slices"
	"strings"

	"caldera/internal/catalog"
	"caldera/internal/finding"
	"caldera/internal/spec"
)

func (c *checker) registry() {
	registry := c.Registry
	if registry == nil {
		return
	}
	switch {
	case !c.known("registry.kind"):
	case registry.Kind == spec.RegistryOVH:
		c.ovhRegistry(registry)
	case registry.URL != "":
		address := c.url("registry.url", registry.URL, "https")
		if address != nil && (address.Path != "" || address.RawQuery != "" || address.Fragment != "") {
			c.Errorf("registry.url", "the address goes on after the host, and images are pulled from the host alone; end it there")
		}
	}
	for name, project := range registry.Projects {
		c.project("registry.projects."+name, name, project)
	}
}

// url returns nil for a wrong address. Its messages leave the address out, which may hold a password.
func (c *checker) url(path, text string, schemes ...string) *url.URL {
	address, err := url.Parse(text)
	switch {
	case err != nil, !slices.Contains(schemes, address.Scheme), address.Hostname() == "":
		c.Errorf(path, "this is no address that works here; write %s://, then a host", strings.Join(schemes, ":// or "))
	case address.User != nil:
		c.Errorf(path, "the address holds a login, which would reach logs and state as plain text; remove it, and treat it as leaked")
	default:
		return address
	}
	return nil
}

func (c *checker) ovhRegistry(registry *spec.Registry) {
	c.registryRegion(registry.Region)
	c.name("registry.login", registry.Login, harborUserName)
	if parsed, err := mail.ParseAddress(registry.Email); registry.Email != "" && (err != nil || parsed.Address != registry.Email) {
		c.Errorf("registry.email", "%q is not an email address; write one such as ops@example.com", registry.Email)
	}
	c.allowList("registry.apiAccess", registry.APIAccess, "later runs cannot manage projects unless the machine that runs Pulumi is among them")
	c.allowList("registry.imageAccess", registry.ImageAccess, "pulls and pushes fail unless the nodes' and CI's outbound addresses are among them")
	if plan, known := catalog.OVHRegistryPlan(registry.Plan); known && c.known("registry.plan") {
		c.quotas(registry.Projects, plan)
	}
}

func (c *checker) registryRegion(name string) {
	const path = "registry.region"
	regions := catalog.OVH.RegistryRegions
	site, ofCluster := catalog.OVH.Region(name)
	_, ofAzure := catalog.Azure.Region(name)
	switch {
	case slices.Contains(regions, name):
	case site.Registry != "":
		c.Errorf(path, "%q is a cluster's region; the registry calls that site %s", name, site.Registry)
	case ofCluster, ofAzure:
		c.Errorf(path, "%q is a cluster's region, and no registry's; use %s", name, finding.OneOf(regions))
	default:
		c.Warnf(path, "the catalog has no registry region %q; %s", name, finding.Suggest(name, regions))
	}
}

func (c *checker) quotas(projects map[string]spec.Project, plan catalog.RegistryPlan) {
	total, explained := 0, false
	for name, project := range projects {
		total += project.QuotaGiB
		if project.QuotaGiB > plan.StorageGiB {
			explained = true
			c.Warnf("registry.projects."+name+".quotaGiB", "%d GiB is more than the %d of the %s plan; lower it, or take a larger `plan`",
				project.QuotaGiB, plan.StorageGiB, plan.Name)
		}
	}
	if total > plan.StorageGiB && !explained {
		c.Warnf("registry.projects", "the quotas add up to %d GiB, and the %s plan holds %d; lower them, or take a larger `plan`",
			total, plan.Name, plan.StorageGiB)
	}
}

// isTagPattern takes a tag's characters, wildcards, classes such as [0-9] and choices such as {a,b}.
var isTagPattern = pattern(`^([\w.*?-]|\[[!^]?[\w.-]+\]|\{[\w.*?,\[\]-]+\})+$`)

func (c *checker) project(path, name string, project spec.Project) {
	if c.name(path, name, harborProjectName) && name == "library" {
		c.Warnf(path, "a new Harbor has a project of this name already, and creating it then fails; use another name")
	}
	if tags := project.ImmutableTags; tags != "" && !isTagPattern(tags) {
		c.Errorf(path+".immutableTags", "%q can match no tag; write a pattern such as \"v*\" or \"{v*,release-*}\", not a regular expression", tags)
	}
	for _, namespace := range project.Namespaces {
		c.name(path+".namespaces", namespace, namespaceName)
	}
	if project.Proxy == nil {
		return
	}
	if project.Proxy.URL != "" {
		c.url(path+".proxy.url", project.Proxy.URL, "https", "http")
	}
	if project.PushRobot {
		c.Errorf(path+".pushRobot", "a proxy cache refuses pushes; remove this key, or push to another project")
	}
}
