package proxy_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/proxy"
)

func xbackend(name, fields string) string {
	return fmt.Sprintf("{apiVersion: gateway.networking.x-k8s.io/v1alpha1, kind: XBackend, metadata: {name: %s}, spec: {port: {number: 8443}, %s}}", name, fields)
}

func xbackendRef(name string) string {
	return "{group: gateway.networking.x-k8s.io, kind: XBackend, name: " + name + "}"
}

func toXBackend(name string) string { return "backendRefs: [" + xbackendRef(name) + "]" }

// selector adds an XBackend that selects Pods, with further fields and endpoints.
func (r *rig) selector(name, fields string, endpoints ...string) {
	r.fixed = append(r.fixed, xbackend(name, "type: EndpointSelector, endpointSelector: {matchLabels: {app: a}}, "+fields))
	for i, endpoint := range endpoints {
		host, port, _ := net.SplitHostPort(endpoint)
		r.state.PutEndpoints(parse(r.t, fmt.Sprintf(`{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: %s-%d, labels: {routekit/xbackend: %[1]s}},
  addressType: IPv4, endpoints: [{addresses: [%[3]s]}], ports: [{port: %s}]}`, name, i, host, port))[0].(*api.EndpointSlice))
	}
}

func TestXBackendProtocolsAndTLS(t *testing.T) {
	inner, own, gateways := newCert(t, "inner.test"), newCert(t, "own.test"), newCert(t, "gateway.test")
	secure, _ := serveHTTPS(t, inner)
	plain := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Proto, r.Header.Get("Upgrade")) })
	serverOnly := func(ca string) string {
		return "tls: {mode: ServerOnly, validation: {hostname: inner.test, " + ca + "}}"
	}
	trusted := serverOnly(caRef("inner.test"))
	bundle := fmt.Sprintf("{apiVersion: certificates.k8s.io/v1, kind: ClusterTrustBundle, metadata: {name: all}, spec: {trustBundle: %q}}", inner.certPEM)
	tests := []struct{ name, fields, endpoint, want string }{
		{"default", "", plain, "200 HTTP/1.1"},
		{"mcp", "protocol: MCP", plain, "200 HTTP/1.1"},
		{"h2c", "protocol: H2C", plain, "200 HTTP/2.0"},
		{"grpc", "protocol: GRPC", plain, "200 HTTP/2.0"},
		{"http11", "protocol: HTTP11, " + trusted, secure, "200 HTTP/1.1 shop.test inner.test"},
		{"wss", "protocol: WSS, " + trusted, secure, "200 HTTP/1.1 shop.test inner.test"},
		{"http2", "protocol: HTTP2, " + trusted, secure, "200 HTTP/2.0 shop.test inner.test"},
		{"mutual", strings.Replace(trusted, "ServerOnly", "ClientAndServer, clientCertificateRef: {name: own.test}", 1), secure, "200 HTTP/1.1 shop.test inner.test own.test"},
		{"bundle", serverOnly("caCertificateRefs: [{group: certificates.k8s.io, kind: ClusterTrustBundle, name: all}]"), secure, "200 HTTP/1.1 shop.test inner.test"},
		{"wrong-ca", serverOnly(caRef("own.test")), secure, "503"},
		{"no-ca", serverOnly(caRef("missing")), plain, "500"},
	}
	r := newRig(t, proxy.Config{})
	var rules []string
	for _, tt := range tests {
		r.selector(tt.name, tt.fields, tt.endpoint)
		rules = append(rules, "{"+at("/"+tt.name)+", "+toXBackend(tt.name)+"}")
	}
	rules = append(rules, "{"+at("/guarded")+", "+toXBackend("default")+
		", filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, http: {}, backendRef: "+xbackendRef("http2")+"}}]}")
	r.load(gateway(httpListener, "tls: {backend: {clientCertificateRef: {name: gateway.test}}}"),
		inner.manifests(), own.manifests(), gateways.manifests(), bundle, onEdge("HTTPRoute", strings.Join(rules, ", ")))
	for _, tt := range tests {
		if got := r.get("/" + tt.name).text; strings.TrimSpace(got) != tt.want && (tt.want[0] == '2' || !strings.HasPrefix(got, tt.want)) {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
	r.get("/guarded").want(t, "200 HTTP/1.1")
	r.get("/h2c", "Connection: Upgrade", "Upgrade: websocket").want(t, "200 HTTP/2.0")
	r.get("/default", "Connection: Upgrade", "Upgrade: websocket").want(t, "200 HTTP/1.1websocket")
}

func TestExternalHostnameNeedsConsent(t *testing.T) {
	c := newCert(t, "api.test")
	server, _ := serveHTTPS(t, c)
	var dialled atomic.Value
	r := newRig(t, proxy.Config{Dial: func(_ context.Context, network, address string) (net.Conn, error) {
		dialled.Store(address)
		return net.Dial(network, server)
	}})
	r.fixed = []string{c.manifests(), xbackend("api",
		"type: ExternalHostname, externalHostname: {hostname: api.test}, tls: {mode: ServerOnly, validation: {hostname: api.test, "+caRef("api.test")+"}}")}
	r.loadRules("{" + toXBackend("api") + "}")
	if r.get("/").want(t, "500"); dialled.Load() != nil {
		t.Errorf("%s was dialled without consent", dialled.Load())
	}
	r.options = []route.Option{route.AllowExternalNames()}
	r.loadRules("{" + toXBackend("api") + "}")
	if r.get("/").want(t, "200 HTTP/1.1 shop.test api.test"); dialled.Load() != "api.test:8443" {
		t.Errorf("%s was dialled", dialled.Load())
	}
}

func TestTCPRouteSpeaksTLSToAnXBackend(t *testing.T) {
	c := newCert(t, "db.test")
	r := newRig(t, proxy.Config{})
	r.selector("db", "protocol: TCP, tls: {mode: ServerOnly, validation: {hostname: db.test, "+caRef("db.test")+"}}",
		serveTLS(t, c, func(conn net.Conn) { fmt.Fprint(conn, "hello") }))
	r.load(gateway("{name: db, port: 5432, protocol: TCP}"), c.manifests(), onEdge("TCPRoute", "{"+toXBackend("db")+"}"))
	if got, err := io.ReadAll(dial(t, "tcp", r.addr("tcp", 5432))); string(got) != "hello" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestXBackendSessionsFollowWeights(t *testing.T) {
	r := newRig(t, proxy.Config{})
	for _, name := range []string{"a", "b"} {
		r.selector(name, "sessionPersistence: {cookie: {name: id}}", serveHTTP(t, say(name+"0")), serveHTTP(t, say(name+"1")), serveHTTP(t, say(name+"2")))
	}
	r.loadRules("{backendRefs: [" + xbackendRef("a") + ", " + xbackendRef("b") + "]}")
	cookie, endpoints, issued := "other=1", map[string]bool{}, 0
	for range 60 {
		got := r.get("/", "Cookie: "+cookie)
		endpoints[got.text] = true
		if set, _, _ := strings.Cut(got.header.Get("Set-Cookie"), ";"); set != "" {
			cookie, issued = set, issued+1
		}
	}
	if len(endpoints) != 2 || issued != 2 {
		t.Errorf("one client got %d cookies and reached %v; want one cookie and one endpoint of each backend", issued, endpoints)
	}
}
