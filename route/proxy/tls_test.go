package proxy_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/routekit/routekit/route/proxy"
)

// A cert is self-signed, so it is its own authority.
type cert struct {
	tls.Certificate
	name            string
	certPEM, keyPEM []byte
}

func newCert(t *testing.T, name string) cert {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(err)
	template := &x509.Certificate{DNSNames: []string{name}, NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true}
	template.Subject.CommonName = name
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	check(err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	check(err)
	c := cert{
		name:    name,
		certPEM: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
		keyPEM:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}),
	}
	c.Certificate, err = tls.X509KeyPair(c.certPEM, c.keyPEM)
	check(err)
	return c
}

// manifests returns a Secret and a ConfigMap with the certificate's name.
func (c cert) manifests() string {
	encode := base64.StdEncoding.EncodeToString
	return manifest("Secret", c.name, fmt.Sprintf("type: kubernetes.io/tls, data: {tls.crt: %q, tls.key: %q}", encode(c.certPEM), encode(c.keyPEM))) +
		"\n---\n" + manifest("ConfigMap", c.name, fmt.Sprintf("data: {ca.crt: %q}", c.certPEM))
}

func trusting(certs ...cert) *tls.Config {
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	for _, c := range certs {
		config.RootCAs.AddCert(c.Leaf)
	}
	return config
}

func httpsListener(host string, port int) string {
	return fmt.Sprintf("{name: %s-%d, port: %[2]d, protocol: HTTPS, hostname: %[1]s, tls: {certificateRefs: [{name: %[1]s}]}}", host, port)
}

func caRef(name string) string {
	return `caCertificateRefs: [{group: "", kind: ConfigMap, name: ` + name + "}]"
}

func tlsPolicy(service, hostname, ca string) string {
	return manifest("BackendTLSPolicy", service, fmt.Sprintf(`spec: {targetRefs: [{group: "", kind: Service, name: %s}], validation: {hostname: %s, %s}}`, service, hostname, caRef(ca)))
}

func TestHTTPS(t *testing.T) {
	a, b := newCert(t, "a.test"), newCert(t, "b.test")
	r := newRig(t, proxy.Config{})
	r.backend("web", echo)
	load := func() {
		r.load(gateway(httpsListener("a.test", 443)+", "+httpsListener("b.test", 443)), a.manifests(), b.manifests(), onEdge("HTTPRoute", "{"+to("web")+"}"))
	}
	load()
	for _, major := range []int{1, 2} {
		client := r.newClient(&http.Transport{TLSClientConfig: trusting(a, b), ForceAttemptHTTP2: major == 2})
		resp, err := client.Get("https://a.test/")
		if err != nil || resp.ProtoMajor != major {
			t.Fatalf("got %v, %v; want HTTP/%d", resp, err, major)
		}
		read(resp, nil).want(t, "200 GET a.test /", "Got-X-Forwarded-Proto: https")
		read(client.Get("https://b.test/")).want(t, "200 GET b.test /")
		for host, want := range map[string]string{"b.test": "421", "c.test": "404"} {
			req := newRequest("GET", "https://a.test/", nil)
			req.Host = host
			read(client.Do(req)).want(t, want)
		}
		read(client.Get("https://c.test/")).want(t, "error")
	}

	a = newCert(t, "a.test")
	load()
	read(r.newClient(&http.Transport{TLSClientConfig: trusting(a)}).Get("https://a.test/")).want(t, "200 GET a.test /")
}

