// Reference writes the JSON Schema and the reference page of the stack file, from the tags and comments in
// internal/spec. Run it with `go generate ./internal/reference`.
package main

//go:generate go run -trimpath .

import (
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"caldera/internal/spec"
)

// projectRoot is relative to this folder, where both `go generate` and `go test` run.
const projectRoot = "../.."

func main() {
	files, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(projectRoot, name), text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns each file's text by its path in the project.
func generate() (map[string][]byte, error) {
	docs, err := readComments(filepath.Join(projectRoot, "internal/spec"))
	if err != nil {
		return nil, err
	}
	schema, err := docs.schema()
	if err != nil {
		return nil, err
	}
	page, err := docs.page()
	return map[string][]byte{"caldera.schema.json": schema, "docs/stack-file.md": page}, err
}

// comments holds the comment of each struct field, by `Type.Field`.
type comments map[string]string

func (c comments) of(section reflect.Type, field spec.Field) string {
	return c[section.Name()+"."+field.GoName]
}

func readComments(dir string) (comments, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	docs := comments{}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for node := range ast.Preorder(file) {
			if declared, ok := node.(*ast.TypeSpec); ok {
				docs.add(declared)
			}
		}
	}
	return docs, nil
}

func (c comments) add(declared *ast.TypeSpec) {
	if section, ok := declared.Type.(*ast.StructType); ok {
		for _, field := range section.Fields.List {
			for _, name := range field.Names {
				c[declared.Name.Name+"."+name.Name] = strings.Join(strings.Fields(field.Doc.Text()), " ")
			}
		}
	}
}

// conditions is the sentences that say where a key applies, and when it must be set.
func conditions(field spec.Field) string {
	var sentences, only []string
	for _, condition := range field.Only {
		only = append(only, condition.Text)
	}
	if len(only) > 0 {
		sentences = append(sentences, "Only with "+strings.Join(only, ", and ")+".")
	}
	switch {
	case field.Required == nil:
	case field.Required.Text != "":
		sentences = append(sentences, "Required with "+field.Required.Text+".")
	case len(only) > 0:
		sentences = append(sentences, "Required there.")
	default:
		sentences = append(sentences, "Required.")
	}
	return strings.Join(sentences, " ")
}
