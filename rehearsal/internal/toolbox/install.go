package toolbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"caldera/rehearsal/internal/proc"
)

// installer is one pass over the programs.
type installer struct {
	*Box
	progress    io.Writer
	warned      bool // of the long first build
	condaFailed bool
}

func (in *installer) find(ctx context.Context, p program) (Tool, error) {
	if path, err := exec.LookPath(p.name); err == nil {
		if tool, err := p.check(ctx, path); err == nil {
			return tool, nil
		}
	}
	built, err := in.buildPath(p)
	if err != nil {
		return Tool{}, err
	}
	for _, cached := range []string{filepath.Join(in.condaPrefix(), "bin", p.name), built} {
		if tool, ok := installed(cached); ok {
			return tool, nil
		}
	}
	if _, err := exec.LookPath("micromamba"); err == nil && p.conda != "" && !in.condaFailed {
		tool, err := in.fromConda(ctx, p)
		if err == nil || ctx.Err() != nil {
			return tool, err
		}
		in.condaFailed = true
		fmt.Fprintf(in.progress, "  conda-forge did not supply %s, so it will be built: %v\n", p.name, err)
	}
	tool, err := in.fromSource(ctx, p, built)
	if err != nil {
		return Tool{}, fmt.Errorf("cannot build %s; install it on PATH (docs/rehearsal.md lists the versions): %w", p.name, err)
	}
	return tool, nil
}

// A file beside each cached program holds its checked version. It is written last, so that an interrupted
// installation is done again.
const versionSuffix = ".version"

func installed(path string) (Tool, bool) {
	version, err := os.ReadFile(path + versionSuffix)
	_, missing := os.Stat(path)
	return Tool{path, string(version)}, err == nil && missing == nil && len(version) > 0
}

func (p program) record(ctx context.Context, path string) (Tool, error) {
	tool, err := p.check(ctx, path)
	if err != nil {
		return Tool{}, err
	}
	return tool, os.WriteFile(path+versionSuffix, []byte(tool.Version), 0o644)
}

func condaPackages() []string {
	var packages []string
	for _, p := range clusterPrograms {
		if p.conda != "" && !slices.Contains(packages, p.conda) {
			packages = append(packages, p.conda)
		}
	}
	return packages
}

func (b *Box) condaPrefix() string { return filepath.Join(b.cache, "conda-"+digest(condaPackages())) }

func (in *installer) fromConda(ctx context.Context, p program) (tool Tool, err error) {
	prefix := in.condaPrefix()
	err = withLock(ctx, prefix, func() error {
		complete := filepath.Join(prefix, "complete")
		if _, err := os.Stat(complete); err != nil {
			fmt.Fprintf(in.progress, "  installing %s from conda-forge\n", strings.Join(condaPackages(), ", "))
			if err := os.RemoveAll(prefix); err != nil {
				return err
			}
			args := []string{"create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"}
			if _, err := proc.Output(proc.Command(ctx, "micromamba", append(args, condaPackages()...)...)); err != nil {
				return err
			}
		}
		if tool, err = p.record(ctx, filepath.Join(prefix, "bin", p.name)); err != nil {
			return err
		}
		return os.WriteFile(complete, nil, 0o644)
	})
	return tool, err
}

// buildPath changes with the pinned source, so that a new pin is a new build.
func (b *Box) buildPath(p program) (string, error) {
	pins, err := os.ReadFile(filepath.Join(b.module, "tools", p.module, "go.mod"))
	return filepath.Join(b.cache, "built", digest(string(pins), p.pkg, p.ldflags), p.name), err
}

func (in *installer) fromSource(ctx context.Context, p program, path string) (tool Tool, err error) {
	if !in.warned {
		in.warned = true
		fmt.Fprintf(in.progress, "  building programs into %s: the first time, this can take 20 minutes or more\n", in.cache)
	}
	err = withLock(ctx, path, func() error {
		var done bool
		if tool, done = installed(path); done {
			return nil
		}
		start := time.Now()
		// Without optimisation the build takes less than half as long, and the programs are fast enough.
		// The standard library is left alone, so that it is shared with every other build.
		err := goCommand(ctx, filepath.Join(in.module, "tools", p.module), "build", "-trimpath", "-buildvcs=false",
			"-gcflags=all=-N -l -dwarf=false", "-gcflags=std=", "-ldflags=-s -w "+p.ldflags, "-o", path, p.pkg)
		if err != nil {
			return err
		}
		fmt.Fprintf(in.progress, "  built %s in %.0f s\n", p.name, time.Since(start).Seconds())
		tool, err = p.record(ctx, path)
		return err
	})
	return tool, err
}

// VolcanoChart returns the folder of Volcano's chart, in the module that its programs are built from.
func (b *Box) VolcanoChart(ctx context.Context) (string, error) {
	cmd := proc.Command(ctx, "go", "mod", "download", "-json", "volcano.sh/volcano")
	cmd.Dir = filepath.Join(b.module, "tools", "cluster")
	out, err := proc.Output(cmd)
	if err != nil {
		return "", fmt.Errorf("locating Volcano's source: %w", err)
	}
	var module struct{ Dir string }
	err = json.Unmarshal([]byte(out), &module)
	return filepath.Join(module.Dir, "installer", "helm", "chart", "volcano"), err
}

func goCommand(ctx context.Context, dir string, args ...string) error {
	work, err := os.MkdirTemp("", "caldera-build-") // Go leaves its own behind when it is killed
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	cmd := proc.Command(ctx, "go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOGC=300", "GOTMPDIR="+work)
	_, err = proc.Output(cmd)
	return err
}

// withLock runs work while no other process works on path.
func withLock(ctx context.Context, path string, work func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	lock, err := os.Create(path + ".lock")
	if err != nil {
		return err
	}
	defer lock.Close()
	for {
		err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return work()
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return fmt.Errorf("locking %s: %w", lock.Name(), err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}