func TestClientCertificates(t *testing.T) {
	server, alice, bob := newCert(t, "a.test"), newCert(t, "alice"), newCert(t, "bob")
	r := newRig(t, proxy.Config{})
	r.backend("web", say("in"))
	r.fixed = append(r.fixed, server.manifests(), alice.manifests(), bob.manifests(), onEdge("HTTPRoute", "{"+to("web")+"}"))
	admit := func(name string) {
		r.load(gateway(httpsListener("a.test", 443)+", "+httpsListener("a.test", 444),
			"tls: {frontend: {default: {validation: {"+caRef(name)+"}}, perPort: [{port: 444, tls: {validation: {mode: AllowInsecureFallback, "+caRef(name)+"}}}]}}"))
	}
	// Each client keeps its connections and its session tickets.
	as := func(c cert) *http.Client {
		config := trusting(server)
		config.ClientSessionCache = tls.NewLRUClientSessionCache(0)
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &c.Certificate, nil }
		return r.newClient(&http.Transport{TLSClientConfig: config})
	}
	asAlice, asBob, anonymous := as(alice), as(bob), as(cert{})

	admit("alice")
	for _, client := range []*http.Client{asBob, anonymous} {
		read(client.Get("https://a.test:444/")).want(t, "200 in")
		read(client.Get("https://a.test/")).want(t, "error")
	}
	r.event(func(e proxy.Event) bool { return e.Conn.SNI == "a.test" && e.Err != nil })
	read(asAlice.Get("https://a.test/")).want(t, "200 in")

	admit("alice")
	asAlice.CloseIdleConnections()
	resp, err := asAlice.Get("https://a.test/")
	if read(resp, err).want(t, "200 in"); err == nil && !resp.TLS.DidResume {
		t.Error("a session ticket did not survive a new table")
	}

	admit("bob")
	read(asBob.Get("https://a.test/")).want(t, "200 in")
	eventually(t, "the connection that the old authority admitted ends", func() bool {
		return read(asAlice.Get("https://a.test/")).text != "200 in"
	})
	read(asAlice.Get("https://a.test/")).want(t, "error")
}

// serveHTTPS starts a backend that tells what its handshake was, and counts its open connections.
func serveHTTPS(t *testing.T, c cert) (address string, open *atomic.Int64) {
	open = new(atomic.Int64)
	s := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Proto, " ", r.Host, " ", r.TLS.ServerName)
		for _, peer := range r.TLS.PeerCertificates {
			fmt.Fprint(w, " ", peer.Subject.CommonName)
		}
	}))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		open.Add(map[http.ConnState]int64{http.StateNew: 1, http.StateClosed: -1}[state])
	}
	s.TLS = &tls.Config{Certificates: []tls.Certificate{c.Certificate}, ClientAuth: tls.RequestClientCert, NextProtos: []string{"h2", "http/1.1"}}
	s.StartTLS()
	t.Cleanup(func() { s.Config.Close() })
	return s.Listener.Addr().String(), open
}

func TestBackendTLS(t *testing.T) {
	inner, other := newCert(t, "inner.test"), newCert(t, "other.test")
	secure, _ := serveHTTPS(t, inner)
	plain := serveHTTP(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent in plain text") })
	tests := []struct{ name, fields, endpoint, hostname, ca, want string }{
		{"good", "", secure, "inner.test", "inner.test", "200 HTTP/1.1 shop.test inner.test other.test"},
		{"http2", "appProtocol: kubernetes.io/h2c", secure, "inner.test", "inner.test", "200 HTTP/2.0 shop.test inner.test other.test"},
		{"wrong-name", "", secure, "other.test", "inner.test", "503"},
		{"wrong-ca", "", secure, "inner.test", "other.test", "503"},
		{"wrong-ca-http2", "appProtocol: kubernetes.io/h2c", secure, "inner.test", "other.test", "503"},
		{"invalid", "", plain, "inner.test", "missing", "500"},
		{"plain", "", plain, "inner.test", "inner.test", "503"},
	}
	r := newRig(t, proxy.Config{})
	var rules []string
	for _, tt := range tests {
		r.service(tt.name, tt.fields, tt.endpoint)
		r.fixed = append(r.fixed, tlsPolicy(tt.name, tt.hostname, tt.ca))
		rules = append(rules, "{"+at("/"+tt.name)+", filters: ["+mirrorTo("plain", "")+"], "+to(tt.name)+"}")
	}
	r.service("auth", "", plain)
	rules = append(rules, "{"+authFilter("protocol: HTTP, http: {}")+", "+to("good")+"}")
	r.load(gateway(httpListener, "tls: {backend: {clientCertificateRef: {name: other.test}}}"), inner.manifests(), other.manifests(),
		tlsPolicy("auth", "inner.test", "inner.test"), onEdge("HTTPRoute", strings.Join(rules, ", ")))
	for range 2 { // the second round finds verified connections to the same address
		for _, tt := range tests {
			r.get("/"+tt.name).want(t, tt.want)
		}
	}
	r.get("/guarded").want(t, "503")
}

func TestBackendPoolsAreRetired(t *testing.T) {
	inner, other := newCert(t, "inner.test"), newCert(t, "other.test")
	for _, fields := range []string{"", "appProtocol: kubernetes.io/h2c"} {
		address, open := serveHTTPS(t, inner)
		r := newRig(t, proxy.Config{})
		r.service("web", fields, address)
		for range 10 {
			r.loadRules("{"+to("web")+"}", inner.manifests(), tlsPolicy("web", "inner.test", "inner.test"))
			if got := r.get("/"); !strings.HasPrefix(got.text, "200") {
				t.Fatal(got.text)
			}
		}
		eventually(t, "one connection is left", func() bool { return open.Load() == 1 })
		r.loadRules("{"+to("web")+"}", other.manifests(), tlsPolicy("web", "inner.test", "other.test"))
		r.get("/").want(t, "503")
		eventually(t, "no connection is left", func() bool { return open.Load() == 0 })
	}
}

func serveTLS(t *testing.T, c cert, handle func(net.Conn)) string {
	return serveTCP(t, func(conn net.Conn) {
		secure := tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{c.Certificate}})
		defer secure.Close()
		handle(secure)
	})
}

