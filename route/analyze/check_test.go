package analyze_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/match/expr"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze"
)

func object(kind, name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: gateway.networking.k8s.io/v1, kind: %s, metadata: {name: %s}, spec: {%s}}\n", kind, name, spec)
}

func gatewayYAML(listeners ...string) string {
	return object("Gateway", "edge", "gatewayClassName: x, listeners: ["+strings.Join(listeners, ", ")+"]")
}

const (
	onHTTP  = "{name: http, port: 80, protocol: HTTP}"
	onHTTPS = "{name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}}"
)

var edge = gatewayYAML(onHTTP, onHTTPS, "{name: tcp, port: 9, protocol: TCP}", "{name: tls, port: 8443, protocol: TLS, tls: {mode: Passthrough}}")

// routeYAML returns a route on the Gateway edge. Its hostnames may be "".
func routeYAML(kind, name, hostnames string, rules ...string) string {
	if hostnames != "" {
		hostnames = "hostnames: [" + hostnames + "], "
	}
	return object(kind, name, "parentRefs: [{name: edge}], "+hostnames+"rules: [{"+strings.Join(rules, "}, {")+"}]")
}

func httpRoute(name, hostnames string, rules ...string) string {
	return routeYAML("HTTPRoute", name, hostnames, rules...)
}

func inSection(section, route string) string {
	return strings.Replace(route, "{name: edge}", "{name: edge, sectionName: "+section+"}", 1)
}

func when(match string) string { return "matches: [{" + match + "}], " }

func to(backend string) string { return "backendRefs: [{name: " + backend + ", port: 80}]" }

var guarded = "filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {}}}], " + to("x")

func redirect(fields string) string {
	return "filters: [{type: RequestRedirect, requestRedirect: {" + fields + "}}]"
}

func regex(path string) string { return when("path: {type: RegularExpression, value: '" + path + "'}") }
func exact(path string) string { return when("path: {type: Exact, value: " + path + "}") }
func under(path string) string { return when("path: {value: " + path + "}") }
func cel(text string) string   { return when("extension: {type: CEL, value: '" + text + "'}") }

func compileYAML(t *testing.T, manifests string, options ...route.Option) *route.Table {
	t.Helper()
	objects, err := route.Parse("in.yaml", []byte(manifests))
	if err != nil {
		t.Fatal(err)
	}
	return route.Compile(objects, append(options, route.AssumeMissing(), route.WithMatcher("CEL", expr.Compile))...)
}

