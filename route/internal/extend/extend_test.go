package extend_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/dataplane"
	"github.com/routekit/routekit/route/internal/stagetest"
)

var (
	pluginKind   = api.GroupKind{Group: "example.com", Kind: "Plugin"}
	upstreamKind = api.GroupKind{Group: "example.com", Kind: "Upstream"}
)

type plugin struct {
	Answer  int
	Secret  *api.ObjectRef // its entry "text" is the answer's body
	Matches []route.ExtraMatch
	Fail    string
	Count   string // "object" or "route"
}

func compilePlugin(r *route.Reader, p *plugin) (e route.RuleExtension, err error) {
	e.Matches = p.Matches
	switch {
	case p.Fail != "":
		return e, route.WithReason(p.Fail, errors.New("it fails"))
	case p.Answer != 0:
		e.Filters = append(e.Filters, &filter.DirectResponse{Status: p.Answer})
	case p.Secret != nil:
		secret, err := route.Read[*api.Secret](r, *p.Secret)
		if err != nil {
			return e, fmt.Errorf("secret: %w", err)
		}
		e.Filters = append(e.Filters, &filter.DirectResponse{Status: 200, Body: string(secret.Data["text"])})
	case p.Count != "":
		e.Filters = append(e.Filters, counter{route.Keep(r, func() *atomic.Int64 { return new(atomic.Int64) }), p.Count == "route"})
	}
	return e, nil
}

// A counter answers with the number of requests so far.
type counter struct {
	count   route.Kept[*atomic.Int64]
	byRoute bool
}

func (c counter) Apply(ctx context.Context, x *filter.Exchange) error {
	get := c.count.Get
	if c.byRoute {
		get = c.count.ForRoute
	}
	x.Answer = &filter.Answer{Status: 200, Body: fmt.Sprint(get(ctx).Add(1))}
	return nil
}

func (counter) Describe() filter.Description {
	return filter.Description{Summary: "count", Guards: true}
}

var options = []route.Option{
	route.WithFilterKind(pluginKind, compilePlugin),
	route.WithDestinationKind(upstreamKind, func(_ *route.Reader, d *route.Destination) (route.Destination, error) { return *d, nil }),
}

const (
	edge = `Gateway/ns/edge: {spec: {gatewayClassName: c, listeners: [{name: a, port: 80, protocol: HTTP}]}}
		Service/ns/web: {spec: {ports: [{port: 80}]}}
		Secret/ns/own: {stringData: {text: near}}
		Secret/far/key: {stringData: {text: far}}
		ConfigMap/ns/map: {}
	`
	ref      = "{type: ExtensionRef, extensionRef: {group: example.com, kind: Plugin, name: p}}"
	toWeb    = "backendRefs: [{name: web, port: 80}]"
	plugged  = "filters: [" + ref + "], " + toWeb
	upstream = "backendRefs: [{group: example.com, kind: Upstream, name: u}]"
)

func onEdge(kind, name, rules string) string {
	return fmt.Sprintf("%s/ns/%s: {spec: {parentRefs: [{name: edge}], rules: [%s]}}\n", kind, name, rules)
}

func withPlugin(spec string) string { return "Plugin/ns/p: {spec: {" + spec + "}}\n" }

func compile(t *testing.T, text string, more ...route.Option) *route.Table {
	return route.Compile(stagetest.Objects(t, edge+text), append(more, options...)...)
}

// get takes a path, and then perhaps a header as "Name=value".
func get(text string) *match.Request {
	path, header, _ := strings.Cut(text, " ")
	r := httptest.NewRequest("", path, nil)
	if name, value, ok := strings.Cut(header, "="); ok {
		r.Header.Set(name, value)
	}
	return new(match.FromHTTP(r))
}

func ask(table *route.Table, state *route.State, request string) string {
	d := table.Gateway("ns", "edge").Decide(context.Background(), 80, get(request), route.Env{State: state})
	if d.Answer != nil {
		return cmp.Or(d.Answer.Body, fmt.Sprint(d.Answer.Status))
	}
	return d.Backend.Ref().Name
}

func conditions(table *route.Table) string {
	return strings.Join(stagetest.Unusual(table.Status(table.Routes()[0].Key).(*api.RouteStatus).Parents[0].Conditions), " ")
}

