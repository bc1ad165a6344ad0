package analyze_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze"
)

func describe(c analyze.Change) string {
	var words []string
	if r := c.Request; r != nil {
		words = []string{r.Method, r.URL, strings.TrimPrefix(fmt.Sprint(r.Headers), "map[]"), r.SNI, r.Via}
	} else {
		words = []string{c.Connection.Protocol, fmt.Sprint(c.Connection.Port), c.Connection.Source, c.Connection.SNI}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ") + ": " + strings.Join(c.Fields, " ")
}

func describeUndecided(u analyze.Undecided) string {
	if u.Old {
		u.Object = "old " + u.Object
	}
	if u.Rule != nil {
		return fmt.Sprintf("%s %d: %s", u.Object, *u.Rule, u.Reason)
	}
	return strings.TrimSpace(u.Object+" "+u.Listener) + ": " + u.Reason
}

func TestDiff(t *testing.T) {
	plain := gatewayYAML(onHTTP, "{name: tcp, port: 9, protocol: TCP}")
	site := func(rules ...string) string { return plain + httpRoute("a", "a.test", rules...) }
	wild := func(rules ...string) string { return plain + httpRoute("a", "'*.test'", rules...) }
	secure := func(listener string) string { return gatewayYAML(listener) + httpRoute("a", "a.test", to("x")) }
	filtered := func(filter string) string { return site("filters: [{" + filter + "}], " + to("x")) }
	cors := func(fields string) string {
		return filtered("type: CORS, cors: {allowOrigins: ['https://*.o.test'], " + fields + "}")
	}
	split := func(weight, filters string) string {
		return site("backendRefs: [{name: x, port: 80, weight: " + weight + "}, {name: z, port: 80, filters: [" + filters + "]}]")
	}
	mirrored := filtered("type: RequestMirror, requestMirror: {backendRef: {name: m, port: 80}}")
	tests := []struct {
		name, before, after string
		want                []string // how each change starts, then each undecided rule
	}{
		{"nothing", site(to("x")), site(to("x")), nil},
		{"renamed and split up", site(under("/a")+to("x"), to("x")), plain + httpRoute("b", "a.test", to("x")), nil},
		{"the same split in other weights", site("backendRefs: [{name: x, port: 80}, {name: z, port: 80}]"),
			site("backendRefs: [{name: x, port: 80, weight: 5}, {name: z, port: 80, weight: 5}]"), nil},
		{"a shadowed rule goes", site(to("x"), to("z")), site(to("x")), nil},
		{"a regex that is spelled otherwise", site(regex(`/v\d+`) + to("x")), site(regex(`/v[0-9][0-9]*`) + to("x")), nil},
		{"a regex that narrows", site(regex(`/v\d+`) + to("x")), site(regex(`/v\d\d?`) + to("x")), []string{"http://a.test/v000: status"}},
		{"a prefix becomes exact", site(under("/a") + to("x")), site(exact("/a") + to("x")), []string{"http://a.test/a/x: status"}},
		{"a weight", split("9", ""), split("8", ""), []string{"http://a.test/: split"}},
		{"an order that shows only on both headers",
			site(when("headers: [{name: p, value: v}]")+to("x"), when("headers: [{name: q, value: v}]")+to("z")),
			site(when("headers: [{name: q, value: v}]")+to("z"), when("headers: [{name: p, value: v}]")+to("x")),
			[]string{"http://a.test/ map[P:v Q:v]: backend split"}},
		{"a header is removed", site(to("x")), filtered("type: RequestHeaderModifier, requestHeaderModifier: {remove: [x-debug]}"),
			[]string{"http://a.test/ map[X-Debug:from-client]: forwarded.headers.x-debug"}},
		{"a header is set to one of its values", site(when("headers: [{name: h, type: List, values: [a, b]}]") + to("x")),
			site(when("headers: [{name: h, type: List, values: [a, b]}]") + "filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: h, value: a}]}}], " + to("x")),
			[]string{"http://a.test/ map[H:b]: forwarded.headers.h"}},
		{"a rewrite that differs below the prefix", filtered("type: URLRewrite, urlRewrite: {path: {type: ReplaceFullPath, replaceFullPath: /}}"), site(to("x")),
			[]string{"http://a.test/x/y?q=1: forwarded.uri"}},
		{"a filter of the lighter backend", split("9", ""), split("9", "{type: URLRewrite, urlRewrite: {hostname: b.test}}"),
			[]string{"http://a.test/ default/z:80: forwarded.host"}},
		{"a preflight's age", cors("maxAge: 5"), cors("maxAge: 60"),
			[]string{"OPTIONS http://a.test/ map[Access-Control-Request-Headers:x-any Access-Control-Request-Method:GET Origin:https://any.o.test]: response.headers.access-control-max-age"}},
		{"a mirror that no longer resolves", mirrored, mirrored + "---\n{apiVersion: v1, kind: Service, metadata: {name: m}, spec: {ports: [{port: 81}]}}",
			[]string{"http://a.test/: mirrors"}},
		{"a listener is added", site(to("x")), gatewayYAML(onHTTP, "{name: alt, port: 81, protocol: HTTP}") + httpRoute("a", "a.test", to("x")),
			[]string{"http://a.test:81/: status"}},
		{"a listener takes a host away", plain + inSection("http", httpRoute("a", "", to("x"))),
			gatewayYAML(onHTTP, "{name: own, port: 80, protocol: HTTP, hostname: '*.b.test'}") + inSection("http", httpRoute("a", "", to("x"))),
			[]string{"http://any.b.test/: status"}},
		{"a listener splits a reused connection", gatewayYAML(onHTTPS) + httpRoute("a", "", to("x")),
			gatewayYAML(onHTTPS, strings.Replace(onHTTPS, "name: https", "name: own, hostname: b.test", 1)) + httpRoute("a", "", to("x")),
			[]string{"https://any.example/ b.test: status", "https://b.test/ any.example: status"}},
		{"a Gateway goes", site(to("x")), "", []string{"http://a.test/: status"}},
		{"a network narrows", plain + routeYAML("TCPRoute", "a", "", when("sourceAddresses: [{value: 10.0.0.0/24}]")+to("x")),
			plain + routeYAML("TCPRoute", "a", "", when("sourceAddresses: [{value: 10.0.0.0/25}]")+to("x")), []string{"TCP 9 10.0.0.128: refused"}},
		{"HTTP becomes gRPC", site(under("/a.B") + to("x")), plain + routeYAML("GRPCRoute", "a", "a.test", when("method: {service: a.B}")+to("x")),
			[]string{"http://a.test/a.B: status"}},
		{"CEL that spells out its values", site(to("x")), site(to("x"), cel(`int(request.headers["x-size"]) > 100`)+to("z")),
			[]string{"http://a.test/ map[X-Size:101]: backend split"}},
		{"CEL that does not", site(to("x")), site(to("x"), cel(`size(request.host) == 77`)+to("z")), []string{"HTTPRoute/default/a 1: whether it takes a request"}},
		{"CEL that goes", site(to("x"), cel(`size(request.host) == 77`)+to("z")), site(to("x")), []string{"old HTTPRoute/default/a 1: whether it takes a request"}},
		{"CEL that stays", site(cel("false")+to("z"), to("x")), site(cel("false")+to("z"), to("x")), nil},
		{"CEL on the end of a path", site(to("x")), site(to("x"), when(`path: {value: /img}, extension: {type: CEL, value: 'request.path.endsWith(".png")'}`)+to("z")),
			[]string{"http://a.test/img/x.png: backend"}},
		{"CEL with a regular expression", site(to("x")), site(to("x"), cel(`request.path.matches("^/v\\d+/")`)+to("z")), []string{"http://a.test/v0/: backend"}},
		{"CEL with many clauses", site(to("x")),
			site(to("x"), cel(`request.headers["a"] == "1" && request.query.b == "2" && has(request.cookies.c) && source.address.startsWith("10.")`)+to("z")),
			[]string{"http://a.test/?b=2 map[A:1 Cookie:c=any]: backend"}},
		{"CEL on the host", wild(to("x")), wild(to("x"), cel(`request.host.startsWith("api.")`)+to("z")), []string{"http://api.any.test/: backend"}},
		{"a regex on the Host header", wild(to("x")), wild(to("x"), when("headers: [{name: host, type: RegularExpression, value: 'q.*'}]")+to("z")),
			[]string{"http://q.test/: backend"}},
		{"a certificate", secure(onHTTPS), secure(strings.Replace(onHTTPS, "name: cert", "name: other", 1)),
			[]string{"Gateway/default/edge https: it changes what an outcome does not show: tls"}},
		{"a certificate that is spelled otherwise", secure(onHTTPS), secure(strings.Replace(onHTTPS, "name: cert", "name: cert, namespace: default", 1)), nil},
		{"a certificate that is not permitted", secure(onHTTPS), secure(strings.Replace(onHTTPS, "name: cert", "name: cert, namespace: other", 1)),
			[]string{"https://a.test/: status"}},
		{"clients need a certificate", secure(onHTTPS), strings.Replace(secure(onHTTPS), "listeners:",
			`tls: {frontend: {default: {validation: {caCertificateRefs: [{group: "", kind: ConfigMap, name: ca}]}}}}, listeners:`, 1),
			[]string{"Gateway/default/edge: it changes what an outcome does not show: tls"}},
		{"a port loses TLS", secure(onHTTPS), secure("{name: https, port: 443, protocol: HTTP}"),
			[]string{"HTTPRoute/default/a 0: it changes what an outcome does not show: the protocol of its listener"}},
		{"another section of an assumed Gateway", inSection("web", httpRoute("a", "", to("x"))), inSection("secure", httpRoute("a", "", to("x"))),
			[]string{"HTTPRoute/default/a 0: it changes what an outcome does not show: the sections"}},
		{"the lighter share of a repeated backend", strings.Replace(split("9", ""), "name: z", "name: x", 1),
			strings.Replace(split("9", "{type: URLRewrite, urlRewrite: {hostname: b.test}}"), "name: z", "name: x", 1),
			[]string{"HTTPRoute/default/a 0: it changes what an outcome does not show: the filters of a repeated backend"}},
		{"timeouts of a rule that takes over from another", site(to("x"), under("/a")+to("x")), site("timeouts: {request: 1s}, " + to("x")),
			[]string{"HTTPRoute/default/a 0: it changes what an outcome does not show: timeouts"}},
		{"a session's new spelling", site("sessionPersistence: {sessionName: id}, " + to("x")), site("sessionPersistence: {cookie: {name: id}}, " + to("x")), nil},
		{"a session's path", site("sessionPersistence: {sessionName: id}, " + to("x")), site("sessionPersistence: {cookie: {name: id, path: /a}}, " + to("x")),
			[]string{"HTTPRoute/default/a 0: it changes what an outcome does not show: sessionPersistence"}},
		{"a new guard refuses other spellings", site(to("x"), under("/admin")+to("x")), site(to("x"), under("/admin")+guarded),
			[]string{"http://a.test/admin;x: status", "HTTPRoute/default/a 1: it changes what an outcome does not show: ExternalAuth"}},
		{"a guard that stays", site(to("x"), under("/admin")+guarded), site(to("x"), under("/admin")+guarded), nil},
		{"a guard is split in two", site("matches: [{path: {value: /}}, {path: {value: /admin}}], " + guarded), site(guarded, under("/admin")+guarded),
			[]string{"http://a.test/admin;x: status"}},
		{"a rule whose traffic is all refused", site(exact("/admin;old")+to("x"), under("/admin")+guarded), site(exact("/admin;old")+to("z"), under("/admin")+guarded), nil},
		{"a rule whose simplest request is refused", site(regex("/(a|bb);v")+to("x"), under("/a")+guarded), site(regex("/(a|bb);v")+to("z"), under("/a")+guarded),
			[]string{"http://a.test/bb;v: backend"}},
		{"timeouts", site(to("x")), site("timeouts: {request: 1s}, " + to("x")), []string{"HTTPRoute/default/a 0: it changes what an outcome does not show: timeouts"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			report := analyze.Diff(compileYAML(t, tt.before), compileYAML(t, tt.after))
			var got []string
			for _, c := range report.Changes {
				got = append(got, describe(c))
			}
			for _, u := range report.Undecided {
				got = append(got, describeUndecided(u))
			}
			if !slices.EqualFunc(got, tt.want, strings.HasPrefix) {
				t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(tt.want, "\n"))
			}
		})
	}
}

func TestDiffShowsThatAmbiguousPathsAreAllowed(t *testing.T) {
	manifests := gatewayYAML(onHTTP) + httpRoute("a", "a.test", to("x"), under("/admin")+guarded, exact("/admin;old")+to("z"))
	allowed := compileYAML(t, manifests, route.AllowAmbiguousPaths())
	if problems := analyze.Check(allowed); len(problems) > 0 {
		t.Errorf("every rule can win, but got %v", problems)
	}
	report := analyze.Diff(compileYAML(t, manifests), allowed)
	if len(report.Changes) != 1 || report.Changes[0].Old.Status != 400 || report.Changes[0].New.Backend != "default/x:80" {
		t.Errorf("got %+v, want one path that is no longer refused", report)
	}
}
