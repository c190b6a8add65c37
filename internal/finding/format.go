package finding

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// String reads `FILE:LINE: error: path: message`, less the parts that f lacks. It is always one line.
func (f Finding) String() string {
	var text strings.Builder
	if f.File != "" {
		fmt.Fprintf(&text, "%s:%d: ", f.File, f.Line)
	}
	fmt.Fprintf(&text, "%s: ", f.Severity)
	if f.Path != "" {
		text.WriteString(f.Path + ": ")
	}
	text.WriteString(f.Message)
	return printable(text.String())
}

// printable escapes what a key's name could do to a terminal or a log.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
