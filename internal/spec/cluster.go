package spec

import "net/netip"

// Cluster is the control plane.
type Cluster struct {
	// The cluster's name. Unset, it is `<project>-<stack>`.
	Name string `json:"name"`
	// The cloud's region, such as `westeurope` or `GRA11`. On AKS it falls back on `azure-native:location`.
	Region string `json:"region"`
	// The Kubernetes version, in quotes, such as `"1.35"`. Unset, the cloud chooses. Required with `azure`.
	Version string `json:"version"`
	// The control plane's tier. On OVH the region decides.
	Tier string `json:"tier"`
	// Automatic upgrades. `patch` restarts nodes; `none` stops node image upgrades too.
	Upgrades string `json:"upgrades"`
	// The addresses or CIDRs that may reach the API server. Empty, it is open to all.
	APIAccess []netip.Prefix `json:"apiAccess"`
	// Gives the API server a private address only.
	Private bool `json:"private"`
	// Entra group ids of the admins. Turns Entra ID and Azure RBAC on, and local accounts off.
	AdminGroups []string `json:"adminGroups"`
	// The resource group that Caldera creates. Unset, it is `rg-<cluster name>`.
	ResourceGroup string `json:"resourceGroup"`
	// Tags for the Azure resources.
	Tags map[string]string `json:"tags"`
	// Stops the cluster, the network and the registry from being deleted or replaced.
	Protect bool `json:"protect"`
	// The kubeconfig of an existing cluster.
	Kubeconfig Secret `json:"kubeconfig"`
	// The resource id of a Log Analytics workspace, for Container Insights.
	LogAnalyticsWorkspaceID string `json:"logAnalyticsWorkspaceId"`
	// The resource id of a disk encryption set, for the nodes' disks.
	DiskEncryptionSetID string `json:"diskEncryptionSetId"`
	// The resource id of an Azure container registry that the nodes may pull from.
	ContainerRegistryID string `json:"containerRegistryId"`
	// Turns the Azure Policy add-on on.
	AzurePolicy bool `json:"azurePolicy"`
	// Turns the Key Vault secrets provider on, with secret rotation.
	KeyVaultSecrets bool `json:"keyVaultSecrets"`
	// A weekly window for automatic upgrades.
	Maintenance *Maintenance `json:"maintenance"`
}

// The values of Cluster.Tier and Cluster.Upgrades.
const (
	TierFree      = "free"
	TierStandard  = "standard"
	UpgradesPatch = "patch"
	UpgradesNone  = "none"
)

// Maintenance is a weekly window.
type Maintenance struct {
	// The day of the week, such as `Sunday`.
	Day string `json:"day"`
	// When the window opens, as `"HH:MM"` in UTC.
	Start string `json:"start"`
	// How long it stays open, from 4 to 24.
	Hours int `json:"hours"`
}

// Network is the cluster's addresses. A range that the cloud or the mode does not use is the zero Prefix.
type Network struct {
	// Where pods get addresses: a subnet of their own, a private overlay, or the nodes' subnet.
	Mode string `json:"mode"`
	// The VNet's range. It must not overlap a network that you will peer with.
	AddressSpace netip.Prefix `json:"addressSpace"`
	// The nodes' subnet. On OVH, setting it makes a private network with a gateway.
	NodeSubnet netip.Prefix `json:"nodeSubnet"`
	// The pods' subnet.
	PodSubnet netip.Prefix `json:"podSubnet"`
	// The pods' overlay range. Each node takes a /24.
	PodCIDR netip.Prefix `json:"podCidr"`
	// The services' range. DNS is its tenth address.
	ServiceCIDR netip.Prefix `json:"serviceCidr"`
	// The network policy engine.
	Policy string `json:"policy"`
	// The private network's VLAN.
	VLANID int `json:"vlanId"`
	// The resource id of a subnet that exists, for the nodes, in place of a new VNet.
	NodeSubnetID string `json:"nodeSubnetId"`
	// The resource id of a subnet that exists, for the pods.
	PodSubnetID string `json:"podSubnetId"`
}

// The values of Network.Mode and Network.Policy.
const (
	ModePodSubnet  = "podSubnet"
	ModeOverlay    = "overlay"
	ModeNodeSubnet = "nodeSubnet"
	PolicyCilium   = "cilium"
	PolicyCalico   = "calico"
	PolicyNone     = "none"
)
