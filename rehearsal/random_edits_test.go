package rehearsal_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"caldera/rehearsal/simcloud"
)

var (
	changeSeed = flag.Uint64("seed", 1, "the seed of the random edits, and of the sample of faults")
	editRounds = flag.Int("edit-rounds", 3, "how many batches of random edits to deploy on each cloud")
)

// choice is a key, and the values that a random edit may give it.
type choice struct {
	key    string
	values []any
}

func pick(key string, values ...any) choice { return choice{key, values} }

func list(items ...string) []string { return items }

const companyGroup = "/subscriptions/0c0c0c0c-0000-4000-8000-00000000000c/resourceGroups/shared/providers/"

// The choices pay no heed to what is safe, or even valid: `caldera check` and `caldera diff` decide that.
var choicesOnAnyCloud = []choice{
	pick("cluster.name", "batch", "other"),
	pick("cluster.version", "1.34", "1.35", "1.36"),
	pick("cluster.upgrades", nil, "none"),
	pick("cluster.apiAccess", nil, list("203.0.113.0/24"), list("198.51.100.7", "203.0.113.0/24")),
	pick("network.nodeSubnet", "10.40.0.0/22", "10.40.0.0/21"),
	pick("nodePools.system.min", 1, 2, 3),
	pick("nodePools.system.max", 3, 5),
	pick("nodePools.system.labels", nil, edits{"tier": "core"}),
	pick("nodePools.work.min", 0, 1, 4),
	pick("nodePools.work.max", 1, 4, 5),
	pick("nodePools.work.labels", nil, edits{"team": "vision"}, edits{"team": "speech", "disk": "fast"}),
	pick("nodePools.work.taints", nil, list("batch:NoSchedule"), list("a=b:NoExecute", "batch:NoSchedule"), list("batch:NoSchedule", "a=b:NoExecute")),
	pick("volcano.enabled", nil, false),
	pick("volcano.replicas", nil, 2),
	pick("volcano.binpack", nil, false),
	pick("volcano.preemption", nil, true),
	pick("volcano.queues.research.weight", 1, 5),
	pick("volcano.queues.night", nil, edits{"weight": 2}),
	pick("volcano.queues.default", nil, edits{"weight": 2}),
	pick("teams.research", nil, edits{"groups": list("0d0d0d0d-0000-4000-8000-00000000000d")}),
	pick("registry.name", nil, "images"),
	pick("registry.region", "GRA", "DE"),
	pick("registry.plan", "SMALL", "MEDIUM", "LARGE"),
	pick("registry.login", nil, "boss"),
	pick("registry.email", "ops@example.com", "it@example.com"),
	pick("registry.apiAccess", nil, list("203.0.113.0/24")),
	pick("registry.imageAccess", nil, list("203.0.113.0/24")),
	pick("registry.projects.research.public", nil, true),
	pick("registry.projects.research.quotaGiB", nil, 10),
	pick("registry.projects.research.keepLast", nil, 5, 20),
	pick("registry.projects.research.immutableTags", nil, "v*", "release-*"),
	pick("registry.projects.research.namespaces", nil, list("research"), list("ci", "research")),
	pick("registry.projects.research.pushRobot", nil, true),
	pick("registry.projects.tools", nil, edits{"namespaces": list("research")}),
	pick("registry.projects.hub", nil,
		edits{"proxy": edits{"provider": "docker-hub", "url": "https://hub.docker.com"}},
		edits{"proxy": edits{"provider": "docker-hub", "url": "https://registry-1.docker.io"}}),
}

var choicesOn = map[string][]choice{
	"aks": {
		pick("cluster.tier", nil, "standard"),
		pick("cluster.tags", nil, edits{"owner": "ml"}, edits{"owner": "data", "cost": "7"}),
		pick("cluster.private", nil, true),
		pick("cluster.adminGroups", nil, list("0a0a0a0a-0000-4000-8000-00000000000a"), list("0e0e0e0e-0000-4000-8000-00000000000e")),
		pick("cluster.azurePolicy", nil, true),
		pick("cluster.keyVaultSecrets", nil, true),
		pick("cluster.maintenance", nil, edits{"day": "Sunday"}, edits{"day": "Monday", "hours": 6}),
		pick("cluster.logAnalyticsWorkspaceId", nil, companyGroup+"Microsoft.OperationalInsights/workspaces/logs"),
		pick("cluster.logAnalyticsRegion", nil, "northeurope"),
		pick("cluster.containerRegistryId", nil,
			companyGroup+"Microsoft.ContainerRegistry/registries/first", companyGroup+"Microsoft.ContainerRegistry/registries/second"),
		pick("network.addressSpace", "10.40.0.0/16", "10.40.0.0/15"),
		pick("network.policy", nil, "cilium", "calico"),
		pick("nodePools.system.size", "Standard_D4ds_v5", "standard_d4ds_v5", "Standard_D8ds_v5"),
		pick("nodePools.system.taints", nil, list("CriticalAddonsOnly=true:NoSchedule")),
		pick("nodePools.system.surge", nil, "2"),
		pick("nodePools.work.size", "Standard_D8ds_v5", "standard_d8ds_v5", "Standard_D8s_v5"),
		pick("nodePools.work.zones", nil, list("1", "2"), list("2", "1")),
		pick("nodePools.work.spot", nil, true),
		pick("nodePools.work.maxPods", nil, 50, 80),
		pick("nodePools.work.surge", nil, "33%"),
		pick("nodePools.work.diskGiB", nil, 64, 512),
		pick("nodePools.work.hostEncryption", nil, true),
		pick("nodePools.gpu", nil, edits{"size": "Standard_NC4as_T4_v3", "min": 0, "max": 2}),
		pick("storage.driver", nil, "chart"),
	},
	"ovh": {
		pick("cluster.region", "GRA11", "DE1"),
		pick("network.vlanId", nil, 0, 7),
		pick("nodePools.system.size", "b3-8", "b3-16"),
		pick("nodePools.work.size", "b3-32", "c3-16"),
		pick("nodePools.work.antiAffinity", nil, true),
		pick("nodePools.work.monthlyBilled", nil, true),
		pick("nodePools.gpu", nil, edits{"size": "l4-90", "min": 0, "max": 2}),
	},
}

