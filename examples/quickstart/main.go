// Quickstart loads a small shop's manifests, routes a few requests, and prints
// each decision.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
)

//go:embed shop.yaml
var manifests []byte

func main() {
	objects, err := route.Parse("shop.yaml", manifests)
	if err != nil {
		log.Fatal(err)
	}
	gateway := route.Compile(objects).Gateway("shop", "edge")

	// A fixed seed makes the weighted split fall the same way on each run.
	env := route.Env{Rand: rand.New(rand.NewPCG(1, 2)).IntN}
	for _, r := range []*http.Request{
		get("http://shop.example.com/", nil),
		get("http://shop.example.com/", http.Header{"X-Canary": {"true"}}),
		get("http://shop.example.com/api/cart?id=7", nil),
		get("http://shop.example.com/blog/spring", nil),
		get("http://admin.example.com/", nil),
	} {
		req := match.FromHTTP(r)
		show(r, gateway.Decide(context.Background(), 80, &req, env))
	}
}

func get(url string, header http.Header) *http.Request {
	r := httptest.NewRequest(http.MethodGet, url, nil)
	r.Header = header
	return r
}

func show(r *http.Request, d route.Decision) {
	fmt.Print(r.Method, " ", r.URL)
	for name, values := range r.Header {
		fmt.Printf(" (%s: %s)", name, values[0])
	}
	if d.Rule == nil {
		fmt.Print("\n  no rule matches: ")
	} else {
		line := d.Rule.Route.Object.Meta().Source.RuleLine(d.Rule.Index)
		fmt.Printf("\n  %s, rule %d (line %d): ", d.Rule.Route, d.Rule.Index, line)
	}
	switch {
	case d.Backend != nil:
		fmt.Printf("forward %s to %s\n", d.Request.Path, d.Backend.Ref())
	case d.Answer.Header.Get("Location") != "":
		fmt.Printf("redirect %d to %s\n", d.Answer.Status, d.Answer.Header.Get("Location"))
	default:
		fmt.Printf("answer %d\n", d.Answer.Status)
	}
}
