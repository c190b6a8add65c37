package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"caldera/rehearsal"
	"caldera/rehearsal/internal/proc"
)

func init() { register("build", benchBuild) }

// benchBuild builds each program with Pulumi's flags, from an empty cache of its own. Downloads are not timed.
func benchBuild(ctx context.Context, out *table) error {
	root, err := rehearsal.Checkout()
	if err != nil {
		return err
	}
	empty, err := emptyProject()
	if err != nil {
		return err
	}
	out.row("cold build of", "time", "ratio", "peak memory")
	var baseline time.Duration
	for _, program := range []struct{ name, dir string }{
		{"the Pulumi SDK alone", empty}, {"the program", root}, {"cmd/caldera", filepath.Join(root, "cmd", "caldera")},
	} {
		took, peak, err := coldBuild(ctx, program.dir)
		if err != nil {
			return fmt.Errorf("%s: %w", program.name, err)
		}
		if baseline == 0 {
			baseline = took
		}
		out.row(program.name, took, ratio(took, baseline), peak)
	}
	return nil
}

func coldBuild(ctx context.Context, dir string) (took time.Duration, peak memory, err error) {
	cache, err := os.MkdirTemp("", "caldera-bench-")
	if err != nil {
		return 0, 0, err
	}
	defer os.RemoveAll(cache)
	download := proc.Command(ctx, "go", "list", "-deps", ".")
	build := proc.Command(ctx, "go", "build", "-trimpath", "-ldflags", "-w -s", "-o", filepath.Join(cache, "program"), ".")
	download.Dir, build.Dir, build.Env = dir, dir, append(os.Environ(), "GOCACHE="+cache, "GOTMPDIR="+cache)
	if _, err := proc.Output(download); err != nil {
		return 0, 0, err
	}

	start, ended := time.Now(), make(chan error, 1)
	go func() {
		_, err := proc.Output(build)
		ended <- err
	}()
	for {
		select {
		case err := <-ended:
			return time.Since(start), peak, err
		case <-time.After(250 * time.Millisecond):
			peak = max(peak, residentBelow(os.Getpid()))
		}
	}
}

// residentBelow adds up the memory of a process's descendants, since several compilers run at once.
func residentBelow(parent int) (sum memory) {
	for _, pid := range proc.Children(parent) {
		statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
		if fields := strings.Fields(string(statm)); len(fields) > 1 {
			pages, _ := strconv.Atoi(fields[1])
			sum += memory(pages * os.Getpagesize())
		}
		sum += residentBelow(pid)
	}
	return sum
}
