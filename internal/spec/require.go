package spec

import (
	"fmt"
	"reflect"
	"slices"

	"caldera/internal/finding"
)

// require reports the required keys that are still unset in target, or below it, once all defaults are in.
func (d *decoder) require(target reflect.Value, path string) {
	switch t := target.Type(); {
	case t.Kind() == reflect.Pointer && !target.IsNil():
		d.require(target.Elem(), path)
	case t.Kind() == reflect.Map && IsSection(t.Elem()):
		for key, entry := range target.Seq2() {
			addressable := reflect.New(t.Elem()).Elem()
			addressable.Set(entry)
			d.require(addressable, path+"."+key.String())
		}
	case IsSection(t):
		section := target.Addr().Interface()
		for _, field := range Fields(t) {
			if !d.allHold(field.Only, section) {
				continue
			}
			value, at := target.FieldByName(field.GoName), join(path, field.Name)
			if field.Required != nil && value.IsZero() && d.Known(at) && d.allHold([]*Condition{field.Required}, section) {
				d.missing(field, at)
			}
			d.require(value, at)
		}
	}
}

func (d *decoder) allHold(all []*Condition, section any) bool {
	return !slices.ContainsFunc(all, func(c *Condition) bool { return !d.decided(c) || !c.holds(&d.Spec, section) })
}

func (d *decoder) missing(field Field, path string) {
	problem, fix := "this key is required", "set it"
	if field.Required.Text != "" {
		problem += " with " + field.Required.Text
	}
	switch {
	case len(field.Choices) > 0:
		fix = "set it to " + finding.OneOf(field.Choices)
	case field.Hint != "":
		fix = "set it to " + field.Hint
	case field.Example != "":
		fix = fmt.Sprintf("set it, as in `%s: %s`", field.Name, field.Example)
	}
	if d.config.Partial {
		d.unknown[path] = true
		d.Findings.Warnf(path, "%s; unless the stack's `environment` supplies it, %s", problem, fix)
		return
	}
	d.reject(path, "%s; %s", problem, fix)
}
