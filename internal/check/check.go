// Package check finds the mistakes in one stack, all at once and offline.
//
// File serves `caldera check` and Program serves the Pulumi program. They differ only in where the
// configuration comes from, and in what the program alone can see: its secrets and its environment.
package check

import (
	"cmp"
	"slices"
	"strings"

	"caldera/internal/finding"
	"caldera/internal/spec"
)

// checker runs the rules on one decoded stack. Rules see values after defaults.
type checker struct {
	spec.Spec
	decoded *spec.Decoded
	finding.List
}

// rules holds every rule that both routes run.
var rules = []func(*checker){
	(*checker).cluster, (*checker).version, (*checker).apiAccess, (*checker).network, (*checker).addressSizing,
	(*checker).pools, (*checker).queues, (*checker).teams, (*checker).azure, (*checker).storage,
	(*checker).registry, (*checker).charts,
}

// run returns the decoder's findings and those of the rules, with extra ones that only the caller's route has.
func run(decoded *spec.Decoded, extra ...func(*checker)) finding.List {
	c := &checker{Spec: decoded.Spec, decoded: decoded}
	if c.Cloud != "" {
		for _, rule := range slices.Concat(rules, extra) {
			rule(c)
		}
	}
	// A value that could not be read has its finding already, and the rules saw only its default.
	found := slices.DeleteFunc(c.List, func(f finding.Finding) bool { return !decoded.Known(f.Path) })
	found = slices.Concat(decoded.Findings, found)
	for i, f := range found {
		if key := decoded.FlatKey(f.Path); key != "" && !strings.Contains(f.Message, key) {
			found[i].Message = "(set by `" + key + "`) " + f.Message
		}
	}
	return found
}

// known reports whether all the paths hold what the stack means. A rule that compares keys asks first.
func (c *checker) known(paths ...string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool { return !c.decoded.Known(path) })
}

// given reports whether the stack sets path itself.
func (c *checker) given(path string) bool {
	source, exact := c.decoded.Source(path)
	return exact && !source.Blank()
}

// sorted puts findings in the order of their files and lines, the same on every run.
func sorted(found finding.List) finding.List {
	slices.SortFunc(found, func(a, b finding.Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Path, b.Path), strings.Compare(a.Message, b.Message))
	})
	return slices.Compact(found)
}
