package stackconfig

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"caldera/internal/finding"
)

// valueDepth is how deep a top-level key's value sits in a file: below the document and `config:`.
const valueDepth = 2

// FromPulumi reads what the engine hands to a program: $PULUMI_CONFIG and $PULUMI_CONFIG_SECRET_KEYS.
// The Config is nil if it is past a limit.
func FromPulumi(project, stack string, values map[string]string, secretKeys []string) (*Config, finding.List) {
	config := &Config{Project: project, Stack: stack, Values: map[string]*Value{}}
	var spent budget
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value, err := spent.fromText(values[key], Place{})
		if err != nil {
			var found finding.List
			found.Errorf(strings.TrimPrefix(key, project+":"), "%v", err)
			return nil, found
		}
		config.Values[qualify(project, key)] = value
	}
	for _, key := range secretKeys {
		config.Values[qualify(project, key)].Walk(func(v *Value) { v.Secret = true })
	}
	return config, nil
}

// RecallSpellings tells config's values how the stack file in dir writes them, since Pulumi hands over `007` as 7.
// It does nothing without such a file, or where the file holds another value.
func (r Reader) RecallSpellings(config *Config, dir string) {
	path := filepath.Join(dir, "Pulumi."+config.Stack+".yaml")
	if file, _ := r.ReadFile(path, path); file != nil {
		recall(&Value{Fields: config.Values}, &Value{Fields: file.Values})
	}
}

func recall(delivered, written *Value) {
	if delivered.Text == written.Text {
		delivered.Written = written.Written
	}
	for i := range min(len(delivered.Items), len(written.Items)) {
		recall(delivered.Items[i], written.Items[i])
	}
	for key, field := range delivered.Fields {
		if written.Fields[key] != nil {
			recall(field, written.Fields[key])
		}
	}
}

// fromText reads a top-level value. Pulumi passes each as a string, with maps and lists in JSON.
func (b *budget) fromText(text string, place Place) (*Value, error) {
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[") {
		decoder := json.NewDecoder(strings.NewReader(trimmed))
		decoder.UseNumber()
		var parsed any
		if decoder.Decode(&parsed) == nil && decoder.InputOffset() == int64(len(trimmed)) {
			return b.fromJSON(parsed, valueDepth, place)
		}
	}
	return &Value{Kind: Text, Text: text, Place: place}, nil
}

func (b *budget) fromJSON(parsed any, depth int, place Place) (*Value, error) {
	v := &Value{Place: place}
	switch parsed := parsed.(type) {
	case string:
		v.Kind, v.Text = Text, parsed
	case json.Number:
		v.Kind, v.Text = Number, parsed.String()
	case bool:
		v.Kind, v.Text = Bool, strconv.FormatBool(parsed)
	case []any:
		v.Kind = List
		for _, item := range parsed {
			child, err := b.fromJSON(item, depth+1, place)
			if err != nil {
				return nil, err
			}
			v.Items = append(v.Items, child)
		}
	case map[string]any:
		v.Kind, v.Fields = Map, make(map[string]*Value, len(parsed))
		for key, field := range parsed {
			err := b.spendKey(key)
			if err == nil {
				v.Fields[key], err = b.fromJSON(field, depth+1, place)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return v, b.spend(depth, v.Text)
}
