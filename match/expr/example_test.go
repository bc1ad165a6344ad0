package expr_test

import (
	"fmt"
	"log"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/match/expr"
)

func ExampleCompile() {
	options := match.Options{Extensions: map[string]func(string) (match.Func, error){"CEL": expr.Compile}}
	large, err := options.CompileHTTP(&match.HTTP{
		Extension: &match.Extension{Type: "CEL", Value: `int(request.query.size) > 100`},
	})
	if err != nil {
		log.Fatal(err)
	}
	b := match.NewBuilder[string](options)
	b.Add(match.Entry[string]{Value: "web"})
	b.Add(match.Entry[string]{Pattern: large, Value: "batch"})
	tree := b.Tree()

	for _, query := range []string{"size=101", "size=7", "size=many"} {
		backend, _ := tree.Match(&match.Request{Path: "/", Query: query})
		fmt.Println(query, backend)
	}
	// Output:
	// size=101 batch
	// size=7 web
	// size=many web
}
