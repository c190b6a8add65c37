package scripts

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestLinters(t *testing.T) {
	scripts, _ := filepath.Glob("*.sh")
	workflows, _ := filepath.Glob("../.github/workflows/*.yml")
	for linter, files := range map[string][]string{"shellcheck": scripts, "actionlint": workflows} {
		t.Run(linter, func(t *testing.T) {
			newJob(t, linter)
			if out, err := exec.Command(linter, files...).CombinedOutput(); err != nil {
				t.Errorf("%v:\n%s", err, out)
			}
		})
	}
}

func TestActionsArePinnedAndForksGetNothing(t *testing.T) {
	files, _ := filepath.Glob("../.github/workflows/*.yml")
	uses := regexp.MustCompile(`uses: [^.\s]\S*`)
	pinned := regexp.MustCompile(`@[0-9a-f]{40}$`)
	for _, file := range append(files, "../.github/actions/setup/action.yml") {
		text, err := os.ReadFile(file)
		var workflow struct {
			On   any
			Jobs map[string]struct {
				If          string
				RunsOn      string `yaml:"runs-on"`
				Secrets     string
				Permissions map[string]string
			}
		}
		if err != nil || yaml.Unmarshal(text, &workflow) != nil {
			t.Fatal("cannot read", file)
		}
		for _, use := range uses.FindAllString(string(text), -1) {
			if !pinned.MatchString(use) {
				t.Errorf("%s: %s is not pinned to a commit", file, use)
			}
		}
		if strings.Contains(string(text), "pull_request_target") {
			t.Errorf("%s: pull_request_target hands secrets to forks", file)
		}
		for name, job := range workflow.Jobs {
			forks := workflow.On == "pull_request" && !strings.Contains(job.If, "head.repo.full_name == github.repository")
			harmless := job.Secrets == "" && !strings.Contains(string(text), "secrets.") && job.RunsOn == "ubuntu-latest" &&
				len(job.Permissions) == 1 && job.Permissions["contents"] == "read"
			if forks && !harmless {
				t.Errorf("%s: %s runs for forks, so it must have a hosted runner, no secret, and only `contents: read`", file, name)
			}
		}
	}
}
