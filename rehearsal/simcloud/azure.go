package simcloud

import (
	"cmp"
	"regexp"
	"strings"
)

const (
	subscriptionPath = "/subscriptions/" + SubscriptionID
	groupPath        = subscriptionPath + "/resourceGroups/{resourceGroupName}"
	networkPath      = groupPath + "/providers/Microsoft.Network/virtualNetworks/{virtualNetworkName}"
	// AKS spells "resourcegroups" in lower case.
	clusterPath = subscriptionPath + "/resourcegroups/{resourceGroupName}/providers/Microsoft.ContainerService/managedClusters/{resourceName}"

	clusterAdminRole = "b1ff04bb-8a4e-4dc4-8eb5-8693973ce19b"
)

var (
	pathInput = regexp.MustCompile(`\{(\w+)\}`)
	guid      = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	groupName = regexp.MustCompile(`^[-\w.()]{0,89}[-\w()]$`)
	roleID    = regexp.MustCompile(`^(?i)(/subscriptions/[^/]+)?/providers/Microsoft.Authorization/roleDefinitions/[0-9a-f-]{36}$`)
	azureID   = regexp.MustCompile(`(?i)/subscriptions/[^/\s]+/resourceGroups/[-\w./()]+`)
)

// azurePlugin lists the inputs that the simulation understands, not all that Azure has. Its durations are assumed.
func azurePlugin() *plugin {
	const aks = "azure-native:containerservice/v20250101:"
	return &plugin{
		name: "azure-native", version: "2.92.3", dialect: native{}, admit: admitAzure,
		kinds: map[string]*kind{
			"azure-native:resources:ResourceGroup": {
				path: groupPath, required: "resourceGroupName location", optional: "tags managedBy",
				replaces: "location", computed: "properties", create: 2, update: 2, remove: 30, write: writeGroup,
			},
			"azure-native:managedidentity:UserAssignedIdentity": {
				path:     groupPath + "/providers/Microsoft.ManagedIdentity/userAssignedIdentities/{resourceName}",
				required: "resourceGroupName resourceName", optional: "location tags", replaces: "location",
				computed: "clientId principalId tenantId", create: 3, update: 3, remove: 3, write: writeIdentity,
			},
			"azure-native:authorization:RoleAssignment": {
				path:     "{scope}/providers/Microsoft.Authorization/roleAssignments/{roleAssignmentName}",
				required: "scope roleAssignmentName principalId roleDefinitionId", optional: "principalType description",
				replaces: "principalId", create: 5, update: 5, remove: 3, write: writeRoleAssignment,
			},
			"azure-native:insights/v20220601:DataCollectionRule": {
				path:     groupPath + "/providers/Microsoft.Insights/dataCollectionRules/{dataCollectionRuleName}",
				required: "resourceGroupName dataCollectionRuleName", optional: "location tags kind description dataSources dataFlows destinations",
				replaces: "location", computed: "immutableId", create: 5, update: 5, remove: 5, write: writeCollectionRule,
			},
			"azure-native:insights/v20220601:DataCollectionRuleAssociation": {
				path:     "{resourceUri}/providers/Microsoft.Insights/dataCollectionRuleAssociations/{associationName}",
				required: "resourceUri associationName dataCollectionRuleId", optional: "description",
				create: 3, update: 3, remove: 3, write: writeCollectionRuleAssociation,
			},
			"azure-native:network/v20240501:VirtualNetwork": virtualNetworkKind(),
			"azure-native:network/v20240501:Subnet":         subnetKind(),
			aks + "ManagedCluster":                          managedClusterKind(),
			aks + "AgentPool":                               agentPoolKind(),
			aks + "MaintenanceConfiguration": {
				path:     clusterPath + "/maintenanceConfigurations/{configName}",
				required: "resourceGroupName resourceName configName", optional: "maintenanceWindow notAllowedTime timeInWeek",
				create: 2, update: 2, remove: 2, write: writeMaintenance,
			},
		},
		invokes: map[string]func(*call) props{
			aks + "listManagedClusterUserCredentials":    listCredentials,
			aks + "getAgentPool":                         getAgentPool,
			"azure-native:authorization:getClientConfig": getClientConfig,
		},
	}
}

// azureCLI is the application id under which `az login` signs a user in.
const azureCLI = "04b07795-8ddb-461a-bbee-02f9e1bf7b46"

// DeployAsServicePrincipal makes the deployer an application, as in CI. It is a user until then.
func (w *World) DeployAsServicePrincipal(clientID string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.deployerApp = clientID
}

func getClientConfig(c *call) props {
	return props{"clientId": cmp.Or(c.w.deployerApp, azureCLI), "objectId": DeployerID, "subscriptionId": SubscriptionID, "tenantId": TenantID}
}

func (c *call) expand(path string) string {
	return pathInput.ReplaceAllStringFunc(path, func(input string) string { return c.in.str(strings.Trim(input, "{}")) })
}

