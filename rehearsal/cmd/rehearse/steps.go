package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"caldera/rehearsal"
	"caldera/rehearsal/internal/proc"
	"caldera/rehearsal/internal/toolbox"
)

// step is one line of the report. It returns a few words on what it found.
type step struct {
	name, log string
	do        func(context.Context) (string, error)
}

// run is what the steps hand on to each other.
type run struct {
	options rehearsal.Options
	command string
	env     *rehearsal.Env
	outputs map[string]any
}

func (r *run) steps() []step {
	const pulumiLog = "pulumi.log"
	steps := []step{
		{"programs", "", install},
		{"start", "", r.start},
		{"preview", pulumiLog, r.preview},
		{"up", pulumiLog, func(ctx context.Context) (string, error) { return changes(r.env.Up(ctx)) }},
		{"nodes", "kube-apiserver.log", r.listNodes},
		{"gang job", "vc-scheduler.log", r.runGang},
		{"preview again", pulumiLog, func(ctx context.Context) (string, error) {
			return changes(r.env.Pulumi(ctx, "preview", "--expect-no-changes"))
		}},
	}
	if r.command != "" {
		steps = append(steps, step{"RUN", "", r.runCommand})
	}
	return append(steps, step{"destroy", pulumiLog, func(ctx context.Context) (string, error) { return changes(r.env.Destroy(ctx)) }})
}

func (r *run) close() {
	if r.env != nil {
		r.env.Close()
	}
}

func install(ctx context.Context) (string, error) {
	versions, err := rehearsal.Install(ctx, os.Stdout)
	provider := versions[toolbox.KubernetesProvider]
	if !strings.HasPrefix(provider, "4.") {
		provider = "of about 4.24 (source " + provider + "; older than the one that real deploys use)"
	}
	return fmt.Sprintf("Pulumi %s (Go language host: %s), Kubernetes %s, Volcano %s, Kubernetes provider %s",
		versions[toolbox.Pulumi], versions[toolbox.LanguageHost], versions[toolbox.APIServer],
		versions[toolbox.VolcanoScheduler], provider), err
}

func (r *run) start(ctx context.Context) (result string, err error) {
	if r.env, err = rehearsal.Start(ctx, r.options); err != nil {
		return "", err
	}
	if simulated := r.env.SimulatedCharts(); len(simulated) > 0 {
		return "simulated charts: " + strings.Join(simulated, ", "), nil
	}
	return "every chart is real", nil
}

// preview passes the program's warnings on, since a real deploy would show them too.
func (r *run) preview(ctx context.Context) (string, error) {
	out, err := r.env.Pulumi(ctx, "preview")
	for line := range strings.Lines(rehearsal.Diagnostics(out)) {
		if line = strings.TrimSpace(line); err == nil && strings.HasPrefix(line, "warning:") {
			fmt.Println(" ", line)
		}
	}
	return changes(out, err)
}

var changeCount = regexp.MustCompile(`(?m)^ +[-+~]* ?(\d+ (?:to \w+|created|updated|deleted|replaced|unchanged))$`)

// changes picks the counts out of Pulumi's summary.
func changes(out string, err error) (string, error) {
	var counts []string
	for _, match := range changeCount.FindAllStringSubmatch(out, -1) {
		counts = append(counts, match[1])
	}
	return strings.Join(counts, ", "), err
}

func (r *run) listNodes(ctx context.Context) (result string, err error) {
	if r.outputs, err = r.env.ExportKubeconfig(ctx); err != nil {
		return "", err
	}
	if r.env.Cluster() == nil {
		return "skipped: the stack has no cluster", nil
	}
	out, err := proc.Output(r.env.Command(ctx, toolbox.Kubectl, "get", "nodes", "--output=name"))
	if err != nil {
		return "", fmt.Errorf("kubectl, with the stack's kubeconfig: %w", err)
	}
	if out == "" {
		return "", errors.New("the cluster has no nodes")
	}
	return fmt.Sprintf("the stack's kubeconfig lists %d simulated nodes", strings.Count(out, "\n")), nil
}

func (r *run) runGang(ctx context.Context) (string, error) {
	if r.outputs["volcanoReleaseName"] == nil {
		return "skipped: the stack has no Volcano", nil
	}
	job := rehearsal.Job{Name: "rehearsal", Pods: 3, CPU: "10m"}
	if err := r.env.WaitForVolcano(ctx); err != nil {
		return "", err
	}
	if err := r.env.Submit(ctx, job); err != nil {
		return "", err
	}
	if err := r.env.WaitForJob(ctx, job); err != nil {
		return "", err
	}
	return fmt.Sprintf("real Volcano placed %d pods together", job.Pods), r.env.DeleteJobs(ctx)
}

func (r *run) runCommand(ctx context.Context) (string, error) {
	cmd := r.env.Command(ctx, "sh", "-c", r.command)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	// It stays in our process group, which is the one that may read the terminal.
	cmd.SysProcAttr.Setpgid = false
	cmd.Cancel = func() error { return cmd.Process.Kill() }
	return "", cmd.Run()
}
