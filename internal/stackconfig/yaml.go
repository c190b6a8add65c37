package stackconfig

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"caldera/internal/finding"
)

// converter turns one file's YAML into Values. It expands aliases and merges itself, because the
// library's own decoding drops line numbers, and takes quadratic time to look for duplicate keys.
type converter struct {
	budget
	file  string
	found finding.List
	// stopped is set once a limit is passed.
	stopped bool
}

// errorAt spells the path out only for a finding that is kept.
func (c *converter) errorAt(line int, at *trail, format string, args ...any) {
	if !c.stopped && len(c.found) < MaxStrayKeys {
		c.errorf(line, at.String(), format, args...)
	}
}

func (c *converter) errorf(line int, path, format string, args ...any) {
	if len(c.found) >= MaxStrayKeys {
		return
	}
	c.found.Errorf(path, format, args...)
	last := &c.found[len(c.found)-1]
	last.File, last.Line = c.file, line
}

// stop gives up on the file, with err as its one finding.
func (c *converter) stop(line int, err error) {
	if err != nil && !c.stopped {
		c.stopped, c.found = true, nil
		c.errorf(line, "", "%v", err)
	}
}

// trail is a path that is only spelled out when a finding needs it.
type trail struct {
	parent *trail
	key    string
	depth  int
}

func (t *trail) to(key string) *trail { return &trail{t, key, t.depth + 1} }

// String leaves out the leading `config`, as every finding's path does.
func (t *trail) String() string {
	var keys []string
	for step := t; step != nil; step = step.parent {
		if step.key != "" {
			keys = append(keys, step.key)
		}
	}
	slices.Reverse(keys)
	return strings.TrimPrefix(strings.Join(keys, "."), "config.")
}

func (c *converter) value(node *yaml.Node, at *trail, line int) *Value {
	v := &Value{Place: Place{c.file, line}}
	node = resolve(node)
	if c.stop(line, c.spend(at.depth, node.Value)); c.stopped {
		return v
	}
	switch node.Kind {
	case yaml.SequenceNode:
		v.Kind = List
		for _, item := range node.Content {
			if v.Items = append(v.Items, c.value(item, at.to(""), item.Line)); c.stopped {
				break
			}
		}
	case yaml.MappingNode:
		v.Kind, v.Fields = Map, map[string]*Value{}
		c.addFields(v, node, at, 0)
		if secure := v.Fields["secure"]; len(v.Fields) == 1 && secure != nil && secure.Kind == Text {
			v.Kind, v.Fields, v.Secret = Sealed, nil, true
		}
	default:
		if err := v.setScalar(node); err != nil {
			c.errorAt(line, at, "%v", err)
		}
	}
	return v
}

// addFields adds the keys that v lacks: the mapping's own first, then those of its merges, in order.
func (c *converter) addFields(v *Value, mapping *yaml.Node, at *trail, merges int) {
	var merged []*yaml.Node
	lines := map[string]int{}
	for i := 0; i < len(mapping.Content) && !c.stopped; i += 2 {
		keyNode, valueNode := mapping.Content[i], mapping.Content[i+1]
		key := c.key(keyNode, at)
		first, repeated := lines[key]
		lines[key] = keyNode.Line
		switch {
		case repeated:
			c.stop(keyNode.Line, c.spend(at.depth, key))
			c.errorAt(keyNode.Line, at.to(key), "this key is already on line %d; keep one of the two", first)
		case keyNode.ShortTag() == "!!merge":
			if merged = []*yaml.Node{valueNode}; valueNode.Kind == yaml.SequenceNode {
				merged = valueNode.Content
			}
		case v.Fields[key] == nil:
			v.Fields[key] = c.value(valueNode, at.to(key), keyNode.Line)
		default:
			c.stop(keyNode.Line, c.spend(at.depth, key))
		}
	}
	for _, source := range merged {
		if resolve(source).Kind != yaml.MappingNode {
			c.stop(source.Line, errors.New("`<<` merges maps only; point it at a map, or at a list of maps"))
		}
		if c.stop(source.Line, c.spend(merges, "")); c.stopped {
			return
		}
		c.addFields(v, resolve(source), at, merges+1)
	}
}

func (c *converter) key(node *yaml.Node, at *trail) string {
	var key Value
	line := node.Line
	if node = resolve(node); node.Kind != yaml.ScalarNode {
		c.stop(line, errors.New("a key is a map or a list; use a plain name"))
	}
	if c.stop(line, c.spendKey(node.Value)); c.stopped {
		return ""
	}
	if err := key.setScalar(node); err != nil || key.Kind == Null || key.Written != "" {
		c.errorAt(line, at.to(node.Value), "Pulumi does not read this key as it is written; quote it")
	}
	return node.Value
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// setScalar gives v what Pulumi makes of a scalar. Its errors leave the text out, which may be a secret.
func (v *Value) setScalar(node *yaml.Node) error {
	if tag := node.ShortTag(); tag == "!!str" || tag == "!!merge" {
		v.Kind, v.Text = Text, node.Value
		return nil
	}
	var parsed any
	if node.Decode(&parsed) != nil {
		return errors.New("the value does not fit its YAML tag; remove the tag, or quote the value")
	}
	switch parsed := parsed.(type) {
	case nil:
		return nil
	case string:
		v.Kind, v.Text = Text, parsed
		return nil
	case bool:
		v.Kind, v.Text = Bool, strconv.FormatBool(parsed)
	case time.Time:
		v.Kind, v.Text = Text, parsed.String()
	case float64:
		text, err := json.Marshal(parsed)
		if err != nil {
			return errors.New("the value is no finite number, and Pulumi refuses it; quote it")
		}
		v.Kind, v.Text = Number, string(text)
	default:
		v.Kind, v.Text = Number, fmt.Sprint(parsed)
	}
	if v.Text != node.Value {
		v.Written = node.Value
	}
	return nil
}
