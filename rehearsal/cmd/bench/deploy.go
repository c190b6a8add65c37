package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"caldera/rehearsal"
	"caldera/rehearsal/simcloud"
)

func init() { register("deploy", benchDeploy) }

// timeScale shrinks the clouds' times and not the engine's, so a real deploy would come closer to its chain.
const timeScale = 0.1

const deployExtras = `
  volcano: {queues: {research: {weight: 3}, ci: {}}}
  registry: {region: GRA, email: ops@example.com, projects: {research: {namespaces: [research], pushRobot: true}}}
`

// deployCases each name the longest chain that the cloud forces: no link can start before the one before it is done.
var deployCases = []struct {
	name, stack string
	chain       []string
}{
	{"aks", `
config:
  cloud: aks
  cluster: {name: bench, region: westeurope, version: "1.35"}
  nodePools:
    system: {size: Standard_D4ds_v5, min: 2, system: true}
    work: {size: Standard_D8ds_v5, min: 1, max: 4}
    gpu: {size: Standard_NC4as_T4_v3, min: 0, max: 4}`,
		[]string{"ResourceGroup", "VirtualNetwork", "Subnet", "Subnet", "ManagedCluster", "AgentPool"}},
	{"ovh", `
config:
  cloud: ovh
  cluster: {name: bench, region: GRA11, version: "1.35"}
  nodePools:
    system: {size: b3-8, min: 2, system: true}
    work: {size: b3-32, min: 1, max: 4}
    gpu: {size: l4-90, min: 0, max: 4}`,
		[]string{"Kube", "KubeNodePool", "Release", "Queue"}},
}

// benchDeploy times a whole `pulumi up` on clouds that take a fraction of their real time.
func benchDeploy(ctx context.Context, out *table) error {
	out.row("stack", "pulumi up", "the cloud's chain", "ratio", "links")
	for _, c := range deployCases {
		took, operations, err := timeDeploy(ctx, c.stack+deployExtras)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		var forced time.Duration
		for _, link := range c.chain {
			i := slices.IndexFunc(operations, func(op simcloud.Operation) bool { return op.Type == link })
			if i < 0 {
				return fmt.Errorf("%s: the deploy created no %s", c.name, link)
			}
			forced += operations[i].End.Sub(operations[i].Start)
		}
		out.row(c.name, took, forced, ratio(took, forced), strings.Join(c.chain, ", "))
	}
	return nil
}

func timeDeploy(ctx context.Context, stack string) (time.Duration, []simcloud.Operation, error) {
	env, err := rehearsal.Start(ctx, rehearsal.Options{Stack: stack, NoCluster: true, Prebuilt: true})
	if err != nil {
		return 0, nil, err
	}
	defer env.Close()
	env.World.SetTimeScale(timeScale)
	start := time.Now()
	_, err = env.Up(ctx)
	return time.Since(start), env.World.Log(), err
}
