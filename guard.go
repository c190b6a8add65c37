package main

import (
	"slices"

	"caldera/internal/change"
	"caldera/internal/finding"
	"caldera/internal/spec"
)

// judge returns the findings about the change from what is deployed to what is wanted.
//
// After a run that stopped part-way, a setting may have its old value or its new one. An edit is then refused only
// if it is wrong from both, so that going on and going back are both open.
func judge(deployed []spec.Spec, wanted spec.Spec) finding.List {
	var all finding.List
	refusals := map[string]int{}
	for _, old := range deployed {
		if wanted.Cluster.Version == "" {
			old.Cluster.Version = "" // the cloud chose it, and goes on choosing
		}
		refused := map[string]bool{}
		for _, f := range change.Judge(old, wanted) {
			if f.Severity == finding.Error && !refused[f.Path] {
				refused[f.Path] = true
				refusals[f.Path]++
			}
			all = append(all, f)
		}
	}
	var findings finding.List
	for _, f := range all {
		if f.Severity == finding.Error && refusals[f.Path] < len(deployed) {
			f.Severity = finding.Warning
			f.Message = "the last update stopped part-way, so this may not apply: " + f.Message
		}
		if !slices.Contains(findings, f) {
			findings = append(findings, f)
		}
	}
	return findings
}
