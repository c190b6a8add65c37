package stackconfig

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"caldera/internal/finding"
)

// fileKeys are the top-level keys that Pulumi reads in a stack file.
var fileKeys = []string{"config", "environment", "secretsprovider", "encryptedkey", "encryptionsalt"}

// Reader reads stack files.
type Reader struct {
	// IsSetting reports whether a name is one of the program's own keys, which must not stand outside `config:`.
	IsSetting func(name string) bool
}

// ReadFile reads the stack file at path as though it stood at home, whose name gives the stack's,
// and whose Pulumi.yaml gives the project's. The Config is nil if the file cannot be read at all.
func (r Reader) ReadFile(path, home string) (*Config, finding.List) {
	data, err := readFile(path)
	if err != nil {
		c := converter{file: path}
		c.stop(1, err)
		return nil, c.found
	}
	project, found := loadProject(filepath.Dir(home))
	if project == nil {
		return nil, found
	}
	config, more := r.Parse(data, path, project.name, StackName(home))
	if config == nil {
		return nil, more
	}
	return config, slices.Concat(found, more, project.addValues(config))
}

// Parse reads the text of a stack file. Findings carry file as its name.
func (r Reader) Parse(data []byte, file, project, stack string) (*Config, finding.List) {
	c := converter{file: file}
	node := c.document(data)
	if node == nil {
		return nil, c.found
	}
	root := c.value(node, &trail{}, node.Line)
	section := cmp.Or(root.Field("config"), &Value{Place: root.Place})
	if section.Kind != Map && !section.Blank() {
		c.stop(section.Place.Line, errConfigNotMap)
	}
	config := &Config{Project: project, Stack: stack, Place: section.Place, Partial: !root.Field("environment").Blank()}
	config.Values = c.qualifyKeys(section, project)
	for key, value := range config.Values {
		config.Values[key] = c.delivered(value)
	}
	if c.stopped {
		return nil, c.found[:1]
	}
	r.strayKeys(&c, node, project)
	return config, c.found
}

// strayKeys refuses top-level keys that Pulumi would ignore. One that only holds anchors has a use.
func (r Reader) strayKeys(c *converter, root *yaml.Node, project string) {
	for i := 0; i < len(root.Content) && len(c.found) < MaxStrayKeys; i += 2 {
		key, name := root.Content[i], strings.TrimPrefix(root.Content[i].Value, project+":")
		switch {
		case slices.Contains(fileKeys, key.Value), key.ShortTag() == "!!merge":
		case r.IsSetting(name), strings.Contains(name, ":"):
			c.errorf(key.Line, name, "this key is outside `config:`, where Pulumi ignores it; indent it under `config:`")
		case !definesAnchor(root.Content[i+1]):
			c.errorf(key.Line, name, "Pulumi ignores this key; %s", finding.Suggest(name, fileKeys))
		}
	}
}

// qualifyKeys gives each key of a `config:` section its namespace, and refuses two spellings of one key.
func (c *converter) qualifyKeys(section *Value, project string) map[string]*Value {
	keys := slices.SortedFunc(maps.Keys(section.Fields), func(a, b string) int {
		return cmp.Or(section.Fields[a].Place.Line-section.Fields[b].Place.Line, strings.Compare(a, b))
	})
	values, spellings := map[string]*Value{}, map[string]string{}
	for _, key := range keys {
		value, full := section.Fields[key], qualify(project, key)
		path := strings.TrimPrefix(full, project+":")
		switch first := values[full]; {
		case strings.Count(full, ":") > 1:
			c.errorf(value.Place.Line, path, "Pulumi refuses a key with two colons; write `name` or `namespace:name`, and nest the rest")
		case first != nil:
			c.errorf(value.Place.Line, path, "%q is the same key as %q on line %d, and Pulumi silently takes either; keep one",
				key, spellings[full], first.Place.Line)
		default:
			values[full], spellings[full] = value, key
		}
	}
	return values
}

// delivered makes a top-level scalar a string, as Pulumi does. The program cannot tell JSON text from a map.
func (c *converter) delivered(v *Value) *Value {
	if v.Kind != Text && v.Kind != Number && v.Kind != Bool {
		return v
	}
	text, err := c.fromText(v.Text, v.Place)
	if c.stop(v.Place.Line, err); c.stopped {
		return v
	}
	text.Written = v.Written
	return text
}

// StackName is `dev` for Pulumi.dev.yaml, and for dev.yaml too.
func StackName(path string) string {
	name := filepath.Base(path)
	return strings.TrimPrefix(strings.TrimSuffix(name, filepath.Ext(name)), "Pulumi.")
}
