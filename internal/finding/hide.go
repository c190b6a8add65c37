package finding

import (
	"regexp"
	"strconv"
	"strings"
)

// Hide replaces a secret in a message, whether it stands in quotes or as a word, in any letter case.
func Hide(message, secret string) string {
	const mask = "[secret]"
	secret = strings.ToValidUTF8(secret, "?")
	if len(secret) > len(message) {
		return message
	}
	quoted := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(strconv.Quote(secret)))
	word := regexp.MustCompile(`(?i)(^|\s)` + regexp.QuoteMeta(secret) + `($|[\s;,])`)
	return word.ReplaceAllString(quoted.ReplaceAllLiteralString(message, mask), "${1}"+mask+"${2}")
}
