package route_test

import (
	"math"
	"reflect"
	"testing"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// oddObject draws an object and spoils a few of its fields, as only a program
// can: no loader lets such values through.
func (w world) oddObject() api.Object {
	object := w.object()
	for range w.IntN(4) {
		fields := fieldsOf(reflect.ValueOf(object).Elem())
		w.spoil(fields[w.IntN(len(fields))])
	}
	return object
}

// fieldsOf lists all that can be set within v, but for where it was read from.
func fieldsOf(v reflect.Value) (fields []reflect.Value) {
	if !v.CanSet() || v.Type() == reflect.TypeFor[api.Source]() || v.Type() == reflect.TypeFor[[]byte]() {
		return nil
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fields = append(fields, fieldsOf(v.Field(i))...)
		}
		return fields
	case reflect.Slice:
		for i := range v.Len() {
			fields = append(fields, fieldsOf(v.Index(i))...)
		}
	case reflect.Pointer:
		fields = fieldsOf(v.Elem())
	}
	return append(fields, v)
}

func (w world) spoil(v reflect.Value) {
	switch kind := v.Kind(); {
	case w.IntN(3) == 0:
		v.SetZero()
	case kind == reflect.String:
		v.SetString(w.one("*", ".", "A.Example.COM.", "a.*.com", "\x00\n", "%", "/../", "Gateway", "ListenerSet", "Secret", "g1", "l1", "cert"))
	case v.CanInt():
		v.SetInt([]int64{-1, 70000, math.MaxInt64, math.MinInt64}[w.IntN(4)])
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
	case kind == reflect.Slice && v.Len() > 0 && w.IntN(2) == 0:
		v.Set(reflect.AppendSlice(v, v))
	case kind == reflect.Slice:
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
	}
}

func TestOddRoutesFailClosed(t *testing.T) {
	tests := []struct {
		name     string
		spoil    func(*api.HTTPRouteSpec)
		status   int
		accepted string
	}{
		{"a blank hostname", func(s *api.HTTPRouteSpec) { s.Hostnames = []string{""} }, 404, "False/NoMatchingListenerHostname"},
		{"a bare star", func(s *api.HTTPRouteSpec) { s.Hostnames = []string{"*"} }, 404, "False/NoMatchingListenerHostname"},
		{"a negative weight", func(s *api.HTTPRouteSpec) { s.Rules[0].BackendRefs[0].Weight = new(-1) }, 500, "False/UnsupportedValue"},
		{"a huge weight", func(s *api.HTTPRouteSpec) { s.Rules[0].BackendRefs[0].Weight = new(math.MaxInt) }, 500, "False/UnsupportedValue"},
		{"auth under another filter's type", func(s *api.HTTPRouteSpec) {
			s.Rules[0].Filters = []api.Filter{{Type: "CORS", CORS: &filter.CORS{}, ExternalAuth: &filter.ExternalAuth{}}}
		}, 500, "False/UnsupportedValue"},
	}
	for _, test := range tests {
		r := onEdge(t, "HTTPRoute", "r", "{backendRefs: [{name: web, port: 80}]}").(*api.HTTPRoute)
		test.spoil(&r.Spec)
		table := route.Compile([]api.Object{edge(t, plainListener), service(t, "web"), r})
		o, _ := table.Gateway("default", "edge").Outcome(80, request("http://a.test/"), "")
		if accepted := brief(routeConditions(table, r), "Accepted"); o.Status != test.status || accepted != test.accepted {
			t.Errorf("%s: status %d and Accepted=%s, want %d and %s", test.name, o.Status, accepted, test.status, test.accepted)
		}
	}
}

func TestConnectionsNeverSkipAFilter(t *testing.T) {
	r := onEdge(t, "TCPRoute", "r", "{backendRefs: [{name: web, port: 80}]}").(*api.TCPRoute)
	r.Spec.Rules[0].BackendRefs[0].Filters = []api.Filter{{Type: "CORS", CORS: &filter.CORS{}}}
	g := edgeOf([]api.Object{edge(t, "{name: tcp, port: 80, protocol: TCP}"), service(t, "web"), r})
	if o := g.ConnOutcome(80, &match.Conn{Protocol: "TCP"}); !o.Refused {
		t.Errorf("outcome = %+v, want a refusal", o)
	}
}

func TestListenerWithoutPortIsNotServed(t *testing.T) {
	gateway := edge(t, plainListener+", {name: other, port: 81, protocol: HTTP}").(*api.Gateway)
	gateway.Spec.Listeners[1].Port = 0
	table := route.Compile([]api.Object{gateway})
	accepted := brief(table.Status(gateway.Key()).(*api.GatewayStatus).Listeners[1].Conditions, "Accepted")
	if served := table.Gateway("default", "edge").Listeners(); len(served) != 1 || accepted != "False/PortUnavailable" {
		t.Errorf("%d listeners are served, and the one on port 0 has Accepted=%s", len(served), accepted)
	}
}

func TestNilObjectsArePassedOver(t *testing.T) {
	if table := route.Compile([]api.Object{nil, (*api.HTTPRoute)(nil), edge(t, plainListener)}); len(table.Routes()) != 0 || len(table.Gateways()) != 1 {
		t.Errorf("got %d routes and %d Gateways, want only the Gateway", len(table.Routes()), len(table.Gateways()))
	}
}

func TestDefaultGatewayWithoutNamespaceIsNotItsNamesake(t *testing.T) {
	homeless := edge(t, plainListener, "defaultScope: All")
	homeless.Meta().Namespace = ""
	r := build(t, "HTTPRoute", "name: r", "spec: {useDefaultGateways: All}")
	if rule := edgeOf([]api.Object{homeless, edge(t, plainListener), r}).Match(80, request("http://a.test/")); rule != nil {
		t.Error("a Gateway that is no default claimed the route")
	}
}
