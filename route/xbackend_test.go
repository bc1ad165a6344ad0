package route_test

import (
	"fmt"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// toXBackend returns a Gateway, and a route on it that leads to the XBackend api.
func toXBackend(t *testing.T) []api.Object {
	return []api.Object{edge(t, plainListener), build(t, "HTTPRoute", "name: web",
		"spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{group: gateway.networking.x-k8s.io, kind: XBackend, name: api}]}]}")}
}

func externalXBackend(t *testing.T) *api.XBackend {
	return build(t, "XBackend", "name: api", "spec: {type: ExternalHostname, externalHostname: {hostname: api.test}, port: {number: 443}}").(*api.XBackend)
}

func decideOnEdge(t *testing.T, table *route.Table) route.Decision {
	return table.Gateway("default", "edge").Decide(t.Context(), 80, request("http://a.test/"), route.Env{})
}

func TestXBackendBuiltInGoFailsClosed(t *testing.T) {
	host := func(name string) func(*api.XBackendSpec) {
		return func(s *api.XBackendSpec) { s.ExternalHostname.Hostname = name }
	}
	for name, spoil := range map[string]func(*api.XBackendSpec){
		"no host": host(""), "IPv4": host("192.0.2.1"), "IPv6": host("2001:db8::1"), "one number": host("3221225985"), "hexadecimal": host("0xc0000201"),
		"a Service": host("a.b.svc.cluster.local"), "a final dot": host("a.b.svc.cluster.local."), "capitals": host("a.b.svc.CLUSTER.local"), "a short Service": host("a.b.svc"),
		"no port":         func(s *api.XBackendSpec) { s.Port.Number = 0 },
		"no settings":     func(s *api.XBackendSpec) { s.ExternalHostname = nil },
		"an unknown type": func(s *api.XBackendSpec) { s.Type = "Pigeon" },
		"an empty selector": func(s *api.XBackendSpec) {
			s.Type, s.ExternalHostname, s.EndpointSelector = "EndpointSelector", nil, new(api.LabelSelector)
		},
		"an unknown protocol":   func(s *api.XBackendSpec) { s.Protocol = "Pigeon" },
		"HTTP2 without TLS":     func(s *api.XBackendSpec) { s.Protocol = "HTTP2" },
		"H2C with TLS":          func(s *api.XBackendSpec) { s.Protocol, s.TLS.Mode = "H2C", "ServerOnly" },
		"an unknown mode":       func(s *api.XBackendSpec) { s.TLS.Mode = "Maybe" },
		"no client certificate": func(s *api.XBackendSpec) { s.TLS.Mode = "ClientAndServer" },
	} {
		backend := externalXBackend(t)
		spoil(&backend.Spec)
		table := route.Compile(append(toXBackend(t), backend), route.AllowExternalNames())
		ancestor := table.Status(backend.Key()).(*api.PolicyStatus).Ancestors[0]
		if d, got := decideOnEdge(t, table), brief(ancestor.Conditions, "Accepted"); d.Answer == nil || got != "False/Invalid" || ancestor.AncestorRef.Name != "edge" {
			t.Errorf("%s: the answer is %v, and the XBackend is %s on %s", name, d.Answer, got, ancestor.AncestorRef.Name)
		}
	}
}

func TestXBackendWithoutValidationTrustsTheSystem(t *testing.T) {
	backend := externalXBackend(t)
	backend.Spec.TLS.Mode, backend.Spec.Protocol = "ServerOnly", "HTTP11"
	c := route.NewCompiler(route.AllowExternalNames())
	c.Put(append(toXBackend(t), backend)...)
	table, _ := c.Compile()
	d := decideOnEdge(t, table)
	if got := fmt.Sprintln(d.Backend.ExternalAddress(), d.TLS.ServerName, d.TLS.NextProtos, d.TLS.RootCAs == nil, d.TLS.InsecureSkipVerify); got != "api.test:443 api.test [http/1.1] true false\n" {
		t.Errorf("got %s", got)
	}
	c.Put(new(*backend))
	if table, _ = c.Compile(); decideOnEdge(t, table).TLS != d.TLS {
		t.Error("an XBackend that has not changed has a new TLS configuration")
	}
}

func TestBackendKindReplacesXBackends(t *testing.T) {
	backend := externalXBackend(t)
	table := route.Compile(append(toXBackend(t), backend),
		route.WithBackendKind(api.GroupKind{Group: api.GroupExperimental, Kind: "XBackend"}, func(api.Key, api.Object) error { return nil }))
	if d := decideOnEdge(t, table); d.Backend == nil || d.Backend.ExternalAddress() != "" || table.Status(backend.Key()) != nil {
		t.Errorf("the decision is %+v, and the status %v", d, table.Status(backend.Key()))
	}
}

func TestClusterWithoutTrustBundles(t *testing.T) {
	class := build(t, "GatewayClass", "name: c", "spec: {controllerName: %s}", controller)
	backend := externalXBackend(t)
	backend.Spec.TLS = api.XBackendTLS{Mode: "ServerOnly", Validation: &api.BackendValidation{
		Hostname: "api.test", CACertificateRefs: []api.LocalRef{{Group: api.GroupCertificates, Kind: "ClusterTrustBundle", Name: "ca"}},
	}}
	for served, want := range map[bool]string{true: "False/InvalidCACertificateRef 1", false: "False/InvalidKind 0"} {
		table := route.Compile([]api.Object{class, backend}, route.WithFeatures("ClusterTrustBundle"), route.WithTrustBundleAPI(func() bool { return served }))
		conditions := table.Status(backend.Key()).(*api.PolicyStatus).Ancestors[0].Conditions
		if got := fmt.Sprint(brief(conditions, "ResolvedRefs"), " ", len(table.Status(class.Key()).(*api.GatewayClassStatus).SupportedFeatures)); got != want {
			t.Errorf("served is %v: got %s, want %s", served, got, want)
		}
	}
}

func TestInvalidTLSPolicyShowsUnlessTLSPassesThrough(t *testing.T) {
	for mode, want := range map[string]string{"Passthrough": "True/ResolvedRefs", "Terminate, certificateRefs: [{name: cert}]": "False/InvalidBackendTLSPolicy"} {
		tlsRoute := build(t, "TLSRoute", "name: db", "spec: {parentRefs: [{name: edge}], hostnames: [a.test], rules: [{backendRefs: [{name: db, port: 80}]}]}")
		table := route.Compile([]api.Object{
			edge(t, "{name: tls, port: 443, protocol: TLS, tls: {mode: "+mode+"}}"), tlsRoute, build(t, "Service", "name: db", "spec: {ports: [{port: 80}]}"),
			build(t, "BackendTLSPolicy", "name: db", `spec: {targetRefs: [{group: "", kind: Service, name: db}], validation: {hostname: a.test, wellKnownCACertificates: example.com/other}}`),
		})
		if got := brief(routeConditions(table, tlsRoute), "ResolvedRefs"); got != want {
			t.Errorf("%s: got %s, want %s", mode, got, want)
		}
	}
}
