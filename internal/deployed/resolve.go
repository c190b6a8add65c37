package deployed

import (
	"cmp"
	"slices"
	"strings"

	"caldera/internal/change"
	"caldera/internal/sdk/helm"
	"caldera/internal/sdk/kube"
	"caldera/internal/spec"
)

// ClusterRef names the resource that stands for a cloud's cluster.
func ClusterRef(cloud spec.Cloud) Ref {
	switch cloud {
	case spec.AKS:
		return Ref{AKSCluster, "cluster"}
	case spec.OVH:
		return Ref{OVHCluster, "cluster"}
	case spec.Existing:
		return Ref{"pulumi:providers:kubernetes", "cluster"}
	}
	return Ref{}
}

var registryRef = Ref{ovhRegistry, "registry"}

// clusterUID differs between two clusters, even if they had the same name.
func (s *Stack) clusterUID() string {
	return cmp.Or(s.Text(ClusterRef(spec.AKS), "resourceUID"), s.Text(ClusterRef(spec.OVH), "url"),
		s.Text(ClusterRef(spec.Existing), "clusterIdentifier"))
}

func (s *Stack) planID() string { return s.Text(registryRef, "planId") }

// resolve returns the specs that may be deployed after a run from before toward wanted.
func (s *Stack) resolve(before, wanted spec.Spec) []spec.Spec {
	specs := []spec.Spec{s.present(wanted, before)}
	if !s.completed() && s.last.Before != nil {
		specs = []spec.Spec{s.present(before, wanted), specs[0]}
	}
	for i := range specs {
		deployed := &specs[i]
		if !s.completed() && change.ReplacesCluster(before, wanted) && deployed.Cloud != spec.None {
			standing := wanted
			if s.clusterUID() == s.last.ClusterUID {
				standing = before
			}
			takeCluster(deployed, standing)
			deployed.NodePools = s.presentPools(standing.Cloud, standing, standing)
		}
		s.readCluster(deployed)
		if deployed.Registry != nil && before.Registry != nil && wanted.Registry != nil {
			deployed.Registry.Plan = wanted.Registry.Plan
			if s.planID() == s.last.PlanID {
				deployed.Registry.Plan = before.Registry.Plan
			}
		}
		if protect, ok := s.value(protectionRef, "protect").(bool); ok {
			deployed.Cluster.Protect = protect
		}
	}
	return specs
}

// present keeps the parts whose resources are in the state, as first describes them, else as second does.
func (s *Stack) present(first, second spec.Spec) spec.Spec {
	deployed := first
	switch {
	case s.Has(ClusterRef(first.Cloud)):
	case s.Has(ClusterRef(second.Cloud)):
		takeCluster(&deployed, second)
		deployed.Volcano, deployed.Storage = second.Volcano, second.Storage
	default:
		deployed = spec.Spec{Cloud: spec.None, OVHServiceName: first.OVHServiceName, Cluster: spec.Cluster{Protect: first.Cluster.Protect}}
	}
	deployed.NodePools = s.presentPools(deployed.Cloud, first, second)
	deployed.Volcano.Enabled = s.Has(Ref{helm.ReleaseToken, "volcano"})
	deployed.Volcano.Queues = presentKeys(s, first.Volcano.Queues, second.Volcano.Queues, kube.Queue.Token(), kube.Queue.Token()+"Patch")
	deployed.Teams = presentKeys(s, first.Teams, second.Teams, kube.RoleBinding.Token())
	deployed.Azure = nil
	if s.Has(Ref{helm.ReleaseToken, "cloud-provider-azure"}) {
		deployed.Azure = cmp.Or(first.Azure, second.Azure)
	}
	deployed.Registry = s.presentRegistry(first.Registry, second.Registry)
	return deployed
}

func takeCluster(deployed *spec.Spec, from spec.Spec) {
	deployed.Cloud, deployed.Cluster, deployed.Network = from.Cloud, from.Cluster, from.Network
}

func (s *Stack) presentPools(cloud spec.Cloud, first, second spec.Spec) map[string]spec.Pool {
	pools := map[string]spec.Pool{}
	for _, from := range []spec.Spec{second, first} {
		for key, pool := range from.NodePools {
			name := from.PoolName(key)
			inline := pool.System && s.Text(ClusterRef(spec.AKS), "agentPoolProfiles."+name+".name") == name
			if from.Cloud == cloud && (inline || s.Has(Ref{AKSPool, name}) || s.Has(Ref{OVHPool, name})) {
				pools[key] = pool
			}
		}
	}
	return pools
}

func (s *Stack) presentRegistry(first, second *spec.Registry) *spec.Registry {
	described := cmp.Or(first, second)
	if described == nil {
		return nil
	}
	registry := *described
	registry.Projects = presentKeys(s, registry.Projects, cmp.Or(second, first).Projects, "harbor:index/project:Project")
	if !s.Has(registryRef) && len(registry.Projects) == 0 {
		return nil
	}
	return &registry
}

// presentKeys keeps the entries of a section that have a resource of their name, of one of those types.
func presentKeys[V any](s *Stack, first, second map[string]V, types ...string) map[string]V {
	kept := map[string]V{}
	for _, section := range []map[string]V{second, first} {
		for name, entry := range section {
			if slices.ContainsFunc(types, func(kind string) bool { return s.Has(Ref{kind, name}) }) {
				kept[name] = entry
			}
		}
	}
	return kept
}

// readCluster takes the settings that cannot be undone from the cluster's own outputs.
func (s *Stack) readCluster(deployed *spec.Spec) {
	cluster, ref := &deployed.Cluster, ClusterRef(deployed.Cloud)
	switch deployed.Cloud {
	case spec.AKS:
		cluster.Version = version(cluster.Version, cmp.Or(s.Text(ref, "kubernetesVersion"), s.Text(ref, "currentKubernetesVersion")))
		groups, _ := s.value(ref, "aadProfile.adminGroupObjectIDs").([]any)
		cluster.AdminGroups = nil
		for _, group := range groups {
			if id, ok := group.(string); ok {
				cluster.AdminGroups = append(cluster.AdminGroups, id)
			}
		}
	case spec.OVH:
		cluster.Version = version(cluster.Version, s.Text(ref, "version"))
		cluster.Upgrades = spec.UpgradesPatch
		if s.Text(ref, "updatePolicy") == "NEVER_UPDATE" {
			cluster.Upgrades = spec.UpgradesNone
		}
	}
}

// version returns the running version, no more exactly than the recorded one: "1.35" stands for any of its patches.
func version(recorded, running string) string {
	parts := strings.Split(running, ".")
	if len(parts) < 2 {
		return recorded
	}
	if strings.Count(recorded, ".") < 2 {
		parts = parts[:2]
	}
	return strings.Join(parts, ".")
}
