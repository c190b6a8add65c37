package summary

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"caldera/internal/page"
)

// MaxBytes leaves room for a workflow's own lines in a GitHub comment, which holds 65,536 characters.
const MaxBytes = 60_000

// Markdown returns the comment, in at most MaxBytes. A list that is shortened says how much it leaves out.
func (p Preview) Markdown() string {
	groups := p.changes()
	for most := 400; ; most /= 2 {
		if text := p.write(groups, most); len(text) <= MaxBytes || most == 0 {
			return text
		}
	}
}

// write shows up to most deletes and replacements, and fewer of all that matters less.
func (p Preview) write(groups [actionCount][]change, most int) string {
	out := page.New(true)
	grave, rest := slices.Concat(groups[:create]...), slices.Concat(groups[create:]...)
	out.Title(p.headline(groups))
	if caveat := p.caveat(); caveat != "" {
		out.Text(caveat)
	}
	if len(grave) > 0 {
		out.Heading("Deletes and replacements")
		writeChanges(out, grave, most)
	}
	p.writeMessages(out, "Errors", most/8, "error")
	if p.Failed() {
		// A program that does not compile says why only here.
		p.writeMessages(out, "The program's error output", most/8, "info#err")
	}
	p.writeMessages(out, "Warnings", most/8, "warning")
	if counts := tally(groups, actionCount); len(counts) > 0 {
		if same := p.counts["same"]; same > 0 {
			counts = append(counts, fmt.Sprint(same, " unchanged"))
		}
		out.Text("In all: " + strings.Join(counts, ", ") + ".")
	}
	if len(rest) > 0 {
		out.Fold(page.Count(len(rest), "other change"), func() { writeChanges(out, rest, most/2) })
	}
	return out.String()
}

func (p Preview) headline(groups [actionCount][]change) string {
	switch {
	case p.hasErrors() || errors.Is(p.readError, errNoPreview):
		return "The preview failed"
	case p.readError != nil:
		return "The preview is cut short"
	case p.Failed():
		return "The preview did not finish"
	case len(tally(groups, create)) > 0:
		return strings.Join(tally(groups, create), ", ")
	case len(tally(groups, actionCount)) > 0:
		return "Nothing is deleted or replaced"
	}
	return "No changes"
}

func (p Preview) caveat() string {
	switch {
	case errors.Is(p.readError, errNoPreview):
		return "The file is empty, or is not the output of `pulumi preview --json`. The command's log says why."
	case p.readError != nil:
		return "The file is cut short or damaged: more may be deleted or replaced than is shown here."
	case p.Failed():
		return "It stopped early: more may be deleted or replaced than is shown here."
	case p.maybeCorrupt:
		return "Pulumi says that some resources may be corrupt: run `pulumi refresh` before you deploy."
	}
	return ""
}

// tally counts the actions that come before end.
func tally(groups [actionCount][]change, end action) (counts []string) {
	for a, group := range groups[:end] {
		if len(group) > 0 {
			counts = append(counts, fmt.Sprintf("%d to %s", len(group), verbs[a]))
		}
	}
	return counts
}

func writeChanges(out *page.Page, changes []change, most int) {
	var lines []string
	for _, c := range changes[:min(most, len(changes))] {
		lines = append(lines, fmt.Sprintf("%s %s %s%s", verbs[c.action], clip(c.kind, 60), page.Name(clip(c.name, 120)), c.cause()))
	}
	if left := len(changes) - len(lines); left > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", left))
	}
	out.List(lines)
}

func (c change) cause() string {
	const shown = 5
	var names []string
	for _, path := range c.properties[:min(shown, len(c.properties))] {
		names = append(names, page.Name(clip(path, 120)))
	}
	if left := len(c.properties) - shown; left > 0 {
		names = append(names, fmt.Sprintf("%d more", left))
	}
	list := strings.Join(names, ", ")
	switch {
	case c.successor != "" && list != "":
		return ", because of " + list + "; " + page.Name(clip(c.successor, 120)) + " is created first"
	case c.action == remove:
		return ", which the stack no longer declares"
	case c.action == replace && list == "":
		return ", along with something that it depends on, or on request"
	case c.action == replace:
		return ", because of " + list
	case list != "":
		return ": " + list
	}
	return ""
}

func (p Preview) writeMessages(out *page.Page, heading string, most int, severity string) {
	var messages []string
	seen := map[string]bool{}
	for _, d := range p.diagnostics {
		if d.Severity != severity {
			continue
		}
		if text := d.text(); text != "" && !seen[text] {
			seen[text] = true
			messages = append(messages, text)
		}
	}
	if len(messages) == 0 {
		return
	}
	out.Heading(heading)
	if left := len(messages) - most; left > 0 {
		messages = append(messages[:most], fmt.Sprintf("and %d more", left))
	}
	out.Code("text", strings.Join(messages, "\n"))
}

func (d diagnostic) text() string {
	text := strings.TrimSpace(strings.TrimPrefix(d.Message, d.Severity+": "))
	text = clip(strings.NewReplacer("\t", "  ", "\r\n", "\n").Replace(text), 2000)
	if kind, name := splitURN(d.URN); d.URN != "" && kind != "Stack" {
		return fmt.Sprintf("%s %s: %s", clip(kind, 60), clip(name, 120), text)
	}
	return text
}

func clip(text string, most int) string {
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most]) + "…"
}
