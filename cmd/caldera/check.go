package main

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"caldera/internal/check"
	"caldera/internal/finding"
)

func checkCommand() *cobra.Command {
	var out findingOutput
	command := &cobra.Command{
		Use:   "check [FILE...]",
		Short: "Report every mistake in stack files",
		Long: "Check reports every mistake in the stack files, each with its line and a fix, by the rules of `pulumi up`.\n" +
			"With no file named, it checks every Pulumi.*.yaml in this folder.\n\n" +
			"Exit status: 0 with no error, 1 with any, 2 for a wrong call.",
		Example: "  caldera check\n  caldera check --json Pulumi.prod.yaml",
		RunE: func(command *cobra.Command, files []string) error {
			if len(files) == 0 {
				files = stackFilesHere()
			}
			if len(files) == 0 {
				return errors.New("there is no Pulumi.*.yaml in this folder; name a stack file")
			}
			return out.print(command, checkFiles(files))
		},
	}
	out.addFlags(command)
	return command
}

// checkFiles reports a mistake in a Pulumi.yaml once, however many stacks share it.
func checkFiles(files []string) finding.List {
	var all finding.List
	seen := map[finding.Finding]bool{}
	for _, file := range files {
		_, found := check.File(file)
		for _, f := range found {
			if !seen[f] {
				seen[f] = true
				all = append(all, f)
			}
		}
	}
	return all
}

// stackFilesHere leaves out Pulumi.<stack>.deploy.yaml, which holds a stack's deployment settings.
func stackFilesHere() []string {
	long, _ := filepath.Glob("Pulumi.*.yaml") // The patterns are well formed.
	short, _ := filepath.Glob("Pulumi.*.yml")
	return slices.DeleteFunc(append(long, short...), func(file string) bool {
		settings, _ := filepath.Match("Pulumi.*.deploy.y*ml", file)
		return settings
	})
}
