package main

import (
	"context"
	"regexp"
	"strings"
	"syscall"

	"caldera/rehearsal"
	"caldera/rehearsal/internal/proc"
)

func init() { register("rehearse", benchRehearse) }

var stepLine = regexp.MustCompile(`(?m)^(\w[\w ]*?) +(\d+\.\d s)`)

// benchRehearse times a warm `make rehearse` of each cloud's sample stack, and shows the steps of the last run.
func benchRehearse(ctx context.Context, out *table) error {
	root, err := rehearsal.Checkout()
	if err != nil {
		return err
	}
	out.row("stack", "median of 3", "steps")
	for _, stack := range []string{"aks", "ovh"} {
		var report string
		took, err := median(3, func() (err error) {
			cmd := proc.Command(ctx, "make", "rehearse", "STACK="+stack, "RUN=", "CHARTS=")
			cmd.Dir = root
			cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) } // so that it cleans up
			report, err = proc.Output(cmd)
			return err
		})
		if err != nil {
			return err
		}
		var steps []string
		for _, match := range stepLine.FindAllStringSubmatch(report, -1) {
			steps = append(steps, match[1]+" "+match[2])
		}
		out.row(stack, took, strings.Join(steps, ", "))
	}
	return nil
}