// TestRandomEdits holds the judgement to what the clouds then do. What it calls safe applies with no replacement,
// what it only warns of applies too, and what it refuses offline the program refuses as well.
func TestRandomEdits(t *testing.T) {
	skipIfShort(t)
	judge := editJudge(goInstall(t))
	onEachCloud(t, func(t *testing.T, cloud managedCloud) {
		s := startClouds(t, edits{"cluster.version": "1.34"}.apply(t, sampleStack(t, cloud.name)))
		s.tryUp().succeeds()
		random := rand.New(rand.NewPCG(*changeSeed, uint64(cloud.name[0])))
		choices := slices.Concat(choicesOnAnyCloud, choicesOn[cloud.name])

		for round := range *editRounds {
			allowed := []verdict{safe, warned}[round%2]
			s.step(fmt.Sprintf("round %d, %s", round, allowed), func(t *testing.T, s liveStack) {
				next, wrong := judge.randomBatch(t, random, choices, *s.text, allowed)
				if wrong != "" {
					s.write(wrong)
					s.tryUp().fails("nothing was changed").does()
				}
				s.write(next)
				deployBatch(s, allowed)
			})
		}

		// An edit that a cloud ignored would leave something other than a first deploy of the same file makes.
		fresh := startClouds(t, *s.text)
		fresh.tryUp().succeeds()
		if got, want := shapeOf(s), shapeOf(fresh); !slices.Equal(got, want) {
			t.Errorf("after the edits:\n  %s\nfrom scratch:\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
		}
	})
}

func deployBatch(s liveStack, allowed verdict) {
	s.t.Helper()
	if allowed == safe {
		s.plansNone("replace")
	}
	for _, op := range s.tryUp().succeeds().operations {
		lasting := "ManagedCluster Kube ContainerRegistry Project"
		if allowed == safe {
			lasting += " AgentPool KubeNodePool Queue RobotAccount"
		}
		if op.Verb == simcloud.Delete && slices.Contains(strings.Fields(lasting), op.Type) {
			s.t.Errorf("a change that was judged %s made the clouds %s", allowed, op)
		}
	}
	s.isSettled()
}

// shapeOf leaves out the counts, which are the autoscaler's, and what Caldera never deletes.
func shapeOf(s liveStack) []string {
	shape := slices.DeleteFunc(s.inventory(), func(entry string) bool {
		typ, urn, _ := strings.Cut(entry, " ")
		return urn == "" || typ == "Namespace" || typ == "QueuePatch"
	})
	for _, p := range s.World.Pools() {
		shape = append(shape, strings.ToLower(fmt.Sprintln(p.Name, p.Min, p.Max, p.MaxPods, p.Labels, p.Taints, p.Zones)))
	}
	slices.Sort(shape)
	return shape
}

// verdict is the worst of a command's findings.
type verdict int

const (
	safe verdict = iota
	warned
	stopped
)

func (v verdict) String() string { return [...]string{"safe", "disruptive", "wrong"}[v] }

// editJudge is the path of the caldera command.
type editJudge string

// randomBatch piles up valid edits for as long as the whole change is no worse than allowed. It also returns a valid
// file that the judgement refuses, if it came across one.
func (j editJudge) randomBatch(t *testing.T, random *rand.Rand, choices []choice, deployed string, allowed verdict) (next, wrong string) {
	t.Helper()
	next = deployed
	for range 30 {
		c := choices[random.IntN(len(choices))]
		edit := edits{c.key: c.values[random.IntN(len(c.values))]}
		candidate := edit.apply(t, next)
		if candidate == next || j.ask(t, "check", candidate) == stopped {
			continue
		}
		if v := j.ask(t, "diff", deployed, candidate); v <= allowed {
			t.Log(edit)
			next = candidate
		} else if v == stopped {
			wrong = candidate
		}
	}
	if next == deployed {
		t.Fatal("the judgement let no edit through")
	}
	return next, wrong
}

func (j editJudge) ask(t *testing.T, command string, stacks ...string) verdict {
	t.Helper()
	args := []string{command, "--json"}
	for _, stack := range stacks {
		path := filepath.Join(t.TempDir(), "Pulumi.rehearsal.yaml")
		must(t, os.WriteFile(path, []byte(stack), 0o600))
		args = append(args, path)
	}
	out, err := exec.CommandContext(t.Context(), string(j), args...).Output()
	var findings []struct{ Severity string }
	if json.Unmarshal(out, &findings) != nil {
		t.Fatalf("caldera %s: %v\n%s", command, err, out)
	}
	switch {
	case slices.ContainsFunc(findings, func(f struct{ Severity string }) bool { return f.Severity == "error" }):
		return stopped
	case len(findings) > 0:
		return warned
	}
	return safe
}
