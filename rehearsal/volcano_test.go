package rehearsal_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"caldera/rehearsal"
	"caldera/rehearsal/internal/chartrepo"
)

// treeStack has up to four nodes of one GPU each, and none to begin with.
const treeStack = `
config:
  cloud: aks
  cluster: {name: tree, region: westeurope, version: "1.35"}
  nodePools:
    system: {size: Standard_D4ds_v5, system: true}
    gpu: {size: Standard_NC4as_T4_v3, min: 0, max: 4, taints: ["nvidia.com/gpu=present:NoSchedule"]}
  volcano:
    sharing: capacity
    preemption: true
    queues:
      ml: {deserved: {cpu: 12, memory: 80Gi, nvidia.com/gpu: 4}}
      training: {parent: ml, deserved: {cpu: 6, memory: 40Gi, nvidia.com/gpu: 2}}
      notebooks: {parent: ml, deserved: {cpu: 6, memory: 40Gi, nvidia.com/gpu: 2}}
      steady: {reclaimable: false}
`

func TestQueueTreeOnAPoolThatGrows(t *testing.T) {
	t.Parallel()
	s := start(t, rehearsal.Options{Stack: treeStack, WebhookDelay: lateWebhook})
	s.upWithLateWebhook()

	s.scenario("a gang in a child queue grows an empty pool", func(s scene) {
		if nodes := s.gpuNodes(); nodes != 0 {
			s.t.Fatalf("the pool starts with %d nodes", nodes)
		}
		s.kubectl("create", "--filename", inCheckout(s.t, "examples/jobs/gang.yaml"))
		must(s.t, s.WaitForJob(s.t.Context(), rehearsal.Job{Name: "gang", Pods: 3}))
		if nodes := s.gpuNodes(); nodes != 3 {
			s.t.Errorf("the pool grew to %d nodes, want 3", nodes)
		}
		s.pulumi("preview", "--expect-no-changes")
	})
	s.scenario("the webhook accepts the example jobs", func(s scene) {
		s.kubectl("create", "--dry-run=server", "--filename", inCheckout(s.t, "examples/jobs"))
		if err := s.Submit(s.t.Context(), rehearsal.Job{Name: "inner", Queue: "ml"}); err == nil || !strings.Contains(err.Error(), "denied") {
			s.t.Errorf("a job in a queue that has children must be denied, or the webhook is not judging: %v", err)
		}
	})
	s.scenario("a gang that can never fit binds no pod", func(s scene) {
		s.submit(rehearsal.Job{Name: "huge", Queue: "training", Pods: 6, GPUs: 1})
		s.waitForPods("huge", 6)
		s.waitForCount("GPU nodes", 4, s.gpuNodes)
		s.expectUntouched("huge", nil)
	})
	s.preemptionScenarios(1)

	// The webhook refuses to delete a queue that has children, and must still be running for any of them.
	_, err := s.Destroy(t.Context())
	must(t, err)
}

// preemptionScenarios needs four shares of GPUs, of which the queues training and notebooks deserve two each.
func (s scene) preemptionScenarios(gpus int) {
	gang := func(name, queue string, pods int) rehearsal.Job {
		return rehearsal.Job{Name: name, Queue: queue, Pods: pods, GPUs: gpus, Restart: true}
	}
	s.scenario("a queue takes its share back from a whole gang", func(s scene) {
		s.runJobs(gang("borrower", "training", 4))
		s.runJobs(gang("owner", "notebooks", 2))
		s.waitForBound("borrower", 0)
		s.expectUntouched("owner", s.placement("owner"))
	})
	s.scenario("a job of high priority displaces one of low", func(s scene) {
		low, peer, high := gang("low", "training", 4), gang("peer", "training", 4), gang("high", "training", 4)
		low.PriorityClass, peer.PriorityClass, high.PriorityClass = "batch-low", "batch-low", "batch-high"
		s.runJobs(low)
		before := s.placement("low")
		s.submit(peer)
		s.waitForPods("peer", 4)
		s.expectUntouched("low", before)
		s.runJobs(high)
		s.waitForBound("low", 0)
	})
	s.scenario("nothing is taken from a queue within its share, or one that is not reclaimable", func(s scene) {
		s.runJobs(gang("kept-within", "training", 1), gang("kept-steady", "steady", 3))
		before := s.placement("kept")
		s.submit(gang("owner", "notebooks", 1))
		s.waitForPods("owner", 1)
		s.expectUntouched("kept", before)
	})
}

