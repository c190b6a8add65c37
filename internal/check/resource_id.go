package check

import (
	"slices"
	"strings"
)

// azureID is an Azure resource id, split at its slashes.
type azureID []string

const subnetIDType = "Microsoft.Network/virtualNetworks/VNET/subnets/NAME"

func (id azureID) resourceGroup() string { return id[4] }
func (id azureID) name() string          { return id[len(id)-1] }
func (id azureID) parent() azureID       { return id[:len(id)-2] }

// equal ignores case, as Azure does.
func (id azureID) equal(other azureID) bool { return slices.EqualFunc(id, other, strings.EqualFold) }

// resourceID checks the id of something that the company already has. It returns nil for an unset or a wrong one.
// In resourceType, words in capitals stand for names.
func (c *checker) resourceID(path, text, resourceType string) azureID {
	if text == "" {
		return nil
	}
	form := "/subscriptions/ID/resourceGroups/GROUP/providers/" + resourceType
	id := azureID(strings.Split(text, "/"))
	matches := func(part, wanted string) bool {
		switch wanted {
		case "ID":
			return isGUID(part)
		case "GROUP", "VNET", "NAME":
			return resourceGroupName.allows(part)
		}
		return strings.EqualFold(part, wanted)
	}
	if !slices.EqualFunc(id, strings.Split(form, "/"), matches) {
		c.Errorf(path, "this is not a resource id of the right type; use %s", form)
		return nil
	}
	if strings.EqualFold(id.resourceGroup(), c.Cluster.ResourceGroup) {
		c.Warnf(path, "this is in a resource group named like the one that Caldera creates, which fails if they share a subscription; "+
			"set `cluster.resourceGroup` to a new name")
	}
	return id
}
