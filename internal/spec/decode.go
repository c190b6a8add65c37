package spec

import (
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strings"

	"caldera/internal/finding"
	"caldera/internal/stackconfig"
)

// Decoded is a stack's spec, with what was wrong with its keys and types. The rules come after.
type Decoded struct {
	Spec     Spec
	Findings finding.List

	root    *stackconfig.Value
	flat    map[string]string // from a path to the flat key that gave it
	unknown map[string]bool   // paths whose value is wrong or sealed
}

// Decode reads a stack's configuration strictly, and fills in the defaults.
// It goes on after a mistake: a key with a wrong value keeps its default.
func Decode(config *stackconfig.Config) *Decoded {
	d := &decoder{config: config, Decoded: &Decoded{flat: map[string]string{}, unknown: map[string]bool{}}}
	d.root = d.gather()
	d.section(reflect.ValueOf(&d.Spec).Elem(), d.root, "")
	d.require(reflect.ValueOf(&d.Spec).Elem(), "")
	return d.Decoded
}

// Known reports whether the spec holds what the stack means at path. If not, a finding already says why.
func (d *Decoded) Known(path string) bool {
	for end := len(path); end > 0; end = strings.LastIndexAny(path[:end], ".[") {
		if d.unknown[path[:end]] {
			return false
		}
	}
	return true
}

// Source returns the value that the stack gives at path, or else the nearest section that it has.
func (d *Decoded) Source(path string) (value *stackconfig.Value, exact bool) {
	value, rest := d.root.Nearest(path)
	return value, rest == ""
}

// FlatKey returns the flat key that gave the value at path, or "".
func (d *Decoded) FlatKey(path string) string { return d.flat[path] }

type decoder struct {
	*Decoded
	config *stackconfig.Config
	strays int
}

// stray counts an unknown key, and reports whether it is still worth a finding.
func (d *decoder) stray() bool {
	d.strays++
	return d.strays <= stackconfig.MaxStrayKeys
}

// reject reports a mistake that leaves the value at path unknown.
func (d *decoder) reject(path, format string, args ...any) {
	d.unknown[path] = true
	d.Findings.Errorf(path, format, args...)
}

// IsSection reports whether t is a struct whose fields are keys.
func IsSection(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t != reflect.TypeFor[netip.Prefix]() && t != reflect.TypeFor[Secret]()
}

// decode sets target from v, which may be nil.
func (d *decoder) decode(target reflect.Value, field Field, v *stackconfig.Value, path string) {
	t := target.Type()
	switch {
	case t == reflect.TypeFor[Secret]():
		target.Set(reflect.ValueOf(d.secret(v, path)))
		return
	case v != nil && v.Kind == stackconfig.Sealed:
		d.unknown[path] = true
		d.Findings.Warnf(path, "this value is encrypted, so it is only checked when Pulumi runs; it is no secret, and may stand as plain text")
		v = nil
	}
	switch {
	case IsSection(t):
		d.section(target, d.asMap(v, path), path)
	case t.Kind() == reflect.Pointer:
		if !says(v, t) {
			return
		}
		target.Set(reflect.New(t.Elem()))
		d.decode(target.Elem(), field, v, path)
	case t == reflect.TypeFor[map[string]any]():
		if v = d.asMap(v, path); v != nil {
			target.Set(reflect.ValueOf(d.freeForm(v, path)))
		}
	case t.Kind() == reflect.Map:
		d.entries(target, field, d.asMap(v, path), path)
	case t.Kind() == reflect.Slice:
		d.list(target, field, v, path)
	default:
		d.scalar(target, field, v, path)
	}
}

// section decodes a struct's keys in order, so that each key's conditions see those before it.
func (d *decoder) section(target reflect.Value, v *stackconfig.Value, path string) {
	fields, section := Fields(target.Type()), target.Addr().Interface()
	d.unknownKeys(fields, v, path)
	for _, field := range fields {
		value, at := v.Field(field.Name), join(path, field.Name)
		given := says(value, field.Type)
		if unmet := d.unmet(field.Only, section); unmet != nil {
			if given {
				d.reject(at, "this key only means something with %s; remove it", unmet.Text)
			}
			continue
		}
		d.decode(target.FieldByName(field.GoName), field, value, at)
	}
	if filler, ok := section.(filler); ok {
		filler.fill(d, v)
	}
}

