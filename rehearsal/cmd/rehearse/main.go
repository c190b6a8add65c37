// Command rehearse takes one stack through a whole life without a cloud: preview, up, a gang job, a command of the
// user's, and destroy. It reads STACK, RUN and CHARTS from the environment; docs/rehearsal.md describes them.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"caldera/rehearsal"
	"caldera/rehearsal/internal/proc"
)

const (
	exitFailed      = 1
	exitWrongCall   = 2
	exitInterrupted = 130
)

func main() { os.Exit(proc.Main(rehearse)) }

func rehearse(ctx context.Context) int {
	options, err := readStack(cmp.Or(os.Getenv("STACK"), "aks"))
	if err != nil {
		fmt.Fprintln(os.Stderr, "rehearse:", err)
		return exitWrongCall
	}
	options.Charts, options.Progress = os.Getenv("CHARTS"), os.Stdout
	r := &run{options: options, command: os.Getenv("RUN")}
	defer r.close()

	fmt.Printf("Rehearsing stack %s. The clouds and the nodes are simulated: no container runs.\n", options.StackName)
	begin := time.Now()
	for _, step := range r.steps() {
		start := time.Now()
		result, err := step.do(ctx)
		if ctx.Err() != nil {
			fmt.Fprintf(os.Stderr, "Interrupted at step %q; cleaning up.\n", step.name)
			return exitInterrupted
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "FAILED at step %q: %v\n", step.name, err)
			if r.env != nil {
				fmt.Fprintln(os.Stderr, "Its log is", filepath.Join(r.env.KeepLogs(), step.log))
			}
			return exitFailed
		}
		fmt.Printf("%-13s %5.1f s  %s\n", step.name, time.Since(start).Seconds(), result)
	}
	fmt.Printf("The rehearsal passed in %.0f s.\n", time.Since(begin).Seconds())
	return 0
}

var notInStackName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// readStack takes a stack file's path, or the name of a stack at the top of the project or among its examples.
func readStack(stack string) (rehearsal.Options, error) {
	root, err := rehearsal.Checkout()
	if err != nil {
		return rehearsal.Options{}, err
	}
	file := "Pulumi." + stack + ".yaml"
	folders := []string{root, filepath.Join(root, "examples", "stacks")}
	for _, path := range []string{filepath.Join(folders[0], file), filepath.Join(folders[1], file), stack} {
		if text, err := os.ReadFile(path); err == nil {
			return rehearsal.Options{Stack: string(text), StackName: stackName(path)}, nil
		}
	}
	var names []string
	for _, folder := range folders {
		paths, _ := filepath.Glob(filepath.Join(folder, "Pulumi.*.yaml"))
		for _, path := range paths {
			names = append(names, stackName(path))
		}
	}
	return rehearsal.Options{}, fmt.Errorf("STACK=%s is neither a readable file nor one of: %s", stack, strings.Join(names, ", "))
}

func stackName(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return notInStackName.ReplaceAllString(strings.TrimPrefix(name, "Pulumi."), "-")
}
