package resolve_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/resolve"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/stagetest"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

func TestAFilterNeedsItsTypeAndItsSettings(t *testing.T) {
	for _, name := range strings.Fields("RequestHeaderModifier:requestHeaderModifier ResponseHeaderModifier:responseHeaderModifier " +
		"QueryParamModifier:queryParamModifier RequestRedirect:requestRedirect URLRewrite:urlRewrite CORS:cors " +
		"RequestMirror:requestMirror ExternalAuth:externalAuth ExtensionRef:extensionRef") {
		kind, field, _ := strings.Cut(name, ":")
		rules := fmt.Sprintf("{filters: [{type: %s}]}, {filters: [{type: Other, %s: {}}]}", kind, field)
		check(t, options, false, []test{{"HTTP", rules, "broken UnsupportedValue; broken UnsupportedValue"}})
	}
}

func TestRarerRules(t *testing.T) {
	const (
		web      = "backendRefs: [{name: web, port: 80%s}]"
		good     = "filters: [{type: ExtensionRef, extensionRef: {group: x, kind: Custom, name: good}}]"
		fullPath = "filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplaceFullPath, replaceFullPath: /a}}}]"
		dropped  = "0 matches, bad match 1, broken UnsupportedValue"
	)
	extension := func(group, kind string) string {
		return fmt.Sprintf("{filters: [{type: ExtensionRef, extensionRef: {group: %s, kind: %s, name: absent}}]}", group, kind)
	}
	check(t, options, false, []test{
		{"HTTP", "{" + good + ", " + fmt.Sprintf(web, ", "+good) + "}", "1 filters, to web*1, 1 filters"},
		{"HTTP", "{matches: [{path: {type: Exact}}], " + fullPath + "}", "1 filters"},
		{"HTTP", "{filters: [{type: RequestMirror, requestMirror: {backendRef: {name: web, port: 80}}}]}", "1 mirrors"},
		{"HTTP", extension(api.GroupGloo, "DirectResponse") + "," + extension(api.GroupKgateway, "Other"),
			"unresolved BackendNotFound, broken BackendNotFound; unresolved InvalidKind, broken InvalidKind"},
		{"HTTP", "{backendRefs: [{name: secure, port: 82}, {name: web, port: 80}]}",
			"to secure*1, TLS, budget, sessions HTTPRoute/a/r/#0 policy=true, to web*1, with [Service/a/secure]"},
		{"TCP", "{matches: [{sourceAddresses: [{type: NamedAddress, value: absent.a.svc.cluster.local}]}]}", dropped},
	})
	check(t, resolve.Options{}, false, []test{{"TCP", "{matches: [{sourceAddresses: [{type: NamedAddress, value: office}]}]}", dropped}})
}

func TestARouteHasOneBudget(t *testing.T) {
	const middling = `{matches: [{headers: [{type: RegularExpression, name: a, value: ".*a.{50}b.*"}]}]}, `
	if got := resolved(t, options, false, "HTTPRoute", strings.Repeat(middling, 100)); !strings.HasPrefix(got, "; ") || !strings.Contains(got, "bad match") {
		t.Errorf("of a hundred rules, the first should pass and some should not: %s", got)
	}
}

// first returns the first rule of the route that [prepare] gives.
func first(stage *resolve.Stage, r *store.Reader, route *spec.Route) (*resolve.Rule, *store.Reader) {
	for _, rule := range stage.Rules(r, route) {
		return rule, r
	}
	return nil, r
}

func TestSharedHostnamesNarrowACallWithoutAMethod(t *testing.T) {
	for match, want := range map[string]bool{"{}": true, "{method: {}}": true, "{method: {service: a}}": false, "{method: {method: a}}": false} {
		for _, share := range []bool{false, true} {
			rule, _ := first(prepare(t, resolve.Options{ShareHostnames: share}, false, "GRPCRoute/a/r: {spec: {rules: [{matches: ["+match+"]}]}}"))
			if got := rule.Requests[0].String(); strings.Contains(got, "application/grpc") != (want && share) {
				t.Errorf("%s, sharing %v: got %s", match, share, got)
			}
		}
	}
}

