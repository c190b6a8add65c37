package spec

import "net/netip"

// Registry is a Harbor registry and its projects.
type Registry struct {
	// `ovh` creates a Managed Private Registry; `external` uses a Harbor that exists.
	Kind string `json:"kind"`
	// The registry's name. Unset, it is the cluster's.
	Name string `json:"name"`
	// The registry's region. Unset, it is the cluster's own site if that has registries, else `GRA`.
	Region string `json:"region"`
	// The plan. It can only go up. `SMALL` has no scanner.
	Plan string `json:"plan"`
	// The admin user that OVH creates, or that Caldera signs in as.
	Login string `json:"login"`
	// That user's email address.
	Email string `json:"email"`
	// The Pulumi name of that user's resource.
	UserName string `json:"userName"`
	// The Harbor's address, with `https://`.
	URL string `json:"url"`
	// The password of `login`.
	Password Secret `json:"password"`
	// The addresses or CIDRs that may reach Harbor's UI and API, the deployer's among them. Empty, it is open to all.
	APIAccess []netip.Prefix `json:"apiAccess"`
	// The addresses or CIDRs that may pull and push, the nodes' among them. Empty, it is open to all.
	ImageAccess []netip.Prefix `json:"imageAccess"`
	// Projects, by name.
	Projects map[string]Project `json:"projects"`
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
	QuotaGiB int `json:"quotaGiB"`
	// Keeps this many pushes of each repository and deletes the rest, daily. Unset, nothing is deleted.
	KeepLast int `json:"keepLast"`
	// A pattern of tags that cannot be moved or deleted, such as `"v*"`.
	ImmutableTags string `json:"immutableTags"`
	// Makes the project a cache of another registry.
	Proxy *Proxy `json:"proxy"`
	// The namespaces that get a pull secret for the project.
	Namespaces []string `json:"namespaces"`
	// Makes a robot that can push to this project alone, for CI.
	PushRobot bool `json:"pushRobot"`
}

// Proxy is the registry that a project caches.
type Proxy struct {
	// The kind of registry.
	Provider string `json:"provider"`
	// Its address, such as `https://hub.docker.com`.
	URL string `json:"url"`
}
