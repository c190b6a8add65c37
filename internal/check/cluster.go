package check

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"caldera/internal/catalog"
	"caldera/internal/spec"
)

const (
	maxTags        = 50
	maxTagKey      = 512
	maxTagValue    = 256
	maxLabelLength = 63
)

func (c *checker) cluster() {
	switch c.Cloud {
	case spec.AKS:
		c.aksCluster()
	case spec.OVH:
		c.name("cluster.name", c.Cluster.Name, ovhClusterName)
		c.ovhRegion()
	}
	if c.Cluster.Upgrades == spec.UpgradesPatch && c.HasGPUs() {
		c.Warnf("cluster.upgrades", "automatic upgrades restart nodes, which ends long jobs on the GPU pools; "+
			"checkpoint those jobs, or set `upgrades: none` and upgrade by hand")
	}
	if id := c.OVHServiceName; id != "" && !isOVHProjectID(id) {
		c.Warnf("ovhServiceName", "this does not look like a Public Cloud project's id; use its 32 hexadecimal digits, not its name")
	}
}

var isOVHProjectID = pattern(`^[0-9a-f]{32}$`)

func (c *checker) aksCluster() {
	cluster := c.Cluster
	c.name("cluster.name", cluster.Name, aksClusterName)
	if c.given("cluster.resourceGroup") && c.name("cluster.resourceGroup", cluster.ResourceGroup, resourceGroupName) && c.Network.NodeSubnetID == "" {
		c.overlayLabel("cluster.resourceGroup", "the resource group's", cluster.ResourceGroup)
	}
	c.azureRegion("cluster.region", cluster.Region)
	if cluster.LogAnalyticsRegion != cluster.Region {
		c.azureRegion("cluster.logAnalyticsRegion", cluster.LogAnalyticsRegion)
	}
	c.tags()
	c.entraGroups("cluster.adminGroups", cluster.AdminGroups)
	c.resourceID("cluster.logAnalyticsWorkspaceId", cluster.LogAnalyticsWorkspaceID, "Microsoft.OperationalInsights/workspaces/NAME")
	c.resourceID("cluster.diskEncryptionSetId", cluster.DiskEncryptionSetID, "Microsoft.Compute/diskEncryptionSets/NAME")
	c.resourceID("cluster.containerRegistryId", cluster.ContainerRegistryID, "Microsoft.ContainerRegistry/registries/NAME")
	if window := cluster.Maintenance; window != nil {
		if _, err := time.Parse("15:04", window.Start); err != nil {
			c.Errorf("cluster.maintenance.start", "%q is not a time of day; use \"HH:MM\" in UTC, from \"00:00\" to \"23:59\"", window.Start)
		}
	}
}

// overlayLabel checks a name that AKS copies into a node label in overlay mode.
func (c *checker) overlayLabel(path, whose, name string) {
	if c.Network.Mode == spec.ModeOverlay && len(name) > maxLabelLength {
		c.Errorf(path, "%s name has %d characters, and overlay mode makes a node label of it; use at most %d, or another mode",
			whose, len(name), maxLabelLength)
	}
}

func (c *checker) azureRegion(path, name string) {
	_, known := catalog.Azure.Region(name)
	_, ofOVH := catalog.OVH.Region(name)
	switch {
	case known, name == "":
	case ofOVH:
		c.Errorf(path, "%q is an OVH region; use one of Azure's, such as westeurope", name)
	default:
		c.Warnf(path, "the catalog has no region %q; %s", name,
			orElse(name, catalog.Azure.RegionNames(), "check it with `az account list-locations`"))
	}
}

func (c *checker) ovhRegion() {
	const path = "cluster.region"
	name := c.Cluster.Region
	_, known := catalog.OVH.Region(name)
	_, ofAzure := catalog.Azure.Region(name)
	onSite := slices.IndexFunc(catalog.OVH.Regions, func(r catalog.Region) bool { return r.Registry == name })
	switch {
	case known, name == "":
	case ofAzure:
		c.Errorf(path, "%q is an Azure region; use one of OVH's, such as GRA11", name)
	case onSite >= 0:
		c.Errorf(path, "%q is a registry's region; a cluster's on that site is named like %s", name, catalog.OVH.Regions[onSite].Name)
	default:
		c.Warnf(path, "the catalog has no region %q, so Caldera takes it to offer the free plan; %s", name,
			orElse(name, catalog.OVH.RegionNames(), "check it in OVH's console"))
	}
}

func (c *checker) tags() {
	if n := len(c.Cluster.Tags); n > maxTags {
		c.Errorf("cluster.tags", "there are %d tags; Azure allows %d on a resource", n, maxTags)
	}
	spellings := map[string]string{}
	for _, key := range spec.Keys(c.Cluster.Tags) {
		path, folded := "cluster.tags."+key, strings.ToLower(key)
		switch first, repeated := spellings[folded]; {
		case key == "", utf8.RuneCountInString(key) > maxTagKey, strings.ContainsAny(key, `<>%&\?/`):
			c.Errorf(path, "Azure refuses this tag's name; use 1 to %d characters, none of `<>%%&\\?/`", maxTagKey)
		case strings.HasPrefix(folded, "aks-managed"), strings.HasPrefix(folded, "k8s-azure"):
			c.Errorf(path, "tags that start with `aks-managed` or `k8s-azure` belong to AKS; use another name")
		case repeated:
			c.Errorf(path, "Azure ignores case, so this is the same tag as %q; keep one", first)
		}
		spellings[folded] = key
		if n := utf8.RuneCountInString(c.Cluster.Tags[key]); n > maxTagValue {
			c.Errorf(path, "the value has %d characters; Azure allows %d", n, maxTagValue)
		}
	}
}
