package docs_test

// The manual promises that the zero value of an exported type works or gives an
// error, and so does a nil that the API hands out. Go cannot list a package's types
// at run time, so this test reads them from the source, writes the list into a copy
// of the program in testdata/zero, and runs that. A new type needs no entry here.

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var zeroModule = flag.String("zero-module", ".", "the folder of the module whose zero values are tried, from the repository's root")

func TestZeroValuesDoNotPanic(t *testing.T) {
	goCommand := func(args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Stderr = filepath.Join(root, *zeroModule), t.Output()
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("go %s: %v\n%s", args[0], err, out)
		}
		return string(out)
	}

	var imports, types, funcs strings.Builder
	const format = `{{if ne .Name "main"}}{{range .GoFiles}}{{$.ImportPath}} {{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	aliases := map[string]string{}
	for line := range strings.Lines(goCommand("list", "-f", format, "./...")) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.Contains(path+"/", "/internal/") {
			continue
		}
		for _, e := range exportsOf(t, file) {
			if aliases[path] == "" {
				aliases[path] = fmt.Sprint("p", len(aliases))
				fmt.Fprintf(&imports, "import %s %q\n", aliases[path], path)
			}
			if name := aliases[path] + "." + e.name; e.isType {
				fmt.Fprintf(&types, "reflect.TypeFor[%s](),\n", name)
			} else {
				fmt.Fprintf(&funcs, "%q: %s,\n", filepath.Base(path)+"."+e.name, name)
			}
		}
	}

	dir := t.TempDir()
	list := fmt.Sprintf("package main\nimport \"reflect\"\n%s\nvar types = []reflect.Type{\n%s}\nvar funcs = map[string]any{\n%s}\n", &imports, &types, &funcs)
	if err := os.CopyFS(dir, os.DirFS("testdata/zero")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "list.go"), []byte(list), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Log(goCommand("run", filepath.Join(dir, "main.go"), filepath.Join(dir, "list.go")))
}

// An export is a type or a function. A generic one is instantiated with int, or with
// a Secret where it needs an object.
type export struct {
	name   string
	isType bool
}

func exportsOf(t *testing.T, file string) (exports []export) {
	f, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	add := func(name *ast.Ident, parameters *ast.FieldList, isType bool) {
		e := export{name.Name, isType}
		if n := parameters.NumFields(); n > 0 {
			argument := "int,"
			if types.ExprString(parameters.List[0].Type) == "api.Object" {
				argument = "anObject,"
			}
			e.name += "[" + strings.Repeat(argument, n) + "]"
		}
		if name.IsExported() {
			exports = append(exports, e)
		}
	}
	ast.Inspect(f, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.TypeSpec:
			add(node.Name, node.TypeParams, true)
		case *ast.FuncDecl:
			if node.Recv == nil {
				add(node.Name, node.Type.TypeParams, false)
			}
			return false
		}
		return true
	})
	return exports
}
