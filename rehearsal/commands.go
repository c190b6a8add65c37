package rehearsal

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"caldera/rehearsal/internal/proc"
	"caldera/rehearsal/internal/toolbox"
	"caldera/rehearsal/simcloud"
)

//go:embed kubelogin.sh
var kubelogin []byte

// inherited are the only variables of the user's that a command sees, besides Go's settings.
var inherited = []string{
	"TERM", "COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "TZ", "USER", "SHELL", "EDITOR", "PAGER",
	"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR",
}

// goSettings keeps Go's caches and settings, which would otherwise move with HOME.
var goSettings = sync.OnceValues(func() ([]string, error) {
	out, err := proc.Output(exec.Command("go", "env", "-json",
		"GOCACHE", "GOMODCACHE", "GOPATH", "GOENV", "GOFLAGS", "GOPROXY", "GOSUMDB", "GOTOOLCHAIN", "CGO_ENABLED"))
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	var values map[string]string
	err = json.Unmarshal([]byte(out), &values)
	var settings []string
	for name, value := range values {
		settings = append(settings, name+"="+value)
	}
	return settings, err
})

func (e *Env) path(name ...string) string { return filepath.Join(e.scratch, filepath.Join(name...)) }

// prepareFolders lays the scratch folder out, with the programs in its bin, and settles the commands' environment.
func (e *Env) prepareFolders(ctx context.Context) error {
	box, err := sharedBox()
	if err != nil {
		return err
	}
	for _, dir := range []string{"bin", "logs", "project", "state", "tmp", "home/.config/go/telemetry"} {
		err = errors.Join(err, os.MkdirAll(e.path(dir), 0o700))
	}
	if err != nil {
		return err
	}
	if e.tools, err = box.Tools(ctx, !e.options.NoCluster, e.options.Progress); err != nil {
		return err
	}
	for _, name := range []string{toolbox.Pulumi, toolbox.LanguageHost, toolbox.KubernetesProvider, toolbox.Kubectl} {
		if tool, ok := e.tools[name]; ok {
			err = errors.Join(err, os.Symlink(tool.Path, e.path("bin", name)))
		}
	}
	return errors.Join(err, e.setEnviron(), writeExecutable(e.path("bin", "kubelogin"), kubelogin),
		// In a new home, Go would start a process of its own to tend its telemetry.
		os.WriteFile(e.path("home/.config/go/telemetry/mode"), []byte("off"), 0o600))
}

func (e *Env) setEnviron() error {
	e.environ = []string{
		"PATH=" + e.path("bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + e.path("home"),
		"TMPDIR=" + e.path("tmp"),
		"KUBECONFIG=" + e.path("kubeconfig"),
		"STACK_FILE=" + e.StackFile,
		"PULUMI_HOME=" + e.path("home", ".pulumi"),
		"PULUMI_BACKEND_URL=file://" + e.path("state"),
		"PULUMI_CONFIG_PASSPHRASE=" + passphrase,
		"PULUMI_SKIP_UPDATE_CHECK=true",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
		"OVH_ENDPOINT=ovh-eu",
		"OVH_APPLICATION_KEY=simulated",
		"OVH_APPLICATION_SECRET=simulated",
		"OVH_CONSUMER_KEY=simulated",
		"OVH_CLOUD_PROJECT_SERVICE=" + simcloud.OVHProject,
	}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			e.environ = append(e.environ, name+"="+value)
		}
	}
	settings, err := goSettings()
	e.environ = append(e.environ, settings...)
	return err
}

// Command returns a command that starts in the project, with the rehearsal's programs and variables, in a process
// group of its own. The end of ctx kills it.
func (e *Env) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	if path, err := exec.LookPath(e.path("bin", name)); err == nil {
		name = path
	}
	cmd := proc.Command(ctx, name, args...)
	cmd.Dir, cmd.Env = e.Dir, slices.Concat(e.environ, e.options.Env)
	return cmd
}

// Pulumi runs the CLI, and returns what it printed on both streams. An error ends with its diagnostics.
func (e *Env) Pulumi(ctx context.Context, args ...string) (string, error) {
	out, err := e.Command(ctx, toolbox.Pulumi, append([]string{"--non-interactive"}, args...)...).CombinedOutput()
	if !slices.Contains(args, "--show-secrets") {
		e.log("pulumi.log", "$ pulumi %s\n%s\n", strings.Join(args, " "), out)
	}
	if err != nil {
		err = fmt.Errorf("pulumi %s: %w\n%s", args[0], err, proc.Tail(Diagnostics(string(out))))
	}
	return string(out), err
}

var (
	diagnostics  = regexp.MustCompile(`(?ms)^Diagnostics:\n(.*?)(?:^Outputs:|^Resources:|\z)`)
	aboutPlugins = regexp.MustCompile(`(?m)^.*(from \$PATH at|plugin \S+ is expected to have version).*\n`)
)

// Diagnostics cuts Pulumi's output down to its warnings and errors, without those about the rehearsal's own plugins.
// Output that has no such section is left whole.
func Diagnostics(out string) string {
	if match := diagnostics.FindStringSubmatch(out); match != nil {
		out = match[1]
	}
	return aboutPlugins.ReplaceAllString(out, "")
}

// Up deploys the stack, without a preview.
func (e *Env) Up(ctx context.Context) (string, error) {
	return e.Pulumi(ctx, "up", "--yes", "--skip-preview")
}

// Destroy deletes the stack's resources, protected or not.
func (e *Env) Destroy(ctx context.Context) (string, error) {
	return e.Pulumi(ctx, "destroy", "--yes", "--skip-preview", "--ignore-protect")
}

// Outputs returns the stack's outputs, with its secrets in the clear.
func (e *Env) Outputs(ctx context.Context) (map[string]any, error) {
	out, err := e.Command(ctx, toolbox.Pulumi, "stack", "output", "--json", "--show-secrets").Output()
	if err != nil {
		return nil, fmt.Errorf("pulumi stack output: %w", err)
	}
	var outputs map[string]any
	err = json.Unmarshal(out, &outputs)
	return outputs, err
}

// ExportKubeconfig writes the stack's kubeconfig to the file that the commands' KUBECONFIG names, and returns the
// stack's outputs.
func (e *Env) ExportKubeconfig(ctx context.Context) (map[string]any, error) {
	outputs, err := e.Outputs(ctx)
	if kubeconfig, ok := outputs["kubeconfig"].(string); ok {
		err = os.WriteFile(e.path("kubeconfig"), []byte(kubeconfig), 0o600)
	}
	return outputs, err
}

// Kubectl runs kubectl as the newest cluster's administrator, with input on its standard input, and returns its
// standard output. An error ends with what it printed.
func (e *Env) Kubectl(ctx context.Context, input string, args ...string) (string, error) {
	current := e.Cluster()
	if current == nil {
		return "", errors.New("kubectl: there is no cluster")
	}
	cmd := e.Command(ctx, toolbox.Kubectl, append([]string{"--kubeconfig=" + current.KubeconfigFile()}, args...)...)
	cmd.Stdin = strings.NewReader(input)
	out, err := proc.Output(cmd)
	if err != nil {
		err = fmt.Errorf("kubectl %s: %w", strings.Join(args, " "), err)
	}
	return out, err
}

func (e *Env) log(name, format string, args ...any) {
	if file, err := os.OpenFile(filepath.Join(e.Logs, name), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintf(file, format, args...)
		file.Close()
	}
}
