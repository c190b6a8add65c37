package main

import (
	"fmt"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"caldera/internal/sdk/kube"
)

// policyVariables are CEL expressions that the checks share. `pods` is the pod itself, or each of a job's templates.
var policyVariables = [][2]string{
	{"kind", `request.kind.kind`},
	{"annotations", `object.metadata.?annotations.orValue({})`},
	{"pods", `variables.kind == 'Pod' ? [object.spec] :
		variables.kind == 'Job' ? object.spec.?tasks.orValue([]).map(task, task.template.spec) : []`},
	{"schedulerFallback", `object.spec.?schedulerName.orValue('volcano')`},
}

// policyChecks must all hold for work in a team's namespace. %[1]s in a message is the team's queue.
var policyChecks = []struct{ expression, message string }{
	{
		// An update that leaves the queue alone passes, so that older work can still be cleaned up.
		`variables.kind == 'Pod' || object.spec.?queue.orValue('default') == variables.queue ||
			oldObject != null && object.spec.?queue.orValue('default') == oldObject.spec.?queue.orValue('default')`,
		"work in this namespace may use only the queue %[1]s; set spec.queue: %[1]s",
	},
	{
		// A pod of a PodGroup takes that group's queue, which the check above has seen.
		`variables.kind != 'Pod' || (
			'scheduling.volcano.sh/queue-name' in variables.annotations
				? variables.annotations['scheduling.volcano.sh/queue-name'] == variables.queue
				: object.spec.schedulerName != 'volcano' || variables.annotations[?'scheduling.k8s.io/group-name'].orValue('') != '')`,
		"work in this namespace may use only the queue %[1]s; add the annotation scheduling.volcano.sh/queue-name: %[1]s",
	},
	{
		`oldObject != null || variables.pods.all(pod,
			pod.?schedulerName.orValue(variables.schedulerFallback) == 'volcano' && pod.?nodeName.orValue('') == '' ||
			size(pod.?resourceClaims.orValue([])) == 0 &&
			(pod.containers + pod.?initContainers.orValue([])).all(container,
				!container.?resources.?limits.orValue({}).exists(name, name.startsWith('nvidia.com/'))))`,
		"GPUs come only through Volcano and the queue %[1]s; set schedulerName: volcano and no nodeName, " +
			"and on a plain pod the annotation scheduling.volcano.sh/queue-name: %[1]s",
	},
	{
		// The node's own files and processes are a way to its GPUs, and into other teams' pods.
		`oldObject != null || variables.pods.all(pod,
			!pod.?hostPID.orValue(false) && !pod.?hostIPC.orValue(false) && !pod.?hostNetwork.orValue(false) &&
			!pod.?volumes.orValue([]).exists(volume, has(volume.hostPath)) &&
			!(pod.containers + pod.?initContainers.orValue([])).exists(container, container.?securityContext.?privileged.orValue(false)))`,
		"work in the queue %[1]s may not reach into its node; remove privileged, hostPath, hostPID, hostIPC and hostNetwork",
	},
	{
		`oldObject != null || !([object.spec] + variables.pods).exists(part, part.?priorityClassName.orValue('').startsWith('system-'))`,
		"work in the queue %[1]s may not outrank the cluster's own; use batch-low, batch-normal or batch-high",
	},
}

// queuePolicy binds the work in a team's namespace to the team's queue, whoever submits it.
func (d *deployment) queuePolicy(c *cluster, parent pulumi.ResourceOption, team string) (pulumi.Resource, error) {
	queue, metadata := d.spec.Teams[team].Queue, kube.Fields{"name": "caldera-team-" + team}
	variables := []kube.Fields{{"name": "queue", "expression": strconv.Quote(queue)}}
	for _, variable := range policyVariables {
		variables = append(variables, kube.Fields{"name": variable[0], "expression": variable[1]})
	}
	var validations []kube.Fields
	for _, check := range policyChecks {
		validations = append(validations, kube.Fields{
			"expression": check.expression, "message": fmt.Sprintf(check.message, queue), "reason": "Forbidden",
		})
	}
	watch := func(group, resource string, operations ...string) kube.Fields {
		return kube.Fields{"apiGroups": []string{group}, "apiVersions": []string{"*"}, "resources": []string{resource}, "operations": operations}
	}
	policy, err := kube.New(d.ctx, kube.ValidatingAdmissionPolicy, team, kube.Fields{
		"metadata": metadata,
		"spec": kube.Fields{
			"failurePolicy": "Fail",
			"matchConstraints": kube.Fields{"resourceRules": []kube.Fields{
				watch("batch.volcano.sh", "jobs", "CREATE", "UPDATE"),
				watch("scheduling.volcano.sh", "podgroups", "CREATE", "UPDATE"),
				watch("", "pods", "CREATE"),
			}},
			"variables":   variables,
			"validations": validations,
		},
	}, c.in(parent)...)
	if err != nil {
		return nil, err
	}
	return kube.New(d.ctx, kube.ValidatingAdmissionPolicyBinding, team, kube.Fields{
		"metadata": metadata,
		"spec": kube.Fields{
			"policyName":        metadata["name"],
			"validationActions": []string{"Deny"},
			"matchResources":    kube.Fields{"namespaceSelector": kube.Fields{"matchLabels": kube.Fields{"kubernetes.io/metadata.name": team}}},
		},
	}, c.in(parent, dependsOn(policy))...)
}
