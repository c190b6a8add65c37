package rehearsal

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"go.yaml.in/yaml/v3"
)

// copyProject copies the project, so that nothing writes to the original, and puts its built program in place.
func (e *Env) copyProject(ctx context.Context) error {
	text, err := os.ReadFile(filepath.Join(e.options.Project, "Pulumi.yaml"))
	if err != nil {
		return err
	}
	var project map[string]any
	if err := yaml.Unmarshal(text, &project); err != nil {
		return fmt.Errorf("the project's Pulumi.yaml: %w", err)
	}
	runtime, _ := project["runtime"].(map[string]any)
	options, _ := runtime["options"].(map[string]any)
	if options["binary"] != nil {
		return copyTree(e.options.Project, e.Dir, "rehearsal")
	}
	if err := copyTree(e.options.Project, e.Dir, "rehearsal", "bin", "dist"); err != nil {
		return err
	}
	target, _ := options["buildTarget"].(string)
	if e.options.Prebuilt {
		target = "bin/program"
		project["runtime"] = map[string]any{"name": "go", "options": map[string]any{"binary": target}}
		if text, err = yaml.Marshal(project); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(e.Dir, "Pulumi.yaml"), text, 0o600); err != nil {
			return err
		}
	}
	return e.placeProgram(ctx, target)
}

// placeProgram puts the cached build at target, where the language host's own `go build` finds it up to date.
func (e *Env) placeProgram(ctx context.Context, target string) error {
	if !filepath.IsLocal(target) {
		return nil
	}
	box, err := sharedBox()
	if err != nil {
		return err
	}
	built, err := box.Program(ctx, e.options.Project, e.options.Progress)
	if err != nil {
		return err
	}
	target = filepath.Join(e.Dir, target)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	_ = os.Remove(target)
	if os.Link(built, target) == nil {
		return nil
	}
	return copyFile(built, target)
}

// copyTree leaves out hidden files, the user's stack files, and the named folders at the top.
func copyTree(from, to string, skip ...string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		stack, _ := filepath.Match("Pulumi.*.y*ml", path)
		unwanted := stack || strings.HasPrefix(entry.Name(), ".") || slices.Contains(skip, path)
		switch {
		case entry.IsDir() && unwanted:
			return fs.SkipDir
		case entry.IsDir():
			return os.Mkdir(filepath.Join(to, path), 0o700)
		case unwanted || !entry.Type().IsRegular():
			return nil
		}
		return copyFile(filepath.Join(from, path), filepath.Join(to, path))
	})
}

func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if info.Mode()&0o100 != 0 {
		return writeExecutable(to, content)
	}
	return os.WriteFile(to, content, 0o600)
}

// writeExecutable holds off forks meanwhile: a child that inherited the open file would make it "busy" to run.
func writeExecutable(path string, content []byte) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, content, 0o700)
}
