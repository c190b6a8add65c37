package spec

import "net/netip"

// Cluster is the control plane.
type Cluster struct {
	// The cluster's name. Unset, it is `<project>-<stack>`.
	Name string `json:"name"`
	// The cloud's region, such as `westeurope` or `GRA11`. On AKS it falls back on `azure-native:location`.
	Region string `json:"region" only:"managed" required:"always" hint:"a region, such as westeurope on AKS or GRA11 on OVH"`
	// The Kubernetes version, in quotes, such as `"1.35"`. Unset, the cloud chooses.
	Version string `json:"version" only:"cluster" required:"azure" form:"version" example:"'1.35'"`
	// The control plane's tier. On OVH the region decides it.
	Tier string `json:"tier" only:"aks" default:"free" choices:"free standard"`
	// Automatic upgrades. `patch` restarts nodes; `none` stops node image upgrades too.
	Upgrades string `json:"upgrades" only:"managed" default:"patch" choices:"patch none"`
	// The addresses or CIDRs that may reach the API server. Empty, it is open to all.
	APIAccess []netip.Prefix `json:"apiAccess" only:"managed"`
	// Gives the API server a private address only.
	Private bool `json:"private" only:"aks"`
	// Entra group ids of the admins. Turns Entra ID and Azure RBAC on, and local accounts off.
	AdminGroups []string `json:"adminGroups" only:"aks" form:"lower"`
	// The resource group that Caldera creates. Unset, it is `rg-<cluster name>`.
	ResourceGroup string `json:"resourceGroup" only:"aks"`
	// Tags for the Azure resources.
	Tags map[string]string `json:"tags" only:"aks"`
	// Stops the cluster, the network and the registry from being deleted or replaced.
	Protect bool `json:"protect" default:"true"`
	// The kubeconfig of an existing cluster.
	Kubeconfig Secret `json:"kubeconfig" only:"existing"`
	// The resource id of a Log Analytics workspace, for Container Insights.
	LogAnalyticsWorkspaceID string `json:"logAnalyticsWorkspaceId" only:"aks"`
	// That workspace's region. Unset, it is the cluster's.
	LogAnalyticsRegion string `json:"logAnalyticsRegion" only:"aks workspace" form:"azureRegion"`
	// The resource id of a disk encryption set, for the nodes' disks.
	DiskEncryptionSetID string `json:"diskEncryptionSetId" only:"aks"`
	// The resource id of an Azure container registry that the nodes may pull from.
	ContainerRegistryID string `json:"containerRegistryId" only:"aks"`
	// Turns the Azure Policy add-on on.
	AzurePolicy bool `json:"azurePolicy" only:"aks"`
	// Turns the Key Vault secrets provider on, with secret rotation.
	KeyVaultSecrets bool `json:"keyVaultSecrets" only:"aks"`
	// A weekly window for automatic upgrades.
	Maintenance *Maintenance `json:"maintenance" only:"aks upgrades"`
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
	Day string `json:"day" required:"always" choices:"Monday Tuesday Wednesday Thursday Friday Saturday Sunday"`
	// When the window opens, as `"HH:MM"` in UTC.
	Start string `json:"start" default:"00:00" form:"clock"`
	// How many hours it stays open.
	Hours int `json:"hours" default:"4" range:"4 24"`
}

// Network is the cluster's addresses. A range that the cloud or the mode does not use is the zero Prefix.
type Network struct {
	// Where pods get addresses: a subnet of their own, a private overlay, or the nodes' subnet.
	Mode string `json:"mode" only:"aks" default:"podSubnet" choices:"podSubnet overlay nodeSubnet"`
	// The resource id of a subnet that exists, for the nodes, in place of a new VNet.
	NodeSubnetID string `json:"nodeSubnetId" only:"aks"`
	// The resource id of a subnet that exists, for the pods.
	PodSubnetID string `json:"podSubnetId" only:"aks podSubnet givenVNet" required:"always"`
	// The VNet's range. It must not overlap a network that you will peer with.
	AddressSpace netip.Prefix `json:"addressSpace" only:"aks newVNet" default:"10.0.0.0/8"`
	// The nodes' subnet. Unset, it is `10.240.0.0/16` on AKS. On OVH, setting it makes a private network with
	// a gateway; a region that needs one gets `10.100.0.0/16`.
	NodeSubnet netip.Prefix `json:"nodeSubnet" only:"newVNet"`
	// The pods' subnet.
	PodSubnet netip.Prefix `json:"podSubnet" only:"aks podSubnet newVNet" default:"10.241.0.0/16"`
	// The pods' overlay range. Each node takes a /24.
	PodCIDR netip.Prefix `json:"podCidr" only:"aks overlay" default:"100.64.0.0/14"`
	// The services' range. DNS is its tenth address.
	ServiceCIDR netip.Prefix `json:"serviceCidr" only:"aks" default:"172.16.0.0/16"`
	// The network policy engine.
	Policy string `json:"policy" only:"aks" default:"cilium" choices:"cilium calico none"`
	// The private network's VLAN.
	VLANID int `json:"vlanId" only:"ovh privateNetwork" default:"0" range:"0 4094"`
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
