package rehearsal_test

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"caldera/rehearsal"
)

// summarize gives a preview to `caldera summary -`.
func summarize(t *testing.T, caldera string, preview []byte, status int) string {
	t.Helper()
	cmd := exec.Command(caldera, "summary", "-")
	cmd.Stdin = bytes.NewReader(preview)
	out, _ := cmd.Output()
	if cmd.ProcessState.ExitCode() != status {
		t.Errorf("want status %d, got %d:\n%s", status, cmd.ProcessState.ExitCode(), out)
	}
	return string(out)
}

func TestSummaryOfRealPreviews(t *testing.T) {
	t.Parallel()
	sample := sampleStack(t, "aks")
	s := start(t, rehearsal.Options{Stack: sample, NoCluster: true})
	caldera := goInstall(t)
	preview := func(t *testing.T, e edits) []byte {
		s.in(t).setStack(e.apply(t, sample))
		out, _ := s.Command(t.Context(), "pulumi", "preview", "--json").Output() // The summary says if it failed.
		return out
	}
	s.up()

	t.Run("resized", func(t *testing.T) {
		whole := preview(t, edits{"nodePools.work.size": "Standard_D16ds_v5", "volcano.queues.ci.weight": 2})
		comment := summarize(t, caldera, whole, 0)
		mentions(t, comment, "### 1 to delete", ", because of `vmSize`; `work")
		shown, _, _ := strings.Cut(comment, "\n#### Warnings")
		if !strings.Contains(projectFile(t, "README.md"), "```markdown\n"+shown+"…\n```") {
			t.Errorf("the README does not show\n%s", shown)
		}
		mentions(t, summarize(t, caldera, whole[:len(whole)-len(whole)/10], 1), "### The preview is cut short")
	})
	t.Run("refused", func(t *testing.T) {
		comment := summarize(t, caldera, preview(t, edits{"network.policy": "calico"}), 1)
		mentions(t, comment, "### The preview failed", "#### Errors", `network.policy: changing "cilium" to "calico"`)
	})
	t.Run("replaced", func(t *testing.T) {
		s.in(t).setStack(edits{"cluster.protect": false}.apply(t, sample))
		s.in(t).up()
		comment := summarize(t, caldera, preview(t, edits{"cluster.protect": false, "network.policy": "calico"}), 0)
		mentions(t, comment, "replace ManagedCluster `cluster`, because of `networkProfile")
		outputs, err := s.Outputs(t.Context())
		must(t, err)
		if password := outputs["registryPassword"].(string); strings.Contains(comment, password) {
			t.Error("the comment shows the registry's password")
		}
	})
}
