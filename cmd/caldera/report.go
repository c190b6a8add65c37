package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"caldera/internal/finding"
	"caldera/internal/page"
)

func (o *findingOutput) addMarkdownFlag(command *cobra.Command) {
	command.Flags().BoolVar(&o.markdown, "markdown", false, "print GitHub's Markdown")
	command.MarkFlagsMutuallyExclusive("json", "markdown")
	if command.Flags().Lookup("github") != nil {
		command.MarkFlagsMutuallyExclusive("github", "markdown")
	}
}

// report is print, followed in the forms that people read by whatever more adds.
func (o *findingOutput) report(command *cobra.Command, found finding.List, more func(*page.Page)) (err error) {
	p := page.New(o.markdown)
	if o.markdown {
		p.Title(tally(found))
		p.List(findingItems(found))
	} else if err = o.print(command, found); o.json || o.github {
		return err
	}
	more(p)
	fmt.Fprint(command.OutOrStdout(), p)
	if found.HasErrors() {
		return errFindings
	}
	return err
}

// findingItems puts the errors first.
func findingItems(found finding.List) (items []string) {
	for _, severity := range []finding.Severity{finding.Error, finding.Warning} {
		for _, f := range found {
			switch {
			case f.Severity != severity:
			case f.Path == "":
				items = append(items, fmt.Sprintf("%s: %s", severity, f.Message))
			default:
				items = append(items, fmt.Sprintf("%s at %s: %s", severity, page.Name(f.Path), f.Message))
			}
		}
	}
	return items
}

// The escapes of GitHub's workflow commands. Line breaks never reach them.
var (
	commandText     = strings.NewReplacer("%", "%25")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// writeAnnotations prints the commands that make GitHub Actions show each finding on its line.
func writeAnnotations(w io.Writer, found finding.List) {
	for _, f := range found {
		message := f.Message
		if f.Path != "" {
			message = f.Path + ": " + message
		}
		fmt.Fprintf(w, "::%s file=%s,line=%d::%s\n",
			f.Severity, commandProperty.Replace(page.Plain(f.File)), f.Line, commandText.Replace(page.Plain(message)))
	}
}
