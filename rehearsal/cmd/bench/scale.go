package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"caldera/rehearsal"
	"caldera/rehearsal/internal/proc"
)

func init() { register("scale", benchScale) }

// largeStack has the given number of pools, and ten times as many queues and projects.
func largeStack(pools int) string {
	var stack strings.Builder
	entries := func(count int, format string) {
		for i := range count {
			fmt.Fprintf(&stack, format+"\n", i)
		}
	}
	stack.WriteString("config:\n  cloud: aks\n  cluster: {name: bench, region: westeurope, version: '1.35'}\n")
	stack.WriteString("  nodePools:\n    system: {size: Standard_D4ds_v5, min: 2, system: true}\n")
	entries(pools-1, "    p%d: {size: Standard_D8ds_v5, min: 0, max: 4, labels: {tier: batch}}")
	stack.WriteString("  volcano:\n    queues:\n")
	entries(10*pools, "      q%d: {weight: 2, capability: {cpu: 8}}")
	stack.WriteString("  registry:\n    region: GRA\n    email: ops@example.com\n    projects:\n")
	entries(10*pools, "      r%d: {keepLast: 5}")
	return stack.String()
}

// costs is what one stack takes.
type costs struct {
	check, plan, preview time.Duration
	program              usage
}

// benchScale compares the largest stack that Caldera accepts with a tenth of it.
func benchScale(ctx context.Context, out *table) error {
	root, err := rehearsal.Checkout()
	if err != nil {
		return err
	}
	caldera := filepath.Join(root, "bin", "caldera")
	if _, err := proc.Output(proc.Command(ctx, "go", "build", "-C", root, "-o", caldera, "./cmd/caldera")); err != nil {
		return err
	}
	tenth, err := measureStack(ctx, caldera, largeStack(10))
	if err != nil {
		return err
	}
	full, err := measureStack(ctx, caldera, largeStack(100))
	if err != nil {
		return err
	}
	out.row("", "a tenth", "100 pools, 1,000 queues, 1,000 projects", "ratio")
	times := func(name string, small, large time.Duration) { out.row(name, small, large, ratio(large, small)) }
	times("caldera check", tenth.check, full.check)
	times("caldera plan", tenth.plan, full.plan)
	times("the program's CPU time in a preview", tenth.program.CPU, full.program.CPU)
	out.row("the program's peak memory", tenth.program.Peak, full.program.Peak, ratio(full.program.Peak, tenth.program.Peak))
	times("the whole preview, with the engine", tenth.preview, full.preview)
	return nil
}

func measureStack(ctx context.Context, caldera, stack string) (c costs, err error) {
	// Even in a preview the engine serializes the whole state after each step, which takes quadratic time.
	env, err := rehearsal.Start(ctx, rehearsal.Options{Stack: stack, Prebuilt: true, Env: []string{"PULUMI_SKIP_CHECKPOINTS=true"}})
	if err != nil {
		return c, err
	}
	defer env.Close()
	timed := func(runs int, name string, args ...string) time.Duration {
		took, failure := median(runs, func() error {
			_, err := proc.Output(env.Command(ctx, name, args...))
			return err
		})
		err = errors.Join(err, failure)
		return took
	}
	c.check, c.plan = timed(21, caldera, "check", env.StackFile), timed(21, caldera, "plan", env.StackFile)

	program := filepath.Join(env.Dir, "bin", "program")
	if err := meter(program); err != nil {
		return c, err
	}
	if c.preview = timed(3, "pulumi", "preview"); err != nil {
		return c, err
	}
	c.program, err = lastUsage(program)
	return c, err
}
