package rehearsal_test

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"caldera/rehearsal/simcloud"
)

// allFaults turns the seeded sample into every operation.
var allFaults = os.Getenv("CALDERA_ALL_FAULTS") != ""

// TestFaults fails one create of a deploy and one delete of a destroy, and expects the next run to finish the job.
func TestFaults(t *testing.T) {
	onEachCloud(t, func(t *testing.T, cloud managedCloud) {
		s := startClouds(t, sampleStack(t, cloud.name))
		creates := faultsFor(s.tryUp().succeeds().operations)
		whole := s.inventory()
		deletes := faultsFor(s.tryDestroy().succeeds().operations)

		rounds := 2
		if allFaults {
			rounds = max(len(creates), len(deletes))
			t.Logf("%d faults in creates, %d in deletes", len(creates), len(deletes))
		}
		for i := range rounds {
			create, remove := creates[i%len(creates)], deletes[i%len(deletes)]
			s.step(describeFault(create), func(_ *testing.T, s liveStack) {
				s.World.Inject(create)
				s.tryUp().fails(simcloud.ErrInjected.Error())
				s.tryUp().succeeds()
				s.holds(whole)
				if allFaults {
					s.isSettled()
				}
			})
			s.step(describeFault(remove), func(_ *testing.T, s liveStack) {
				s.World.Inject(remove)
				s.tryDestroy().fails(simcloud.ErrInjected.Error())
				s.tryDestroy().succeeds()
				s.holds(nil)
			})
		}
	})
}

// faultsFor returns a fault for each operation, in a seeded order. Azure's operations also fail after doing their
// work. The other providers then lose the resource, as a killed engine does, which TestFaultKillsTheEngine covers.
func faultsFor(operations []simcloud.Operation) []simcloud.Fault {
	slices.SortFunc(operations, func(a, b simcloud.Operation) int { return strings.Compare(a.URN, b.URN) })
	var faults []simcloud.Fault
	for _, op := range operations {
		faults = append(faults, simcloud.Fault{Verb: op.Verb, Type: op.Type, URN: op.URN})
		if strings.Contains(op.URN, "$azure-native:") {
			faults = append(faults, simcloud.Fault{Verb: op.Verb, Type: op.Type, URN: op.URN, Effect: simcloud.FailLate})
		}
	}
	random := rand.New(rand.NewPCG(*changeSeed, uint64(len(faults))))
	random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	return faults
}

func describeFault(fault simcloud.Fault) string {
	name := simcloud.Operation{Verb: fault.Verb, Type: fault.Type, URN: fault.URN}.String()
	if fault.Effect == simcloud.FailLate {
		return name + " late"
	}
	return name
}

// TestFaultKillsTheEngine follows docs/changes.md, "A run was killed".
func TestFaultKillsTheEngine(t *testing.T) {
	onEachCloud(t, func(t *testing.T, cloud managedCloud) {
		s := startClouds(t, sampleStack(t, cloud.name))
		killDuringCreate(s, cloud.clusterType)
		s.tryUp().fails("locked")

		s.try("cancel", "--yes").succeeds()
		pending := s.pendingCreates()
		if !slices.Contains(pending, s.resource(cloud.clusterType).URN) {
			t.Fatalf("the state lists %q as pending, and not the cluster", pending)
		}
		for _, r := range s.World.Resources() {
			if slices.Contains(pending, r.URN) {
				must(t, s.World.Remove(r))
			}
		}
		s.try("refresh", "--yes", "--skip-preview", "--clear-pending-creates").succeeds()
		s.tryUp().succeeds()
		s.resource(cloud.clusterType)
		s.isSettled()

		s.step("the cluster is deleted by hand", func(t *testing.T, s liveStack) { recoverFromLostCluster(t, s, cloud) })
	})
}

// recoverFromLostCluster follows docs/changes.md, "The cluster is already gone".
func recoverFromLostCluster(t *testing.T, s liveStack, cloud managedCloud) {
	whole := s.inventory()
	must(t, s.World.Remove(s.resource(cloud.clusterType)))
	s.forgetCluster(cloud)
	s.tryUp().succeeds()
	s.holds(whole)

	must(t, s.World.Remove(s.resource(cloud.clusterType)))
	s.tryDestroy().succeeds()
	s.holds(nil)
}

// TestFaultLosesAnExistingCluster follows the end of the same section.
func TestFaultLosesAnExistingCluster(t *testing.T) {
	t.Parallel()
	s := startClouds(t, edits{"azure": nil, "teams.research.groups": list("research")}.apply(t, sampleStack(t, "talos")))
	s.tryUp().succeeds()
	for _, provider := range []string{"cluster", "namespaces"} {
		urn := advised(t, string(s.exportState()), `"(urn:\S+pulumi:providers:kubernetes::`+provider+`)"`)
		s.pulumi("state", "delete", "--yes", "--force", "--target-dependents", urn)
	}
	s.tryDestroy().succeeds().does()
}

func (s liveStack) forgetCluster(cloud managedCloud) {
	s.t.Helper()
	urn := advised(s.t, s.pulumi("stack", "--show-urns"), `(urn:\S+:`+cloud.clusterType+`::cluster)`)
	s.pulumi("state", "delete", "--yes", "--force", "--target-dependents", urn)
}

// killDuringCreate kills the engine while the cloud creates a resource, and lets the cloud finish.
func killDuringCreate(s liveStack, typ string) {
	s.t.Helper()
	trap := s.World.Inject(simcloud.Fault{Verb: simcloud.Create, Type: typ, Effect: simcloud.Stall})
	ctx, kill := context.WithCancel(s.t.Context())
	defer kill()
	ended := make(chan error, 1)
	go func() {
		_, err := s.Up(ctx)
		ended <- err
	}()
	select {
	case <-trap.Sprung():
		kill()
		<-ended
	case err := <-ended:
		s.t.Fatalf("the deploy ended before it reached the %s: %v", typ, err)
	}
	trap.Release()
	for !s.World.Idle() {
		time.Sleep(10 * time.Millisecond)
	}
}

func (s liveStack) pendingCreates() []string {
	s.t.Helper()
	var state struct {
		Deployment struct {
			Pending []struct{ Resource struct{ URN string } } `json:"pending_operations"`
		}
	}
	must(s.t, json.Unmarshal(s.exportState(), &state))
	var urns []string
	for _, op := range state.Deployment.Pending {
		urns = append(urns, op.Resource.URN)
	}
	return urns
}

func (s liveStack) exportState(flags ...string) []byte {
	s.t.Helper()
	out, err := s.Command(s.t.Context(), "pulumi", append([]string{"stack", "export"}, flags...)...).Output()
	must(s.t, err)
	return out
}
