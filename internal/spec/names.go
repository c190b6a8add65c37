package spec

import (
	"crypto/sha256"
	"encoding/base32"
	"maps"
	"slices"
	"strings"
)

// Keys returns a section's names in order, so that every run does the same.
func Keys[V any](section map[string]V) []string { return slices.Sorted(maps.Keys(section)) }

// Digest returns length lower-case letters and digits that stand for text.
func Digest(length int, text string) string {
	sum := sha256.Sum256([]byte(text))
	return strings.ToLower(base32.HexEncoding.EncodeToString(sum[:]))[:length]
}

// Shorten fits a derived name into limit characters. A name that is cut ends in a digest of the whole.
func Shorten(name string, limit int) string {
	const digestLength = 6
	if len(name) <= limit {
		return name
	}
	return strings.TrimRight(name[:limit-digestLength-1], "-_.") + "-" + Digest(digestLength, name)
}
