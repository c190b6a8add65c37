// Package change judges the step from one spec to another: what it replaces, what it destroys,
// and what the cloud would refuse. Package check judges a single spec.
//
// Both specs hold values after defaults. The old one may be what is left of a half-failed deploy,
// with parts missing: adding a part is safe. Secrets and chart values are never compared.
package change

import (
	"fmt"
	"slices"
	"strings"

	"caldera/internal/finding"
	"caldera/internal/spec"
)

// class is what an edit costs.
type class int

const (
	inPlace     class = iota // no finding
	disruptive               // a warning: a part is replaced, jobs are evicted or rights are lost
	destructive              // an error while the old spec is protected, else a warning
	newCluster               // destructive, and the cluster is built again
	refused                  // an error: it would fail half-way, or be silently ignored
)

// Judge returns a finding for each edit that does not simply apply in place.
func Judge(old, next spec.Spec) finding.List {
	var list finding.List
	edits := classify(old, next)
	rebuilt := slices.ContainsFunc(edits, edit.replacesCluster)
	for _, e := range edits {
		if !rebuilt || !e.lapsesWithCluster() {
			e.report(&list)
		}
	}
	if old.Cloud == next.Cloud && !rebuilt {
		judgeRoom(&list, old, next)
		judgeQueueTree(&list, old.Volcano, next.Volcano)
	}
	return list
}

// ReplacesCluster reports whether the step gives up the old cluster, along with all that is installed in it.
func ReplacesCluster(old, next spec.Spec) bool {
	return slices.ContainsFunc(classify(old, next), edit.replacesCluster)
}

// Paths lists the keys that differ, whatever their class.
func Paths(old, next spec.Spec) []string {
	var paths []string
	for _, e := range classify(old, next) {
		paths = append(paths, e.path)
	}
	return paths
}

// classify finds the edits, and gives each the first rule that holds for it.
func classify(old, next spec.Spec) []edit {
	edits := slices.DeleteFunc(compare(&old, &next), edit.moot)
	for i, e := range edits {
		for _, r := range rulesByKey[e.key] {
			if r.when.holds == nil || r.when.holds(e) {
				edits[i].rule = r
				break
			}
		}
	}
	return edits
}

// moot reports whether another edit says all there is to say: the sections of two clouds,
// or of two kinds of registry, do not compare.
func (e edit) moot() bool {
	switch {
	case e.inCluster() && e.old.Cloud != e.next.Cloud:
		return true
	case e.under("volcano"):
		return e.key != "volcano.enabled" && (!e.old.Volcano.Enabled || !e.next.Volcano.Enabled)
	case e.under("registry"):
		return e.key != "registry.kind" && e.old.Registry.Kind != e.next.Registry.Kind
	}
	return false
}

func (e edit) under(section string) bool { return strings.HasPrefix(e.key, section+".") }

func (e edit) inCluster() bool {
	return !slices.Contains([]string{"cloud", "ovhServiceName", "cluster.protect", "registry"}, e.key) && !e.under("registry")
}

func (e edit) replacesCluster() bool { return e.rule.class == newCluster }

// lapsesWithCluster reports whether the edit matters only to a cluster that stays.
func (e edit) lapsesWithCluster() bool {
	return e.inCluster() && !e.replacesCluster() && !e.rule.outlivesCluster
}

func (e edit) report(list *finding.List) {
	what := e.describe() + " " + e.rule.effect
	advice := e.fill(e.rule.advice)
	switch e.rule.class {
	case inPlace:
	case disruptive:
		list.Warnf(e.path, "%s; %s", what, advice)
	case refused:
		list.Errorf(e.path, "%s; %s", what, advice)
	case destructive, newCluster:
		if e.old.Cluster.Protect {
			list.Errorf(e.path, "%s; %s, or first deploy `cluster.protect: false` on its own", what, advice)
		} else {
			list.Warnf(e.path, "%s; protection is off, so this goes through unless you %s", what, advice)
		}
	}
}

// describe opens a message: `removing it`, or `changing "1.33" to "1.35"`.
func (e edit) describe() string {
	switch {
	case e.whole && e.removed():
		return "removing it"
	case e.whole:
		return "adding it"
	case e.removed():
		return "removing " + e.show(e.from)
	case e.added():
		return "setting " + e.show(e.to)
	}
	return fmt.Sprintf("changing %s to %s", e.show(e.from), e.show(e.to))
}

// fill puts the stack's own names into a rule's advice.
func (e edit) fill(advice string) string {
	minor, _ := minors(e)
	return strings.NewReplacer(
		"<old value>", e.show(e.from),
		"<next minor>", fmt.Sprintf(`"1.%d"`, minor+1),
		"<group>", e.next.Cluster.ResourceGroup,
		"<cluster>", e.next.Cluster.Name,
		"<system pool>", e.next.SystemPool(),
		"<version>", e.next.Cluster.Version,
	).Replace(advice)
}