func TestCheck(t *testing.T) {
	const toRoot = "path: {type: ReplaceFullPath, replaceFullPath: /}"
	tests := []struct {
		name, manifests string
		want            []string // a part of each problem
	}{
		{"a catch-all loses only in part", edge + httpRoute("a", "", under("/"), under("/api")), nil},
		{"a copy", edge + httpRoute("a", "", under("/a")) + httpRoute("b", "", under("/a/")),
			[]string{"Shadowed in.yaml:6: HTTPRoute/default/b: rule 0 can never win: all its traffic goes to HTTPRoute/default/a rule 0 (in.yaml:4, wins by name)"}},
		{"two rules together", edge + httpRoute("a", "",
			when("headers: [{name: x, value: a}]"), when("headers: [{name: X, value: b}]"), when("headers: [{name: x, type: List, values: [a, b]}]")),
			[]string{"rule 2 can never win: all its traffic goes to HTTPRoute/default/a rule 0 (in.yaml:4, comes first) and HTTPRoute/default/a rule 1"}},
		{"one of its matches wins", edge + httpRoute("a", "", under("/a"), "matches: [{path: {value: /a}}, {path: {value: /b}}]"), nil},
		{"one of its hosts wins", edge + httpRoute("a", "a.test", under("/")) + httpRoute("b", "a.test, b.test", under("/")), nil},
		{"one of its listeners wins", edge + inSection("http", httpRoute("a", "", under("/"))) + httpRoute("b", "", under("/")), nil},
		{"a hostname outranks a path", gatewayYAML("{name: l, port: 80, protocol: HTTP, hostname: a.test}") +
			httpRoute("a", "a.test", under("/")) + httpRoute("b", "", exact("/login")), []string{"wins by hostname"}},
		{"a more specific listener", gatewayYAML(onHTTP, "{name: own, port: 80, protocol: HTTP, hostname: a.test}") +
			inSection("http", httpRoute("a", "a.test", under("/"))), []string{"listener own of Gateway/default/edge"}},
		{"a regex covers a prefix", edge + httpRoute("a", "", under("/api"), regex("/api(/.*)?")), []string{"rule 0 can never win"}},
		{"a regex covers all but one path", edge + httpRoute("a", "", under("/api"), regex("/api/.*")), nil},
		{"a regex covers all but odd paths", edge + httpRoute("a", "", under("/api"), regex(`/api[/\w.-]*`)), nil},
		{"a regex inside another", edge + httpRoute("a", "", regex(`/v\d`), regex(`/v[0-9a-f]+`)), []string{"rule 0 can never win"}},
		{"a copy of a regex that matches no path", edge + httpRoute("a", "", regex("api"), regex("api")), []string{"rule 1 can never win"}},
		{"CEL is not judged", edge + httpRoute("a", "", cel("true"), cel("1 == 1"), under("/")), nil},
		{"a copy of CEL", edge + httpRoute("a", "", cel("false"), cel("false")), []string{"rule 1 can never win"}},
		{"a Host header", edge + httpRoute("a", "", when("headers: [{name: host, value: b.test}]"), under("/")) + httpRoute("b", "b.test", under("/x")), nil},
		{"gRPC", edge + routeYAML("GRPCRoute", "a", "", when("method: {service: a.B}"), when("method: {type: RegularExpression, service: 'a[.].*'}")),
			[]string{"GRPCRoute/default/a: rule 0 can never win"}},
		{"two halves of a network", edge + routeYAML("TCPRoute", "a", "",
			when("sourceAddresses: [{value: 10.0.0.0/24}]")+to("x"), when("sourceAddresses: [{value: 10.0.0.0/25}, {value: 10.0.0.128/25}]")+to("w")),
			[]string{"TCPRoute/default/a: rule 0 can never win"}},
		{"server names", edge + routeYAML("TLSRoute", "a", "a.test", to("x")) + routeYAML("TLSRoute", "b", "a.test", to("w")) +
			routeYAML("TLSRoute", "c", "'*.test'", to("z")), []string{"TLSRoute/default/b: rule 0 can never win"}},
		{"sections of an assumed Gateway do not meet", inSection("web", httpRoute("a", "", redirect("scheme: https"))) +
			inSection("secure", httpRoute("b", "", to("x"))) + inSection("secure", httpRoute("c", "", to("x"))),
			[]string{"HTTPRoute/default/c: rule 0 can never win: all its traffic goes to HTTPRoute/default/b"}},
		{"a path that reads as a guarded one", edge + httpRoute("a", "", exact("/keys%3Arotate"), under("/keys:rotate")+guarded),
			[]string{"rule 0 can never win: all its traffic goes to a 400, since a backend could read it as a path of HTTPRoute/default/a rule 1 (in.yaml:4, a guard)"}},
		{"a prefix that does", edge + httpRoute("a", "", under("/admin;old"), under("/admin")+guarded), []string{"rule 0 can never win"}},
		{"a prefix that reads in part as an open one", edge + httpRoute("a", "", under("/admin;old"), under("/admin")+guarded, under("/admin/open")), nil},
		{"a guard of only some methods", edge + httpRoute("a", "", exact("/admin;old"), when("path: {value: /admin}, method: GET")+guarded), nil},
		{"a guard that a header gets around", edge + httpRoute("a", "", exact("/admin;old"), under("/admin")+guarded,
			when("path: {value: /admin}, headers: [{name: x, value: v}]")), nil},
		{"a guard with both spellings", edge + httpRoute("a", "", "matches: [{path: {value: /admin;old}}, {path: {value: /admin}}], "+guarded), nil},

		{"a redirect to HTTPS on both listeners", edge + httpRoute("a", "a.test", redirect("scheme: https")),
			[]string{"RedirectLoop in.yaml:4: HTTPRoute/default/a: redirects come back to their start: https://a.test/ (HTTPRoute/default/a rule 0) -> https://a.test/"}},
		{"the same with a scheme match", edge + httpRoute("a", "a.test", when("scheme: http")+redirect("scheme: https"), to("x")), nil},
		{"two hosts", edge + httpRoute("a", "a.test", redirect("scheme: http, hostname: b.test")) + httpRoute("b", "b.test", under("/x")+redirect("hostname: a.test")),
			[]string{"http://a.test/x/y (HTTPRoute/default/a rule 0) -> http://b.test/x/y (HTTPRoute/default/b rule 0) -> http://a.test/x/y"}},
		{"against force-ssl-redirect", edge + strings.Replace(httpRoute("a", "a.test", when("scheme: https")+redirect("scheme: http"), to("x")),
			"name: a}", `name: a, annotations: {ingress.kubernetes.io/force-ssl-redirect: "true"}}`, 1), []string{"http://a.test/ (HTTPRoute/default/a rule 1)"}},
		{"two Gateways", gatewayYAML(onHTTP) + httpRoute("a", "a.test", redirect("scheme: https")) +
			strings.ReplaceAll(gatewayYAML(onHTTPS)+httpRoute("b", "a.test", redirect("scheme: http")), "edge", "secure"),
			[]string{"http://a.test/ (HTTPRoute/default/a rule 0) -> https://a.test/ (HTTPRoute/default/b rule 0) -> http://a.test/"}},
		{"a direct response that redirects", edge + httpRoute("a", "a.test", "filters: ["+
			"{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: moved}}, "+
			"{type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: Location, value: /}]}}]") +
			"---\n{apiVersion: gateway.kgateway.dev/v1alpha1, kind: DirectResponse, metadata: {name: moved}, spec: {status: 302}}",
			[]string{"http://a.test/ (HTTPRoute/default/a rule 0) -> http://a.test/"}},
		{"the host of one rule and the path of another", edge + inSection("https", httpRoute("a", "a.test", redirect("scheme: http"))) +
			inSection("http", httpRoute("b", "", under("/login")+redirect("scheme: https"))), []string{"http://a.test/login (HTTPRoute/default/b rule 0)"}},
		{"behind CEL", edge + httpRoute("a", "a.test", cel(`request.query["v"] == "old"`)+redirect(toRoot), to("x")),
			[]string{"http://a.test/?v=old (HTTPRoute/default/a rule 0) -> http://a.test/?v=old"}},
		{"a path that grows", edge + httpRoute("a", "a.test", redirect("path: {type: ReplacePrefixMatch, replacePrefixMatch: /app}")),
			[]string{"the URL grows: http://a.test/ (HTTPRoute/default/a rule 0) -> http://a.test/app/ "}},
		{"a path that shrinks", edge + httpRoute("a", "a.test", under("/x")+redirect("path: {type: ReplacePrefixMatch, replacePrefixMatch: /}"), to("x")), nil},
		{"a host that is served elsewhere", edge + httpRoute("a", "", redirect("hostname: elsewhere.test")), nil},
		{"a port that is served elsewhere", edge + httpRoute("a", "", redirect("port: 81")), nil},
		{"a POST that becomes a GET", edge + httpRoute("a", "", when("method: POST")+redirect(toRoot), to("x")), nil},
		{"a POST that stays one", edge + httpRoute("a", "a.test", when("method: POST, headers: [{name: x, value: v}]")+redirect("statusCode: 307, "+toRoot)),
			[]string{`POST http://a.test/ (HTTPRoute/default/a rule 0) -> http://a.test/, with the headers ["X":"v"]`}},
		{"a cookie ends it", edge + httpRoute("a", "", when("cookies: [{name: seen, value: v}]")+to("x"),
			strings.Replace(redirect(toRoot), "[", "[{type: ResponseHeaderModifier, responseHeaderModifier: {add: [{name: Set-Cookie, value: seen=v}]}}, ", 1)), nil},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var got []string
			for _, p := range analyze.Check(compileYAML(t, tt.manifests)) {
				got = append(got, string(p.Code)+" "+p.String())
			}
			if !slices.EqualFunc(got, tt.want, strings.Contains) {
				t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(tt.want, "\n"))
			}
		})
	}
}
