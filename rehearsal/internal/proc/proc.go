// Package proc runs child processes so that none outlives the rehearsal.
package proc

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

// Command is exec.CommandContext for a process in a group of its own, which the end of ctx kills whole.
func Command(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.SysProcAttr = attributes()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 2 * time.Second // a grandchild may still hold the output open
	return cmd
}

// Output runs cmd and returns its standard output. An error ends with what the command printed last.
func Output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return stdout.String(), fmt.Errorf("%w\n%s", err, Tail(stdout.String()+stderr.String()))
	}
	return stdout.String(), nil
}

// Tail returns as many of the last lines as belong in an error.
func Tail(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-40):], "\n")
}

// Main runs a command's work with a context that Ctrl-C ends, then kills whatever the work left behind.
func Main(work func(context.Context) int) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// With a handler, a closed standard output is a failed write and not an exit without clean-up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	defer AdoptOrphans()()
	return work(ctx)
}

// Daemon is a process that runs until it is stopped.
type Daemon struct {
	log    string
	cancel context.CancelFunc
	done   chan struct{}
}

// Start runs a daemon in dir with only the given environment, and appends its output to the file log.
func Start(dir, log string, env []string, path string, args ...string) (*Daemon, error) {
	out, err := os.OpenFile(log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	defer out.Close()
	ctx, cancel := context.WithCancel(context.Background())
	cmd := Command(ctx, path, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, out, out
	cmd.Env = append([]string{"HOME=" + dir, "TMPDIR=" + dir}, env...)
	if err := cmd.Start(); err != nil {
		cancel()
		return nil, err
	}
	d := &Daemon{log: log, cancel: cancel, done: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(d.done)
	}()
	return d, nil
}

// Err is nil while the daemon runs.
func (d *Daemon) Err() error {
	select {
	case <-d.done:
		return fmt.Errorf("a process has exited; its log is %s", d.log)
	default:
		return nil
	}
}

// Stop kills the daemon and waits for it. Its data is scratch, so there is nothing to shut down for.
func (d *Daemon) Stop() {
	d.cancel()
	<-d.done
}

// FreeAddress picks a loopback address for a daemon to listen on. The port lies below the range that the system
// gives to outgoing connections, so that none of them takes it first.
func FreeAddress() (host, port string, err error) {
	for range 100 {
		var listener net.Listener
		if listener, err = net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", 12000+rand.IntN(20000))); err == nil {
			defer listener.Close()
			return net.SplitHostPort(listener.Addr().String())
		}
	}
	return "", "", fmt.Errorf("no free port on loopback: %w", err)
}
