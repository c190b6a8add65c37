package rehearsal_test

import (
	"testing"

	"caldera/rehearsal/simcloud"
)

func TestCommonChanges(t *testing.T) {
	onEachCloud(t, func(t *testing.T, cloud managedCloud) {
		s := startClouds(t, edits{"cluster.version": "1.34"}.apply(t, sampleStack(t, cloud.name)))
		s.tryUp().succeeds()
		s.autoscale("system", 3)
		s.autoscale("work", 4)

		s.step("adding a pool touches no other", func(_ *testing.T, s liveStack) {
			// Its name sorts before the system pool's, which moves that one in AKS's list of pools.
			s.deploy(edits{"nodePools.extra": edits{"size": cloud.otherSize, "min": 0, "max": 2}}).does("create " + cloud.poolType + " extra")
			s.hasNodes("work", 4)
		})
		s.step("an edit keeps the autoscaler's count", func(_ *testing.T, s liveStack) {
			s.edit(cloud.clusterEdit)
			s.plansNone("replace", "delete")
			s.tryUp().succeeds()
			s.deploy(edits{"nodePools.work.labels": edits{"team": "vision"}}).does("update " + cloud.poolType + " work")
			s.hasNodes("system", 3)
			s.hasNodes("work", 4)
		})
		s.step("a refresh keeps the autoscaler's count", func(_ *testing.T, s liveStack) {
			s.try("refresh", "--yes", "--skip-preview").succeeds()
			s.autoscale("work", 3)
			s.tryUp().succeeds()
			s.hasNodes("system", 3)
			s.hasNodes("work", 3)
		})
		s.step("max goes below the live count", func(_ *testing.T, s liveStack) {
			s.deploy(edits{"nodePools.work.max": 2}).says("nodePools.work.max").does("update " + cloud.poolType + " work")
			s.hasNodes("work", 2)
		})
		s.step("an upgrade moves the control plane, then the pools", func(_ *testing.T, s liveStack) {
			s.deploy(edits{"nodePools.extra": nil}).does("delete " + cloud.poolType + " extra")
			upgradeMinor(s, cloud)
			s.hasNodes("system", 3)
			s.hasNodes("work", 2)
		})
		s.step("a new size creates the new pool before the old one goes", func(t *testing.T, s liveStack) {
			s.deploy(edits{"nodePools.work.size": cloud.otherSize}).does("create "+cloud.poolType+" work", "delete "+cloud.poolType+" work")
			if got := s.pool("work").Size; got != cloud.otherSize {
				t.Errorf("jobs that select the pool get %s", got)
			}
			s.isSettled()
		})
		s.step("destroy leaves nothing", func(_ *testing.T, s liveStack) {
			s.tryDestroy().succeeds()
			s.holds(nil)
		})
	})
}

func upgradeMinor(s liveStack, cloud managedCloud) {
	s.t.Helper()
	upgrade := s.deploy(edits{"cluster.version": "1.35"})
	if cloud.name == "ovh" {
		upgrade.does("update Kube") // OVH takes the pools along
		return
	}
	upgrade.does("update ManagedCluster", "update AgentPool work")
	if got := upgrade.operations[1].Inputs["orchestratorVersion"]; got != "1.35" {
		s.t.Errorf("the pool was sent the version %v", got)
	}
	s.try("preview").succeeds().says("az aks nodepool upgrade", "--name system --kubernetes-version 1.35")
}