// flatStack has two nodes of four GPUs each. Its charts come from two repositories.
const flatStack = `
config:
  cloud: aks
  cluster: {name: flat, region: westeurope, version: "1.35"}
  nodePools:
    system: {size: Standard_D4ds_v5, system: true}
    gpu: {size: Standard_NC64as_T4_v3, min: 2}
  volcano:
    binpack: %t
    preemption: %t
    queues:
      major: {weight: 3}
      minor: {weight: 1}
      capped: {capability: {nvidia.com/gpu: 3}}
      training: {}
      notebooks: {}
      steady: {reclaimable: false}
      default: {weight: 2}
  charts:
    mirror: %s
    gpu: {source: %s, version: 9.9.9, values: {failOnInitError: false}}
`

func TestWeightedQueuesOnAFixedPool(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	mirror, source := chartRepository(t), chartRepository(t)
	source.Offer("9.9.9")
	s := start(t, rehearsal.Options{
		Stack:  fmt.Sprintf(flatStack, true, false, mirror.URL, source.URL),
		Charts: rehearsal.UpstreamCharts,
		Env:    []string{"HTTPS_PROXY=http://127.0.0.1:1", "NO_PROXY=127.0.0.1"}, // should the program try upstream after all
	})
	s.up()

	s.scenario("a chart's source and version beat the mirror, and its values merge over ours", func(s scene) {
		values := s.kubectl("get", "configmap", "nvidia-device-plugin-simulated", "--namespace=kube-system", `--output=jsonpath={.data.values\.json}`)
		if !strings.Contains(values, `"failOnInitError":false`) || !strings.Contains(values, `"tolerations"`) {
			s.t.Errorf("the chart got %s", values)
		}
	})
	s.scenario("the default queue is tuned", func(s scene) {
		if weight := s.kubectl("get", "queue", "default", "--output=jsonpath={.spec.weight}"); weight != "2" {
			s.t.Errorf("its weight is %s, want 2", weight)
		}
	})
	s.scenario("two busy queues share by weight", func(s scene) {
		// Without preemption, whoever came first would keep everything, so both wait behind a third.
		s.runJobs(rehearsal.Job{Name: "blocker", Pods: 2, GPUs: 4})
		s.submit(append(oneGPUJobs("minor", 8), oneGPUJobs("major", 8)...)...)
		s.waitForPods("minor", 8)
		s.waitForPods("major", 8)
		s.expectUntouched("major", nil)
		s.kubectl("delete", "vcjob/blocker", "pod/blocker-worker-0", "pod/blocker-worker-1", "--ignore-not-found", "--wait=false")
		s.waitForBound("major", 6)
		s.waitForBound("minor", 2)
	})
	s.scenario("a queue stops at its capability", func(s scene) {
		s.submit(oneGPUJobs("capped", 5)...)
		s.waitForBound("capped", 3)
		s.expectUntouched("capped", s.placement("capped"))
	})
	s.scenario("small jobs fill one node before they take a second", func(s scene) {
		s.runJobs(oneGPUJobs("major", 4)...)
		if nodes := s.nodesUsedBy("major"); nodes != 1 {
			s.t.Errorf("four jobs of one GPU use %d nodes", nodes)
		}
	})

	s.setStack(fmt.Sprintf(flatStack, false, true, mirror.URL, source.URL))
	s.up()
	must(t, s.WaitForVolcano(t.Context()))
	s.scenario("without binpack they spread", func(s scene) {
		s.runJobs(oneGPUJobs("major", 4)...)
		if nodes := s.nodesUsedBy("major"); nodes != 2 {
			s.t.Errorf("four jobs of one GPU use %d nodes", nodes)
		}
	})
	s.preemptionScenarios(2)
}

func chartRepository(t *testing.T) *chartrepo.Repository {
	t.Helper()
	volcano, err := rehearsal.VolcanoChart(t.Context())
	must(t, err)
	repository, err := chartrepo.Start(volcano, "")
	must(t, err)
	t.Cleanup(repository.Close)
	return repository
}

const lateWebhook = 8 * time.Second

// upWithLateWebhook deploys, and reports whether a queue really met the webhook before it was up.
func (s scene) upWithLateWebhook() (waited bool) {
	s.t.Helper()
	return strings.Contains(s.up(), "waiting for Volcano's webhook")
}

func TestFirstDeploysWithALateWebhook(t *testing.T) {
	runs, _ := strconv.Atoi(os.Getenv("CALDERA_LATE_WEBHOOK_RUNS"))
	if runs == 0 {
		t.Skip("takes half a minute a run; set CALDERA_LATE_WEBHOOK_RUNS to their number")
	}
	for run := range runs {
		t.Run(strconv.Itoa(run), func(t *testing.T) {
			s := start(t, rehearsal.Options{Stack: treeStack, WebhookDelay: lateWebhook + time.Duration(run)*700*time.Millisecond})
			if !s.upWithLateWebhook() {
				t.Error("the webhook was not late, so the run shows nothing")
			}
		})
	}
}
