package route_test

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

func custom(kind, name string) *api.Custom {
	return &api.Custom{APIVersion: "example.com/v1", Kind: kind, Metadata: api.ObjectMeta{Namespace: "default", Name: name}}
}

type teapot struct{}

func (teapot) Apply(_ context.Context, x *filter.Exchange) error {
	x.Answer = &filter.Answer{Status: 418}
	return nil
}

func TestCustomKindsFollowTheirObjects(t *testing.T) {
	exists := func(_ api.Key, object api.Object) error {
		if object == nil {
			return errors.New("not there")
		}
		return nil
	}
	opts := []route.Option{
		route.WithBackendKind(api.GroupKind{Group: "example.com", Kind: "Bucket"}, exists),
		route.WithFilter(api.GroupKind{Group: "example.com", Kind: "Teapot"}, func(key api.Key, object api.Object) (filter.Filter, error) {
			return teapot{}, exists(key, object)
		}),
	}
	for kind, test := range map[string]struct{ rule, want string }{
		"Bucket": {"{backendRefs: [{group: example.com, kind: Bucket, name: x}]}", "default/x"},
		"Teapot": {"{filters: [{type: ExtensionRef, extensionRef: {group: example.com, kind: Teapot, name: x}}]}", "418"},
	} {
		r := onEdge(t, "HTTPRoute", "r", test.rule)
		check := func(c *route.Compiler, put api.Object, want string) {
			t.Helper()
			c.Put(put)
			table, _ := c.Compile()
			got := fate(table.Gateway("default", "edge").Decide(t.Context(), 80, request("/"), route.Env{}))
			if got += " " + brief(routeConditions(table, r), "ResolvedRefs"); got != want {
				t.Errorf("%s: got %s, want %s", kind, got, want)
			}
		}
		with, without := route.NewCompiler(opts...), route.NewCompiler()
		with.Put(edge(t, plainListener))
		without.Put(edge(t, plainListener), r)
		check(with, r, "500 False/BackendNotFound")
		check(with, custom(kind, "x"), test.want+" True/ResolvedRefs")
		check(without, custom(kind, "x"), "500 False/InvalidKind")
	}
}

func TestNamedAddresses(t *testing.T) {
	named := func(name string) api.Object {
		return onEdge(t, "TCPRoute", name, "{matches: [{sourceAddresses: [{type: NamedAddress, value: "+name+"}]}], backendRefs: [{name: db, port: 80}]}")
	}
	unknown := named("nowhere")
	table := route.Compile([]api.Object{
		edge(t, "{name: tcp, port: 5432, protocol: TCP}"), named("office"), named("app.default.svc.cluster.local"), unknown,
		build(t, "Service", "name: app", `spec: {clusterIPs: [203.0.113.1, "2001:db8::1"]}`),
	}, route.WithNamedAddresses(func(name string) []netip.Prefix {
		return map[string][]netip.Prefix{"office": {netip.MustParsePrefix("::ffff:192.0.2.9/120")}}[name]
	}))
	for source, want := range map[string]string{"192.0.2.200": "office", "2001:db8::1": "app.default.svc.cluster.local", "198.51.100.1": ""} {
		var got string
		if rule := table.Gateway("default", "edge").MatchConn(5432, &match.Conn{Protocol: "TCP", Source: netip.MustParseAddr(source)}); rule != nil {
			got = rule.Route.Name
		}
		if got != want {
			t.Errorf("%s goes to %q, want %q", source, got, want)
		}
	}
	if got := brief(routeConditions(table, unknown), "Accepted"); got != "False/UnsupportedValue" {
		t.Errorf("an unknown name gives %s", got)
	}
}

