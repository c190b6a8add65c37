package spec

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
)

// Field is one key of the stack file, as the tags of its struct field declare it.
type Field struct {
	Name     string       // `json`
	GoName   string       // the struct field
	Type     reflect.Type // the struct field's
	Default  string       // `default`, as a stack file would write it
	Choices  []string     // `choices`, in their canonical spelling
	Only     []*Condition // `only`: unless all of them hold, the key is an error and its value is zero
	Required *Condition   // `required`: if it holds, and Only does, the key must be set
	Min, Max int          // `range`, for a whole number
	Unset    string       // `unset`: a number outside the range that stands for "not set"
	Most     int          // `most`: the limit on a section's entries
	Form     *Form        // `form`: how text is read
	Example  string       // `example`, offered when a required key is missing
	Hint     string       // `hint`, offered when a choice is wrong, or a required key is missing
}

var fieldsByType sync.Map

// Fields returns the keys of a section's struct type, in the order in which they are decoded.
// A key's conditions may only depend on keys before it.
func Fields(section reflect.Type) []Field {
	if fields, ok := fieldsByType.Load(section); ok {
		return fields.([]Field)
	}
	var fields []Field
	for f := range section.Fields() {
		if f.Tag.Get("json") != "-" {
			fields = append(fields, newField(f))
		}
	}
	fieldsByType.Store(section, fields)
	return fields
}

func newField(f reflect.StructField) Field {
	tag := f.Tag.Get
	field := Field{
		Name: tag("json"), GoName: f.Name, Type: f.Type, Default: tag("default"), Choices: strings.Fields(tag("choices")),
		Unset: tag("unset"), Example: tag("example"), Hint: tag("hint"),
		Required: lookUp(conditions, tag("required")), Form: lookUp(forms, tag("form")),
	}
	for name := range strings.FieldsSeq(tag("only")) {
		field.Only = append(field.Only, lookUp(conditions, name))
	}
	// A missing tag leaves zero.
	_, _ = fmt.Sscan(tag("range"), &field.Min, &field.Max)
	_, _ = fmt.Sscan(tag("most"), &field.Most)
	return field
}

// lookUp panics on a tag that names nothing, which is a mistake in this package.
func lookUp[T any](table map[string]*T, name string) *T {
	if name != "" && table[name] == nil {
		panic("spec: a struct tag names the unknown " + name)
	}
	return table[name]
}

func fieldNames(fields []Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}
