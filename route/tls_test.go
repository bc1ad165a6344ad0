package route_test

import (
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"testing"
	"time"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// handshake connects client to server on loopback. It returns the common names
// of the certificates that each presented, or "refused".
func handshake(t *testing.T, client, server *tls.Config) string {
	t.Helper()
	listener, err := tls.Listen("tcp", "127.0.0.1:0", server)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		if conn := conn.(*tls.Conn); conn.Handshake() == nil {
			fmt.Fprint(conn, peerName(conn))
		}
	}()
	conn, err := tls.DialWithDialer(&net.Dialer{Timeout: time.Minute}, "tcp", listener.Addr().String(), client)
	if err != nil {
		return "refused"
	}
	defer conn.Close()
	seen, err := io.ReadAll(conn) // in TLS 1.3 a client hears of its rejection only now
	if err != nil {
		return "refused"
	}
	return peerName(conn) + " saw " + string(seen)
}

func peerName(conn *tls.Conn) string {
	if certificates := conn.ConnectionState().PeerCertificates; len(certificates) > 0 {
		return certificates[0].Subject.CommonName
	}
	return "nobody"
}

func clientFor(serverName string, ids ...identity) *tls.Config {
	config := &tls.Config{ServerName: serverName, InsecureSkipVerify: true}
	for _, id := range ids {
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &id.pair, nil }
	}
	return config
}