func TestGatewayAddresses(t *testing.T) {
	for want, test := range map[string]struct {
		addresses []api.Address
		err       error
	}{
		"True/Accepted True/Programmed [{IPAddress 192.0.2.1 <nil>}]": {[]api.Address{{Value: "192.0.2.1"}}, nil},
		"True/Accepted False/AddressNotAssigned []":                   {nil, errors.New("the pool is empty")},
		"True/Accepted False/AddressNotUsable []":                     {nil, fmt.Errorf("192.0.2.1: %w", route.ErrAddressNotUsable)},
		"False/UnsupportedAddress False/Invalid []":                   {nil, route.ErrUnsupportedAddress},
	} {
		gateway := edge(t, plainListener)
		table := route.Compile([]api.Object{gateway}, route.WithAddresses(func(*api.Gateway) ([]api.Address, error) { return test.addresses, test.err }))
		status := table.Status(gateway.Key()).(*api.GatewayStatus)
		if got := fmt.Sprintf("%s %s %v", brief(status.Conditions, "Accepted"), brief(status.Conditions, "Programmed"), status.Addresses); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestControllerNameLeavesOthersAlone(t *testing.T) {
	ours, theirs := build(t, "GatewayClass", "name: c", "spec: {controllerName: %s}", controller), build(t, "GatewayClass", "name: d", "spec: {controllerName: example.com/other}")
	foreign := build(t, "Gateway", "name: foreign", "spec: {gatewayClassName: d, listeners: [%s]}", plainListener)
	shared := build(t, "HTTPRoute", "name: shared", "spec: {parentRefs: [{name: foreign}, {name: gone}, {name: edge}]}")
	elsewhere := build(t, "HTTPRoute", "name: elsewhere", "spec: {parentRefs: [{name: foreign}]}")
	table := route.Compile([]api.Object{ours, theirs, edge(t, plainListener), foreign, shared, elsewhere},
		route.WithControllerName(controller), route.WithFeatures("HTTPRoute", "Gateway", "HTTPRoute"))

	for _, object := range []api.Object{theirs, foreign, elsewhere} {
		if status := table.Status(object.Key()); status != nil {
			t.Errorf("%s has the status %v", object.Key(), status)
		}
	}
	if table.Gateway("default", "foreign") != nil {
		t.Error("another controller's Gateway is in the table")
	}
	if parents := table.Status(shared.Key()).(*api.RouteStatus).Parents; len(parents) != 1 || parents[0].ParentRef.Name != "edge" || parents[0].ControllerName != controller {
		t.Errorf("parents = %v, want only edge", parents)
	}
	if got := fmt.Sprint(table.Status(ours.Key()).(*api.GatewayClassStatus).SupportedFeatures); got != "[{Gateway} {HTTPRoute}]" {
		t.Errorf("features = %s", got)
	}
}

func TestExternalNamesNeedTheOption(t *testing.T) {
	objects := []api.Object{
		edge(t, plainListener), onEdge(t, "HTTPRoute", "r", "{backendRefs: [{name: far, port: 8080}]}"),
		build(t, "Service", "name: far", "spec: {type: ExternalName, externalName: far.example.org}"),
	}
	if got := fate(edgeOf(objects).Decide(t.Context(), 80, request("/"), route.Env{})); got != "500" {
		t.Errorf("by default: got %s, want 500", got)
	}
	d := edgeOf(objects, route.AllowExternalNames()).Decide(t.Context(), 80, request("/"), route.Env{})
	if address, _ := new(route.State).Pick(d.Backend, nil, nil); address != "far.example.org:8080" {
		t.Errorf("when allowed: address = %q", address)
	}
}

func TestKeepSlashes(t *testing.T) {
	objects := []api.Object{edge(t, plainListener), service(t, "web"),
		onEdge(t, "HTTPRoute", "r", "{matches: [{path: {value: /a/b}}], backendRefs: [{name: web, port: 80}]}, {backendRefs: [{name: web, port: 80}]}")}
	for want, opts := range map[string][]route.Option{"rule 0 /a/b": nil, "rule 1 /a//b": {route.KeepSlashes()}} {
		d := edgeOf(objects, opts...).Decide(t.Context(), 80, request("/a//b"), route.Env{})
		if got := fmt.Sprint("rule ", d.Rule.Index, " ", d.Request.Path); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// A newer CRD may let through values that files cannot hold.
func TestUnknownValuesFailClosed(t *testing.T) {
	for name, rule := range map[string]api.HTTPRule{
		"filter type":    {Filters: []api.Filter{{Type: "Teleport"}}},
		"empty filter":   {Filters: []api.Filter{{Type: "CORS"}}},
		"redirect code":  {Filters: []api.Filter{{Type: "RequestRedirect", RequestRedirect: &filter.Redirect{StatusCode: 399}}}},
		"backend filter": {BackendRefs: []api.BackendRef{{Filters: []api.Filter{{Type: "Teleport"}}}}},
	} {
		rule.Matches = []match.HTTP{{Path: match.Path{Value: "/private"}}}
		r := onEdge(t, "HTTPRoute", "r", "{}").(*api.HTTPRoute)
		r.Spec.Rules = []api.HTTPRule{rule}
		gateway := edge(t, plainListener)
		table := route.Compile([]api.Object{gateway, r, service(t, "web"), onEdge(t, "HTTPRoute", "rest", "{backendRefs: [{name: web, port: 80}]}")})
		got := fmt.Sprint(fate(table.Gateway("default", "edge").Decide(t.Context(), 80, request("/private"), route.Env{})), " ",
			brief(routeConditions(table, r), "Accepted"), " ", table.Status(gateway.Key()).(*api.GatewayStatus).Listeners[0].AttachedRoutes)
		if want := "500 False/UnsupportedValue 1"; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestProblemPointsPastOthersParents(t *testing.T) {
	objects := []api.Object{
		build(t, "GatewayClass", "name: c", "spec: {controllerName: %s}", controller), edge(t, plainListener),
		build(t, "HTTPRoute", "name: r", "spec: {parentRefs: [\n{name: theirs},\n{name: edge, sectionName: nope}]}"),
	}
	if problems := route.Compile(objects, route.WithControllerName(controller)).Problems(); len(problems) != 1 || problems[0].Line != 3 {
		t.Errorf("problems = %v, want one on line 3", problems)
	}
}

func TestPartiallyInvalidNamesTheDroppedRules(t *testing.T) {
	r := onEdge(t, "HTTPRoute", "r", `{}, {matches: [{path: {type: RegularExpression, value: "("}}]}`)
	table := route.Compile([]api.Object{edge(t, plainListener), r})
	if message := routeConditions(table, r).Get("PartiallyInvalid").Message; !strings.HasPrefix(message, "Dropped Rule: rule 1: ") {
		t.Errorf("message = %q, want upstream's prefix and then the rule", message)
	}
}
