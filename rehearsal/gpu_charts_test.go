package rehearsal_test

import (
	"strings"
	"testing"

	"caldera/rehearsal"
)

// expectOnEveryNode fails unless a DaemonSet wants a pod on each node that the selector matches.
func (s scene) expectOnEveryNode(selector string, want int, daemonSet ...string) {
	s.t.Helper()
	nodes := strings.Fields(s.field("{.items[*].metadata.name}", "nodes", "--selector="+selector))
	if len(nodes) != want {
		s.t.Fatalf("the nodes with %s are %v, want %d", selector, nodes, want)
	}
	s.waitForCount("pods of "+daemonSet[1], want, func() (placed int) {
		pods := s.field(`{range .items[*]}{.metadata.ownerReferences[0].name}@{.spec.nodeName} {end}`, "pods", daemonSet[0])
		for _, node := range nodes {
			placed += strings.Count(pods, daemonSet[1]+"@"+node+" ")
		}
		return placed
	})
}

func TestRealDevicePluginReachesEveryGPUPool(t *testing.T) {
	skipWithoutChart(t, "nvidia-device-plugin")
	stack := edits{
		"nodePools.gpu.min": 1, "nodePools.gpu.taints": []string{"sku=gpu:NoExecute"}, "nodePools.gpuspot.min": 1,
		"storage.driver": "chart", "volcano": map[string]any{"enabled": false},
	}.apply(t, projectFile(t, "examples/stacks/Pulumi.gpu-aks.yaml"))
	s := start(t, rehearsal.Options{Stack: stack, Charts: realCharts()})
	s.up()
	s.expectOnEveryNode("caldera/pool in (gpu, gpuspot)", 2, "--namespace=kube-system", "nvidia-device-plugin")
	s.expectField("{.status.desiredNumberScheduled}", "2", "--namespace=kube-system", "daemonset/nvidia-device-plugin")
}

func TestRealGPUOperatorReachesEveryGPUPool(t *testing.T) {
	skipWithoutChart(t, "gpu-operator")
	stack := edits{
		"nodePools.gpu.min": 1, "nodePools.gpu.taints": []string{"sku=gpu:NoExecute"}, "volcano": map[string]any{"enabled": false},
	}.apply(t, projectFile(t, "examples/stacks/Pulumi.gpu-ovh.yaml"))
	s := start(t, rehearsal.Options{Stack: stack, Charts: realCharts()})
	s.up()
	s.expectOnEveryNode("caldera/pool=gpu", 1, "--namespace=gpu-operator", "gpu-operator-node-feature-discovery-worker")
	// The operator's own pod runs no container here, so its DaemonSets are judged by what it is told.
	s.expectField("{.spec.daemonsets.tolerations[*].key}", "nvidia.com/gpu sku", "clusterpolicy/cluster-policy")
	s.expectField(`{.metadata.labels.pod-security\.kubernetes\.io/enforce}`, "privileged", "namespace/gpu-operator")
}
