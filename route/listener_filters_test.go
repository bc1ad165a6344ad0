package route_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// A step is a plugged-in filter.
type step func(*filter.Exchange) error

func (s step) Apply(_ context.Context, x *filter.Exchange) error { return s(x) }

func setting(name, value string) step {
	return func(x *filter.Exchange) error {
		return x.EditRequest(filter.Edit{Op: filter.Set, Name: name, Value: value})
	}
}

var steps = map[string]filter.Filter{
	"gold":   setting("X-Tier", "gold"),
	"tin":    setting("X-Tier", "tin"),
	"header": setting("Host", "other.test"),
	"pseudo": setting(":authority", "other.test"),
	"host":   step(func(x *filter.Exchange) error { x.Request.Host = "other.test"; return nil }),
	"tell":   step(func(x *filter.Exchange) error { return setting("X-Tier", x.Request.Host+x.Request.Path)(x) }),
	"path":   step(func(x *filter.Exchange) error { x.Request.Path, _ = x.Request.HeaderValue("To"); return nil }),
	"method": step(func(x *filter.Exchange) error { x.Request.Method, _ = x.Request.HeaderValue("To"); return nil }),
	"stamp": step(func(x *filter.Exchange) error {
		return x.EditResponse(filter.Edit{Op: filter.Add, Name: "Stamp", Value: "1"})
	}),
	"deny":   step(func(x *filter.Exchange) error { x.Answer = &filter.Answer{Status: 429}; return nil }),
	"teapot": &filter.DirectResponse{Status: 418},
}

var withSteps = route.WithFilter(api.GroupKind{Group: "example.com", Kind: "Step"}, func(key api.Key, _ api.Object) (filter.Filter, error) {
	return steps[key.Name], nil
})

// filteredEdge is a Gateway whose listener runs the named steps.
func filteredEdge(t testing.TB, names string) api.Object {
	var filters []string
	for name := range strings.FieldsSeq(names) {
		filters = append(filters, "{type: ExtensionRef, extensionRef: {group: example.com, kind: Step, name: "+name+"}}")
	}
	return edge(t, "{name: http, port: 80, protocol: HTTP, filters: {requests: ["+strings.Join(filters, ", ")+"]}}")
}

