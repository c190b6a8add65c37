package rehearsal_test

import (
	"encoding/pem"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"caldera/rehearsal"
)

// output runs a command in dir, and returns what it printed. It must succeed.
func output(t *testing.T, dir string, cmd *exec.Cmd) string {
	t.Helper()
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func mentions(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

// goInstall installs caldera as the README says to, and returns its path.
func goInstall(t *testing.T) string {
	t.Helper()
	bin := t.TempDir()
	install := exec.Command("go", "install", "./cmd/caldera")
	install.Env = append(os.Environ(), "GOBIN="+bin)
	output(t, inCheckout(t, "."), install)
	return filepath.Join(bin, "caldera")
}

func TestInstallWithGo(t *testing.T) {
	t.Parallel()
	caldera := goInstall(t)
	const complete = `source <("$0" completion bash) && complete -p caldera && "$0" __complete pl && "$0" __complete plan --m`
	mentions(t, output(t, t.TempDir(), exec.Command("bash", "-c", complete, caldera)), "__start_caldera", "plan\t", "--markdown\t")
}

func TestInstallFromTheArchive(t *testing.T) {
	t.Parallel()
	skipIfShort(t)
	elsewhere := t.TempDir()
	archive := output(t, elsewhere, exec.Command(inCheckout(t, "scripts/dist.sh"), elsewhere))
	output(t, elsewhere, exec.Command("tar", "-xzf", strings.TrimSpace(archive)))
	project := filepath.Join(elsewhere, "caldera")
	mentions(t, output(t, project, exec.Command("ls")), "caldera.schema.json", "Pulumi.aks.yaml", "Pulumi.talos.yaml")
	mentions(t, output(t, project, exec.Command(filepath.Join(project, "bin/caldera"), "check")), "0 errors")
	if _, err := os.Stat(filepath.Join(project, "go.mod")); err == nil {
		t.Error("the archive holds the source, so this test cannot show that nothing is compiled")
	}

	stack, err := os.ReadFile(filepath.Join(project, "Pulumi.ovh.yaml"))
	must(t, err)
	s := start(t, rehearsal.Options{Project: project, Stack: string(stack), NoCluster: true})
	s.up()
	if pools := s.World.Pools(); len(pools) != 2 {
		t.Errorf("deployed %v", pools)
	}
}

func TestInstallWithPulumiNew(t *testing.T) {
	t.Parallel()
	s := start(t, rehearsal.Options{Stack: sampleStack(t, "ovh"), NoCluster: true})
	caldera := goInstall(t)
	url, certificate := serveCheckout(t)
	create := func(source, name string, answers ...string) (dir string) {
		dir = t.TempDir()
		cmd := s.Command(t.Context(), "pulumi", append([]string{"new", source, "--yes", "--name", name, "--stack", "dev"}, answers...)...)
		cmd.Env = append(cmd.Env, "SSL_CERT_FILE="+certificate)
		output(t, dir, cmd)
		mentions(t, output(t, dir, exec.Command(caldera, "check")), "0 errors")
		return dir
	}

	fromGit := create(url, "7.Batch_team", "-c", "cloud=ovh", "-c", "cluster:region=GRA11", "-c", "cluster:flavor=b3-16")
	mentions(t, output(t, fromGit, exec.Command(caldera, "plan", "Pulumi.dev.yaml")), "c7-Batch_team-dev: OVH", "b3-16  2 to 4")

	// Only this one deploys, since each project links the program anew.
	fromPath := create(inCheckout(t, "."), "acme")
	mentions(t, output(t, fromPath, s.Command(t.Context(), "pulumi", "up", "--yes", "--skip-preview")), "acme-dev")
	if pools := s.World.Pools(); len(pools) != 1 || pools[0].Count != 2 {
		t.Errorf("deployed %v", pools)
	}
}

// serveCheckout serves the working tree as a git repository on loopback, and returns its URL and certificate file.
func serveCheckout(t *testing.T) (url, certificate string) {
	t.Helper()
	root := t.TempDir()
	const commit = `git init -q -b main "$1" && cd "$1" && git --work-tree="$0" add -A &&
		git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm template`
	output(t, root, exec.Command("sh", "-c", commit, inCheckout(t, "."), "team/caldera.git"))
	git, err := exec.LookPath("git")
	must(t, err)
	server := httptest.NewTLSServer(&cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"},
	})
	t.Cleanup(server.Close)
	certificate = filepath.Join(root, "certificate.pem")
	must(t, os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	return server.URL + "/team/caldera.git", certificate
}
