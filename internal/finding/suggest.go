package finding

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// Nearest returns the choice that word most likely misspells, or "" if none is close.
func Nearest(word string, choices []string) string {
	word = fold(word)
	best, bestDistance := "", 0
	for _, choice := range choices {
		folded := fold(choice)
		allowed := max(2, len(folded)/3)
		if len(word) > 2*len(folded)+allowed {
			continue
		}
		distance := levenshtein.Distance(word, folded, nil)
		if distance == 2 && sameLetters(word, folded) {
			distance = 1 // Two letters swapped are one slip.
		}
		if min(len(word), len(folded)) >= 3 && (strings.Contains(folded, word) || strings.Contains(word, folded)) {
			distance = min(distance, allowed)
		}
		if distance <= allowed && distance < len(folded) && (best == "" || distance < bestDistance) {
			best, bestDistance = choice, distance
		}
	}
	return best
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}

// fold drops what separates spellings such as `node_pools` and `nodePools`.
func fold(word string) string { return separators.Replace(strings.ToLower(word)) }

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Suggest is the second half of a message: the nearest choice, or else all of them.
func Suggest(word string, choices []string) string {
	if nearest := Nearest(word, choices); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "use " + OneOf(choices)
}

// OneOf lists choices as "a, b or c". A long list is cut.
func OneOf(choices []string) string {
	const most = 20
	switch n := len(choices); {
	case n <= 1:
		return strings.Join(choices, "")
	case n > most:
		return fmt.Sprintf("%s or one of %d more", strings.Join(choices[:most], ", "), n-most)
	default:
		return strings.Join(choices[:n-1], ", ") + " or " + choices[n-1]
	}
}

// Some lists the first few names, and counts the rest.
func Some(names []string) string {
	const most = 3
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
