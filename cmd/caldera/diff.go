package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"caldera/internal/change"
	"caldera/internal/check"
	"caldera/internal/finding"
	"caldera/internal/page"
	"caldera/internal/plan"
)

func diffCommand() *cobra.Command {
	var out findingOutput
	command := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say what a change to a stack file replaces, destroys and costs",
		Long: "Diff judges the change from one version of a stack file to another, by the rules that `pulumi up` applies\n" +
			"to what is deployed. Both files stand for NEW's stack. Secrets and chart values are not compared.\n\n" +
			"Exit status: 0 with no error, 1 with any, 2 for a wrong call.",
		Example: "  caldera diff <(git show main:Pulumi.prod.yaml) Pulumi.prod.yaml",
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, files []string) error {
			old, next := check.OpenAs(files[0], homeOfOld(files[0], files[1])), check.Open(files[1])
			return out.report(command, judgeFiles(files[0], old, next), func(p *page.Page) {
				if !old.Findings.HasErrors() && !next.Findings.HasErrors() {
					plan.WriteDelta(p, plan.New(old.Spec), plan.New(next.Spec))
					writeEdits(p, change.Paths(old.Spec, next.Spec))
				}
			})
		},
	}
	out.addFlags(command)
	out.addMarkdownFlag(command)
	return command
}

// homeOfOld gives the old file the new one's stack name, from which other names are derived.
// It keeps its own Pulumi.yaml, if it has one: renaming the project is a change too.
func homeOfOld(old, next string) string {
	for _, project := range []string{"Pulumi.yaml", "Pulumi.yml"} {
		if _, err := os.Stat(filepath.Join(filepath.Dir(old), project)); err == nil {
			return filepath.Join(filepath.Dir(old), filepath.Base(next))
		}
	}
	return next
}

// judgeFiles returns the new file's errors or else the judgement, as the program does. The old file's errors count
// only if it cannot be read at all, since the change may well be their fix.
func judgeFiles(oldPath string, old, next check.StackFile) finding.List {
	found, oldErrors := errorsOf(next.Findings), errorsOf(old.Findings)
	if old.Spec.Cloud == "" {
		return append(oldErrors, found...)
	}
	if len(found) > 0 {
		return found
	}
	if len(oldErrors) > 0 {
		found.Warnf("", "%s has %s, so it may never have been deployed, and this comparison may mislead; see `caldera check`",
			oldPath, page.Count(len(oldErrors), "error"))
	}
	return next.Place(append(found, change.Judge(old.Spec, next.Spec)...))
}

func errorsOf(found finding.List) finding.List {
	return slices.DeleteFunc(slices.Clone(found), func(f finding.Finding) bool { return f.Severity != finding.Error })
}

func writeEdits(p *page.Page, paths []string) {
	const shown = 20
	var names []string
	for _, path := range paths[:min(shown, len(paths))] {
		names = append(names, page.Name(path))
	}
	if len(paths) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(paths)-shown))
	}
	if len(paths) == 0 {
		names = []string{"none"}
	}
	p.Text("Keys that differ: " + strings.Join(names, ", ") + ". Secrets and chart values are not compared.")
}
