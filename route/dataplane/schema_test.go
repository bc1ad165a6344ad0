package dataplane_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"net/netip"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/routekit/routekit/route/dataplane"
)

var update = flag.Bool("update", false, "write schema.json")

type schemaNode struct {
	Dialect     string                 `json:"$schema,omitempty"`
	Title       string                 `json:"title,omitempty"`
	Description string                 `json:"description,omitempty"`
	Ref         string                 `json:"$ref,omitempty"`
	Type        string                 `json:"type,omitempty"`
	Const       int                    `json:"const,omitempty"`
	Enum        []string               `json:"enum,omitempty"`
	Items       *schemaNode            `json:"items,omitempty"`
	Required    []string               `json:"required,omitempty"`
	Properties  map[string]*schemaNode `json:"properties,omitempty"`
	Defs        map[string]*schemaNode `json:"$defs,omitempty"`
}

// A schemaWriter describes types by reflection, with the comments from their source.
type schemaWriter struct {
	comments  map[string]string   // by "Type" or "Type.Field"
	constants map[string][]string // by type
	defs      map[string]*schemaNode
}

func (w *schemaWriter) read(node ast.Node) bool {
	switch d := node.(type) {
	case *ast.GenDecl:
		if spec, ok := d.Specs[0].(*ast.TypeSpec); ok {
			w.comments[spec.Name.Name] = paragraphs(d.Doc)
			if s, ok := spec.Type.(*ast.StructType); ok {
				for _, f := range s.Fields.List {
					for _, name := range f.Names {
						w.comments[spec.Name.Name+"."+name.Name] = paragraphs(f.Doc)
					}
				}
			}
		}
	case *ast.ValueSpec:
		if typ, ok := d.Type.(*ast.Ident); ok {
			value, _ := strconv.Unquote(d.Values[0].(*ast.BasicLit).Value)
			w.constants[typ.Name] = append(w.constants[typ.Name], value)
		}
	}
	return true
}

func paragraphs(comment *ast.CommentGroup) string {
	var all []string
	for paragraph := range strings.SplitSeq(comment.Text(), "\n\n") {
		all = append(all, strings.Join(strings.Fields(paragraph), " "))
	}
	return strings.Join(all, "\n\n")
}

func (w *schemaWriter) describe(t reflect.Type) *schemaNode {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[netip.Prefix]():
		return &schemaNode{Type: "string", Description: "A network in CIDR notation."}
	case kind == reflect.Pointer:
		return w.describe(t.Elem())
	case kind == reflect.Slice:
		return &schemaNode{Type: "array", Items: w.describe(t.Elem())}
	case kind == reflect.String:
		return &schemaNode{Type: "string", Enum: w.constants[t.Name()], Description: w.comments[t.Name()]}
	case kind == reflect.Bool:
		return &schemaNode{Type: "boolean"}
	case kind == reflect.Int, kind == reflect.Int64:
		return &schemaNode{Type: "integer"}
	case kind != reflect.Struct:
		panic(t.String() + " is not plain data")
	}
	if w.defs[t.Name()] == nil {
		def := &schemaNode{Type: "object", Description: w.comments[t.Name()], Properties: map[string]*schemaNode{}}
		w.defs[t.Name()] = def
		w.addFields(def, t)
	}
	return &schemaNode{Ref: "#/$defs/" + t.Name()}
}

func (w *schemaWriter) addFields(def *schemaNode, t reflect.Type) {
	for f := range t.Fields() {
		if f.Anonymous {
			w.addFields(def, f.Type)
		} else if f.IsExported() {
			name, _, optional := strings.Cut(f.Tag.Get("json"), ",")
			if def.Properties[name] = w.describe(f.Type); !optional {
				def.Required = append(def.Required, name)
			}
			if comment := w.comments[t.Name()+"."+f.Name]; comment != "" {
				def.Properties[name].Description = comment
			}
		}
	}
}

func TestSchemaDescribesTheTypes(t *testing.T) {
	w := schemaWriter{map[string]string{}, map[string][]string{}, map[string]*schemaNode{}}
	for _, name := range []string{"gateway.go", "rule.go", "step.go", "backend.go"} {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, w.read)
	}
	root := w.describe(reflect.TypeFor[dataplane.Document]())
	root.Dialect, root.Title, root.Defs = "https://json-schema.org/draft/2020-12/schema", "routekit export", w.defs
	root.Description = "Start at Document, and then read Gateway. Descriptions spell the names of fields with a capital. " +
		"A field whose name ends in Ms is a number of milliseconds."
	w.defs["Document"].Properties["version"].Const = dataplane.Version

	var want bytes.Buffer
	encoder := json.NewEncoder(&want)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(root)
	if err == nil && *update {
		err = os.WriteFile("schema.json", want.Bytes(), 0o644)
	} else if want.String() != dataplane.Schema() {
		t.Error("schema.json is out of date: run go test -run Schema -update")
	}
	if err != nil {
		t.Fatal(err)
	}
}
