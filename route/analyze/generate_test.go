package analyze_test

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

// A generator makes small tables from few words, so that rules overlap often,
// and traffic from the same words.
type generator struct {
	*rand.Rand
	extensions bool
	class      string // of its Gateways
}

func newGenerator(seed int) generator {
	return generator{rand.New(rand.NewPCG(uint64(seed), 7)), seed%4 == 0, []string{"", "", "shared"}[seed%3]}
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func some[T any](n int, one func() T) (all []T) {
	for range n {
		all = append(all, one())
	}
	return all
}

// compile knows the extension type Test, which asks for x-ext with that value.
// A Gateway of the class "shared" has its hostnames shared.
func compile(objects []api.Object) *route.Table {
	options := []route.Option{route.AssumeMissing()}
	if g, ok := objects[0].(*api.Gateway); ok && g.Spec.GatewayClassName == "shared" {
		options = append(options, route.ShareHostnames())
	}
	return route.Compile(objects, append(options, route.WithMatcher("Test", func(text string) (match.Func, error) {
		return func(r match.Request) bool {
			v, _ := r.HeaderValue("x-ext")
			return text == fmt.Sprintf("request.headers[%q] == %q", "x-ext", v)
		}, nil
	}))...)
}

func (g generator) objects() []api.Object {
	objects := []api.Object{g.gateway()}
	for i := range 2 + g.IntN(5) {
		objects = append(objects, g.route(fmt.Sprint("r", i)))
	}
	return objects
}

func (g generator) gateway() *api.Gateway {
	tls := &api.ListenerTLS{CertificateRefs: []api.ObjectRef{{Name: "cert"}}}
	passthrough := &api.ListenerTLS{Mode: "Passthrough"}
	listeners := []api.Listener{
		{Name: "http", Port: 80, Protocol: "HTTP"},
		{Name: "wild", Port: 80, Protocol: "HTTP", Hostname: "*.a.test"},
		{Name: "alt", Port: 8080, Protocol: "HTTP", Hostname: "*.test"},
		{Name: "https", Port: 443, Protocol: "HTTPS", TLS: tls},
		{Name: "exact", Port: 443, Protocol: "HTTPS", Hostname: "a.test", TLS: tls},
		{Name: "tls", Port: 443, Protocol: "TLS", Hostname: "*.a.test", TLS: passthrough},
		{Name: "tcp", Port: 9, Protocol: "TCP"},
		{Name: "udp", Port: 9, Protocol: "UDP"},
	}
	listeners = slices.DeleteFunc(listeners, func(api.Listener) bool { return g.oneIn(3) })
	return &api.Gateway{Metadata: api.ObjectMeta{Namespace: "ns", Name: "gw"}, Spec: api.GatewaySpec{GatewayClassName: g.class, Listeners: listeners}}
}

var forceSSL = map[string]string{"ingress.kubernetes.io/force-ssl-redirect": "true"}

func (g generator) route(name string) api.Object {
	meta := api.ObjectMeta{Namespace: "ns", Name: name, CreationTimestamp: time.Unix(int64(g.IntN(4)), 0)}
	if g.oneIn(10) {
		meta.Annotations = forceSSL
	}
	common := api.CommonRouteSpec{ParentRefs: []api.ParentRef{{Name: "gw", Port: pick(g, 0, 0, 0, 0, 80, 443)}}}
	hostnames := some(pick(g, 0, 0, 1, 1, 2), func() string { return pick(g, "a.test", "a.test", "b.a.test", "*.a.test", "*.test") })
	rules := 1 + g.IntN(3)
	switch kind := g.IntN(10); {
	case kind == 0, kind > 7 && g.class == "shared":
		return &api.GRPCRoute{Metadata: meta, Spec: api.GRPCRouteSpec{CommonRouteSpec: common, Hostnames: hostnames, Rules: some(rules, g.grpcRule)}}
	case kind == 1:
		rule := api.ConnRule{BackendRefs: g.backends(false)}
		return &api.TLSRoute{Metadata: meta, Spec: api.TLSRouteSpec{CommonRouteSpec: common, Hostnames: hostnames, Rules: []api.ConnRule{rule}}}
	case kind <= 3:
		common.ParentRefs[0].Port = 0
		return &api.TCPRoute{Metadata: meta, Spec: api.ConnRouteSpec{CommonRouteSpec: common, Rules: some(rules+1, g.connRule)}}
	}
	return &api.HTTPRoute{Metadata: meta, Spec: api.HTTPRouteSpec{CommonRouteSpec: common, Hostnames: hostnames, Rules: some(rules, g.httpRule)}}
}

func (g generator) httpRule() api.HTTPRule {
	rule := api.HTTPRule{Matches: some(pick(g, 1, 1, 2), g.httpMatch)}
	switch g.IntN(8) {
	case 0:
		redirect := &filter.Redirect{Scheme: pick(g, "", "https"), Hostname: pick(g, "", "a.test"), Path: g.pathModifier()}
		rule.Filters = []api.Filter{{Type: "RequestRedirect", RequestRedirect: redirect}}
		return rule
	case 1, 2, 3:
		rule.Filters = []api.Filter{g.filter()}
	}
	rule.BackendRefs = g.backends(true)
	return rule
}

// redirectingRoute returns a route that matches on paths alone, and mostly redirects.
func (g generator) redirectingRoute(name string) *api.HTTPRoute {
	r := &api.HTTPRoute{Metadata: api.ObjectMeta{Namespace: "ns", Name: name}}
	if g.oneIn(5) {
		r.Metadata.Annotations = forceSSL
	}
	r.Spec.ParentRefs = []api.ParentRef{{Name: "gw", Port: pick(g, 0, 0, 80, 443)}}
	r.Spec.Hostnames = some(g.IntN(2), func() string { return pick(g, "a.test", "b.a.test", "*.test") })
	r.Spec.Rules = some(1+g.IntN(3), func() api.HTTPRule {
		rule := api.HTTPRule{Matches: []match.HTTP{{Path: g.httpMatch().Path}}}
		if g.oneIn(2) {
			rule.BackendRefs = g.backends(false)
			return rule
		}
		rule.Filters = []api.Filter{{Type: "RequestRedirect", RequestRedirect: &filter.Redirect{
			Scheme: pick(g, "", "http", "https"), Hostname: pick(g, "", "a.test", "b.a.test"), Port: pick(g, 0, 0, 0, 8080), Path: g.pathModifier(),
		}}}
		return rule
	})
	return r
}

func (g generator) httpMatch() match.HTTP {
	m := match.HTTP{Path: pick(g,
		match.Path{}, match.Path{}, match.Path{Value: "/a"}, match.Path{Value: "/a/"}, match.Path{Value: "/a/b"},
		match.Path{Type: match.Exact, Value: "/a"}, match.Path{Type: match.Exact, Value: "/a/b"},
		match.Path{Type: match.RegularExpression, Value: pick(g, "/a/.*", "/[ab]", "/.*", "/[^/]+/b")},
	)}
	if g.oneIn(5) {
		m.Method = pick(g, "GET", "OPTIONS")
	}
	if g.oneIn(3) {
		m.Headers = []match.Field{g.field("h")}
	}
	if g.oneIn(6) {
		m.QueryParams = []match.Field{g.field("p")}
	}
	if g.oneIn(8) {
		m.Cookies = []match.Field{{Name: "c", Value: "1"}}
	}
	if g.oneIn(8) {
		m.Scheme = pick(g, "http", "https")
	}
	if g.extensions && g.oneIn(4) {
		m.Extension = &match.Extension{Type: "Test", Value: fmt.Sprintf("request.headers[%q] == %q", "x-ext", pick(g, "", "1"))}
	}
	return m
}

func (g generator) field(name string) match.Field {
	return pick(g,
		match.Field{Name: name, Value: "1"}, match.Field{Name: name, Value: "2"},
		match.Field{Name: name, Type: match.List, Values: []string{"1", "2"}},
		match.Field{Name: name, Type: match.RegularExpression, Value: pick(g, "[12]", `\d`)},
	)
}

func (g generator) grpcRule() api.GRPCRule {
	m := match.GRPC{Method: pick(g, nil,
		&match.GRPCMethod{Service: "a"}, &match.GRPCMethod{Method: "b"}, &match.GRPCMethod{Service: "a", Method: "b"},
		&match.GRPCMethod{Type: match.RegularExpression, Service: "^(a|z)$"},
	)}
	if g.oneIn(3) {
		m.Headers = []match.Field{{Name: "h", Value: "1"}}
	}
	return api.GRPCRule{Matches: []match.GRPC{m}, BackendRefs: g.backends(false)}
}

func (g generator) connRule() api.ConnRule {
	address := func() match.Address {
		return match.Address{Value: pick(g, "10.0.0.0/30", "10.0.0.0/31", "10.0.0.2/31", "10.0.0.1", "::/0")}
	}
	m := match.Addresses{SourceAddresses: some(g.IntN(3), address), DestinationAddresses: some(pick(g, 0, 0, 1), address)}
	return api.ConnRule{Matches: []match.Addresses{m}, BackendRefs: g.backends(false)}
}

func (g generator) backends(filters bool) []api.BackendRef {
	var refs []api.BackendRef
	for _, name := range pick(g, []string{"x"}, []string{"x"}, []string{"x"}, []string{"y"}, []string{"x", "y"}, []string{"x", "y"}, nil) {
		ref := api.BackendRef{BackendRef: target.BackendRef{Name: name, Port: 80}, Weight: new(pick(g, 1, 1, 1, 2))}
		if filters && g.oneIn(6) {
			ref.Filters = []api.Filter{g.filter()}
		}
		refs = append(refs, ref)
	}
	return refs
}

func (g generator) pathModifier() *filter.PathModifier {
	to := new(pick(g, "/a", "/a/b", "/b"))
	return pick(g, nil, &filter.PathModifier{Type: "ReplaceFullPath", ReplaceFullPath: to}, &filter.PathModifier{Type: "ReplacePrefixMatch", ReplacePrefixMatch: to})
}

func (g generator) filter() api.Filter {
	edit := func(name string) filter.HeaderModifier {
		pairs := []filter.Pair{{Name: name, Value: "1"}}
		return pick(g, filter.HeaderModifier{Set: pairs}, filter.HeaderModifier{Add: pairs}, filter.HeaderModifier{Remove: []string{name}})
	}
	cors := &filter.CORS{
		AllowOrigins: []string{pick(g, "*", "https://*.test", "https://o.test")},
		AllowMethods: []string{pick(g, "*", "GET")}, AllowHeaders: []string{pick(g, "*", "h")}, MaxAge: pick(g, 5, 5, 60),
	}
	return pick(g,
		api.Filter{Type: "RequestHeaderModifier", RequestHeaderModifier: new(edit(pick(g, "h", "k")))},
		api.Filter{Type: "ResponseHeaderModifier", ResponseHeaderModifier: new(edit("k"))},
		api.Filter{Type: "QueryParamModifier", QueryParamModifier: new(filter.QueryModifier(edit("p")))},
		api.Filter{Type: "URLRewrite", URLRewrite: &filter.Rewrite{Hostname: pick(g, "", "a.test"), Path: g.pathModifier()}},
		api.Filter{Type: "RequestMirror", RequestMirror: &filter.Mirror{BackendRef: target.BackendRef{Name: "m", Port: 80}, Percent: new(pick(g, 10, 20))}},
		api.Filter{Type: "CORS", CORS: cors},
	)
}

// mutate returns objects with one small change, and leaves the given ones alone.
func (g generator) mutate(objects []api.Object) []api.Object {
	objects = slices.Clone(objects)
	i := 1 + g.IntN(len(objects)-1)
	r, isHTTP := objects[i].(*api.HTTPRoute)
	switch kind := g.IntN(12); {
	case kind == 0:
		objects[0] = g.gateway()
	case kind == 1 && len(objects) > 2:
		objects = slices.Delete(objects, i, i+1)
	case kind == 2:
		objects = append(objects, g.route(fmt.Sprint("new", g.Int())))
	case !isHTTP:
		objects[i] = g.route(objects[i].Meta().Name)
	default:
		r = new(*r)
		r.Spec.Rules, objects[i] = slices.Clone(r.Spec.Rules), r
		g.mutateRoute(r)
	}
	return objects
}

func (g generator) mutateRoute(r *api.HTTPRoute) {
	rule := &r.Spec.Rules[g.IntN(len(r.Spec.Rules))]
	switch g.IntN(6) {
	case 0:
		r.Metadata.CreationTimestamp = time.Unix(int64(g.IntN(4)), 0)
	case 1:
		slices.Reverse(r.Spec.Rules)
	case 2:
		rule.Matches = []match.HTTP{g.httpMatch()}
	case 3:
		rule.BackendRefs = g.backends(true)
	default:
		rule.Filters = []api.Filter{g.filter()}
	}
}

// Between them, these tell apart all that generated matches can.
var (
	hosts   = []string{"a.test", "b.a.test", "c.a.test", "c.test", "other"}
	paths   = []string{"/", "/a", "/a/", "/a/b", "/a/b/c", "/a/c", "/b", "/c/b", "/z/c"}
	values  = []string{"", "1", "2", "3"}
	verbs   = []string{"GET", "OPTIONS", "POST"}
	ports   = []int{80, 443, 8080}
	sources = []netip.Addr{{}, netip.MustParseAddr("::1"),
		netip.MustParseAddr("10.0.0.0"), netip.MustParseAddr("10.0.0.1"), netip.MustParseAddr("10.0.0.2")}
)

// newRequest leaves out the fields whose value is "".
func newRequest(port int, host, path, method, query string, headers map[string]string) match.Request {
	req := match.Request{Scheme: "http", Host: host, Path: path, Method: method}
	if port == 443 {
		req.Scheme, req.SNI = "https", host
	}
	if query != "" {
		req.Query = "p=" + query
	}
	h := match.HTTPHeader{}
	for name, value := range headers {
		if value != "" {
			h[name] = []string{value}
		}
	}
	req.Header = h
	return req
}

// request returns a request that also has what filters look at.
func (g generator) request() (port int, req match.Request) {
	port = pick(g, ports...)
	req = newRequest(port, pick(g, hosts...), pick(g, paths...), pick(g, verbs...), pick(g, "", "", "1", "2", "3", "1&p=2"), map[string]string{
		"H": pick(g, values...), "K": pick(g, "", "0"), "Cookie": pick(g, "", "c=1"), "X-Ext": pick(g, "", "1", "2"),
		"Origin":                         pick(g, "", "https://o.test", "https://p.test", "http://evil"),
		"Access-Control-Request-Method":  pick(g, "", "", "GET", "POST"),
		"Access-Control-Request-Headers": pick(g, "", "k"),
		"Content-Type":                   pick(g, "", "", "application/grpc"),
	})
	if g.oneIn(8) {
		req.Host += ":1"
	}
	if port == 443 && g.oneIn(8) {
		req.SNI = pick(g, hosts...)
	}
	return port, req
}

// eachConn calls f for all connections that differ to a generated table.
func eachConn(f func(port int, conn *match.Conn)) {
	for _, host := range hosts {
		f(443, &match.Conn{Protocol: "TLS", SNI: host})
	}
	for _, source := range sources {
		for _, destination := range sources {
			f(9, &match.Conn{Protocol: "TCP", Source: source, Destination: destination})
		}
	}
}
