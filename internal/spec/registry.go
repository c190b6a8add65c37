package spec

import "net/netip"

// Registry is a Harbor registry and its projects.
type Registry struct {
	// `ovh` creates a Managed Private Registry; `external` uses a Harbor that exists.
	Kind string `json:"kind" default:"ovh" choices:"ovh external"`
	// The registry's name. Unset, it is the cluster's.
	Name string `json:"name" only:"ovhRegistry"`
	// The registry's region, such as `GRA` or `DE`. Unset, it is the cluster's own site if that has registries, else `GRA`.
	Region string `json:"region" only:"ovhRegistry" form:"upper"`
	// The plan. It can only go up. `SMALL` has no scanner.
	Plan string `json:"plan" only:"ovhRegistry" default:"SMALL" choices:"SMALL MEDIUM LARGE"`
	// The admin user that OVH creates, or that Caldera signs in as.
	Login string `json:"login" default:"caldera"`
	// That user's email address.
	Email string `json:"email" only:"ovhRegistry" required:"always" example:"ops@example.com"`
	// The Pulumi name of that user's resource.
	UserName string `json:"userName" only:"ovhRegistry" default:"user"`
	// The Harbor's address, with `https://`.
	URL string `json:"url" only:"external" required:"always" form:"url" example:"https://harbor.example.com"`
	// The password of `login`.
	Password Secret `json:"password" only:"external"`
	// The addresses or CIDRs that may reach Harbor's UI and API, the deployer's among them. Empty, it is open to all.
	APIAccess []netip.Prefix `json:"apiAccess" only:"ovhRegistry"`
	// The addresses or CIDRs that may pull and push, the nodes' among them. Empty, it is open to all.
	ImageAccess []netip.Prefix `json:"imageAccess" only:"ovhRegistry"`
	// Projects, by name.
	Projects map[string]Project `json:"projects" most:"1000"`
}

// The values of Registry.Kind, and the plan without a scanner.
const (
	RegistryOVH      = "ovh"
	RegistryExternal = "external"
	PlanSmall        = "SMALL"
)

// Project is a Harbor project.
type Project struct {
	// Lets anyone pull.
	Public bool `json:"public"`
	// The most that the project may store. Unset, there is no limit.
	QuotaGiB int `json:"quotaGiB" range:"1 1048576" unset:"-1"`
	// Keeps this many pushes of each repository and deletes the rest, daily. Unset, nothing is deleted.
	KeepLast int `json:"keepLast" range:"1 2147483647"`
	// A pattern of tags that cannot be moved or deleted, such as `"v*"`.
	ImmutableTags string `json:"immutableTags"`
	// Makes the project a cache of another registry.
	Proxy *Proxy `json:"proxy"`
	// The namespaces that get a pull secret for the project.
	Namespaces []string `json:"namespaces" only:"cluster"`
	// Makes a robot that can push to this project alone, for CI.
	PushRobot bool `json:"pushRobot"`
}

// Proxy is the registry that a project caches.
type Proxy struct {
	// The kind of registry. `docker-registry` serves any other, such as quay.io.
	Provider string `json:"provider" required:"always" choices:"docker-hub docker-registry harbor github google aws azure alibaba jfrog" hint:"docker-registry serves any other, such as quay.io"`
	// Its address, such as `https://hub.docker.com`.
	URL string `json:"url" required:"always" form:"url" example:"https://hub.docker.com"`
}
