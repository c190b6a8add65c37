package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"caldera/internal/page"
	"caldera/internal/summary"
)

func summaryCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "summary FILE",
		Short: "Turn `pulumi preview --json` into a short Markdown comment",
		Long: "Summary puts deletes and replacements first, then errors and warnings, then counts. It shows no\n" +
			"property's value, and fits a GitHub comment. With - as FILE, it reads standard input.\n\n" +
			"Exit status: 0 for a whole preview with no error, 1 for any other, 2 for a wrong call.",
		Example: "  pulumi preview --json | caldera summary -",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, files []string) error {
			input := command.InOrStdin()
			if files[0] != "-" {
				file, err := os.Open(files[0])
				if err != nil {
					fmt.Fprintln(command.ErrOrStderr(), "caldera:", page.Plain(err.Error()))
					return errFindings
				}
				defer file.Close()
				input = file
			}
			preview := summary.Read(input)
			fmt.Fprint(command.OutOrStdout(), preview.Markdown())
			if preview.Failed() {
				return errFindings
			}
			return nil
		},
	}
}
