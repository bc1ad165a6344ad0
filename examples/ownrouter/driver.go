package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/routekit/routekit/conformance"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// A driver answers the harness's queries with a router.
type driver struct{ router router }

func (d *driver) Ask(_ context.Context, q conformance.Query) conformance.Reply {
	switch {
	case q.Load != nil:
		return d.load(q.Load.Manifests)
	case q.Request != nil:
		return d.request(q.Request)
	}
	return conformance.Reply{Unsupported: "this router only routes HTTP requests"}
}

// load borrows routekit's manifest types; a real router has its own.
func (d *driver) load(manifests string) conformance.Reply {
	objects, err := route.Parse("manifests", []byte(manifests))
	if err != nil {
		return conformance.Reply{Error: err.Error()}
	}
	d.router = router{}
	for _, object := range objects {
		switch object := object.(type) {
		case *api.Gateway:
			d.router.gateways = append(d.router.gateways, object)
		case *api.HTTPRoute:
			d.router.add(object)
		}
	}
	return conformance.Reply{}
}

func (d *driver) request(q *conformance.Request) conformance.Reply {
	received, port, err := q.Parse() // for the protocol's default port and method
	if err != nil {
		return conformance.Reply{Error: err.Error()}
	}
	r, err := http.NewRequest(received.Method, q.URL, nil)
	if err != nil {
		return conformance.Reply{Outcome: &route.Outcome{Status: http.StatusBadRequest}}
	}
	for name, line := range received.Header.All() {
		r.Header.Add(name, line)
	}
	winner, ok := d.router.route(q.Gateway, port, r)
	switch {
	case !ok:
		return conformance.Reply{Outcome: &route.Outcome{Status: http.StatusNotFound}}
	case len(winner.rule.BackendRefs) != 1 || len(winner.rule.Filters) > 0:
		return conformance.Reply{Unsupported: "this router has no filters and no splits"}
	}
	backend := winner.rule.BackendRefs[0]
	forwarded := &route.Forwarded{Host: r.Host, URI: r.URL.RequestURI(), Headers: map[string][]string{}}
	for name, lines := range r.Header {
		forwarded.Headers[strings.ToLower(name)] = lines
	}
	return conformance.Reply{Outcome: &route.Outcome{
		Backend:   fmt.Sprintf("%s/%s:%d", cmp.Or(backend.Namespace, winner.route.Metadata.Namespace), backend.Name, backend.Port),
		Forwarded: forwarded,
	}}
}