func TestGuard(t *testing.T) {
	onEachCloud(t, func(t *testing.T, cloud managedCloud) {
		s := startClouds(t, edits{"cluster.version": "1.34"}.apply(t, sampleStack(t, cloud.name)))
		s.tryUp().succeeds()
		whole := s.inventory()

		s.step("stops an edit before anything changes", func(_ *testing.T, s liveStack) {
			defer s.edit(edits{"cluster.version": "1.36", "registry.region": "DE", "nodePools.work.max": 5})()
			s.try("preview").fails("cluster.version", `deploy "1.35" first`, "registry.region")
			s.tryUp().fails("cluster.version", "registry.region").does()
		})
		s.step("judges against the cloud after an upgrade that failed", func(_ *testing.T, s liveStack) {
			revert := s.edit(edits{"cluster.version": "1.35"})
			s.World.Inject(simcloud.Fault{Verb: simcloud.Update, Type: cloud.clusterType})
			s.tryUp().fails(simcloud.ErrInjected.Error())
			s.edit(edits{"cluster.version": "1.36"})
			s.tryUp().fails("skips a minor").does()
			revert()
			s.tryUp().succeeds()
		})
		s.step("judges against the cloud after an upgrade that half worked", func(_ *testing.T, s liveStack) {
			s.edit(edits{"cluster.version": "1.35", "nodePools.work.max": 5})
			s.World.Inject(simcloud.Fault{Verb: simcloud.Update, Type: cloud.poolType})
			s.tryUp().fails(simcloud.ErrInjected.Error())
			s.edit(edits{"cluster.version": "1.34"})
			s.tryUp().fails("downgrade").does()
			s.deploy(edits{"cluster.version": "1.35", "nodePools.work.max": 4})
		})
		s.step("lets a pool swap that half worked be reverted", func(_ *testing.T, s liveStack) {
			revert := s.edit(edits{"nodePools.work.size": cloud.otherSize})
			s.World.Inject(simcloud.Fault{Verb: simcloud.Delete, Type: cloud.poolType})
			s.tryUp().fails(simcloud.ErrInjected.Error())
			revert()
			s.tryUp().succeeds()
			s.holds(whole)
		})
		s.step("lifts protection only in a deploy of its own", func(t *testing.T, s liveStack) {
			old := s.resource(cloud.clusterType)
			revert := s.edit(cloud.rebuildEdit)
			s.edit(edits{"cluster.protect": false})
			s.tryUp().fails(cloud.rebuildKey, "cluster.protect: false").does()

			revert()
			s.deploy(edits{"cluster.protect": false}).does()
			s.edit(cloud.rebuildEdit)
			s.World.Inject(simcloud.Fault{Verb: simcloud.Create, Type: cloud.clusterType})
			s.tryUp().fails("protection is off", simcloud.ErrInjected.Error())
			s.tryUp().succeeds()
			if now := s.resource(cloud.clusterType); now.ID == old.ID && now.Outputs["resourceUID"] == old.Outputs["resourceUID"] {
				t.Error("the cluster was not replaced")
			}
			// Whatever was in the old cluster went with it, so this also shows that the new one got it all again.
			s.holds(whole)
			s.isSettled()
		})
	})
}

func TestOVHPoolInError(t *testing.T) {
	t.Parallel()
	s := startClouds(t, edits{"registry": nil}.apply(t, sampleStack(t, "ovh")))
	s.World.Inject(simcloud.Fault{Type: "KubeNodePool", Name: "work", Effect: simcloud.PoolError})
	s.tryUp().fails("nodePools.work", "ERROR")

	// The pool is in the state by now, and must not pass for healthy.
	again := s.tryUp().fails("nodePools.work", "ERROR")
	s.tryUp("--replace", advised(t, again.output, `pulumi up --replace '([^']+)'`)).succeeds()
	s.pool("work")
}

func TestDeployerInCI(t *testing.T) {
	t.Parallel()
	s := startClouds(t, edits{
		"registry": nil, "cluster.adminGroups": []string{"0a0a0a0a-0000-4000-8000-00000000000a"},
	}.apply(t, sampleStack(t, "aks")))
	s.World.DeployAsServicePrincipal("0b0b0b0b-0000-4000-8000-00000000000b")
	s.tryUp().succeeds()
	if !s.World.DeployerIsAdmin(s.resource("ManagedCluster").ID) {
		t.Error("a service principal that deploys did not get its role on the cluster")
	}
}
