// Package toolbox finds the programs that a rehearsal runs: on PATH, else from conda-forge, else by a Go build.
// What it installs goes into a cache outside the checkout, which rehearsals share under a lock.
package toolbox

import (
	"context"
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"

	"caldera/rehearsal/internal/proc"
)

// LanguageHost is the name of the plugin through which Pulumi runs Go programs.
const LanguageHost = "pulumi-language-go"

// Tool is a program that is ready to run.
type Tool struct{ Path, Version string }

// Box hands out programs, and remembers them for the life of the process.
type Box struct {
	module string // the rehearsal module's folder
	cache  string

	mu    sync.Mutex
	tools map[string]Tool
}

// New returns the Box for the rehearsal module in the given folder.
func New(module string) (*Box, error) {
	cache := os.Getenv("CALDERA_CACHE")
	if cache == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("%w; set CALDERA_CACHE to a folder for the rehearsal's programs", err)
		}
		cache = filepath.Join(base, "caldera")
	}
	cache, err := filepath.Abs(cache)
	if err != nil {
		return nil, err
	}
	return &Box{module: module, cache: cache, tools: map[string]Tool{}}, os.MkdirAll(cache, 0o755)
}

// Tools returns the Pulumi CLI and its language host, and with cluster everything else, by name.
// It tells progress of each installation.
func (b *Box) Tools(ctx context.Context, cluster bool, progress io.Writer) (map[string]Tool, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	wanted := []program{pulumiCLI}
	if cluster {
		wanted = append(wanted, clusterPrograms...)
	}
	setup := &installer{Box: b, progress: progress}
	tools := map[string]Tool{}
	for _, p := range wanted {
		if _, known := b.tools[p.name]; !known {
			tool, err := setup.find(ctx, p)
			if err != nil {
				return nil, err
			}
			b.tools[p.name] = tool
		}
		tools[p.name] = b.tools[p.name]
	}
	host, err := b.languageHost(ctx, tools[Pulumi].Path)
	tools[LanguageHost] = host
	return tools, err
}

// languageHost prefers the real host, which Pulumi's installer puts beside the CLI.
func (b *Box) languageHost(ctx context.Context, cli string) (Tool, error) {
	if resolved, err := filepath.EvalSymlinks(cli); err == nil {
		cli = resolved
	}
	if path, err := exec.LookPath(filepath.Join(filepath.Dir(cli), LanguageHost)); err == nil {
		return Tool{path, "from the CLI's release"}, nil
	}
	path, err := b.buildOnce(ctx, filepath.Join(b.module, "cmd", LanguageHost), io.Discard)
	return Tool{path, "simulated"}, err
}

// Program builds the Go program in dir with Pulumi's own flags, and returns the binary's path. The binary stays in
// the cache, so an unchanged program is not linked again.
func (b *Box) Program(ctx context.Context, dir string, progress io.Writer) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buildOnce(ctx, dir, progress)
}

func (b *Box) buildOnce(ctx context.Context, dir string, progress io.Writer) (string, error) {
	if tool, known := b.tools[dir]; known {
		return tool.Path, nil
	}
	path := filepath.Join(b.cache, "programs", filepath.Base(dir)+"-"+digest(dir))
	if _, err := os.Stat(path); err != nil {
		fmt.Fprintln(progress, "  building the program: the first time, this can take 5 minutes")
	}
	err := withLock(ctx, path, func() error {
		return goCommand(ctx, dir, "build", "-trimpath", "-buildvcs=false", "-ldflags", "-w -s", "-o", path, ".")
	})
	if err != nil {
		return "", fmt.Errorf("building %s: %w", dir, err)
	}
	b.tools[dir] = Tool{Path: path}
	return path, nil
}

// check returns the program at path, if its version will do.
func (p program) check(ctx context.Context, path string) (Tool, error) {
	text, err := p.describe(ctx, path)
	if err != nil {
		return Tool{}, fmt.Errorf("%s: %w", path, err)
	}
	match := regexp.MustCompile(p.accept).FindStringSubmatch(text)
	if match == nil {
		return Tool{}, errors.New(path + " is not of a version that the rehearsal knows")
	}
	return Tool{path, match[1]}, nil
}

func (p program) describe(ctx context.Context, path string) (string, error) {
	if p.probe == nil {
		info, err := buildinfo.ReadFile(path)
		if err != nil {
			return "", err
		}
		return info.String(), nil
	}
	home, err := os.MkdirTemp("", "caldera-probe-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(home)
	// Some kubectl wrappers ask the current cluster which version to be, so the probe sees no user's files.
	cmd := proc.Command(ctx, path, p.probe...)
	cmd.Env = []string{"HOME=" + home, "KUBECONFIG=" + os.DevNull, "PULUMI_SKIP_UPDATE_CHECK=true", "PATH=" + os.Getenv("PATH")}
	return proc.Output(cmd)
}

func digest(parts ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, parts...)))[:12]
}
