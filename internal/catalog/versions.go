package catalog

import (
	"fmt"
	"strconv"
	"strings"
)

// VolcanoVersion is the Volcano chart that Caldera installs, unless the stack names another.
const VolcanoVersion = "1.15.0"

var volcano = load[map[string]Versions]("volcano")

// Versions is a range of Kubernetes minors, with both ends.
type Versions struct{ Oldest, Newest string }

// Contains reports whether the minor of a version such as `1.35` or `1.35.2` is in the range.
func (v Versions) Contains(version string) bool {
	minor, ok := Minor(version)
	oldest, _ := Minor(v.Oldest)
	newest, _ := Minor(v.Newest)
	return ok && oldest <= minor && minor <= newest
}

// String reads `1.31 to 1.35`.
func (v Versions) String() string { return v.Oldest + " to " + v.Newest }

// Minor returns 35 for `1.35`, `1.35.2` and `v1.35.2`. It is not ok for a major other than 1.
func Minor(version string) (minor int, ok bool) {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(version, "v"), "1.")
	digits, _, _ := strings.Cut(rest, ".")
	n, err := strconv.ParseUint(digits, 10, 16)
	if !ok || err != nil {
		return 0, false
	}
	return int(n), true
}

// VolcanoRange returns the Kubernetes versions that a Volcano chart supports. Empty means VolcanoVersion.
func VolcanoRange(chartVersion string) (Versions, bool) {
	if chartVersion == "" {
		chartVersion = VolcanoVersion
	}
	minor, _ := Minor(chartVersion)
	versions, ok := volcano[fmt.Sprintf("1.%d", minor)]
	return versions, ok
}
