// Package scripts tests the workflows' scripts, with the real caldera and stand-ins for pulumi and gh.
package scripts

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const stack = `config:
  cloud: aks
  cluster: {region: westeurope, version: "1.35"}
  nodePools:
    system: {size: Standard_D4ds_v5, min: 2, max: 3}
`

// bin holds the caldera that the scripts run.
var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "caldera-scripts-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	if out, err := exec.Command("go", "build", "-trimpath", "-o", bin, "../cmd/caldera").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, out))
	}
	m.Run()
}

// job is the folder of one run of a workflow.
type job struct {
	*testing.T
	dir string
}

func newJob(t *testing.T, tools ...string) job {
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip("the script needs", tool)
		}
	}
	return job{t, t.TempDir()}
}

func (j job) write(files map[string]string) {
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(j.dir, name), []byte(text), 0o700); err != nil {
			j.Fatal(err)
		}
	}
}

func (j job) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(j.dir, name))
	return string(text)
}

// run runs a shell command, checks its status, and returns what it printed.
func (j job) run(status int, script string) string {
	j.Helper()
	here, _ := os.Getwd()
	command := exec.Command("bash", "-ec", script)
	command.Dir = j.dir
	command.Env = []string{"PATH=" + strings.Join([]string{j.dir, bin, here, os.Getenv("PATH")}, ":"), "HOME=" + j.dir,
		"GITHUB_STEP_SUMMARY=summary.md", "GITHUB_REPOSITORY=owner/name", "GH_TOKEN=token"}
	out, err := command.CombinedOutput()
	if exit := new(exec.ExitError); err != nil && !errors.As(err, &exit) || command.ProcessState.ExitCode() != status {
		j.Fatalf("%s: want status %d, got %v:\n%s", script, status, err, out)
	}
	return string(out)
}

func (j job) expect(text string, wanted ...string) {
	j.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			j.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestReview(t *testing.T) {
	j := newJob(t, "git")
	j.write(map[string]string{"Pulumi.yaml": "name: ours\n", "Pulumi.prod.yaml": stack, "Pulumi.gone.yaml": stack,
		"Pulumi.fixed.yaml": stack + "  network: {nodeSubnet: 10.240.0.1/16}\n"})
	j.run(0, "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm base && rm Pulumi.gone.yaml")

	j.write(map[string]string{"Pulumi.prod.yaml": strings.Replace(stack, "max: 3", "max: 6", 1), "Pulumi.fixed.yaml": stack,
		"Pulumi.<b> $(new).yaml": stack, "Pulumi.prod.deploy.yaml": "settings: {}"})
	j.run(0, "review.sh HEAD")
	j.expect(j.read("summary.md"), "## Stack prod\n\n### 0 errors, 0 warnings", "495 → 990 (+495)", "```mermaid",
		"## Stack ?b????new?\n\nThis stack is new", "## Stack fixed\n\nThe base's version has errors", "## Stack gone\n\nIts file is gone")

	j.write(map[string]string{"Pulumi.prod.yaml": stack + "  network: {policy: calico}\n"})
	j.expect(j.run(1, "review.sh HEAD"), "::error file=Pulumi.prod.yaml,line=6::network.policy: changing")
	j.write(map[string]string{"Pulumi.prod.yaml": stack, "Pulumi.new.yaml": stack + "  volcan: {replicas: 2}\n"})
	j.expect(j.run(1, "review.sh HEAD"), "::error file=Pulumi.new.yaml,line=6::volcan: ")
	j.write(map[string]string{"Pulumi.new.yaml": stack, "Pulumi.yaml": "name: renamed\n"})
	j.expect(j.run(1, "review.sh HEAD"), `changing "ours-prod" to "renamed-prod"`)
}

// The stand-in for gh lists two pages of comments, and logs each write with its body.
const gh = `#!/usr/bin/env bash
if [[ $2 == --paginate ]]; then cat comments.json; exit; fi
{ echo "$4 $5"; cat "${7#body=@}"; } >written
`

func TestPreviewKeepsOneCommentForEachStack(t *testing.T) {
	j := newJob(t, "jq")
	comment := func(id int, login, stack string) string {
		return fmt.Sprintf(`[{"id": %d, "user": {"login": %q}, "body": "<!-- caldera preview of %s -->\nold"}]`, id, login, stack)
	}
	others := comment(1, "someone", "org/prod") + comment(2, "github-actions[bot]", "org/prod2")
	j.write(map[string]string{"gh": gh, "comments.json": others,
		"pulumi": "#!/bin/sh\necho \"$* token=$GH_TOKEN.\" >called; echo '{\"changeSummary\": {\"same\": 1}}'"})
	j.run(0, "preview.sh org/prod 7")
	j.expect(j.read("written"), "POST repos/owner/name/issues/7/comments\n<!-- caldera preview of org/prod -->\n", "No changes")
	j.expect(j.read("called"), "preview --json --non-interactive --stack org/prod token=.")

	j.write(map[string]string{"comments.json": others + comment(3, "github-actions[bot]", "org/prod"), "pulumi": "#!/bin/sh\nexit 255"})
	j.run(1, "preview.sh org/prod 7")
	j.expect(j.read("written"), "PATCH repos/owner/name/issues/comments/3\n", "The preview failed")
	j.expect(j.run(2, "preview.sh 'a -->' 7"), "CALDERA_STACKS")
}