// unmet returns the first condition that is sure not to hold.
func (d *decoder) unmet(all []*Condition, section any) *Condition {
	for _, condition := range all {
		if d.decided(condition) && !condition.holds(&d.Spec, section) {
			return condition
		}
	}
	return nil
}

func (d *decoder) decided(condition *Condition) bool {
	return condition.Text == "" ||
		d.Spec.Cloud != "" && !slices.ContainsFunc(condition.keys, func(key string) bool { return !d.Known(key) })
}

func (d *decoder) unknownKeys(fields []Field, v *stackconfig.Value, path string) {
	if v == nil {
		return
	}
	names := fieldNames(fields)
	for _, key := range Keys(v.Fields) {
		if slices.Contains(names, key) || !d.stray() {
			continue
		}
		// The key that was meant is not reported as missing too.
		if meant := finding.Nearest(key, names); meant != "" && v.Fields[meant] == nil {
			d.unknown[join(path, meant)] = true
		}
		d.Findings.Errorf(join(path, key), "there is no such key; %s", adviseKey(key, names, path))
	}
}

// asMap returns v if it is a map with something in it.
func (d *decoder) asMap(v *stackconfig.Value, path string) *stackconfig.Value {
	switch {
	case v.Blank():
		return nil
	case v.Kind != stackconfig.Map:
		d.reject(path, "this is %s, where a map belongs; write indented `key: value` lines below it", describe(v))
		return nil
	}
	return v
}

// entries decodes a map whose keys the user names.
func (d *decoder) entries(target reflect.Value, field Field, v *stackconfig.Value, path string) {
	if v == nil {
		return
	}
	if field.Most > 0 && len(v.Fields) > field.Most {
		d.reject(path, "there are %d entries; at most %d are allowed", len(v.Fields), field.Most)
		return
	}
	target.Set(reflect.MakeMapWithSize(target.Type(), len(v.Fields)))
	for _, key := range Keys(v.Fields) {
		entry := reflect.New(target.Type().Elem()).Elem()
		d.decode(entry, Field{Form: field.Form}, v.Fields[key], path+"."+key)
		target.SetMapIndex(reflect.ValueOf(key), entry)
	}
}

// list decodes a list, or one value in its place. No list's order means anything, so each comes out as a sorted set.
func (d *decoder) list(target reflect.Value, field Field, v *stackconfig.Value, path string) {
	if v.Blank() {
		return
	}
	items := v.Items
	if v.Kind != stackconfig.List {
		items = []*stackconfig.Value{v}
	}
	for i, item := range items {
		at := path
		if v.Kind == stackconfig.List {
			at = fmt.Sprintf("%s[%d]", path, i)
		}
		if item.Blank() {
			continue
		}
		element := reflect.New(target.Type().Elem()).Elem()
		if d.decode(element, field, item, at); d.unknown[at] {
			continue
		}
		target.Set(reflect.Append(target, element))
	}
	switch list := target.Addr().Interface().(type) {
	case *[]string:
		slices.Sort(*list)
		*list = slices.Compact(*list)
	case *[]netip.Prefix:
		slices.SortFunc(*list, netip.Prefix.Compare)
		*list = slices.Compact(*list)
	}
}

// says reports whether v sets anything. A section whose keys are all empty does not.
func says(v *stackconfig.Value, t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if v.Blank() || v.Kind != stackconfig.Map || !IsSection(t) {
		return !v.Blank()
	}
	empty := 0
	for _, field := range Fields(t) {
		if value := v.Fields[field.Name]; value != nil && !says(value, field.Type) {
			empty++
		}
	}
	return empty < len(v.Fields)
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}
