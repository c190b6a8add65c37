package rehearsal_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"caldera/rehearsal"
	"caldera/rehearsal/internal/kube"
)

// scenario runs a subtest on a shared cluster, and clears its jobs away.
func (s scene) scenario(name string, test func(s scene)) {
	s.t.Run(name, func(t *testing.T) {
		defer func() { must(t, s.DeleteJobs(t.Context())) }()
		test(s.in(t))
	})
}

func (s scene) submit(jobs ...rehearsal.Job) {
	s.t.Helper()
	for _, job := range jobs {
		must(s.t, s.Submit(s.t.Context(), job))
	}
}

// runJobs submits jobs, and waits until all of them run.
func (s scene) runJobs(jobs ...rehearsal.Job) {
	s.t.Helper()
	s.submit(jobs...)
	for _, job := range jobs {
		must(s.t, s.WaitForJob(s.t.Context(), job))
	}
}

// oneGPUJobs returns jobs whose names start with their queue's.
func oneGPUJobs(queue string, count int) []rehearsal.Job {
	jobs := make([]rehearsal.Job, count)
	for i := range jobs {
		jobs[i] = rehearsal.Job{Name: fmt.Sprint(queue, "-", i), Queue: queue, GPUs: 1}
	}
	return jobs
}

// podsOf returns the pods whose names start with prefix.
func (s scene) podsOf(prefix string) []kube.Pod {
	s.t.Helper()
	pods, err := s.Pods(s.t.Context())
	must(s.t, err)
	return slices.DeleteFunc(pods, func(pod kube.Pod) bool { return !strings.HasPrefix(pod.Metadata.Name, prefix) })
}

// placement maps the UID of each bound pod whose name starts with prefix to its node.
func (s scene) placement(prefix string) map[string]string {
	s.t.Helper()
	nodes := map[string]string{}
	for _, pod := range s.podsOf(prefix) {
		if pod.Spec.NodeName != "" {
			nodes[pod.Metadata.UID] = pod.Spec.NodeName
		}
	}
	return nodes
}

func (s scene) nodesUsedBy(prefix string) int {
	return len(slices.Compact(slices.Sorted(maps.Values(s.placement(prefix)))))
}

func (s scene) waitForCount(what string, want int, count func() int) {
	s.t.Helper()
	must(s.t, kube.Wait(s.t.Context(), time.Minute, func() error {
		if got := count(); got != want {
			return fmt.Errorf("%s: got %d, want %d", what, got, want)
		}
		return nil
	}))
}

func (s scene) waitForPods(prefix string, want int) {
	s.t.Helper()
	s.waitForCount("pods of "+prefix, want, func() int { return len(s.podsOf(prefix)) })
}

func (s scene) waitForBound(prefix string, want int) {
	s.t.Helper()
	s.waitForCount("bound pods of "+prefix, want, func() int { return len(s.placement(prefix)) })
}

// letSchedulerRun returns once the scheduler has been through at least one whole cycle on everything that exists
// now: each marker is placed in a cycle that began after it was submitted. It lets a test say "and nothing more".
func (s scene) letSchedulerRun() {
	s.t.Helper()
	for range 2 {
		s.runJobs(rehearsal.Job{Name: fmt.Sprint("marker-", len(s.podsOf("marker-"))), CPU: "1m"})
	}
}

// expectUntouched fails if a pod of the earlier placement has been evicted, or another bound.
func (s scene) expectUntouched(prefix string, before map[string]string) {
	s.t.Helper()
	s.letSchedulerRun()
	if after := s.placement(prefix); !maps.Equal(before, after) {
		s.t.Errorf("the pods of %s moved from %v to %v", prefix, before, after)
	}
}

func (s scene) gpuNodes() int {
	s.t.Helper()
	nodes, err := kube.List[kube.Node](s.t.Context(), s.Cluster().API, "/api/v1/nodes?labelSelector=caldera/pool=gpu")
	must(s.t, err)
	return len(nodes)
}
