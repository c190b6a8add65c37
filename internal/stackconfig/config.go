// Package stackconfig reads a stack's configuration into one tree, whether it comes from a stack file or
// from Pulumi. A file's values are changed just as Pulumi changes them, so that one decoder serves both.
package stackconfig

import (
	"strconv"
	"strings"
)

// Limits on what is read. Values and text are counted with every alias expanded.
const (
	MaxFileBytes = 1 << 20
	MaxDepth     = 32
	MaxValues    = 100_000
	MaxTextBytes = 4 << 20
	MaxKeyBytes  = 1024
	// MaxStrayKeys is how many unknown or repeated keys are reported. A file with more is no stack file.
	MaxStrayKeys = 100
)

// Config is the configuration of one stack.
type Config struct {
	Project, Stack string
	// Values holds every key as `namespace:name`.
	Values map[string]*Value
	// Partial says that an ESC environment may add values that are not here.
	Partial bool
	// Place is where the `config:` section starts.
	Place Place
}

// Place is a line of a file. It is zero for what Pulumi hands to the program.
type Place struct {
	File string
	Line int
}

// Kind is the type of a Value.
type Kind int

// The kinds. A Sealed value is a `secure:` one that has not been decrypted.
const (
	Null Kind = iota
	Text
	Number
	Bool
	List
	Map
	Sealed
)

// Value is one value, as the program receives it.
type Value struct {
	Kind Kind
	// Text holds a Text, a Number or a Bool.
	Text   string
	Items  []*Value
	Fields map[string]*Value
	// Written is the file's own spelling, where Pulumi changes it: `007` for 7.
	Written string
	// Secret says that the value may have been encrypted. Pulumi says so only of whole top-level keys.
	Secret bool
	// Place is where the value's key stands.
	Place Place
}

// Blank reports whether v is missing, null, spaces, or an empty list or map.
func (v *Value) Blank() bool {
	return v == nil || v.Kind != Sealed && len(v.Items)+len(v.Fields) == 0 && strings.TrimSpace(v.Text) == ""
}

// Field returns the value of a map's key, or nil.
func (v *Value) Field(key string) *Value {
	if v == nil {
		return nil
	}
	return v.Fields[key]
}

// Walk calls visit for v and everything below it.
func (v *Value) Walk(visit func(*Value)) {
	if v == nil {
		return
	}
	visit(v)
	for _, item := range v.Items {
		item.Walk(visit)
	}
	for _, field := range v.Fields {
		field.Walk(visit)
	}
}

// Nearest follows a path such as `a.b[0]` as far as it exists, and returns that value and the rest of the path.
// Keys may hold dots themselves, so the longest one that matches wins.
func (v *Value) Nearest(path string) (found *Value, rest string) {
	if path == "" {
		return v, ""
	}
	if inside, ok := strings.CutPrefix(path, "["); ok {
		digits, after, _ := strings.Cut(inside, "]")
		if i, err := strconv.Atoi(digits); err == nil && i >= 0 && i < len(v.Items) {
			return v.Items[i].Nearest(strings.TrimPrefix(after, "."))
		}
	}
	for end := len(path); end > 0; end = strings.LastIndexAny(path[:end], ".[") {
		if field := v.Fields[path[:end]]; field != nil {
			return field.Nearest(strings.TrimPrefix(path[end:], "."))
		}
	}
	return v, path
}

// qualify gives a key its namespace. Pulumi still takes the old form `namespace:config:name`.
func qualify(project, key string) string {
	if !strings.Contains(key, ":") {
		return project + ":" + key
	}
	return strings.Replace(key, ":config:", ":", 1)
}