func TestListenerFilters(t *testing.T) {
	const web = "backendRefs: [{name: web, port: 80}]"
	site := build(t, "HTTPRoute", "name: site", `spec: {parentRefs: [{name: edge}], hostnames: [a.test], rules: [
		{matches: [{path: {value: /}}], %[1]s},
		{matches: [{headers: [{name: X-Tier, value: gold}]}], %[1]s},
		{matches: [{method: DELETE}], %[1]s},
		{matches: [{path: {value: /admin}}], %[1]s, filters: [
			{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /inner}}},
			{type: RequestHeaderModifier, requestHeaderModifier: {add: [{name: X-Tier, value: admin}]}}]}]}`, web)
	tests := []struct{ name, steps, url, to, want string }{
		{"matching sees an edit", "gold", "a.test/", "", "rule 1: GET a.test/ [{set X-Tier gold}] []"},
		{"the last edit wins", "gold tin", "a.test/", "", "rule 0: GET a.test/ [{set X-Tier gold} {set X-Tier tin}] []"},
		{"a filter may repeat, and runs once each time", "stamp stamp", "a.test/", "", "rule 0: GET a.test/ [] [{add Stamp 1} {add Stamp 1}]"},
		{"the rule's filters go on from there", "tin", "a.test/admin/x", "", "rule 3: GET a.test/inner/x [{set X-Tier tin} {add X-Tier admin}] []"},
		{"the Host header stays", "header", "a.test/", "", "rule 0: GET a.test/ [] []"},
		{"the next filter sees the old host", "host tell", "a.test/", "", "rule 0: GET a.test/ [{set X-Tier a.test/}] []"},
		{"the authority cannot be set", "pseudo", "a.test/", "", "500 []"},
		{"matching sees a new method", "method", "a.test/", "DELETE", "rule 2: DELETE a.test/ [] []"},
		{"a method must be a token", "method", "a.test/", "GET /x", "500 []"},
		{"a request cannot become a tunnel", "method", "a.test/", "CONNECT", "500 []"},
		{"a new path is normalised at once", "path tell", "a.test/", "/x/../admin", "rule 3: GET a.test/inner [{set X-Tier a.test/admin} {add X-Tier admin}] []"},
		{"a new path must be valid", "path", "a.test/", "/%zz", "500 []"},
		{"every rule guards", "tin", "a.test/admin%2Fx", "", "400 []"},
		{"the new path is the one with readings", "path", "a.test/", "/admin%2Fx", "400 []"},
		{"the old path has none that count", "path", "a.test/admin%2Fx", "/x", "rule 0: GET a.test/x [] []"},
		{"readings of one rule pass", "stamp", "a.test/a%2Fb", "", "rule 0: GET a.test/a%2Fb [] [{add Stamp 1}]"},
		{"filters run before a 404", "stamp", "b.test/", "", "404 [{add Stamp 1}]"},
		{"an answer stops the rest", "stamp deny stamp", "a.test/", "", "429 [{add Stamp 1}]"},
		{"a direct response keeps its turn", "teapot deny", "a.test/", "", "418 []"},
		{"nothing runs if one does not resolve", "stamp missing", "a.test/", "", "500 []"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			g := edgeOf([]api.Object{filteredEdge(t, tt.steps), site, service(t, "web")}, withSteps)
			req := request("http://"+tt.url, "To", tt.to)
			d := g.Decide(t.Context(), 80, req, route.Env{})
			var got string
			if d.Answer != nil {
				got = fmt.Sprint(d.Answer.Status, d.ResponseEdits)
			} else {
				got = fmt.Sprintf("rule %d: %s %s%s %v %v", d.Rule.Index, d.Request.Method, d.Request.Host, d.Target(), d.RequestEdits, d.ResponseEdits)
			}
			if got != tt.want {
				t.Errorf("got  %s\nwant %s", got, tt.want)
			}
			checkWinners(t, g.Match(80, req), d, g.Explain(80, req))
			if o, _ := g.Outcome(80, req, ""); d.Answer != nil && o.Status != d.Answer.Status || d.Answer == nil && o.Forwarded.URI != d.Target() {
				t.Errorf("the outcome %+v differs from the decision", o)
			}
		})
	}
}

func TestListenerWithAnInvalidFilterKeepsItsHostname(t *testing.T) {
	for want, invalid := range map[string]api.Filter{
		"False/UnsupportedValue":      {Type: "URLRewrite", URLRewrite: &filter.Rewrite{}},
		"False/InvalidListenerFilter": {Type: "ExternalAuth"},
	} {
		gateway := edge(t, plainListener+", {name: named, port: 80, protocol: HTTP, hostname: a.test}").(*api.Gateway)
		gateway.Spec.Listeners[1].Filters.Requests = []api.Filter{invalid}
		table := route.Compile([]api.Object{gateway, service(t, "web"), onEdge(t, "HTTPRoute", "r", "{backendRefs: [{name: web, port: 80}]}")})
		conditions := table.Status(gateway.Key()).(*api.GatewayStatus).Listeners[1].Conditions
		if got := brief(conditions, "Accepted"); got != want || !strings.HasPrefix(conditions.Get("Accepted").Message, "filters.requests[0]: ") {
			t.Errorf("got %+v, want %s for filters.requests[0]", conditions, want)
		}
		if g := table.Gateway("default", "edge"); g.Match(80, request("http://a.test/")) != nil || g.Match(80, request("http://b.test/")) == nil {
			t.Errorf("with %s, want b.test served and a.test not", want)
		}
	}
}

