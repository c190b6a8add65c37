package spec

// Azure tells the cloud controller manager and the disk driver where a self-managed cluster lives.
type Azure struct {
	// The Entra tenant's id.
	TenantID string `json:"tenantId" required:"always" form:"lower"`
	// The subscription's id.
	SubscriptionID string `json:"subscriptionId" required:"always" form:"lower"`
	// The resource group of the VMs. Load balancers and disks go there too.
	ResourceGroup string `json:"resourceGroup" required:"always"`
	// The VMs' region.
	Location string `json:"location" required:"always" form:"azureRegion" example:"westeurope"`
	// What the nodes are: plain VMs, scale sets, or flexible scale sets.
	VMType string `json:"vmType" required:"always" choices:"standard vmss vmssflex"`
	// The nodes' VNet.
	VNetName string `json:"vnetName" required:"always"`
	// The nodes' subnet.
	SubnetName string `json:"subnetName" required:"always"`
	// The nodes' network security group.
	SecurityGroupName string `json:"securityGroupName" required:"always"`
	// The VNet's resource group, if it is another.
	VNetResourceGroup string `json:"vnetResourceGroup"`
	// Names Azure's load balancer, so it cannot change later.
	ClusterName string `json:"clusterName" default:"kubernetes"`
	// Has the cloud controller manager allocate pod ranges and write Azure routes. Leave it off with an overlay CNI.
	Routes bool `json:"routes"`
	// The route table.
	RouteTableName string `json:"routeTableName" required:"routes"`
	// The app registration's client id, or that of a user-assigned managed identity. Required unless `managedIdentity` is true.
	ClientID string `json:"clientId" form:"lower"`
	// The app registration's secret.
	ClientSecret Secret `json:"clientSecret"`
	// Signs in with the VMs' managed identity.
	ManagedIdentity bool `json:"managedIdentity"`
	// The object id of that identity. When set, Caldera gives it the roles that it needs.
	PrincipalID string `json:"principalId" form:"lower"`
}

// Storage is the disk driver and its classes.
type Storage struct {
	// AKS's own disk driver, or the open-source chart in its place.
	Driver string `json:"driver" only:"aks" default:"managed" choices:"managed chart"`
	// Storage classes, by name. Unset, there is one: `azuredisk-standard-ssd-lrs`.
	Classes map[string]StorageClass `json:"classes"`
}

// The values of Storage.Driver.
const (
	DriverManaged = "managed"
	DriverChart   = "chart"
)

// StorageClass is one kind of Azure disk.
type StorageClass struct {
	// The disks' SKU.
	SKU string `json:"sku" default:"StandardSSD_LRS" choices:"Standard_LRS StandardSSD_LRS StandardSSD_ZRS Premium_LRS Premium_ZRS PremiumV2_LRS UltraSSD_LRS"`
	// What happens to a disk when its claim is deleted.
	Reclaim string `json:"reclaim" default:"Delete" choices:"Delete Retain"`
	// When a disk is created. `Immediate` picks its zone before the pod has one.
	Binding string `json:"binding" default:"WaitForFirstConsumer" choices:"WaitForFirstConsumer Immediate"`
	// Makes this the cluster's default class.
	Default bool `json:"default"`
}

// InstallsDiskChart reports whether Caldera installs the disk CSI driver itself.
func (s Spec) InstallsDiskChart() bool { return s.Azure != nil || s.Storage.Driver == DriverChart }