func TestXBackends(t *testing.T) {
	const selector = "type: EndpointSelector, port: {number: 80}, endpointSelector: {matchLabels: {a: b}}"
	for _, test := range []struct{ kind, backend, want string }{
		{"HTTP", selector + ", protocol: H2C, sessionPersistence: {}", "ok H2C true"},
		{"HTTP", selector, "ok  false"},
		{"TCP", selector + ", sessionPersistence: {}", "ok  false"},
		{"GRPC", selector + ", protocol: HTTP11", "UnsupportedProtocol  false"},
		{"HTTP", "type: ExternalHostname, port: {number: 80}, externalHostname: {hostname: x.test}", "BackendNotFound  false"},
	} {
		rule, r := first(prepare(t, options, false, "XBackend/a/x: {spec: {"+test.backend+"}}\n"+
			test.kind+"Route/a/r: {spec: {rules: [{backendRefs: [{group: gateway.networking.x-k8s.io, kind: XBackend, name: x}]}]}}"))
		b := rule.Backends[0]
		reason, _, _ := strings.Cut(stagetest.Fault(b.Unresolved), ":")
		if got := fmt.Sprintf("%s %s %v", reason, b.Protocol, b.SessionsFollowWeights); got != test.want || b.Unresolved == nil && len(r.Notes.Warnings) > 0 {
			t.Errorf("%s to %s: got %s and %v, want %s", test.kind, test.backend, got, r.Notes.Warnings, test.want)
		}
	}
}

func TestWhatOnlyGoCanBuild(t *testing.T) {
	rule, r := first(prepare(t, options, false, "Service/a/dns: {spec: {ports: [{port: 53}]}}\nUDPRoute/a/r: {spec: {rules: [{backendRefs: [{name: dns, port: 53}]}]}}",
		func(object api.Object) {
			switch object := object.(type) {
			case *api.Service:
				object.Spec.Ports[0].Protocol = ""
			case *api.UDPRoute:
				object.Spec.Rules[0].BackendRefs[0].Weight = nil
			}
		}))
	if b := rule.Backends[0]; b.Port == nil || b.Weight != 1 || len(r.Notes.Warnings) != 1 || !rule.Filters.Empty() || r.Rule != status.NoRule {
		t.Errorf("got %+v with the notes %+v, in rule %d", b, r.Notes, r.Rule)
	}
}

func TestAuthServersAndTheirPolicies(t *testing.T) {
	const (
		auth    = "{type: ExternalAuth, externalAuth: {protocol: HTTP, http: {}, backendRef: {name: auth, port: 80}}}"
		objects = "Service/a/auth: {spec: {ports: [{port: 80}]}}\n" +
			"BackendTLSPolicy/a/p: {spec: {targetRefs: [{kind: Service, name: auth}], validation: {hostname: x, wellKnownCACertificates: Other}}}\n" +
			"XBackendTrafficPolicy/a/p: {spec: {targetRefs: [{kind: Service, name: auth}], retryConstraint: {}}}\n"
	)
	stage, r, route := prepare(t, options, false, objects+"HTTPRoute/a/r: {spec: {rules: [{filters: ["+auth+"]}]}}")
	rule, _ := first(stage, r, route)
	if got := rule.Filters.List[0].(*filter.ExternalAuth).BackendRef; rule.InvalidTLS == nil || got.Kind != "Service" || got.Namespace != "a" {
		t.Errorf("got the server %#v, and the policy's fault %v", got, rule.InvalidTLS)
	}

	gateway := stagetest.Objects(t, "Gateway/a/g: {spec: {listeners: [{protocol: HTTPS, filters: {requests: ["+auth+", {type: CORS, cors: {}}, "+
		"{type: ExtensionRef, extensionRef: {group: x, kind: Custom, name: good}}]}}]}}")[0].(*api.Gateway)
	f := stage.ListenerFilters(r, gateway, &gateway.Spec.Listeners[0])
	if got, want := fmt.Sprint(len(f.List), len(f.AuthServers), f.WithPolicies, f.Invalid.Reason), "2 1 [Service/a/auth]UnsupportedValue"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