func TestListenerFiltersRecompileNoRoute(t *testing.T) {
	compiled := 0
	c := route.NewCompiler(withSteps, route.WithMatcher("Spy", func(string) (match.Func, error) {
		compiled++
		return func(match.Request) bool { return true }, nil
	}))
	c.Put(service(t, "web"), onEdge(t, "HTTPRoute", "r", "{matches: [{extension: {type: Spy, value: x}}], backendRefs: [{name: web, port: 80}]}"))
	auth := edge(t, "{name: http, port: 80, protocol: HTTP, filters: {requests: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {}}}]}}")
	for i, change := range []struct {
		put    api.Object
		status int
	}{{edge(t, plainListener), 0}, {filteredEdge(t, "deny"), 429}, {auth, 500}, {service(t, "auth"), 0}, {edge(t, plainListener), 0}} {
		c.Put(change.put)
		table, _ := c.Compile()
		if o, _ := table.Gateway("default", "edge").Outcome(80, request("http://a.test/"), ""); o.Status != change.status || compiled != 1 {
			t.Errorf("change %d: status %d after %d compilations, want %d after 1", i, o.Status, compiled, change.status)
		}
	}
}

func TestShareHostnames(t *testing.T) {
	const web = "backendRefs: [{name: web, port: 80}]"
	site := onEdge(t, "HTTPRoute", "both", fmt.Sprintf(`{%s}, {matches: [{path: {type: Exact, value: /a.B/Page}}], %[1]s},
		{matches: [{path: {value: /a.B/C}}, {path: {type: RegularExpression, value: "/a.B/.*"}}], %[1]s}`, web))
	calls := onEdge(t, "GRPCRoute", "both", fmt.Sprintf(`{%s}, {matches: [{method: {service: a.B}}], %[1]s},
		{matches: [{headers: [{name: content-type, value: application/connect+json}]}], %[1]s}`, web))
	table := route.Compile([]api.Object{edge(t, plainListener), service(t, "web"), site, calls}, route.ShareHostnames())
	if problems := table.Problems(); len(problems) > 0 {
		t.Errorf("got %v, want both routes accepted", problems)
	}
	for _, tt := range []struct{ path, contentType, want string }{
		{"/", "", "HTTPRoute 0"},
		{"/x.Y/Z", "text/html", "HTTPRoute 0"},
		{"/x.Y/Z", "Application/GRPC+proto", "GRPCRoute 0"},
		{"/x.Y/Z", "application/connect+json", "GRPCRoute 2"},
		{"/a.B/C", "", "GRPCRoute 1"},
		{"/a.B/Page", "application/grpc", "HTTPRoute 1"},
		{"/a.B/C/d", "", "HTTPRoute 2"},
	} {
		rule := table.Gateway("default", "edge").Match(80, request("http://a.test"+tt.path, "Content-Type", tt.contentType))
		if got := fmt.Sprint(rule.Route.Kind, " ", rule.Index); got != tt.want {
			t.Errorf("%s as %q goes to %s, want %s", tt.path, tt.contentType, got, tt.want)
		}
	}
}

func TestPolicyOnAListenersAuthServerNamesTheGateway(t *testing.T) {
	policy := build(t, "BackendTLSPolicy", "name: p",
		`spec: {targetRefs: [{group: "", kind: Service, name: auth}], validation: {hostname: auth.test, wellKnownCACertificates: System}}`)
	set := build(t, "ListenerSet", "name: more", `spec: {parentRef: {name: edge}, listeners: [{name: a, port: 81, protocol: HTTP,
		filters: {requests: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {}}}]}}]}`)
	c := route.NewCompiler(route.WithControllerName(controller))
	c.Put(build(t, "GatewayClass", "name: c", "spec: {controllerName: %s}", controller),
		edge(t, plainListener, "allowedListeners: {namespaces: {from: Same}}"), service(t, "auth"), policy, set)
	table, _ := c.Compile()
	if s, _ := table.Status(policy.Key()).(*api.PolicyStatus); s == nil || len(s.Ancestors) != 1 || s.Ancestors[0].AncestorRef.Name != "edge" {
		t.Errorf("got %+v, want the Gateway as the only ancestor", s)
	}
	c.Delete(set.Key())
	if table, _ = c.Compile(); table.Status(policy.Key()) != nil {
		t.Errorf("without the listener the policy still has the status %+v", table.Status(policy.Key()))
	}
}
