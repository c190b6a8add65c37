package rehearsal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"caldera/rehearsal/internal/kube"
)

// JobLabel is the label in which Volcano gives a pod the name of its job.
const JobLabel = "volcano.sh/job-name"

const (
	jobsPath      = "/apis/batch.volcano.sh/v1alpha1/namespaces/default/jobs"
	podGroupsPath = "/apis/scheduling.volcano.sh/v1beta1/namespaces/default/podgroups"
	podsPath      = "/api/v1/namespaces/default/pods"
)

// Job is a Volcano job in the default namespace, whose pods start together or not at all, tolerate every taint, and
// run until they are deleted.
type Job struct {
	Name, Queue   string
	Pods          int    // default 1
	GPUs          int    // for each pod
	CPU           string // for each pod; default 100m
	PriorityClass string
	// Restart has the whole job start again when it loses a pod, as a training job must.
	Restart bool
}

// PodSpec returns the spec of the job's pods.
func (j Job) PodSpec() kube.Object {
	resources := kube.Object{"cpu": cmp.Or(j.CPU, "100m"), "memory": "128Mi"}
	if j.GPUs > 0 {
		resources[kube.GPU] = j.GPUs
	}
	return kube.Object{
		"restartPolicy":     "Never",
		"priorityClassName": j.PriorityClass,
		"tolerations":       []kube.Object{{"operator": "Exists"}},
		"containers":        []kube.Object{{"name": "work", "image": "simulated", "resources": kube.Object{"limits": resources}}},
	}
}

// Submit creates the job, through Volcano's webhook.
func (e *Env) Submit(ctx context.Context, job Job) error {
	pods := cmp.Or(job.Pods, 1)
	spec := kube.Object{
		"schedulerName": "volcano", "queue": cmp.Or(job.Queue, "default"), "minAvailable": pods,
		"tasks": []kube.Object{{"name": "worker", "replicas": pods, "template": kube.Object{"spec": job.PodSpec()}}},
	}
	if job.PriorityClass != "" {
		spec["priorityClassName"] = job.PriorityClass
	}
	if job.Restart {
		spec["maxRetry"], spec["policies"] = 100, []kube.Object{{"event": "PodEvicted", "action": "RestartJob"}}
	}
	return e.Cluster().API.Create(ctx, jobsPath,
		kube.Object{"apiVersion": "batch.volcano.sh/v1alpha1", "kind": "Job", "metadata": kube.Object{"name": job.Name}, "spec": spec}, nil)
}

// WaitForVolcano returns once the webhook answers and the default queue takes jobs.
func (e *Env) WaitForVolcano(ctx context.Context) error {
	return kube.Wait(ctx, 2*time.Minute, func() error {
		var queue struct{ Status struct{ State string } }
		api, path := e.Cluster().API, "/apis/scheduling.volcano.sh/v1beta1/queues/default"
		if err := api.Get(ctx, path, &queue); err != nil {
			return err
		}
		if queue.Status.State != "Open" {
			return errors.New("the default queue is not open")
		}
		return api.Patch(ctx, path+"?dryRun=All", kube.Object{})
	})
}

// Pods returns the pods of the default namespace.
func (e *Env) Pods(ctx context.Context) ([]kube.Pod, error) {
	return kube.List[kube.Pod](ctx, e.Cluster().API, podsPath)
}

// WaitForJob returns once all of the job's pods run.
func (e *Env) WaitForJob(ctx context.Context, job Job) error {
	return kube.Wait(ctx, 2*time.Minute, func() error {
		pods, err := kube.List[kube.Pod](ctx, e.Cluster().API, podsPath+"?labelSelector="+JobLabel+"="+job.Name)
		if err != nil {
			return err
		}
		if wanted := cmp.Or(job.Pods, 1); len(pods) != wanted {
			return fmt.Errorf("job %s has %d of its %d pods", job.Name, len(pods), wanted)
		}
		for _, pod := range pods {
			if pod.Status.Phase != "Running" {
				return fmt.Errorf("pod %s is %s: %v", pod.Metadata.Name, pod.Status.Phase, pod.Status.Conditions)
			}
		}
		return nil
	})
}

// DeleteJobs empties the default namespace of jobs and pods. It does not leave the pods to the garbage collector,
// which takes up to half a minute to learn of Volcano's kinds.
func (e *Env) DeleteJobs(ctx context.Context) error {
	api := e.Cluster().API
	return kube.Wait(ctx, 2*time.Minute, func() error {
		left := 0
		for _, path := range []string{jobsPath, podGroupsPath, podsPath} {
			items, err := kube.List[struct{}](ctx, api, path)
			if err = errors.Join(err, api.Delete(ctx, path)); err != nil {
				return err
			}
			left += len(items)
		}
		if left > 0 {
			return fmt.Errorf("%d jobs, pod groups and pods are left", left)
		}
		return nil
	})
}
