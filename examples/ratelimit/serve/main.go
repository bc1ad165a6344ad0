// Serve runs port 80 of the Gateway default/edge, with rate limits, on a local address.
//
//	go run ./serve shop.yaml
package main

import (
	"flag"
	"log"
	"net/http"
	"time"

	"github.com/routekit/routekit/examples/ratelimit"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/proxy"
)

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "the `address` to serve on")
	if flag.Parse(); flag.NArg() == 0 {
		log.Fatal("name the manifests, such as shop.yaml")
	}
	limits := ratelimit.Option()
	objects, err := route.Loader{Kinds: route.KindsOf(limits)}.Load(flag.Args()...)
	if err != nil {
		log.Fatal(err)
	}
	table, state := route.Compile(objects, limits), new(route.State)
	for _, problem := range table.Problems() {
		log.Print(problem)
	}
	for _, object := range objects {
		if slice, ok := object.(*api.EndpointSlice); ok {
			state.PutEndpoints(slice)
		}
	}
	p := proxy.New(proxy.Config{State: state})
	if err := p.Update(table); err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Addr: *address, Handler: p.Handler("default", "edge", 80), ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}
