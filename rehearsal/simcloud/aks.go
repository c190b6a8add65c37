package simcloud

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

const (
	defaultVersion = "1.35"
	// aksServerID is the Entra application of every AKS API server.
	aksServerID = "6dae42f8-4368-4678-94ff-3960e28e3630"
)

var (
	aksName       = regexp.MustCompile(`^[a-zA-Z0-9]([-\w]{0,61}[a-zA-Z0-9])?$`)
	dnsPrefixName = regexp.MustCompile(`^[a-zA-Z0-9]([-a-zA-Z0-9]{0,52}[a-zA-Z0-9])?$`)
	aksReserved   = []string{"169.254.0.0/16", "172.30.0.0/16", "172.31.0.0/16", "192.0.2.0/24"}
)

func managedClusterKind() *kind {
	return &kind{
		path: clusterPath, required: "resourceGroupName resourceName dnsPrefix agentPoolProfiles identity",
		optional: `location tags sku supportPlan kubernetesVersion nodeResourceGroup networkProfile enableRBAC aadProfile
			disableLocalAccounts apiServerAccessProfile autoUpgradeProfile autoScalerProfile addonProfiles storageProfile
			securityProfile oidcIssuerProfile diskEncryptionSetID azureMonitorProfile upgradeSettings`,
		replaces: "location dnsPrefix nodeResourceGroup diskEncryptionSetID networkProfile",
		computed: "currentKubernetesVersion fqdn identityProfile provisioningState resourceUID powerState",
		create:   300, update: 120, remove: 240,
		write: writeManagedCluster, live: listPools,
		erase: func(c *call) { c.claim("OperationNotAllowed", c.old, true) },
	}
}

func writeManagedCluster(c *call) {
	name := c.out.str("name")
	c.requireName("InvalidParameter", name, aksName)
	c.requireName("InvalidParameter", c.in.str("dnsPrefix"), dnsPrefixName)
	c.claim("OperationNotAllowed", c.self(), true)
	c.keep(props{
		"enableRBAC": true, "kubernetesVersion": defaultVersion, "resourceUID": newUUID(),
		"fqdn":              c.in.str("dnsPrefix") + "-" + newUUID()[:8] + ".simulated.invalid",
		"nodeResourceGroup": fmt.Sprintf("MC_%s_%s_%s", c.in.str("resourceGroupName"), name, c.out.str("location")),
		"identityProfile":   props{"kubeletidentity": props{"clientId": newUUID(), "objectId": newUUID()}},
	})
	c.out.set(props{"provisioningState": "Succeeded", "powerState": props{"code": "Running"}})
	c.cluster = &Cluster{ID: c.id, Cloud: "aks", Name: name, Entra: c.in.flag("aadProfile.managed")}

	judgeClusterVersion(c)
	judgeSignIn(c)
	judgeAPIAccess(c)
	judgeReferences(c)
	judgeDataplane(c)
	judgeRanges(c)
	addNodeResourceGroup(c)
	writeInlinePools(c)
}

// runningVersion is the patch that AKS picks for a version that names none.
func runningVersion(version string) string {
	if strings.Count(version, ".") == 1 {
		return version + ".1"
	}
	return version
}

func judgeClusterVersion(c *call) {
	version := c.out.str("kubernetesVersion")
	c.require(minor(version) > 0, "K8sVersionNotSupported: %q", version)
	c.out["currentKubernetesVersion"] = runningVersion(version)
	if c.old == nil {
		return
	}
	from := c.old.out.str("kubernetesVersion")
	step := minor(version) - minor(from)
	c.require(step == 0 || step == 1, "OperationNotAllowed: cannot go from %s to %s; upgrade one minor at a time", from, version)
	for _, pool := range c.w.children("AgentPool", c.old) {
		c.require(minor(version)-minor(pool.out.str("orchestratorVersion")) <= 3, "NodePoolMcVersionIncompatible: %s", pool.id)
	}
	for _, inline := range c.in.objs("agentPoolProfiles") {
		alone := len(c.w.children("AgentPool", c.old)) == len(c.in.objs("agentPoolProfiles"))
		c.require(step == 0 || alone || !inline.has("orchestratorVersion"),
			"NotAllAgentPoolOrchestratorVersionSpecifiedAndUnchanged: give every pool's version, or none")
	}
}

