// Package page lays a report out for the terminal or as GitHub's Markdown.
// Whatever it is given stays text: nothing in it can open a tag, a link or a mention, or move the cursor.
package page

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// Page gathers blocks. In text, `pairs of backticks` mark code.
type Page struct {
	markdown bool
	blocks   []string
}

// New returns an empty page, in Markdown or for the terminal.
func New(markdown bool) *Page { return &Page{markdown: markdown} }

// Markdown reports whether the page is in Markdown.
func (p *Page) Markdown() bool { return p.markdown }

// String returns the page so far.
func (p *Page) String() string {
	if len(p.blocks) == 0 {
		return ""
	}
	return strings.Join(p.blocks, "\n\n") + "\n"
}

// Title adds the page's headline.
func (p *Page) Title(text string) { p.add("### ", text) }

// Heading starts a section.
func (p *Page) Heading(text string) { p.add("#### ", text) }

// Text adds a paragraph.
func (p *Page) Text(text string) { p.add("", text) }

func (p *Page) add(marker, text string) {
	if p.markdown {
		p.blocks = append(p.blocks, marker+inline(text))
	} else {
		p.blocks = append(p.blocks, Plain(text))
	}
}

// List adds a list, unless it is empty.
func (p *Page) List(items []string) {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "- " + Plain(item)
		if p.markdown {
			lines[i] = "- " + inline(item)
		}
	}
	if len(lines) > 0 {
		p.blocks = append(p.blocks, strings.Join(lines, "\n"))
	}
}

// Table adds a table, whose first row is its header. Cells hold no code: backticks stay backticks.
func (p *Page) Table(rows [][]string) {
	var b strings.Builder
	if p.markdown {
		for i, row := range rows {
			fmt.Fprintf(&b, "| %s |\n", joinCells(row, escape, " | "))
			if i == 0 {
				fmt.Fprintf(&b, "%s|\n", strings.Repeat("|---", len(row)))
			}
		}
	} else {
		columns := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
		for _, row := range rows {
			fmt.Fprintf(columns, "  %s\n", strings.TrimRight(joinCells(row, Plain, "\t"), "\t"))
		}
		columns.Flush()
	}
	p.blocks = append(p.blocks, strings.TrimSuffix(b.String(), "\n"))
}

func joinCells(row []string, clean func(string) string, separator string) string {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = clean(cell)
	}
	return strings.Join(cells, separator)
}

// Code adds a block of code, which keeps its line breaks.
func (p *Page) Code(language, code string) {
	lines := strings.Split(strings.TrimRight(code, "\n"), "\n")
	if !p.markdown {
		p.blocks = append(p.blocks, "  "+joinCells(lines, Plain, "\n  "))
		return
	}
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	p.blocks = append(p.blocks, fence+language+"\n"+joinCells(lines, Plain, "\n")+"\n"+fence)
}

// Fold hides what fill adds behind a label, in Markdown. The label must be Caldera's own words.
func (p *Page) Fold(label string, fill func()) {
	if !p.markdown {
		p.Heading(label)
		fill()
		return
	}
	p.blocks = append(p.blocks, "<details><summary>"+label+"</summary>")
	fill()
	p.blocks = append(p.blocks, "</details>")
}

// Count reads `1 error`, or `2 errors`.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
