package main

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"caldera/internal/finding"
)

// findingOutput prints a command's findings, as lines or in the form that a flag asks for.
type findingOutput struct{ json, github, markdown bool }

func (o *findingOutput) addFlags(command *cobra.Command) {
	command.Flags().BoolVar(&o.json, "json", false, "print the findings as one JSON array")
	command.Flags().BoolVar(&o.github, "github", false, "print the findings as GitHub Actions annotations")
	command.MarkFlagsMutuallyExclusive("json", "github")
}

// print writes the findings to standard output, and returns errFindings if one of them is an error.
func (o *findingOutput) print(command *cobra.Command, found finding.List) error {
	if o.json {
		if err := writeJSON(command.OutOrStdout(), append(finding.List{}, found...)); err != nil {
			return err
		}
	} else if o.github {
		writeAnnotations(command.OutOrStdout(), found)
	} else {
		writeFindings(command.OutOrStdout(), found)
		fmt.Fprintln(command.ErrOrStderr(), tally(found))
	}
	if found.HasErrors() {
		return errFindings
	}
	return nil
}

func writeFindings(w io.Writer, found finding.List) {
	for _, f := range found {
		fmt.Fprintln(w, f)
	}
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// tally reads `1 error, 2 warnings`.
func tally(found finding.List) string {
	counts := map[finding.Severity]int{}
	for _, f := range found {
		counts[f.Severity]++
	}
	count := func(severity finding.Severity) string {
		if counts[severity] == 1 {
			return "1 " + string(severity)
		}
		return fmt.Sprintf("%d %ss", counts[severity], severity)
	}
	return count(finding.Error) + ", " + count(finding.Warning)
}
