package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk/kube"
	"caldera/internal/spec"
)

// gpuNodeLabel is what the device plugin's own affinity looks for. Without it, the plugin runs on no node.
const gpuNodeLabel = "nvidia.com/gpu.present"

// gpuSupport makes the GPUs known to Kubernetes: by the device plugin alone, or by the operator where nodes lack a driver.
func (d *deployment) gpuSupport(c *cluster, parent pulumi.ResourceOption) error {
	if !d.spec.HasGPUs() {
		return nil
	}
	// A list of tolerations replaces the chart's, so it starts with the chart's own.
	taints := []string{spec.GPUResource + ":NoSchedule"}
	for _, key := range spec.Keys(d.spec.NodePools) {
		if pool := d.spec.NodePools[key]; pool.GPUs > 0 {
			taints = append(taints, nodeTaints(pool)...)
		}
	}
	if c.gpuDrivers {
		ours := values{"tolerations": tolerations(append(taints, "CriticalAddonsOnly")...)}
		_, err := d.install(devicePluginChart, d.spec.Charts.GPU, ours, c.in(parent))
		return err
	}

	namespace, err := c.namespace(d.ctx, gpuOperatorChart.namespace)
	if err != nil {
		return err
	}
	// The operator's pods install a kernel driver.
	privileged, err := kube.Patch(d.ctx, kube.Namespace, "gpu-operator", kube.Fields{"metadata": kube.Fields{
		"name":   gpuOperatorChart.namespace,
		"labels": kube.Fields{"pod-security.kubernetes.io/enforce": "privileged"},
	}}, c.in(parent, dependsOn(namespace))...)
	if err != nil {
		return err
	}
	ours := values{
		"daemonsets":             values{"tolerations": tolerations(taints...)},
		"node-feature-discovery": values{"worker": values{"tolerations": tolerations(taints...)}},
	}
	if system := d.systemTaints(); len(system) > 0 {
		ours["operator"] = values{"tolerations": tolerations(system...)}
	}
	_, err = d.install(gpuOperatorChart, d.spec.Charts.GPU, ours, c.in(parent, dependsOn(privileged)))
	return err
}
