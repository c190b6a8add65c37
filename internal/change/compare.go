package change

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"caldera/internal/spec"
)

// edit is one key whose value differs.
type edit struct {
	place
	old, next *spec.Spec
	from, to  string // the values as text; empty where unset
	quote     bool   // the values are strings
	whole     bool   // a section or an entry comes or goes as a whole
	rule      rule
}

func (e edit) added() bool   { return e.from == "" }
func (e edit) removed() bool { return e.to == "" }

func (e edit) show(value string) string {
	if e.quote {
		return strconv.Quote(value)
	}
	return value
}

// place is a key of the stack file.
type place struct {
	key  string // as in the rules: nodePools.*.size
	path string // as in the file: nodePools.gpu.size
	name string // what the star stands for: gpu
}

func (p place) field(name string) place {
	if p.key == "" {
		return place{key: name, path: name}
	}
	return place{p.key + "." + name, p.path + "." + name, p.name}
}

func (p place) entry(name string) place { return place{p.key + ".*", p.path + "." + name, name} }

var (
	secretType = reflect.TypeFor[spec.Secret]()
	valuesType = reflect.TypeFor[map[string]any]()
)

// comparison walks two specs by reflection, so that a new key cannot be left out.
type comparison struct {
	old, next *spec.Spec
	edits     []edit
}

func compare(old, next *spec.Spec) []edit {
	c := comparison{old: old, next: next}
	c.walk(place{}, reflect.ValueOf(*old), reflect.ValueOf(*next))
	return c.edits
}

// walk takes the zero Value for a side on which the place does not exist.
func (c *comparison) walk(at place, a, b reflect.Value) {
	if !a.IsValid() || !b.IsValid() {
		c.add(edit{place: at, from: presence(a), to: presence(b), whole: true})
		return
	}
	switch t := a.Type(); {
	case t == secretType || t == valuesType:
	case t.Kind() == reflect.Pointer:
		c.walk(at, a.Elem(), b.Elem())
	case spec.IsSection(t):
		for _, f := range spec.Fields(t) {
			c.walk(at.field(f.Name), a.FieldByName(f.GoName), b.FieldByName(f.GoName))
		}
	case t.Kind() == reflect.Map && spec.IsSection(t.Elem()):
		for _, name := range entryNames(a, b) {
			key := reflect.ValueOf(name)
			c.walk(at.entry(name), a.MapIndex(key), b.MapIndex(key))
		}
	default:
		c.add(edit{place: at, from: text(a), to: text(b), quote: t.Kind() == reflect.String})
	}
}

func (c *comparison) add(e edit) {
	if e.from != e.to {
		e.old, e.next = c.old, c.next
		c.edits = append(c.edits, e)
	}
}

func presence(v reflect.Value) string {
	if v.IsValid() {
		return "present"
	}
	return ""
}

func entryNames(sections ...reflect.Value) []string {
	names := map[string]bool{}
	for _, section := range sections {
		for _, key := range section.MapKeys() {
			names[key.String()] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// text renders a value so that equal settings read the same: lists are sets, and nil is empty.
func text(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Slice:
		items := make([]string, v.Len())
		for i := range items {
			items[i] = strconv.Quote(text(v.Index(i)))
		}
		if len(items) == 0 {
			return ""
		}
		slices.Sort(items)
		return "[" + strings.Join(slices.Compact(items), ", ") + "]"
	case reflect.Map:
		if v.Len() == 0 {
			return ""
		}
		return fmt.Sprintf("%q", v.Interface())
	case reflect.Struct:
		if v.IsZero() {
			return ""
		}
	}
	return fmt.Sprint(v.Interface())
}
