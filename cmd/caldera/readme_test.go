package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

var fenced = regexp.MustCompile("(?ms)^```(yaml|console)\n(.*?)^```$")

// The README's YAML blocks add up to one stack file, and each session shows a command on the file as it then stands.
// A line of dots stands for output that is left out.
func TestREADMEShowsRealOutput(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	var stack, commands string
	for _, block := range fenced.FindAllStringSubmatch(string(readme), -1) {
		if block[1] == "yaml" {
			stack += block[2]
			continue
		}
		call, shown, _ := strings.Cut(strings.TrimPrefix(block[2], "$ caldera "), "\n")
		args := strings.Fields(call)
		commands += args[0] + " "
		_, out := review(t, map[string]string{"Pulumi.prod.yaml": stack}, "", args...)
		for part := range strings.SplitSeq(shown, "…\n") {
			if !strings.Contains(out, part) {
				t.Errorf("`caldera %s` does not print\n%s\nbut\n%s", call, part, out)
			}
		}
	}
	if commands != "plan check " {
		t.Errorf("the README shows %q", commands)
	}
}
