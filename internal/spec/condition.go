package spec

// Condition says when a key means something, or is required.
type Condition struct {
	// Text completes "only with ..." and "required with ...". It is empty for one that always holds.
	Text string
	// keys are what the condition reads, besides `cloud`. While one of them is wrong, it is undecided.
	keys []string
	// holds sees the spec as far as it is decoded, and a pointer to the struct that has the key.
	holds func(s *Spec, section any) bool
}

func when(text string, holds func(*Spec) bool, keys ...string) *Condition {
	return &Condition{Text: text, keys: keys, holds: func(s *Spec, _ any) bool { return holds(s) }}
}

// conditions holds the names that the tags `only` and `required` may use.
var conditions = map[string]*Condition{
	"always":   when("", func(*Spec) bool { return true }),
	"aks":      when("`cloud: aks`", func(s *Spec) bool { return s.Cloud == AKS }),
	"ovh":      when("`cloud: ovh`", func(s *Spec) bool { return s.Cloud == OVH }),
	"existing": when("`cloud: existing`", func(s *Spec) bool { return s.Cloud == Existing }),
	"none":     when("`cloud: none`", func(s *Spec) bool { return s.Cloud == None }),
	"managed":  when("`cloud: aks` or `ovh`", (*Spec).Managed),
	"cluster":  when("`cloud: aks`, `ovh` or `existing`", func(s *Spec) bool { return s.Cloud != None }),
	"upgrades": when("`cluster.upgrades: patch`",
		func(s *Spec) bool { return s.Cluster.Upgrades == UpgradesPatch }, "cluster.upgrades"),
	"workspace": when("`cluster.logAnalyticsWorkspaceId`",
		func(s *Spec) bool { return s.Cluster.LogAnalyticsWorkspaceID != "" }, "cluster.logAnalyticsWorkspaceId"),

	"podSubnet": when("`network.mode: podSubnet`", func(s *Spec) bool { return s.Network.Mode == ModePodSubnet }, "network.mode"),
	"overlay":   when("`network.mode: overlay`", func(s *Spec) bool { return s.Network.Mode == ModeOverlay }, "network.mode"),
	"newVNet":   when("no `network.nodeSubnetId`", func(s *Spec) bool { return s.Network.NodeSubnetID == "" }, "network.nodeSubnetId"),
	"givenVNet": when("`network.nodeSubnetId`", func(s *Spec) bool { return s.Network.NodeSubnetID != "" }, "network.nodeSubnetId"),
	"privateNetwork": when("a private network (`network.nodeSubnet`)",
		func(s *Spec) bool { return s.Network.NodeSubnet.IsValid() || s.needsPrivateNetwork() }, "network.nodeSubnet", "cluster.region"),

	"regular": {Text: "`spot: false`", holds: func(_ *Spec, pool any) bool { return !pool.(*Pool).Spot }},

	"volcano":  when("`volcano.enabled: true`", func(s *Spec) bool { return s.Volcano.Enabled }, "volcano.enabled"),
	"weights":  when("`volcano.sharing: weights`", func(s *Spec) bool { return s.Volcano.Sharing == SharingWeights }, "volcano.sharing"),
	"capacity": when("`volcano.sharing: capacity`", func(s *Spec) bool { return s.Volcano.Sharing == SharingCapacity }, "volcano.sharing"),

	"azure":  when("an `azure` section", func(s *Spec) bool { return s.Azure != nil }, "azure"),
	"routes": when("`azure.routes: true`", func(s *Spec) bool { return s.Azure.Routes }),
	"azureDisks": when("`cloud: aks` or an `azure` section",
		func(s *Spec) bool { return s.Cloud == AKS || s.Azure != nil }, "azure"),
	"diskChart": when("an `azure` section or `storage.driver: chart`", (*Spec).InstallsDiskChart, "azure", "storage.driver"),

	"ovhRegistry": when("`registry.kind: ovh`", func(s *Spec) bool { return s.Registry.Kind == RegistryOVH }, "registry.kind"),
	"external":    when("`registry.kind: external`", func(s *Spec) bool { return s.Registry.Kind == RegistryExternal }, "registry.kind"),
	"ovhProject":  when("`cloud: ovh` or `registry.kind: ovh`", (*Spec).UsesOVH, "registry.kind"),
}
