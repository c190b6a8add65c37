package stackconfig

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"caldera/internal/finding"
)

// DefaultProject is the project's name where there is no Pulumi.yaml.
const DefaultProject = "caldera"

var errConfigNotMap = errors.New("`config:` is not a map; indent keys below it, such as `cloud: aks`")

// project is what a Pulumi.yaml adds to its stacks.
type project struct {
	name, file     string
	stackConfigDir string
	// declared holds the keys under `config:`, each a value or a declaration with `value` or `default`.
	declared map[string]*Value
}

// loadProject reads the Pulumi.yaml in dir, or the one above whose `stackConfigDir` is dir.
// It returns nil if the file is there and cannot be read.
func loadProject(dir string) (*project, finding.List) {
	if file := projectFile(dir); file != "" {
		return readProject(file)
	}
	dir, _ = filepath.Abs(dir)
	for above := dir; above != filepath.Dir(above); {
		above = filepath.Dir(above)
		if file := projectFile(above); file != "" {
			if p, found := readProject(file); p != nil && filepath.Join(above, p.stackConfigDir) == dir {
				return p, found
			}
			break
		}
	}
	return &project{name: DefaultProject}, nil
}

func projectFile(dir string) string {
	for _, name := range []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

func readProject(file string) (*project, finding.List) {
	c := converter{file: file}
	data, err := readFile(file)
	if c.stop(1, err); c.stopped {
		return nil, c.found
	}
	node := c.document(data)
	if node == nil {
		return nil, c.found
	}
	root := c.value(node, &trail{}, node.Line)
	if root.Field("name").Blank() {
		c.stop(1, errors.New("the project has no name; add `name: caldera`"))
	}
	if c.stopped {
		return nil, c.found
	}
	p := &project{name: root.Field("name").Text, file: file}
	if dir := root.Field("stackConfigDir"); dir != nil {
		p.stackConfigDir = dir.Text
	}
	if section := root.Field("config"); section != nil {
		p.declared = c.qualifyKeys(section, p.name)
	}
	return p, c.found
}

// addValues gives a stack the project-wide values that it lacks. As in Pulumi, a stack's map replaces the
// project's whole, and a key with dots is a path into a map.
func (p *project) addValues(config *Config) finding.List {
	c := converter{file: p.file}
	for _, key := range slices.Sorted(maps.Keys(p.declared)) {
		declared := p.declared[key]
		path := strings.TrimPrefix(key, p.name+":")
		value := declared
		if declared.Kind == Map {
			value = cmp.Or(declared.Field("default"), declared.Field("value"))
		}
		namespace, name, _ := strings.Cut(key, ":")
		if problem := refusedDeclaration(declared, namespace == p.name); problem != "" {
			c.errorf(declared.Place.Line, path, "Pulumi refuses this in a project file; %s", problem)
		}
		steps := strings.Split(name, ".")
		steps[0] = namespace + ":" + steps[0]
		fields, last := descend(config.Values, steps, declared.Place)
		switch {
		case fields == nil, fields[last] != nil:
		case value != nil && len(steps) == 1:
			fields[last] = c.delivered(value)
		case value != nil:
			fields[last] = value
		case namespace == p.name && !config.Partial && refusedDeclaration(declared, true) == "":
			c.errorf(declared.Place.Line, path, "the project declares this key with no value, so Pulumi requires it; set it in the stack file")
		}
	}
	return c.found
}

// refusedDeclaration returns the fix for an entry that Pulumi's project schema refuses, or "".
func refusedDeclaration(declared *Value, own bool) string {
	isAttribute := func(key string) bool {
		return key == "value" || key == "description" || key == "secret" || own && (key == "type" || key == "items" || key == "default")
	}
	switch {
	case declared.Kind == Null:
		return "give it a value, or remove it"
	case declared.Kind == Number && strings.ContainsAny(declared.Text, ".e"):
		return "quote it"
	case declared.Kind == Sealed:
		return "set secrets in the stack file"
	case declared.Field("default") != nil && declared.Field("value") != nil:
		return "keep either `default` or `value`"
	}
	for key := range declared.Fields {
		if !isAttribute(key) {
			return "put the value, and nothing else, under `value:`"
		}
	}
	return ""
}

// descend returns the map that holds a path's last step, making maps on the way. It is nil if a step is no map.
func descend(fields map[string]*Value, steps []string, place Place) (map[string]*Value, string) {
	for _, step := range steps[:len(steps)-1] {
		if fields == nil {
			break
		}
		if fields[step].Blank() {
			fields[step] = &Value{Kind: Map, Fields: map[string]*Value{}, Place: place}
		}
		fields = fields[step].Fields
	}
	return fields, steps[len(steps)-1]
}
