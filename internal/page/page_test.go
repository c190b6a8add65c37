package page

import (
	"strings"
	"testing"
)

func TestTextStaysTextInMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"Standard_D4ds_v5 (spot)":   "Standard_D4ds_v5 (spot)",
		"<img src=x> &amp; $x$":     `\<img src=x\> \&amp; \$x\$`,
		"![a](b) *c* _d_ __e__ ~f~": `!\[a\](b) \*c\* \_d_ \_\_e_\_ \~f\~`,
		"@team #12 :tada:":          `@&#8203;team \#&#8203;12 :&#8203;tada:`,
		"https://a.b www.a.b":       "https:&#8203;//a.b w&#8203;ww.a.b",
		"a\n# b\x1b[2J\u202e":       `a\\n\#&#8203; b\\x1b\[2J\\u202e`,
		"set `a: <b>` or `":         "set `a: <b>` or \\`",
		"`a``<b>`":                  "`a` `<b>`",
		`\` + "`<b>`":               `\\` + "`<b>`",
		"    - item":                `\- item`,
		"1. item":                   `1\. item`,
		Name("a`<b>`"):              "`a\\x60<b>\\x60`",
	} {
		p := New(true)
		p.Text(text)
		if got := strings.TrimSuffix(p.String(), "\n"); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestNothingLeavesItsCellOrFence(t *testing.T) {
	p := New(true)
	p.Table([][]string{{"name"}, {"a|b\n`c`"}})
	p.Code("text", "````\n</details>\r")
	want := "| name |\n|---|\n| a\\|b\\\\n\\`c\\` |\n\n`````text\n````\n</details>\\r\n`````\n"
	if p.String() != want {
		t.Errorf("got\n%s\nwant\n%s", p, want)
	}
}

func TestTheTerminalGetsNoControlCharacter(t *testing.T) {
	const text = "a\x1b[2J\tb\r"
	p := New(false)
	p.Title(text)
	p.List([]string{text})
	p.Table([][]string{{text, "x"}, {"é", "y"}})
	p.Code("sh", text)
	want := `a\x1b[2J\tb\r

- a\x1b[2J\tb\r

  a\x1b[2J\tb\r  x
  é              y

  a\x1b[2J\tb\r
`
	if p.String() != want {
		t.Errorf("got\n%s\nwant\n%s", p, want)
	}
}