func TestListenersHandshake(t *testing.T) {
	staff, stranger := newIdentity(t, "staff"), newIdentity(t, "stranger")
	const ca = `caCertificateRefs: [{group: "", kind: ConfigMap, name: %s}]`
	g := edgeOf([]api.Object{
		edge(t, `{name: wild, port: 443, protocol: HTTPS, hostname: "*.test", tls: {certificateRefs: [{name: broken}, {name: wild}]}},
			{name: two, port: 443, protocol: HTTPS, hostname: "*.two.test", tls: {certificateRefs: [{name: a}, {name: b}]}},
			{name: broken, port: 443, protocol: HTTPS, hostname: broken.test, tls: {certificateRefs: [{name: broken}]}},
			{name: through, port: 443, protocol: TLS, hostname: through.test, tls: {mode: Passthrough}},
			{name: strict, port: 1443, protocol: HTTPS, tls: {certificateRefs: [{name: wild}]}},
			{name: stream, port: 1443, protocol: TLS, hostname: db.test, tls: {mode: Terminate, certificateRefs: [{name: a}]}},
			{name: lax, port: 2443, protocol: HTTPS, tls: {certificateRefs: [{name: wild}]}},
			{name: lost, port: 3443, protocol: HTTPS, tls: {certificateRefs: [{name: wild}]}}`,
			fmt.Sprintf(`tls: {frontend: {default: {validation: {`+ca+`}}, perPort: [{port: 443, tls: {}},
				{port: 2443, tls: {validation: {mode: AllowInsecureFallback, `+ca+`}}}, {port: 3443, tls: {validation: {`+ca+`}}}]}}`, "ca", "ca", "gone")),
		newIdentity(t, "*.test").secret("wild"), newIdentity(t, "a.two.test").secret("a"), newIdentity(t, "b.two.test").secret("b"),
		identity{}.secret("broken"), staff.authority("ca"),
	})
	for _, test := range []struct {
		name   string
		port   int
		client *tls.Config
		want   string
	}{
		{"the good certificate of two serves", 443, clientFor("Shop.test"), "*.test saw nobody"},
		{"the server name picks among certificates", 443, clientFor("b.two.test"), "b.two.test saw nobody"},
		{"the first serves if none fits", 443, clientFor("c.two.test"), "a.two.test saw nobody"},
		{"a broken listener keeps its name", 443, clientFor("broken.test"), "refused"},
		{"passthrough is not terminated", 443, clientFor("through.test"), "refused"},
		{"no listener has the name", 443, clientFor("example.org"), "refused"},
		{"no listener has the port", 80, clientFor("shop.test"), "refused"},
		{"a trusted client", 1443, clientFor("shop.test", staff), "*.test saw staff"},
		{"an untrusted client", 1443, clientFor("shop.test", stranger), "refused"},
		{"a client without a certificate", 1443, clientFor("shop.test"), "refused"},
		{"only HTTPS checks clients", 1443, clientFor("db.test"), "a.two.test saw nobody"},
		{"the fallback asks and takes any", 2443, clientFor("shop.test", stranger), "*.test saw stranger"},
		{"or none", 2443, clientFor("shop.test"), "*.test saw nobody"},
		{"a missing authority trusts nobody", 3443, clientFor("shop.test", staff), "refused"},
	} {
		if got := handshake(t, test.client, g.TLSConfig(test.port)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestBackendHandshake(t *testing.T) {
	backend, other, gateway := newIdentity(t, "web.test", "spiffe://test/web"), newIdentity(t, "web.test", "spiffe://test/web"), newIdentity(t, "gateway")
	const ca = `caCertificateRefs: [{group: "", kind: ConfigMap, name: %s}], `
	trusted, untrusted := fmt.Sprintf(ca, "ca"), fmt.Sprintf(ca, "other")
	for _, test := range []struct {
		name, validation, clientCert, want string
	}{
		{"the hostname", trusted + "hostname: web.test", "", "web.test saw nobody"},
		{"the Gateway's certificate", trusted + "hostname: web.test", "client", "web.test saw gateway"},
		{"another hostname", trusted + "hostname: db.test", "", "refused"},
		{"another authority", untrusted + "hostname: web.test", "", "refused"},
		{"the system's authorities", "wellKnownCACertificates: System, hostname: web.test", "", "refused"},
		{"a URI", trusted + "hostname: db.test, subjectAltNames: [{type: Hostname, hostname: x.test}, {type: URI, uri: 'spiffe://test/web'}]", "", "web.test saw nobody"},
		{"a wildcard name", trusted + "hostname: db.test, subjectAltNames: [{type: Hostname, hostname: '*.test'}]", "", "web.test saw nobody"},
		{"names replace the hostname", trusted + "hostname: web.test, subjectAltNames: [{type: URI, uri: 'spiffe://test/db'}]", "", "refused"},
		{"names still need the authority", untrusted + "hostname: web.test, subjectAltNames: [{type: Hostname, hostname: web.test}]", "", "refused"},
		{"a missing authority", fmt.Sprintf(ca, "gone") + "hostname: web.test", "", "500"},
		{"a missing certificate of the Gateway", trusted + "hostname: web.test", "gone", "500"},
	} {
		var gatewayTLS string
		if test.clientCert != "" {
			gatewayTLS = "tls: {backend: {clientCertificateRef: {name: " + test.clientCert + "}}}"
		}
		d := edgeOf([]api.Object{
			edge(t, plainListener, gatewayTLS), service(t, "web"), onEdge(t, "HTTPRoute", "r", "{backendRefs: [{name: web, port: 80}]}"),
			build(t, "BackendTLSPolicy", "name: p", `spec: {targetRefs: [{group: "", kind: Service, name: web}], validation: {%s}}`, test.validation),
			backend.authority("ca"), other.authority("other"), gateway.secret("client"),
		}).Decide(t.Context(), 80, request("/"), route.Env{})
		got := fate(d)
		if d.Answer == nil {
			got = handshake(t, d.TLS, &tls.Config{Certificates: []tls.Certificate{backend.pair}, ClientAuth: tls.RequestClientCert})
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestBackendTLSChangesOnlyWithItsInputs(t *testing.T) {
	ca := newIdentity(t, "web.test")
	objects := []api.Object{
		edge(t, plainListener, "tls: {backend: {clientCertificateRef: {name: client}}}"), service(t, "web"), ca.authority("ca"),
		onEdge(t, "HTTPRoute", "r", "{backendRefs: [{name: web, port: 80}]}"),
		build(t, "BackendTLSPolicy", "name: p", `spec: {targetRefs: [{group: "", kind: Service, name: web}],
			validation: {hostname: web.test, caCertificateRefs: [{group: "", kind: ConfigMap, name: ca}]}}`),
	}
	c := route.NewCompiler()
	after := func(put ...api.Object) *tls.Config {
		c.Put(put...)
		table, _ := c.Compile()
		return table.Gateway("default", "edge").Decide(t.Context(), 80, request("/"), route.Env{}).TLS
	}
	first := after(append(objects, ca.secret("client"))...)
	if first == nil || after(objects...) != first {
		t.Error("the same objects gave another configuration")
	}
	second := after(newIdentity(t, "client").secret("client"))
	if second == first || after(newIdentity(t, "web.test").authority("ca")) == second {
		t.Error("a new certificate or authority kept the configuration")
	}
}

func TestThousandListenerSets(t *testing.T) {
	const n = 1000
	objects := []api.Object{edge(t, plainListener, "allowedListeners: {namespaces: {from: Same}}"), service(t, "web")}
	for i := range n {
		name := fmt.Sprint("s", i)
		objects = append(objects, newIdentity(t, name+".test").secret(name),
			build(t, "ListenerSet", "name: "+name, "spec: {parentRef: {name: edge}, listeners: [{name: tls, port: 443, protocol: HTTPS, hostname: %[1]s.test, tls: {certificateRefs: [{name: %[1]s}]}}]}", name),
			build(t, "HTTPRoute", "name: "+name, "spec: {parentRefs: [{kind: ListenerSet, name: %s}], rules: [{backendRefs: [{name: web, port: 80}]}]}", name))
	}
	table := route.Compile(objects)
	g := table.Gateway("default", "edge")
	if got := *table.Status(g.Key).(*api.GatewayStatus).AttachedListenerSets; got != n || len(table.Problems()) > 0 {
		t.Fatalf("%d sets are attached, with the problems %v", got, table.Problems())
	}
	for i := range n {
		name := fmt.Sprint("s", i)
		if rule := g.Match(443, request("https://"+name+".test/")); rule == nil || rule.Route.Name != name {
			t.Fatalf("%s.test is not served by its route", name)
		}
		if i%100 == 0 {
			if got := handshake(t, clientFor(name+".test"), g.TLSConfig(443)); got != name+".test saw nobody" {
				t.Errorf("%s.test: got %q", name, got)
			}
		}
	}
}
