package simcloud

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestKindsMatchTheProvidersSchemas(t *testing.T) {
	reference := os.Getenv("CALDERA_REFERENCE")
	if reference == "" {
		t.Skip("set CALDERA_REFERENCE to a folder whose schemas/ holds ovh.json and harbor.json")
	}
	for _, p := range []*plugin{ovhPlugin(), harborPlugin()} {
		text, err := os.ReadFile(filepath.Join(reference, "schemas", p.name+".json"))
		check(t, err)
		var schema props
		check(t, json.Unmarshal(text, &schema))
		for token, k := range p.kinds {
			matchSchema(t, token, k, asProps(schema.obj("resources")[token]))
		}
	}
}

func matchSchema(t *testing.T, token string, k *kind, resource props) {
	t.Helper()
	inputs, outputs := resource.obj("inputProperties"), resource.obj("properties")
	for name := range inputs {
		if want := inputs.flag(name + ".willReplaceOnChanges"); !k.takes(name) || oneOf(name, k.replaces) != want {
			t.Errorf("%s: %s must be an input, with replacement %v", token, name, want)
		}
	}
	for name := range outputs {
		if want := outputs.flag(name + ".secret"); oneOf(name, k.secrets) != want {
			t.Errorf("%s: %s must have secrecy %v", token, name, want)
		}
	}
	for name := range strings.FieldsSeq(k.required + " " + k.optional + " " + k.computed) {
		if !outputs.has(name) {
			t.Errorf("%s: the schema has no %s", token, name)
		}
	}
	for _, name := range resource.strs("requiredInputs") {
		if !oneOf(name, k.required) {
			t.Errorf("%s: %s must be required", token, name)
		}
	}
}
