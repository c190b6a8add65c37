package rehearsal_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"caldera/rehearsal"
)

const (
	visionGroup = "6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a61"
	speechGroup = "6f1d2c3b-4a59-4e68-9b7a-0c1d2e3f4a62"

	cpuContainer = "containers: [{name: main, image: work}]"
	gpuContainer = "containers: [{name: main, image: work, resources: {limits: {nvidia.com/gpu: 1}}}]"
	inOwnQueue   = "scheduling.volcano.sh/queue-name: vision"
)

// asMember runs kubectl as a member of the team vision.
func (s scene) asMember(input string, args ...string) (string, error) {
	return s.Kubectl(s.t.Context(), input, append([]string{"--as=member", "--as-group=" + visionGroup}, args...)...)
}

func teamJob(jobFields, podFields string) string {
	return fmt.Sprintf(`{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {name: train},
		spec: {%s, tasks: [{name: worker, replicas: 1, template: {spec: {restartPolicy: Never, %s}}}]}}`, jobFields, podFields)
}

func teamPod(annotations, fields string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: plain, annotations: {%s}}, spec: {%s}}", annotations, fields)
}

func teamPodGroup(queue string) string {
	return "{apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: group}, spec: {minMember: 1, queue: " + queue + "}}"
}

// The hardened example, with a GPU pool and two teams added.
func TestTeamsOnAHardenedCluster(t *testing.T) {
	s := startLive(t, rehearsal.Options{Stack: edits{
		"nodePools.gpu":  map[string]any{"size": "Standard_NC4as_T4_v3", "min": 1},
		"volcano.queues": map[string]any{"vision": map[string]any{"weight": 3}, "speech": map[string]any{"weight": 1}},
		"teams.vision":   map[string]any{"groups": []string{visionGroup}},
		"teams.speech":   map[string]any{"groups": []string{speechGroup}},
	}.apply(t, projectFile(t, "examples/stacks/Pulumi.hardened.yaml"))})
	s.tryUp().succeeds()
	must(t, s.WaitForVolcano(t.Context()))

	s.step("the exported kubeconfig signs in unattended", func(t *testing.T, s liveStack) {
		_, err := s.ExportKubeconfig(t.Context())
		must(t, err)
		mentions(t, output(t, s.Dir, s.Command(t.Context(), "kubectl", "get", "nodes")), "Ready")
	})

	s.step("a member's job runs in the team's queue", func(t *testing.T, s liveStack) {
		_, err := s.asMember(teamJob("queue: vision", gpuContainer), "apply", "--namespace=vision", "--filename=-")
		must(t, err)
		_, err = s.asMember("", "wait", "--namespace=vision", "jobs.batch.volcano.sh/train", "--for=jsonpath={.status.running}=1", "--timeout=2m")
		must(t, err)
		s.expectField("{.items[*].spec.queue}", "vision", "--namespace=vision", "podgroups")
		_, err = s.asMember(teamJob("queue: speech", gpuContainer), "apply", "--namespace=vision", "--filename=-")
		if err == nil {
			t.Error("a running job could move to another queue")
		}
		_, err = s.asMember("", "delete", "--namespace=vision", "jobs.batch.volcano.sh/train")
		must(t, err)
	})
	s.step("work is held to the team's queue", expectAdmissions)
	s.step("rights end at the namespace", expectRights)

	s.step("removing a team takes its rights and leaves its data", func(t *testing.T, s liveStack) {
		_, err := s.asMember("", "create", "configmap", "results", "--namespace=vision")
		must(t, err)
		s.deploy(edits{"teams.vision": nil}).says("teams.vision")
		s.kubectl("get", "configmap/results", "--namespace=vision")
		for _, what := range []string{"configmaps", "queues"} {
			if _, err := s.asMember("", "get", what, "--namespace=vision"); err == nil {
				t.Errorf("the team can still read %s", what)
			}
		}
		s.isSettled()
	})
}

func expectAdmissions(t *testing.T, s liveStack) {
	const onlyQueue, onlyVolcano, notTheNode = "only the queue vision", "only through Volcano and the queue vision", "may not reach into its node"
	for name, c := range map[string]struct{ manifest, namespace, refusal string }{
		"a job in the other queue":       {teamJob("queue: speech", gpuContainer), "", onlyQueue},
		"a job in no queue":              {teamJob("minAvailable: 1", gpuContainer), "", onlyQueue},
		"a job in the other namespace":   {teamJob("queue: speech", gpuContainer), "speech", "cannot create resource"},
		"a job on the default scheduler": {teamJob("queue: vision, schedulerName: default-scheduler", gpuContainer), "", onlyVolcano},
		"a task on another scheduler":    {teamJob("queue: vision", "schedulerName: other, "+gpuContainer), "", onlyVolcano},
		"a PodGroup in its queue":        {teamPodGroup("vision"), "", ""},
		"a PodGroup in the other queue":  {teamPodGroup("speech"), "", onlyQueue},
		"a bare GPU pod":                 {teamPod("", gpuContainer), "", onlyVolcano},
		"a bare pod's init container":    {teamPod("", cpuContainer+", initContainers: [{name: init, image: work, resources: {limits: {nvidia.com/gpu: 1}}}]"), "", onlyVolcano},
		"a GPU pod that names its node":  {teamPod(inOwnQueue, "schedulerName: volcano, nodeName: gpu, "+gpuContainer), "", onlyVolcano},
		"a GPU pod in its queue":         {teamPod(inOwnQueue, "schedulerName: volcano, "+gpuContainer), "", ""},
		"a pod in the other queue":       {teamPod("scheduling.volcano.sh/queue-name: speech", "schedulerName: volcano, "+gpuContainer), "", onlyQueue},
		"a pod in the default queue":     {teamPod("", "schedulerName: volcano, "+cpuContainer), "", onlyQueue},
		"a bare CPU pod":                 {teamPod("", cpuContainer), "", ""},
		"a pod with the node's files":    {teamPod("", "volumes: [{name: dev, hostPath: {path: /dev}}], "+cpuContainer), "", notTheNode},
		"a job of system priority":       {teamJob("queue: vision, priorityClassName: system-node-critical", cpuContainer), "", "may not outrank"},
	} {
		_, err := s.asMember(c.manifest, "create", "--dry-run=server", "--namespace="+cmp.Or(c.namespace, "vision"), "--filename=-")
		if (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: got %v, want the refusal %q", name, err, c.refusal)
		}
	}
}

func expectRights(t *testing.T, s liveStack) {
	for question, want := range map[string]string{
		"get pods --subresource=log -n vision":    "yes",
		"create persistentvolumeclaims -n vision": "yes",
		"update secrets -n vision":                "yes",
		"list queues":                             "yes",
		"patch queues":                            "no",
		"patch pods -n vision":                    "no",
		"create rolebindings -n vision":           "no",
		"list pods -n speech":                     "no",
		"get secrets -n speech":                   "no",
	} {
		if got, _ := s.asMember("", append([]string{"auth", "can-i"}, strings.Fields(question)...)...); strings.TrimSpace(got) != want {
			t.Errorf("can a member %s? Got %q, want %q", question, got, want)
		}
	}
}