func judgeSignIn(c *call) {
	entra := c.in.flag("aadProfile.managed")
	c.require(!c.changed("enableRBAC"), "PropertyChangeNotAllowed: enableRBAC")
	c.require(entra || !c.in.flag("disableLocalAccounts"), "BadRequest: disableLocalAccounts needs Entra ID")
	c.require(!entra || c.out.flag("enableRBAC"), "RBACNotEnabledForAAD: Entra ID needs enableRBAC")
	c.require(c.in.flag("oidcIssuerProfile.enabled") || !c.in.flag("securityProfile.workloadIdentity.enabled"),
		"BadRequest: workload identity needs the OIDC issuer")
	for _, group := range c.in.strs("aadProfile.adminGroupObjectIDs") {
		c.require(guid.MatchString(group), "InvalidParameter: the admin group %q is not a GUID", group)
	}
	for _, oneWay := range []string{"aadProfile.managed", "oidcIssuerProfile.enabled"} {
		c.require(!c.changed(oneWay) || c.out.flag(oneWay), "PropertyChangeNotAllowed: %s cannot be turned off", oneWay)
	}
	if c.out.flag("oidcIssuerProfile.enabled") {
		c.out.obj("oidcIssuerProfile")["issuerURL"] = "https://oidc.simulated.invalid/" + c.out.str("resourceUID") + "/"
	}
}

func judgeAPIAccess(c *call) {
	const private = "apiServerAccessProfile.enablePrivateCluster"
	ranges := c.in.strs("apiServerAccessProfile.authorizedIPRanges")
	c.require(!c.changed(private), "PropertyChangeNotAllowed: enablePrivateCluster")
	c.require(len(ranges) == 0 || !c.in.flag(private), "InvalidParameter: a private cluster takes no authorized ranges")
	c.require(len(ranges) <= 200, "InvalidParameter: 200 authorized ranges at most")
	c.require(len(ranges) < 2 || !slices.Contains(ranges, "0.0.0.0/32"), "InvalidParameter: 0.0.0.0/32 must stand alone")
	for _, text := range ranges {
		if _, err := netip.ParseAddr(text); err != nil {
			c.cidr("InvalidParameter", text)
		}
	}
	// An update that leaves the profile out keeps the ranges. Only an empty list clears them.
	c.keep(props{"apiServerAccessProfile": nil})
}

func judgeReferences(c *call) {
	identities := props{}
	for _, id := range c.in.strs("identity.userAssignedIdentities") {
		identity := c.need("InvalidParameter", "UserAssignedIdentity", id)
		identities[id] = props{"clientId": identity.out["clientId"], "principalId": identity.out["principalId"]}
	}
	c.require((c.in.str("identity.type") == "UserAssigned") == (len(identities) == 1), "InvalidParameter: identity")
	c.out["identity"] = props{"type": c.in.get("identity.type"), "userAssignedIdentities": identities}
	if id := c.in.str("diskEncryptionSetID"); id != "" {
		c.use("InvalidParameter", "DiskEncryptionSet", id)
	}
	if c.in.flag("addonProfiles.omsagent.enabled") {
		c.need("InvalidParameter", "Workspace", c.in.str("addonProfiles.omsagent.config.logAnalyticsWorkspaceResourceID"))
	}
}

func judgeDataplane(c *call) {
	network := c.in.obj("networkProfile")
	cilium, policy := network.str("networkDataplane") == "cilium", network.str("networkPolicy")
	c.require(!cilium || !oneOf(policy, "azure calico"), "CiliumDataplaneRequiresNetworkPolicyCilium: the policy is %s", policy)
	c.require(cilium || policy != "cilium", "BadRequest: the policy cilium needs the dataplane cilium")
	c.require(network.str("networkPlugin") == "azure" || !cilium && !network.has("networkPluginMode"),
		"BadRequest: Cilium and overlay need the plugin azure")
}

func isOverlay(cluster *record) bool {
	return cluster.out.str("networkProfile.networkPluginMode") == "overlay"
}

