package spec

import (
	"regexp"
	"strings"
)

// Form says how a key's text is read, where several spellings mean the same.
type Form struct {
	// Numeric says that the key is usually written as a number, so one may stand without quotes.
	Numeric bool
	// byValue says that only a number's value counts, so that `0.50` arriving as `0.5` does no harm.
	byValue   bool
	canonical func(string) string
}

// forms holds the names that the tag `form` may use.
var forms = map[string]*Form{
	"amount":      {Numeric: true, byValue: true, canonical: func(text string) string { return text }},
	"version":     {Numeric: true, canonical: func(text string) string { return text }},
	"zone":        {Numeric: true, canonical: strings.ToLower},
	"lower":       {canonical: strings.ToLower},
	"upper":       {canonical: strings.ToUpper},
	"azureRegion": {canonical: azureRegion},
	"url":         {canonical: func(text string) string { return strings.TrimRight(text, "/") }},
	"clock":       {canonical: padHour},
	"taint":       {canonical: canonicalTaint},
}

// TaintEffects are the effects that a taint may have.
var TaintEffects = []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}

// azureRegion turns a display name such as `West Europe` into `westeurope`.
func azureRegion(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }

var oneDigitHour = regexp.MustCompile(`^\d:\d\d$`)

func padHour(text string) string {
	if oneDigitHour.MatchString(text) {
		return "0" + text
	}
	return text
}

// canonicalTaint leaves a taint without a known effect as it is, for the rules to refuse.
func canonicalTaint(text string) string {
	taint := ParseTaint(text)
	effect, ok := choose(strings.TrimSpace(taint.Effect), TaintEffects)
	if !ok {
		return text
	}
	pair := strings.TrimSpace(taint.Key)
	if value := strings.TrimSpace(taint.Value); value != "" {
		pair += "=" + value
	}
	return pair + ":" + effect
}

// choose returns the choice that text spells in any letter case.
func choose(text string, choices []string) (string, bool) {
	for _, choice := range choices {
		if strings.EqualFold(choice, text) {
			return choice, true
		}
	}
	return "", false
}
