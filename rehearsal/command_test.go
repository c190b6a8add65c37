//go:build linux

package rehearsal_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"caldera/rehearsal/internal/proc"
)

// makeRun is one `make rehearse`, with a temporary folder of its own.
type makeRun struct {
	variables   []string
	interruptAt string // press Ctrl-C when a line starts with this
}

// do returns what make printed, after checking that it left nothing behind but, on failure, its logs.
func (r makeRun) do(t *testing.T) (string, error) {
	t.Helper()
	skipIfShort(t)
	tmp, err := os.MkdirTemp("", "make-") // t.TempDir is too long a path for a socket
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(tmp) })
	before := gitStatus(t)

	cmd := proc.Command(t.Context(), "make", append([]string{"rehearse"}, r.variables...)...)
	cmd.Dir = inCheckout(t, ".")
	cmd.Env = append(os.Environ(), "TMPDIR="+tmp, "MAKEFLAGS=", "RUN=", "CHARTS=", "ARM_CLIENT_SECRET=the-user's-own")
	pipe, err := cmd.StdoutPipe()
	must(t, err)
	cmd.Stderr = cmd.Stdout
	must(t, cmd.Start())
	var out strings.Builder
	for lines := bufio.NewScanner(pipe); lines.Scan(); {
		out.WriteString(lines.Text() + "\n")
		if r.interruptAt != "" && strings.HasPrefix(lines.Text(), r.interruptAt) {
			must(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGINT))
		}
	}
	err = cmd.Wait()

	expectNothingLeft(t, tmp)
	if after := gitStatus(t); after != before {
		t.Errorf("git status was\n%s\nand is now\n%s", before, after)
	}
	return out.String(), err
}

// expectNothingLeft relies on TestMain, which makes any orphan a child of this process.
func expectNothingLeft(t *testing.T, tmp string) {
	t.Helper()
	for _, pid := range proc.Children(os.Getpid()) {
		if dir, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", pid)); strings.HasPrefix(dir, tmp) {
			name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid))
			t.Errorf("process %d is left: %s", pid, name)
		}
	}
	entries, err := os.ReadDir(tmp)
	must(t, err)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), "-logs") {
			t.Errorf("%s is left", entry.Name())
		}
	}
}

// gitStatus is empty outside a repository.
func gitStatus(t *testing.T) string {
	out, _ := exec.CommandContext(t.Context(), "git", "--no-optional-locks", "-C", inCheckout(t, "."), "status", "--porcelain").Output()
	return string(out)
}

func expectLines(t *testing.T, out string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)^" + pattern).MatchString(out) {
			t.Errorf("no line matches %q in:\n%s", pattern, out)
		}
	}
}

func TestTwoSampleStacksAtOnce(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	const run = `RUN=kubectl get nodes -o name && pulumi stack --show-name && grep -c "^encryptionsalt" $STACK_FILE && echo "secret: [$ARM_CLIENT_SECRET]"`
	var both sync.WaitGroup // t.Parallel would not promise that they overlap
	for _, stack := range []string{"aks", "ovh"} {
		both.Go(func() {
			t.Run(stack, func(t *testing.T) {
				out, err := makeRun{variables: []string{"STACK=" + stack, run}}.do(t)
				if err != nil {
					t.Fatalf("%v\n%s", err, out)
				}
				expectLines(t, out, `up .* \d+ created`, `gang job .* real Volcano`, `preview again .* \d+ unchanged$`,
					"node/", stack+"$", "1$", `secret: \[\]$`, `destroy .* \d+ deleted`)
			})
		})
	}
	both.Wait()
}

func stackFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my stack.yaml")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return "STACK=" + path
}

func TestFailureNamesItsStepAndLog(t *testing.T) {
	t.Parallel()
	out, err := makeRun{variables: []string{stackFile(t, "config: {cloud: aks, clutser: {}}")}}.do(t)
	if err == nil {
		t.Fatalf("a bad stack passed:\n%s", out)
	}
	expectLines(t, out, `FAILED at step "preview"`, `Its log is \S+`)
	_, rest, _ := strings.Cut(out, "Its log is ")
	path, _, _ := strings.Cut(rest, "\n")
	if log, err := os.ReadFile(path); !strings.Contains(string(log), "clutser") {
		t.Errorf("the log does not name the mistake (%v):\n%s", err, log)
	}
}

func TestFailingRunLeavesNoBackgroundProcess(t *testing.T) {
	t.Parallel()
	registry := stackFile(t, "config: {cloud: none, registry: {kind: external, url: 'https://harbor.example.com', projects: {a: {}}}}")
	out, err := makeRun{variables: []string{registry, "RUN=sleep 600 >/dev/null 2>&1 & exit 3"}}.do(t)
	if err == nil {
		t.Fatalf("a failing RUN passed:\n%s", out)
	}
	expectLines(t, out, `FAILED at step "RUN": exit status 3`)
}

func TestCtrlCLeavesNothing(t *testing.T) {
	t.Parallel()
	out, err := makeRun{variables: []string{"STACK=talos"}, interruptAt: "preview "}.do(t)
	if err == nil {
		t.Fatalf("an interrupted rehearsal passed:\n%s", out)
	}
	expectLines(t, out, `Interrupted at step "up"`)
}