func judgeRanges(c *call) {
	network := c.in.obj("networkProfile")
	services := c.cidr("InvalidParameter", cmp.Or(network.str("serviceCidr"), "10.0.0.0/16"))
	dns, _ := netip.ParseAddr(cmp.Or(network.str("dnsServiceIP"), "10.0.0.10"))
	c.require(services.Bits() >= 12, "InvalidParameter: the service range %s is too large", services)
	c.require(services.Contains(dns), "DnsServiceIpOutOfServiceCidr: %s", dns)
	c.require(dns != services.Addr().Next(), "DnsServiceIpConflicting: %s", dns)

	// The SDK sends a podCidr in every mode, and only overlay reads it.
	var pods netip.Prefix
	if isOverlay(c.record) {
		pods = c.cidr("InvalidParameter", network.str("podCidr"))
	}
	c.require(!pods.Overlaps(services), "PodCidrOverlapServiceCidr: %s", pods)
	for _, text := range aksReserved {
		reserved := netip.MustParsePrefix(text)
		c.require(!reserved.Overlaps(services) && !reserved.Overlaps(pods), "InvalidParameter: AKS reserves %s", reserved)
	}
	for _, inline := range c.in.objs("agentPoolProfiles") {
		nodes := c.w.byID("Subnet", inline.str("vnetSubnetID"))
		if nodes == nil {
			continue // the pool's own rules refuse it
		}
		for _, subnet := range c.w.children("Subnet", nodes.parent) {
			c.require(!prefixOf(subnet).Overlaps(services), "ServiceCidrOverlapExistingSubnetsCidr: %s", subnet.id)
			c.require(!prefixOf(subnet).Overlaps(pods), "PodCidrOverlapExistingSubnetsCidr: %s", subnet.id)
		}
	}
}

func addNodeResourceGroup(c *call) {
	if c.old != nil {
		return
	}
	name := c.out.str("nodeResourceGroup")
	group := &record{typ: "ResourceGroup", id: subscriptionPath + "/resourceGroups/" + name, parent: c.record, out: props{"name": name}}
	c.require(len(name) <= 80, "InvalidParameter: the node resource group %q is longer than 80 characters", name)
	c.require(c.w.byID(group.typ, group.id) == nil, "NodeResourceGroupAlreadyExists: %s", name)
	c.then(func() { c.w.records = append(c.w.records, group) })
}

// writeInlinePools treats each of agentPoolProfiles as the agent pool that Azure makes of it.
func writeInlinePools(c *call) {
	hasSystem := c.old != nil
	for _, profile := range c.in.objs("agentPoolProfiles") {
		id := c.id + "/agentPools/" + profile.str("name")
		pool := &call{w: c.w, old: c.w.byID("AgentPool", id), record: &record{
			typ: "AgentPool", id: id, kind: agentPoolKind(), in: profile, out: profile.clone(), parent: c.self(),
		}}
		c.require(c.old == nil || pool.old != nil, "BadRequest: a new agent pool was introduced; add pools through their own API")
		judgeAgentPool(pool, c.record)
		c.require(pool.err == nil, "%w", pool.err)
		c.then(pool.commit)
		hasSystem = hasSystem || profile.str("mode") == "System"
	}
	c.require(hasSystem, "MustDefineAtLeastOneSystemPool: no pool has mode System")
}

// listPools shows every pool in agentPoolProfiles, inline or not, in no order that the caller chose.
func listPools(w *World, cluster *record, out props) {
	var profiles []props
	for _, pool := range w.children("AgentPool", cluster) {
		profiles = append(profiles, w.view(pool))
	}
	slices.SortFunc(profiles, func(a, b props) int { return cmp.Compare(a.str("name"), b.str("name")) })
	out.set(props{"agentPoolProfiles": profiles})
}

func writeMaintenance(c *call) {
	c.parent = c.need("ParentResourceNotFound", "ManagedCluster", c.expand(clusterPath))
	name, hours := c.out.str("name"), c.in.num("maintenanceWindow.durationHours")
	c.require(oneOf(name, "default aksManagedAutoUpgradeSchedule aksManagedNodeOSUpgradeSchedule"), "InvalidParameter: configName %q", name)
	c.require(name == "default" || hours >= 4 && hours <= 24, "InvalidParameter: a window lasts 4 to 24 hours")
	c.require(name == "default" || len(c.in.obj("maintenanceWindow.schedule")) == 1, "InvalidParameter: a window takes one schedule")
}

func listCredentials(c *call) props {
	cluster := c.need("ResourceNotFound", "ManagedCluster", c.expand(clusterPath))
	if c.err != nil {
		return nil
	}
	return props{"kubeconfigs": []props{{"name": "clusterUser", "value": encode([]byte(kubeconfig(cluster)))}}}
}

func deviceCodeLogin() props {
	return props{
		"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "kubelogin", "provideClusterInfo": false,
		"args": []string{
			"get-token", "--environment", "AzurePublicCloud", "--server-id", aksServerID,
			"--client-id", "80faf920-1908-4b52-b5ef-a8e7bedfc67a", "--tenant-id", TenantID, "--login", "devicecode",
		},
	}
}
