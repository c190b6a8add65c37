package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"net/netip"
	"reflect"
	"strings"
	"text/template"

	"caldera/internal/spec"
)

//go:embed page.md.tmpl
var pageTemplate string

// table lists the keys of one section.
type table struct {
	Path string
	Rows []row
}

type row struct{ Key, Value, Default, Meaning string }

func (c comments) page() ([]byte, error) {
	var text bytes.Buffer
	err := template.Must(template.New("page").Parse(pageTemplate)).Execute(&text, map[string]any{
		"Tables":   c.tables(reflect.TypeFor[spec.Spec](), "", map[reflect.Type]string{}),
		"FlatKeys": spec.FlatKeys,
	})
	return text.Bytes(), err
}

// tables returns the table of a section, then those below it. A type that several keys share gets one.
func (c comments) tables(section reflect.Type, path string, listed map[reflect.Type]string) []table {
	own, below := table{Path: path}, []table(nil)
	for _, field := range spec.Fields(section) {
		value := valueText(field.Type, field)
		if inner, innerPath := sectionOf(field.Type, strings.TrimPrefix(path+"."+field.Name, ".")); inner != nil {
			if listed[inner] == "" {
				listed[inner] = innerPath
				below = append(below, c.tables(inner, innerPath, listed)...)
			}
			value = fmt.Sprintf("[%s](#%s)", value, anchor.Replace(strings.ToLower(listed[inner])))
		}
		own.Rows = append(own.Rows, row{
			Key: field.Name, Value: value, Default: defaultText(field),
			Meaning: strings.TrimSpace(c.of(section, field) + " " + conditions(field)),
		})
	}
	return append([]table{own}, below...)
}

// anchor drops what GitHub drops from a heading to make its link.
var anchor = strings.NewReplacer(".", "", "<", "", ">", "")

func sectionOf(t reflect.Type, path string) (reflect.Type, string) {
	switch {
	case t.Kind() == reflect.Pointer:
		return sectionOf(t.Elem(), path)
	case t.Kind() == reflect.Map:
		return sectionOf(t.Elem(), path+".<name>")
	case spec.IsSection(t):
		return t, path
	}
	return nil, ""
}

func valueText(t reflect.Type, field spec.Field) string {
	switch {
	case len(field.Choices) > 0:
		return "`" + strings.Join(field.Choices, "`, `") + "`"
	case t == reflect.TypeFor[spec.Secret]():
		return "secret"
	case t == reflect.TypeFor[netip.Prefix]():
		return "CIDR"
	case t.Kind() == reflect.Map && field.Most > 0:
		return fmt.Sprintf("map, up to %d", field.Most)
	case t.Kind() == reflect.Int:
		return fmt.Sprintf("%d to %d", field.Min, field.Max)
	}
	return map[reflect.Kind]string{
		reflect.Bool: "boolean", reflect.String: "text", reflect.Slice: "list",
		reflect.Map: "map", reflect.Struct: "section", reflect.Pointer: "section",
	}[t.Kind()]
}

func defaultText(field spec.Field) string {
	switch {
	case field.Default != "":
		return "`" + field.Default + "`"
	case field.Type.Kind() == reflect.Bool:
		return "`false`"
	}
	return ""
}
