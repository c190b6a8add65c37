// Package spec defines the stack file: its types, how it is decoded, and its defaults.
//
// A Spec holds values after defaults, and round-trips through encoding/json, less its secrets.
// The fields' tags (see Field) drive the decoder. With their comments, they are also the source of the
// JSON Schema and of the reference page: run `go generate ./internal/reference` after a change.
package spec

// Cloud says where the cluster runs.
type Cloud string

// The clouds. None builds a registry alone.
const (
	AKS      Cloud = "aks"
	OVH      Cloud = "ovh"
	Existing Cloud = "existing"
	None     Cloud = "none"
)

// Spec is one stack.
type Spec struct {
	// Where the cluster runs. `none` builds a registry alone.
	Cloud Cloud `json:"cloud" required:"always" choices:"aks ovh existing none"`
	// The Kubernetes cluster.
	Cluster Cluster `json:"cluster"`
	// The cluster's addresses.
	Network Network `json:"network" only:"managed"`
	// Groups of like nodes, by name.
	NodePools map[string]Pool `json:"nodePools" only:"managed" required:"always" most:"100" example:"{system: {size: SIZE}}"`
	// The batch scheduler and its queues.
	Volcano Volcano `json:"volcano" only:"cluster"`
	// Installs Azure's cloud controller manager and disk driver on a self-managed cluster.
	Azure *Azure `json:"azure" only:"existing"`
	// Teams, by name. Each gets a namespace of that name, with rights to run jobs there.
	Teams map[string]Team `json:"teams" only:"cluster volcano"`
	// Azure disks.
	Storage Storage `json:"storage" only:"azureDisks"`
	// A Harbor registry.
	Registry *Registry `json:"registry" required:"none" example:"{kind: ovh, email: ops@example.com}"`
	// The OVH Public Cloud project's id. Unset, it comes from `$OVH_CLOUD_PROJECT_SERVICE`, then `$OVH_SERVICE_NAME`.
	OVHServiceName string `json:"ovhServiceName" only:"ovhProject"`
	// Where the Helm charts come from, and values of your own.
	Charts Charts `json:"charts" only:"cluster"`
}

// Managed reports whether Caldera creates the cluster and its pools.
func (s Spec) Managed() bool { return s.Cloud == AKS || s.Cloud == OVH }

// UsesOVH reports whether the stack creates anything in an OVH project.
func (s Spec) UsesOVH() bool {
	return s.Cloud == OVH || s.Registry != nil && s.Registry.Kind == RegistryOVH
}

// Team is a namespace, the people who work in it, and their queue.
type Team struct {
	// Entra group ids on AKS; elsewhere, the group names that the cluster's sign-in gives.
	Groups []string `json:"groups"`
	// The only queue that the team's work may use. Unset, it is the team's name.
	Queue string `json:"queue"`
}

// Charts holds the settings of each Helm chart.
type Charts struct {
	// One Helm (`https://`) or OCI (`oci://`) repository, in place of all the upstream ones.
	Mirror string `json:"mirror"`
	// Volcano.
	Volcano Chart `json:"volcano" only:"volcano"`
	// Azure's cloud controller manager.
	CCM Chart `json:"ccm" only:"azure"`
	// The Azure disk CSI driver.
	DiskCSI Chart `json:"diskCsi" only:"diskChart"`
	// NVIDIA's device plugin on AKS, and its GPU Operator on OVH.
	GPU Chart `json:"gpu" only:"managed"`
	// Secret says that the section holds an encrypted value, so its Helm values must be marked secret.
	Secret bool `json:"-"`
}

// Chart overrides one chart.
type Chart struct {
	// The chart's version. Unset, it is the one that Caldera pins.
	Version string `json:"version" form:"version"`
	// A Helm or OCI repository, or the path of a local chart (a folder or an archive).
	Source string `json:"source"`
	// Helm values, merged over Caldera's own.
	Values map[string]any `json:"values"`
}
