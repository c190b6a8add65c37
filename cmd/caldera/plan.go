package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"caldera/internal/check"
	"caldera/internal/page"
	"caldera/internal/plan"
)

func planCommand() *cobra.Command {
	var out findingOutput
	command := &cobra.Command{
		Use:   "plan FILE",
		Short: "Show a stack's capacity, quota, address use, shares and cost",
		Long: "Plan works out what a stack file gives and costs, idle and at peak. In Markdown it adds a diagram.\n" +
			"A file with errors has no plan: the errors are printed instead.\n\n" +
			"Exit status: 0 with no error, 1 with any, 2 for a wrong call.",
		Example: "  caldera plan Pulumi.prod.yaml\n  caldera plan --json Pulumi.prod.yaml | jq .costs",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, files []string) error {
			stack, found := check.File(files[0])
			if found.HasErrors() {
				return out.report(command, errorsOf(found), func(*page.Page) {})
			}
			if out.json {
				return writeJSON(command.OutOrStdout(), plan.New(stack))
			}
			p := page.New(out.markdown)
			plan.New(stack).Write(p)
			_, err := fmt.Fprint(command.OutOrStdout(), p)
			return err
		},
	}
	command.Flags().BoolVar(&out.json, "json", false, "print the plan as one JSON object")
	out.addMarkdownFlag(command)
	return command
}
