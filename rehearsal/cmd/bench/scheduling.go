package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"caldera/rehearsal"
	"caldera/rehearsal/internal/kube"
)

func init() { register("scheduling", benchScheduling) }

const (
	gpuNodes    = 200
	gpusPerNode = 4
	// quiet is how long no pod may be bound before the scheduler counts as done.
	quiet = 8 * time.Second
)

const schedulingStack = `
config:
  cloud: aks
  cluster: {name: bench, region: westeurope, version: "1.35"}
  nodePools:
    system: {size: Standard_D8ds_v5, system: true}
    gpu: {size: Standard_NC64as_T4_v3, min: 200}
  volcano:
    queues: {vision: {weight: 3}, speech: {weight: 2}, search: {weight: 1}}
`

// stockValues undoes what Caldera sets for the scheduler and the controllers, with the chart's own defaults.
const stockValues = `
  charts:
    volcano:
      values:
        custom: {scheduler_config_override: "", controller_kube_api_qps: 50, controller_kube_api_burst: 100, controller_worker_threads: 3}
`

// contender is a way to schedule the jobs.
type contender struct {
	name, stack string
	submit      func(*rehearsal.Env, context.Context, rehearsal.Job) error
}

// benchScheduling gives each contender a fresh cluster and the same jobs in the same order.
func benchScheduling(ctx context.Context, out *table) error {
	mix, overflow := workload()
	out.row("scheduler", "whole nodes free after the mix", fmt.Sprintf("gangs started of %d", countGangs(mix)),
		fmt.Sprintf("of %d, overloaded", countGangs(mix)+len(overflow)), "GPUs held by gangs that cannot start", "pods bound per second")
	for _, c := range []contender{
		{"Caldera", schedulingStack, (*rehearsal.Env).Submit},
		{"Volcano, stock config", schedulingStack + stockValues, (*rehearsal.Env).Submit},
		{"Kubernetes default", schedulingStack, submitPlainPods},
	} {
		if err := c.measure(ctx, out, mix, overflow); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

// workload returns a mix that fills about three quarters of the GPUs, and more gangs than the rest can hold.
// Each pod of a gang takes a whole node.
func workload() (mix, overflow []rehearsal.Job) {
	random := rand.New(rand.NewPCG(1, 2))
	queue := func() string { return []string{"vision", "speech", "search"}[random.IntN(3)] }
	gang := func(i int) rehearsal.Job {
		return rehearsal.Job{Name: fmt.Sprint("gang-", i), Queue: queue(), Pods: 2 + random.IntN(3), GPUs: gpusPerNode, CPU: "48"}
	}
	for i := range 240 {
		mix = append(mix, rehearsal.Job{Name: fmt.Sprint("small-", i), Queue: queue(), Pods: 1, GPUs: 1, CPU: strconv.Itoa(4 + random.IntN(9))})
	}
	for i := range 30 {
		mix, overflow = append(mix, gang(i)), append(overflow, gang(30+i))
	}
	random.Shuffle(len(mix), func(i, j int) { mix[i], mix[j] = mix[j], mix[i] })
	return mix, overflow
}

func countGangs(jobs []rehearsal.Job) (gangs int) {
	for _, job := range jobs {
		if job.Pods > 1 {
			gangs++
		}
	}
	return gangs
}

func (c contender) measure(ctx context.Context, out *table, mix, overflow []rehearsal.Job) error {
	env, err := rehearsal.Start(ctx, rehearsal.Options{Stack: c.stack, Prebuilt: true})
	if err != nil {
		return err
	}
	defer env.Close()
	if _, err := env.Up(ctx); err != nil {
		return err
	}
	if err := env.WaitForVolcano(ctx); err != nil {
		return err
	}
	// Jobs arrive a few a second, so that a scheduler has to place some before it has seen the rest.
	first, err := c.place(ctx, env, mix, 100*time.Millisecond)
	if err != nil {
		return err
	}
	second, err := c.place(ctx, env, overflow, 100*time.Millisecond)
	if err != nil {
		return err
	}
	rate, err := c.bindRate(ctx, env)
	if err != nil {
		return err
	}
	startedFirst, _ := first.gangs(mix)
	started, held := second.gangs(slices.Concat(mix, overflow))
	out.row(c.name, gpuNodes-len(first.busyNodes), startedFirst, started, held, rate)
	return nil
}

// bindRate fills the emptied cluster with large gangs of one-GPU pods, all at once.
func (c contender) bindRate(ctx context.Context, env *rehearsal.Env) (float64, error) {
	if err := env.DeleteJobs(ctx); err != nil {
		return 0, err
	}
	var jobs []rehearsal.Job
	for i := range 16 {
		jobs = append(jobs, rehearsal.Job{Name: fmt.Sprint("burst-", i), Queue: "vision", Pods: gpuNodes * gpusPerNode / 16, GPUs: 1})
	}
	start := time.Now()
	result, err := c.place(ctx, env, jobs, 0)
	if err == nil && result.bound != gpuNodes*gpusPerNode {
		err = fmt.Errorf("only %d pods of the burst were bound", result.bound)
	}
	return float64(result.bound) / result.lastBind.Sub(start).Seconds(), err
}

// placement is where the pods are once the scheduler is done.
type placement struct {
	bound      int
	boundByJob map[string]int
	busyNodes  map[string]bool
	lastBind   time.Time
}

func (c contender) place(ctx context.Context, env *rehearsal.Env, jobs []rehearsal.Job, gap time.Duration) (placement, error) {
	for _, job := range jobs {
		if err := c.submit(env, ctx, job); err != nil {
			return placement{}, err
		}
		time.Sleep(gap)
	}
	last := placement{lastBind: time.Now()}
	for time.Since(last.lastBind) < quiet || last.bound == 0 && time.Since(last.lastBind) < time.Minute {
		pods, err := kube.List[kube.Pod](ctx, env.Cluster().API, podsPath+"?resourceVersion=0&fieldSelector=spec.nodeName!=")
		if err != nil {
			return last, err
		}
		if len(pods) != last.bound {
			last = placement{len(pods), map[string]int{}, map[string]bool{}, time.Now()}
			for _, pod := range pods {
				last.boundByJob[pod.Metadata.Labels[rehearsal.JobLabel]]++
				last.busyNodes[pod.Spec.NodeName] = true
			}
		}
		time.Sleep(500 * time.Millisecond)
	}
	return last, nil
}

// gangs counts the gangs that have all their pods, and the GPUs of those that have only some.
func (p placement) gangs(jobs []rehearsal.Job) (started, heldGPUs int) {
	for _, job := range jobs {
		if bound := p.boundByJob[job.Name]; bound < job.Pods {
			heldGPUs += bound * job.GPUs
		} else if job.Pods > 1 {
			started++
		}
	}
	return started, heldGPUs
}

const podsPath = "/api/v1/namespaces/default/pods"

// submitPlainPods gives the job's pods to the default scheduler, which knows nothing of gangs.
func submitPlainPods(env *rehearsal.Env, ctx context.Context, job rehearsal.Job) error {
	for i := range job.Pods {
		metadata := kube.Object{"name": fmt.Sprint(job.Name, "-", i), "labels": kube.Object{rehearsal.JobLabel: job.Name}}
		if err := env.Cluster().API.Create(ctx, podsPath, kube.Object{"metadata": metadata, "spec": job.PodSpec()}, nil); err != nil {
			return err
		}
	}
	return nil
}