func TestFiltersAndBackends(t *testing.T) {
	const (
		unresolved = "ResolvedRefs=False/"
		broken     = "Accepted=False/UnsupportedValue"
		cookies    = "matches: [{cookies: [{name: a, value: '1'}]}, {headers: [{name: B, value: '2'}]}]"
		grant      = "ReferenceGrant/far/g: {spec: {from: [{group: example.com, kind: Plugin, namespace: ns}], to: [{group: '', kind: Secret}]}}\n"
		twoPaths   = "matches: [{path: {value: /x}}, {path: {value: /y}}], "
	)
	app := func(rule string) string { return onEdge("HTTPRoute", "app", "{"+rule+"}") }
	call := onEdge("GRPCRoute", "app", "{matches: [{method: {service: s}}], "+plugged+"}")
	for _, tt := range []struct {
		name, objects, conditions string
		answers                   map[string]string
	}{
		{"a built-in filter", app(plugged) + withPlugin("answer: 403"), "", map[string]string{"/": "403"}},
		{"an invalid one", app(plugged) + withPlugin("answer: 7"), broken, map[string]string{"/": "500"}},
		{"no object", app(plugged), unresolved + "BackendNotFound", map[string]string{"/": "500"}},
		{"an unknown field", app(plugged) + withPlugin("other: 1"), unresolved + "UnsupportedValue", map[string]string{"/": "500"}},
		{"a wrong type", app(plugged) + withPlugin("answer: x"), unresolved + "UnsupportedValue", map[string]string{"/": "500"}},
		{"a reason", app(plugged) + withPlugin("fail: BadKey"), unresolved + "BadKey", map[string]string{"/": "500"}},
		{"a reason that cannot be stored", app(plugged) + withPlugin("fail: bad key"), unresolved + "UnsupportedValue", nil},
		{"a Secret", app(plugged) + withPlugin("secret: {name: own}"), "", map[string]string{"/": "near"}},
		{"no Secret", app(plugged) + withPlugin("secret: {name: gone}"), unresolved + "RefNotFound", map[string]string{"/": "500"}},
		{"another kind", app(plugged) + withPlugin("secret: {kind: ConfigMap, name: map}"), unresolved + "InvalidKind", nil},
		{"no grant", app(plugged) + withPlugin("secret: {namespace: far, name: key}"), unresolved + "RefNotPermitted", map[string]string{"/": "500"}},
		{"a grant", app(plugged) + withPlugin("secret: {namespace: far, name: key}") + grant, "", map[string]string{"/": "far"}},
		{"matches", app(twoPaths+plugged) + withPlugin(cookies), "", map[string]string{
			"/x": "404", "/x Cookie=a=1": "web", "/y Cookie=a=1": "web", "/x B=2": "web", "/y B=2": "web", "/z B=2": "404", "/y B=3": "404",
		}},
		{"the same condition twice", app("matches: [{headers: [{name: b, value: '2'}]}], "+plugged) + withPlugin(cookies), "", map[string]string{"/ B=2": "web"}},
		{"two conditions on a name", app("matches: [{headers: [{name: b, value: '3'}]}], "+plugged) + withPlugin(cookies), broken, map[string]string{"/ B=3": "500"}},
		{"too many matches", app("filters: ["+strings.Repeat(ref+", ", 10)+"]") + withPlugin(cookies), broken, nil},
		{"a match that does not compile", app(twoPaths+plugged) + withPlugin("matches: [{}, {headers: [{type: RegularExpression, name: a, value: (}]}]"), broken, map[string]string{"/x": "404"}},
		{"matches on a backend", app("backendRefs: [{name: web, port: 80, filters: ["+ref+"]}]") + withPlugin(cookies), broken, map[string]string{"/": "500"}},
		{"headers of a call", call + withPlugin("matches: [{headers: [{name: B, value: '2'}]}]"), "", map[string]string{"/s/m B=2": "web", "/s/m": "404", "/t/m B=2": "404"}},
		{"cookies of a call", call + withPlugin(cookies), broken, map[string]string{"/s/m": "500"}},
		{"a guard", onEdge("HTTPRoute", "app", "{"+toWeb+"}, {matches: [{path: {value: /x}}], "+plugged+"}") + withPlugin("count: object"), "", map[string]string{"/x%2Fy": "400"}},
		{"a destination", app(upstream) + "Upstream/ns/u: {spec: {addresses: ['a.test:1']}}", "", map[string]string{"/": "u"}},
		{"no destination", app(upstream), unresolved + "BackendNotFound", map[string]string{"/": "500"}},
		{"a bad address", app(upstream) + "Upstream/ns/u: {spec: {addresses: ['a.test/x:1']}}", unresolved + "UnsupportedValue", map[string]string{"/": "500"}},
		{"no port", app(upstream) + "Upstream/ns/u: {spec: {addresses: ['a.test']}}", unresolved + "UnsupportedValue", nil},
		{"a destination without a grant", app("backendRefs: [{group: example.com, kind: Upstream, name: u, namespace: far}]") + "Upstream/far/u: {}", unresolved + "RefNotPermitted", nil},
	} {
		table := compile(t, tt.objects)
		if got := conditions(table); got != tt.conditions {
			t.Errorf("%s: the route has %q, want %q: %v", tt.name, got, tt.conditions, table.Problems())
		}
		for request, want := range tt.answers {
			if got := ask(table, nil, request); got != want {
				t.Errorf("%s: %s gets %s, want %s", tt.name, request, got, want)
			}
		}
	}
}