// admitAzure applies Resource Manager's rules. A write is a PUT, so an update of what is gone creates it.
func admitAzure(c *call, verb Verb) {
	if verb != Create && verb != Update {
		return
	}
	c.id = c.expand(c.kind.path)
	c.require(verb == Update || c.w.byID(c.typ, c.id) == nil, "cannot create already existing resource '%s'", c.id)
	for _, input := range pathInputs(c.kind) {
		c.require(oneOf(input, "scope resourceUri") || !strings.Contains(c.in.str(input), "/"), "InvalidResourceName: %s takes a name, not %q", input, c.in.str(input))
		delete(c.out, input)
	}
	c.out["name"] = lastPart(c.id)
	if c.in.has("resourceGroupName") && c.typ != "ResourceGroup" {
		c.parent = c.need("ResourceGroupNotFound", "ResourceGroup", c.expand(groupPath))
		if c.kind.takes("location") {
			c.out.fill(props{"location": c.parent.out["location"]})
		}
	}
	if c.out.has("location") {
		c.out["location"] = strings.ToLower(strings.ReplaceAll(c.out.str("location"), " ", ""))
	}
	tags := c.in.strMap("tags")
	c.require(len(tags) <= 50, "InvalidTag: a resource takes 50 tags at most")
	for key, value := range tags {
		c.require(len(key) <= 512 && len(value) <= 256 && !strings.ContainsAny(key, `<>%&\?/`), "InvalidTag: %q", key)
	}
}

func writeGroup(c *call) {
	c.requireName("InvalidResourceGroup", c.out.str("name"), groupName)
	c.out["properties"] = props{"provisioningState": "Succeeded"}
}

func writeIdentity(c *call) {
	c.keep(props{"clientId": newUUID(), "principalId": newUUID(), "tenantId": TenantID})
}

func writeCollectionRule(c *call) {
	for _, destination := range c.in.objs("destinations.logAnalytics") {
		c.need("InvalidPayload", "Workspace", destination.str("workspaceResourceId"))
	}
}

func writeCollectionRuleAssociation(c *call) {
	c.parent = c.need("ResourceNotFound", "ManagedCluster", c.in.str("resourceUri"))
	c.need("InvalidPayload", "DataCollectionRule", c.in.str("dataCollectionRuleId"))
}

func writeRoleAssignment(c *call) {
	scope, principal, role := c.in.str("scope"), c.in.str("principalId"), c.in.str("roleDefinitionId")
	c.out["scope"] = scope
	c.requireName("InvalidRoleAssignmentId", c.out.str("name"), guid)
	c.require(guid.MatchString(principal), "InvalidPrincipalId: %q is not a GUID", principal)
	c.require(roleID.MatchString(role), "InvalidRoleDefinitionId: %q", role)
	c.require(!c.changed("roleDefinitionId"), "RoleAssignmentUpdateNotPermitted: the role cannot change")
	c.parent = c.need("ResourceNotFound", "", scope)
	for _, other := range c.siblings() {
		c.require(other.in.str("principalId") != principal || lastPart(other.in.str("roleDefinitionId")) != lastPart(role),
			"RoleAssignmentExists: %s grants the same", other.id)
	}
	if stated := c.in.str("principalType"); principal == DeployerID && stated != "" {
		c.require((stated == "User") == (c.w.deployerApp == ""), "UnmatchedPrincipalType: the deployer is not a %s", stated)
	}
	for _, identity := range c.w.all("UserAssignedIdentity", func(*record) bool { return true }) {
		c.require(identity.out.str("clientId") != principal, "PrincipalNotFound: %s is a client id", principal)
		c.require(identity.out.str("principalId") != principal || c.in.str("principalType") == "ServicePrincipal",
			"PrincipalNotFound: a new identity needs principalType ServicePrincipal")
	}
}

// DeployerIsAdmin reports whether DeployerID holds AKS RBAC Cluster Admin on a cluster.
func (w *World) DeployerIsAdmin(clusterID string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	cluster := w.byID("ManagedCluster", clusterID)
	return nil != w.first("RoleAssignment", func(r *record) bool {
		return !r.creating && cluster.within(r.parent) &&
			r.in.str("principalId") == DeployerID && lastPart(r.in.str("roleDefinitionId")) == clusterAdminRole
	})
}

// existingTypes names Azure's collections. What is in any other is just a "Resource".
var existingTypes = map[string]string{
	"resourcegroups": "ResourceGroup", "virtualnetworks": "VirtualNetwork", "subnets": "Subnet",
	"workspaces": "Workspace", "diskencryptionsets": "DiskEncryptionSet", "registries": "AzureContainerRegistry",
}

// AddExisting adds an Azure resource that a company already has, along with its parents, in any subscription.
func (w *World) AddExisting(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var parent *record
	parts := strings.Split(strings.TrimRight(id, "/"), "/") // "", then pairs of a collection and a name
	for end := 5; end <= len(parts); end += 2 {
		collection, id := strings.ToLower(parts[end-2]), strings.Join(parts[:end], "/")
		if collection == "providers" {
			continue
		}
		r := w.byID("", id)
		if r == nil {
			r = &record{typ: "Resource", id: id, parent: parent, out: props{"name": parts[end-1]}}
			if typ, known := existingTypes[collection]; known {
				r.typ = typ
			}
			w.records = append(w.records, r)
		}
		parent = r
	}
}

// AddExistingIn calls AddExisting for every Azure resource id in a text, such as a stack file.
func (w *World) AddExistingIn(text string) {
	for _, id := range azureID.FindAllString(text, -1) {
		w.AddExisting(id)
	}
}
