package page

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Plain returns text on one line, with control and invisible characters spelled out, as in `\x1b`.
func Plain(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// Name marks a name as code, for the text of a page.
func Name(name string) string { return "`" + strings.ReplaceAll(name, "`", `\x60`) + "`" }

var (
	codeSpan = regexp.MustCompile("`[^`]+`")
	// GitHub makes mentions, references, emoji and links out of finished text, where a backslash is gone.
	// A space of no width after the first character stops it.
	linked    = regexp.MustCompile(`@|#|(?i:www|\bgh-)|:[\w+/-]`)
	listStart = regexp.MustCompile(`^ *(\d*)([-+.)])( |-|$)`)
)

// inline escapes all but the code spans.
func inline(text string) string {
	var b strings.Builder
	end := 0
	for _, span := range codeSpan.FindAllStringIndex(text, -1) {
		if span[0] == end && end > 0 {
			b.WriteString(" ") // or the two spans' backticks would count as one mark
		}
		b.WriteString(escape(text[end:span[0]]))
		b.WriteString(Plain(text[span[0]:span[1]]))
		end = span[1]
	}
	b.WriteString(escape(text[end:]))
	return listStart.ReplaceAllString(strings.TrimLeft(b.String(), " "), `$1\$2$3`)
}

func escape(text string) string {
	text = Plain(text)
	var b strings.Builder
	for i := range len(text) {
		if isMarkup(text, i) {
			b.WriteByte('\\')
		}
		b.WriteByte(text[i])
	}
	return linked.ReplaceAllStringFunc(b.String(), func(match string) string { return match[:1] + "&#8203;" + match[1:] })
}

func isMarkup(text string, i int) bool {
	// An underscore after a letter or a digit cannot open emphasis, so sizes stay readable in the source.
	if text[i] == '_' {
		return i == 0 || text[i-1] > unicode.MaxASCII || !isWord(rune(text[i-1]))
	}
	return strings.IndexByte("\\`*[]<>|&~$#", text[i]) >= 0
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