func TestSharedTLSPort(t *testing.T) {
	web, pass, end := newCert(t, "web.test"), newCert(t, "pass.test"), newCert(t, "*.end.test")
	end.name = "end"
	r := newRig(t, proxy.Config{})
	r.backend("web", say("web"))
	r.service("pass", "", serveTLS(t, pass, greeter("pass")))
	r.service("plain", "", serveTCP(t, greeter("plain")))
	r.service("again", "", serveTLS(t, pass, greeter("again")))
	tlsRoute := func(host, service string) string {
		return manifest("TLSRoute", service, "spec: {parentRefs: [{name: edge}], hostnames: ["+host+"], rules: [{"+to(service)+"}]}")
	}
	r.load(gateway(httpsListener("web.test", 443)+`,
			{name: pass, port: 443, protocol: TLS, hostname: pass.test, tls: {mode: Passthrough}},
			{name: end, port: 443, protocol: TLS, hostname: "*.end.test", tls: {mode: Terminate, certificateRefs: [{name: end}]}}`),
		web.manifests(), end.manifests(), pass.manifests(), tlsPolicy("again", "pass.test", "pass.test"), onEdge("HTTPRoute", "{"+to("web")+"}"),
		tlsRoute("pass.test", "pass"), tlsRoute("plain.end.test", "plain"), tlsRoute("again.end.test", "again"), tlsRoute("missing.end.test", "missing"))

	read(r.newClient(&http.Transport{TLSClientConfig: trusting(web)}).Get("https://web.test/")).want(t, "200 web")
	connect := func(sni string) *tls.Conn {
		config := trusting(pass, end)
		config.ServerName = sni
		return tls.Client(dial(t, "tcp", r.addr("tcp", 443)), config)
	}
	for sni, greeting := range map[string]string{"pass.test": "pass", "plain.end.test": "plain", "again.end.test": "again"} {
		conn := connect(sni)
		wantRead(t, conn, greeting)
		fmt.Fprint(conn, "echo")
		_ = conn.CloseWrite()
		wantRead(t, conn, "echobye")
	}
	for _, sni := range []string{"other.test", "other.end.test", "missing.end.test"} {
		if err := connect(sni).Handshake(); err == nil || strings.Contains(err.Error(), "remote error") {
			t.Errorf("%s: the handshake ended with %v; want a plain close", sni, err)
		}
	}
	garbage := dial(t, "tcp", r.addr("tcp", 443))
	fmt.Fprint(garbage, "GET / HTTP/1.1\r\n\r\n")
	wantClosed(t, garbage)
}
