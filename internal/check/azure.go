package check

import (
	"slices"
	"strings"

	"caldera/internal/spec"
)

// azure checks the cloud config, of which the cloud controller manager itself checks almost nothing.
func (c *checker) azure() {
	azure := c.Azure
	if azure == nil {
		return
	}
	c.guid("azure.tenantId", azure.TenantID, "az account show --query tenantId")
	c.guid("azure.subscriptionId", azure.SubscriptionID, "az account show --query id")
	c.guid("azure.principalId", azure.PrincipalID, "az ad sp show --id CLIENT_ID --query id")
	c.azureRegion("azure.location", azure.Location)
	optional := func(key, name string, rule nameRule) {
		if name != "" {
			c.name("azure."+key, name, rule)
		}
	}
	optional("resourceGroup", azure.ResourceGroup, resourceGroupName)
	optional("vnetResourceGroup", azure.VNetResourceGroup, resourceGroupName)
	optional("vnetName", azure.VNetName, vnetName)
	optional("subnetName", azure.SubnetName, networkPartName)
	optional("securityGroupName", azure.SecurityGroupName, networkPartName)
	optional("routeTableName", azure.RouteTableName, networkPartName)
	optional("clusterName", azure.ClusterName, networkPartName)
	c.azureSignIn(azure)
}

func (c *checker) azureSignIn(azure *spec.Azure) {
	if azure.ManagedIdentity && strings.HasPrefix(azure.ClientID, "/") {
		c.resourceID("azure.clientId", azure.ClientID, "Microsoft.ManagedIdentity/userAssignedIdentities/NAME")
	} else {
		c.guid("azure.clientId", azure.ClientID, "az ad app list --display-name NAME --output table")
	}
	switch {
	case azure.ManagedIdentity && azure.ClientSecret.Given():
		c.Errorf("azure.clientSecret", "the managed identity wins, so this secret would be ignored; remove one of the two")
	case !azure.ManagedIdentity && azure.ClientID == "" && c.known("azure.managedIdentity"):
		c.Errorf("azure.clientId", "the section names no way to sign in; set `clientId` with `clientSecret`, or `managedIdentity: true`")
	case azure.PrincipalID != "" && azure.PrincipalID == azure.ClientID:
		c.Errorf("azure.principalId", "this is the client id, and roles go to the object id; `az ad sp show --id CLIENT_ID --query id` prints it")
	}
}

// aksStorageClasses are those that AKS creates, and puts back when they change.
var aksStorageClasses = []string{
	"default", "managed", "managed-premium", "managed-csi", "managed-csi-premium",
	"azurefile", "azurefile-premium", "azurefile-csi", "azurefile-csi-premium",
}

func (c *checker) storage() {
	if c.Storage.Driver == spec.DriverChart {
		c.Warnf("storage.driver", "Microsoft does not support the open-source disk driver on AKS; use `managed`, unless you need the chart's settings")
	}
	defaultClass := ""
	for _, name := range spec.Keys(c.Storage.Classes) {
		class, path := c.Storage.Classes[name], "storage.classes."+name
		if c.name(path, name, objectName) && c.Cloud == spec.AKS && slices.Contains(aksStorageClasses, name) {
			c.Errorf(path, "AKS has a class of this name, and keeps it as it is; use another name")
		}
		if class.Binding == "Immediate" && strings.HasSuffix(class.SKU, "_LRS") && c.mayHaveZones() {
			c.Warnf(path+".binding", "the disk's zone is picked before the pod's, and an LRS disk cannot leave it; use WaitForFirstConsumer, or a ZRS `sku`")
		}
		switch {
		case !class.Default:
			continue
		case defaultClass != "":
			c.Errorf(path+".default", "%q is the default class too; keep `default: true` on one", defaultClass)
		case c.Cloud == spec.AKS:
			c.Warnf(path+".default", "AKS has a default class of its own, so there would be two; name this class in your claims")
		}
		defaultClass = name
	}
}

func (c *checker) mayHaveZones() bool {
	for _, pool := range c.NodePools {
		if len(pool.Zones) > 0 {
			return true
		}
	}
	return !c.Managed()
}
