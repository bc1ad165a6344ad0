package reference_test

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/conformance"
	"github.com/routekit/routekit/conformance/internal/reference"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// The suite's files that are about matching alone. Their expected values were
// written without either router, so they check this one too.
var files = []string{
	"path-matching", "header-matching", "query-matching", "method-matching", "hostname-matching",
	"regex-matching", "request-paths", "request-fields", "precedence-paths", "precedence-ties",
	"listener-isolation", "listener-misdirected", "grpc-matching", "http-precedence", "http-request-forms",
	"proposal-cookies", "proposal-lists", "proposal-schemes", "forwarding-matches",
	"safe-paths", "safe-path-readings",
}

func TestAgainstTheSuite(t *testing.T) {
	suite, err := conformance.Suite()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range files {
		i := slices.IndexFunc(suite, func(f *conformance.File) bool { return path.Base(f.Name) == name+".test.yaml" })
		if i < 0 {
			t.Fatalf("the suite has no file %s", name)
		}
		for result := range suite[i].Run(t.Context(), &driver{t: t}) {
			if result.Err != nil {
				t.Errorf("%s: %s: %v", name, result.Test.Name, result.Err)
			}
		}
	}
}

type driver struct {
	t       *testing.T
	gateway reference.Gateway
	rules   map[string]route.Outcome // route and rule, by backend
}

func (d *driver) Ask(_ context.Context, q conformance.Query) conformance.Reply {
	switch {
	case q.Load != nil:
		d.load(q.Load.Manifests)
		return conformance.Reply{}
	case q.Request == nil:
		return conformance.Reply{Unsupported: "no status"}
	}
	r, port, _ := q.Request.Parse()
	t := reference.Traffic{
		Protocol: strings.ToUpper(r.Scheme), Port: port, SNI: r.SNI,
		Method: r.Method, Host: r.Host, Path: r.Path, Query: r.Query, GRPC: r.IsGRPC(), Source: r.RemoteAddr,
	}
	forwarded := &route.Forwarded{Host: r.Host, Headers: map[string][]string{}}
	for name, line := range r.Header.All() {
		t.Headers = append(t.Headers, reference.Header{Name: name, Value: line})
		forwarded.Headers[strings.ToLower(name)] = []string{line}
	}
	a := d.gateway.Route(t)
	o := d.rules[a.Backend]
	o.Backend, o.Status, o.Forwarded, forwarded.URI = a.Backend, a.Status, forwarded, a.URI
	if t.GRPC && a.Status == 404 {
		o.GRPCStatus = new(12)
	}
	return conformance.Reply{Outcome: &o}
}

func (d *driver) load(manifests string) {
	objects, err := route.Parse("manifests", []byte(manifests))
	if err != nil {
		d.t.Fatal(err)
	}
	d.rules = map[string]route.Outcome{}
	for _, o := range objects {
		if g, ok := o.(*api.Gateway); ok {
			for _, l := range g.Spec.Listeners {
				d.gateway.Listeners = append(d.gateway.Listeners, reference.Listener{
					Name: l.Name, Protocol: l.Protocol, Hostname: l.Hostname, Port: l.Port,
					AllNamespaces: l.AllowedRoutes.Namespaces.From == "All",
				})
			}
		} else if strings.HasSuffix(o.Key().Kind, "Route") {
			d.addRoute(o)
		}
	}
}

func (d *driver) addRoute(o api.Object) {
	var in struct {
		Spec struct {
			ParentRefs []struct{ SectionName string }
			Hostnames  []string
			Rules      []struct {
				BackendRefs []reference.Backend
				Filters     []struct{ Type string }
				Matches     []struct {
					reference.Match
					Method json.RawMessage `json:"method"`
				}
			}
		}
	}
	data, _ := json.Marshal(o)
	if err := json.Unmarshal(data, &in); err != nil {
		d.t.Fatal(err)
	}
	r := reference.Route{
		Kind: o.Key().Kind, Namespace: o.Meta().Namespace, Name: o.Meta().Name, Created: o.Meta().CreationTimestamp,
		Section: in.Spec.ParentRefs[0].SectionName, Hostnames: in.Spec.Hostnames,
	}
	for i, rule := range in.Spec.Rules {
		out := reference.Rule{Backend: rule.BackendRefs[0], Guarded: len(rule.Filters) > 0 && rule.Filters[0].Type == "ExternalAuth"}
		for _, m := range rule.Matches {
			// The method is a string or an object, so one of these fails.
			_, _ = json.Unmarshal(m.Method, &m.Match.Method), json.Unmarshal(m.Method, &m.Call)
			out.Matches = append(out.Matches, m.Match)
		}
		r.Rules = append(r.Rules, out)
		d.rules[r.Namespace+"/"+out.Backend.Name+":80"] = route.Outcome{Listener: "http", Route: o.Key().String(), Rule: &i}
	}
	d.gateway.Routes = append(d.gateway.Routes, r)
}
