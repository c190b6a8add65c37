package rehearsal_test

import (
	"os"
	"path/filepath"
	"testing"

	"caldera/rehearsal"
	"caldera/rehearsal/internal/proc"
)

func TestMain(m *testing.M) {
	killAll := proc.AdoptOrphans()
	status := m.Run()
	killAll()
	os.Exit(status)
}

// scene is an environment whose methods fail the test.
type scene struct {
	*rehearsal.Env
	t *testing.T
}

// start makes an environment, with the program prebuilt, that lasts as long as the test. A failure keeps its logs.
func start(t *testing.T, options rehearsal.Options) scene {
	t.Helper()
	skipIfShort(t)
	options.Prebuilt, options.Progress = true, os.Stderr
	env, err := rehearsal.Start(t.Context(), options)
	must(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("the logs are in", env.KeepLogs())
		}
		env.Close()
	})
	return scene{env, t}
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("a rehearsal; run without -short")
	}
}

// in returns the same environment for a subtest.
func (s scene) in(t *testing.T) scene { return scene{s.Env, t} }

func (s scene) setStack(text string) {
	s.t.Helper()
	must(s.t, s.SetStack(s.t.Context(), text))
}

func (s scene) up() string {
	s.t.Helper()
	return s.pulumi("up", "--yes", "--skip-preview")
}

func (s scene) pulumi(args ...string) string {
	s.t.Helper()
	out, err := s.Pulumi(s.t.Context(), args...)
	must(s.t, err)
	return out
}

func (s scene) kubectl(args ...string) string {
	s.t.Helper()
	out, err := s.Kubectl(s.t.Context(), "", args...)
	must(s.t, err)
	return out
}

// inCheckout returns the absolute path of a file of the project.
func inCheckout(t *testing.T, path string) string {
	t.Helper()
	root, err := rehearsal.Checkout()
	must(t, err)
	return filepath.Join(root, path)
}

// projectFile returns the text of a file of the project, such as "Pulumi.aks.yaml".
func projectFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(inCheckout(t, path))
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