func TestSuppliedEndpoints(t *testing.T) {
	g := compile(t, onEdge("HTTPRoute", "app", "{"+upstream+"}")+"Upstream/ns/u: {spec: {addresses: ['b.test:1', '[::1]:2', 'b.test:1'], appProtocol: h2c}}").Gateway("ns", "edge")
	b, state := &g.Match(80, get("/")).Backends[0], new(route.State)
	first := func(int) int { return 0 }
	var picked []string
	for range 3 {
		address, _ := state.Pick(b, picked, first)
		picked = append(picked, address)
	}
	got := fmt.Sprint(b.Addresses(), picked, dataplane.Export(g).Backends[0].Ready(state), b.SpeaksHTTP2())
	if want := "[[::1]:2 b.test:1] [[::1]:2 b.test:1 [::1]:2] [[::1]:2 b.test:1] true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOutcomeAssumes(t *testing.T) {
	for plugin, want := range map[string]string{
		"":                                 "Plugin/ns/p is a filter that lets requests pass unchanged",
		withPlugin("other: 1"):             "Plugin/ns/p acts as it would without its field other",
		withPlugin("secret: {name: gone}"): "Plugin/ns/p leaves traffic unchanged; Secret/ns/gone exists",
		withPlugin("count: object"):        `the filter "count" lets the request pass unchanged`,
	} {
		o, _ := compile(t, onEdge("HTTPRoute", "app", "{"+plugged+"}")+plugin, route.AssumeMissing()).Gateway("ns", "edge").Outcome(80, get("/"), "")
		if o.Backend != "ns/web:80" || strings.Join(o.Assumed, "; ") != want {
			t.Errorf("%s: got %+v, want the assumption %s", plugin, o, want)
		}
	}
}

func TestAnObjectIsCompiledOnceForEachChange(t *testing.T) {
	var calls int
	var reader *route.Reader
	c := route.NewCompiler(route.WithFilterKind(pluginKind, func(r *route.Reader, p *plugin) (route.RuleExtension, error) {
		calls, reader = calls+1, r
		return compilePlugin(r, p)
	}))
	for _, step := range []struct {
		change, answer string
		calls          int
	}{
		{edge + withPlugin("secret: {name: own}") + onEdge("HTTPRoute", "a", "{"+plugged+"}, {"+plugged+"}"), "near", 1},
		{onEdge("HTTPRoute", "b", "{"+plugged+"}") + onEdge("HTTPRoute", "a", "{"+plugged+"}") + "Secret/far/key: {}", "near", 1},
		{"Secret/ns/own: {stringData: {text: new}}", "new", 2},
		{withPlugin("secret: {namespace: far, name: key}"), "500", 3},
		{"ReferenceGrant/far/g: {spec: {from: [{group: example.com, kind: Plugin, namespace: ns}], to: [{group: '', kind: Secret}]}}", "200", 4},
	} {
		c.Put(stagetest.Objects(t, step.change)...)
		if table, _ := c.Compile(); ask(table, nil, "/") != step.answer || calls != step.calls {
			t.Errorf("after %s: got %s with %d calls", step.change, ask(table, nil, "/"), calls)
		}
	}
	if _, err := route.Read[*api.Secret](reader, api.ObjectRef{Name: "own"}); err == nil {
		t.Error("a Reader works after its call")
	}
}

func TestStateOutlivesTablesUntilItsObjectGoes(t *testing.T) {
	a, b := onEdge("HTTPRoute", "a", "{matches: [{path: {value: /a}}], "+plugged+"}"), onEdge("HTTPRoute", "b", "{matches: [{path: {value: /b}}], "+plugged+"}")
	shared, each, state := withPlugin("count: object"), withPlugin("count: route"), new(route.State)
	for i, step := range []struct{ objects, want string }{
		{a + b + shared, "1 2"},
		{a + b + shared, "3 4"},
		{a + b + each, "1 1"},
		{a + each, "2 404"},
		{a + b + each, "3 1"},
		{a + b + shared, "5 6"},
		{a + b, "500 500"},
		{a + b + shared, "1 2"},
		{a + b + "Plugin/ns/p: {metadata: {uid: other}, spec: {count: object}}", "1 2"},
		{"Gateway/ns/edge: {spec: {listeners: [{name: a, port: 80, protocol: HTTP, filters: {requests: [" + ref + "]}}]}}\n" + each, "1 2"},
	} {
		table := compile(t, step.objects)
		state.Prune(table)
		if got := ask(table, state, "/a") + " " + ask(table, state, "/b"); got != step.want {
			t.Errorf("step %d: got %s, want %s", i, got, step.want)
		}
	}
}

// A typed is an object of the caller's own Go type.
type typed struct {
	api.Custom
	Spec plugin `json:"spec"`
}

func TestObjectsOfTheCallersType(t *testing.T) {
	object := &typed{api.Custom{APIVersion: "example.com/v1", Kind: "Plugin", Metadata: api.ObjectMeta{Namespace: "ns", Name: "p"}}, plugin{Answer: 418}}
	table := route.Compile(append(stagetest.Objects(t, edge+onEdge("HTTPRoute", "a", "{"+plugged+"}")), object), options...)
	if got := fmt.Sprint(ask(table, nil, "/"), route.KindsOf(options...)); got != fmt.Sprint("418", []api.GroupKind{pluginKind, upstreamKind}) {
		t.Errorf("got %s", got)
	}
}
