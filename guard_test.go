package main

import (
	"testing"

	"caldera/internal/check"
	"caldera/internal/finding"
	"caldera/internal/spec"
)

func TestJudgeAfterAHalfFailedUpdate(t *testing.T) {
	stack := func(edit string) spec.Spec {
		config, _ := stackConfig(t, "Pulumi.ovh.yaml", []string{edit})
		s, findings := check.Program(check.ProgramInput{Project: "caldera", Stack: "test", Config: config})
		if findings.HasErrors() {
			t.Fatal(findings)
		}
		return s
	}
	small, medium := stack("{}"), stack("registry: {plan: MEDIUM}")
	for name, c := range map[string]struct {
		deployed []spec.Spec
		wanted   spec.Spec
		want     []finding.Severity
	}{
		"a first deploy":              {nil, small, nil},
		"back from a finished run":    {[]spec.Spec{medium}, small, []finding.Severity{finding.Error}},
		"back from an unfinished run": {[]spec.Spec{small, medium}, small, []finding.Severity{finding.Warning}},
		"wrong from both":             {[]spec.Spec{small, medium}, stack("registry: {plan: MEDIUM, region: DE}"), []finding.Severity{finding.Error}},
		"a version left to the cloud": {[]spec.Spec{small}, stack("cluster: {version: null}"), nil},
	} {
		var got []finding.Severity
		for _, f := range judge(c.deployed, c.wanted) {
			got = append(got, f.Severity)
		}
		equal(t, name, got, c.want)
	}
}
