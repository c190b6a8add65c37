// Package rehearsal runs the unchanged Pulumi program without a cloud. The engine, the Kubernetes provider, the
// control plane and Volcano are real; the clouds and the nodes are simulated.
//
// An Env lives in a scratch folder, talks to loopback only, and sees none of the user's credentials or state.
package rehearsal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"caldera/rehearsal/internal/chartrepo"
	"caldera/rehearsal/internal/cluster"
	"caldera/rehearsal/internal/toolbox"
	"caldera/rehearsal/simcloud"
)

// UpstreamCharts, as Options.Charts, leaves the stack's chart sources as they are.
const UpstreamCharts = "upstream"

// Options describe an environment. Only Stack is required.
type Options struct {
	Stack     string // the stack file's text
	StackName string // default "rehearsal"
	Project   string // the folder of the Pulumi project to copy; default the checkout
	Charts    string // UpstreamCharts, or a folder of charts; default Volcano's real chart and simulated others

	// NoCluster starts no control plane, and simulates the Kubernetes provider with one that accepts everything.
	NoCluster bool
	// Prebuilt has Pulumi run the program as it was built at the start, which saves a `go build` in each command.
	Prebuilt bool
	// WebhookDelay starts Volcano's webhook this long after its pod is ready.
	WebhookDelay time.Duration
	// ScaleDownAfter is how long the autoscaler keeps an idle node; default 10 minutes, as the real one does.
	ScaleDownAfter time.Duration

	Env      []string  // more variables for every command, as NAME=value
	Progress io.Writer // is told when a program has to be installed
}

// Env is a scratch project with its stack selected, and the world that it deploys to.
type Env struct {
	World     *simcloud.World
	Dir       string // the project
	StackFile string
	Logs      string // a folder with a log for each process

	options  Options
	scratch  string
	tools    map[string]toolbox.Tool
	environ  []string
	machines *machines // nil with NoCluster
	charts   *chartrepo.Repository
	secrets  map[string]string
}

// Checkout returns the top of the repository in which the process runs.
var Checkout = sync.OnceValues(func() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "rehearsal", "tools")); err == nil {
			return dir, nil
		}
	}
	return "", errors.Join(errors.New("a rehearsal must start inside the project's folder"), err)
})

var sharedBox = sync.OnceValues(func() (*toolbox.Box, error) {
	root, err := Checkout()
	if err != nil {
		return nil, err
	}
	return toolbox.New(filepath.Join(root, "rehearsal"))
})

// Install gets every program that a rehearsal runs, and returns their versions by name. Start does so too.
func Install(ctx context.Context, progress io.Writer) (map[string]string, error) {
	box, err := sharedBox()
	if err != nil {
		return nil, err
	}
	tools, err := box.Tools(ctx, true, progress)
	versions := map[string]string{}
	for name, tool := range tools {
		versions[name] = tool.Version
	}
	return versions, err
}

// Start makes an environment with an empty stack. Environments are independent, and may run at once.
func Start(ctx context.Context, options Options) (*Env, error) {
	root, err := Checkout()
	if err != nil {
		return nil, err
	}
	options.StackName = cmp.Or(options.StackName, "rehearsal")
	options.Project = cmp.Or(options.Project, root)
	options.ScaleDownAfter = cmp.Or(options.ScaleDownAfter, 10*time.Minute)
	options.Progress = cmp.Or(options.Progress, io.Discard)
	scratch, err := os.MkdirTemp("", "caldera-")
	if err != nil {
		return nil, err
	}
	e := &Env{options: options, scratch: scratch, Dir: filepath.Join(scratch, "project"), Logs: filepath.Join(scratch, "logs")}
	e.StackFile = filepath.Join(e.Dir, "Pulumi."+options.StackName+".yaml")
	for _, step := range []func(context.Context) error{e.prepareFolders, e.startWorld, e.serveCharts, e.copyProject, e.createStack} {
		if err := step(ctx); err != nil {
			if ctx.Err() == nil {
				err = fmt.Errorf("%w\nthe logs are in %s", err, e.KeepLogs())
			}
			e.Close()
			return nil, err
		}
	}
	return e, nil
}

func (e *Env) startWorld(context.Context) (err error) {
	var backend simcloud.Backend = simcloud.NoMachines{}
	if !e.options.NoCluster {
		if e.machines, err = newMachines(e); err != nil {
			return err
		}
		backend = e.machines
	}
	if e.World, err = simcloud.Start(backend); err != nil {
		return err
	}
	if e.options.NoCluster {
		e.environ = append(e.environ, e.World.Env("kubernetes")...)
	} else {
		e.environ = append(e.environ, e.World.Env()...)
		e.machines.follow(e.World)
	}
	return nil
}

func (e *Env) serveCharts(ctx context.Context) error {
	if e.options.NoCluster || e.options.Charts == UpstreamCharts {
		return nil
	}
	volcano, err := VolcanoChart(ctx)
	if err == nil {
		e.charts, err = chartrepo.Start(volcano, e.options.Charts)
	}
	return err
}

// VolcanoChart returns the folder of the real chart that matches the rehearsal's Volcano programs.
func VolcanoChart(ctx context.Context) (string, error) {
	box, err := sharedBox()
	if err != nil {
		return "", err
	}
	return box.VolcanoChart(ctx)
}

// SimulatedCharts names the charts that are stand-ins here.
func (e *Env) SimulatedCharts() []string {
	if e.charts == nil {
		return nil
	}
	return e.charts.Simulated
}

// Cluster returns the newest cluster, or nil while there is none.
func (e *Env) Cluster() *cluster.Cluster {
	if e.machines == nil {
		return nil
	}
	return e.machines.newest()
}

// KeepLogs moves Logs to a folder that Close leaves, and returns that folder.
func (e *Env) KeepLogs() string {
	if kept := e.scratch + "-logs"; os.Rename(e.Logs, kept) == nil {
		e.Logs = kept
	}
	return e.Logs
}

// Close stops every process, and removes the scratch folder.
func (e *Env) Close() {
	if e.machines != nil {
		e.machines.close()
	}
	if e.World != nil {
		e.World.Close()
	}
	if e.charts != nil {
		e.charts.Close()
	}
	_ = os.RemoveAll(e.scratch)
}

// Secret returns the value that the rehearsal has put at a path of the stack file, such as "azure.clientSecret".
func (e *Env) Secret(path string) string { return e.secrets[path] }
