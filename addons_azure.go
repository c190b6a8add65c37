package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/catalog"
	"caldera/internal/sdk/kube"
	"caldera/internal/spec"
)

// cloudSecret, in kube-system, serves both the cloud controller and the disk driver.
const cloudSecret = "azure-cloud-provider"

// talosPatch belongs on every node. It makes the kubelet, too, wait for an external cloud controller.
const talosPatch = `cluster:
  externalCloudProvider:
    enabled: true
`

// cloudConfig is cloud-provider-azure's config file.
type cloudConfig struct {
	Cloud                       string `json:"cloud"`
	TenantID                    string `json:"tenantId"`
	SubscriptionID              string `json:"subscriptionId"`
	ResourceGroup               string `json:"resourceGroup"`
	Location                    string `json:"location"`
	VMType                      string `json:"vmType"`
	VNetName                    string `json:"vnetName"`
	VNetResourceGroup           string `json:"vnetResourceGroup,omitempty"`
	SubnetName                  string `json:"subnetName"`
	SecurityGroupName           string `json:"securityGroupName"`
	RouteTableName              string `json:"routeTableName,omitempty"`
	LoadBalancerSKU             string `json:"loadBalancerSku"`
	UseInstanceMetadata         bool   `json:"useInstanceMetadata"`
	AADClientID                 string `json:"aadClientId,omitempty"`
	AADClientSecret             string `json:"aadClientSecret,omitempty"`
	UseManagedIdentityExtension bool   `json:"useManagedIdentityExtension,omitempty"`
	UserAssignedIdentityID      string `json:"userAssignedIdentityID,omitempty"`
}

func encodeCloudConfig(azure *spec.Azure) ([]byte, error) {
	config := cloudConfig{
		Cloud: "AzurePublicCloud", TenantID: azure.TenantID, SubscriptionID: azure.SubscriptionID,
		ResourceGroup: azure.ResourceGroup, Location: azure.Location, VMType: azure.VMType,
		VNetName: azure.VNetName, VNetResourceGroup: azure.VNetResourceGroup, SubnetName: azure.SubnetName,
		SecurityGroupName: azure.SecurityGroupName, RouteTableName: azure.RouteTableName,
		LoadBalancerSKU: "standard", UseInstanceMetadata: true,
	}
	if azure.ManagedIdentity {
		config.UseManagedIdentityExtension, config.UserAssignedIdentityID = true, azure.ClientID
	} else {
		config.AADClientID, config.AADClientSecret = azure.ClientID, azure.ClientSecret.Reveal()
	}
	return json.Marshal(config)
}

// cloudController installs Azure's cloud controller manager on a self-managed cluster, and returns its release.
func (d *deployment) cloudController(c *cluster, parent pulumi.ResourceOption) ([]pulumi.Resource, error) {
	azure := d.spec.Azure
	if azure == nil {
		return nil, nil
	}
	d.ctx.Export("talosPatch", pulumi.String(talosPatch))
	roles, err := d.assignRoles(cloudControllerGrants(azure), parent)
	if err != nil {
		return nil, err
	}
	config, err := encodeCloudConfig(azure)
	if err != nil {
		return nil, err
	}
	stored, err := kube.New(d.ctx, kube.Secret, cloudSecret, kube.Fields{
		"metadata": kube.Fields{"name": cloudSecret, "namespace": "kube-system"},
		"data":     kube.Fields{"cloud-config": base64.StdEncoding.EncodeToString(config)},
	}, c.in(parent)...)
	if err != nil {
		return nil, err
	}
	release, err := d.install(ccmChart, d.spec.Charts.CCM, cloudControllerValues(azure, d.spec.Cluster.Version),
		c.in(parent, dependsOn(append(roles, stored)...)))
	if err != nil {
		return nil, err
	}
	// The driver's pods must restart after the secret has changed, even if the controller's release has not.
	c.diskDriverNeeds = []pulumi.Resource{stored}
	return []pulumi.Resource{release}, nil
}

// cloudControllerGrants: the VM role covers disks and NICs, but not load balancers, public addresses or security groups.
func cloudControllerGrants(azure *spec.Azure) map[string]grant {
	if azure.PrincipalID == "" {
		return nil
	}
	holder := principal{pulumi.String(azure.PrincipalID), servicePrincipal}
	group := func(name string) pulumi.String {
		return pulumi.String(fmt.Sprintf("/subscriptions/%s/resourceGroups/%s", azure.SubscriptionID, name))
	}
	grants := map[string]grant{
		"cloud-provider-vms":     {holder, virtualMachineContributor, group(azure.ResourceGroup)},
		"cloud-provider-network": {holder, networkContributor, group(azure.ResourceGroup)},
	}
	if azure.VNetResourceGroup != "" && !strings.EqualFold(azure.VNetResourceGroup, azure.ResourceGroup) {
		grants["cloud-provider-vnet"] = grant{holder, networkContributor, group(azure.VNetResourceGroup)}
	}
	return grants
}

func cloudControllerValues(azure *spec.Azure, version string) values {
	image := cloudControllerImage(version)
	return values{
		"infra":            values{"clusterName": azure.ClusterName},
		"cloudNodeManager": image,
		"cloudControllerManager": merge(image, values{
			// The secret is read only with all three: a file's path would win over it.
			"cloudConfig":            "",
			"cloudConfigSecretName":  cloudSecret,
			"enableDynamicReloading": "true",
			"allocateNodeCidrs":      strconv.FormatBool(azure.Routes),
			"configureCloudRoutes":   strconv.FormatBool(azure.Routes),
			// It holds a host port, so on a lone control-plane node the old pod must go first.
			"updateStrategy": values{"type": "Recreate"},
			"tolerations": tolerations(
				"node-role.kubernetes.io/master:NoSchedule", "node-role.kubernetes.io/control-plane:NoSchedule",
				"node-role.kubernetes.io/etcd:NoExecute",
				"node.cloudprovider.kubernetes.io/uninitialized:NoSchedule", "node.kubernetes.io/not-ready:NoSchedule"),
		}),
	}
}

// cloudControllerPatches holds the chart's own choice of image for each minor.
var cloudControllerPatches = map[int]int{29: 15, 30: 15, 31: 12, 32: 17, 33: 12, 34: 9, 35: 4, 36: 0}

// cloudControllerImage names the image outright. Left to itself, the chart renders an empty one for a minor that it
// does not know, and nothing would render it again after an upgrade. Such a minor gets its first release.
func cloudControllerImage(version string) values {
	minor, _ := catalog.Minor(version)
	repository := "mcr.microsoft.com/oss/v2/kubernetes"
	if minor < 32 {
		repository = "mcr.microsoft.com/oss/kubernetes"
	}
	return values{
		"imageRepository": repository,
		"imageTag":        fmt.Sprintf("v1.%d.%d", minor, cloudControllerPatches[minor]),
	}
}
