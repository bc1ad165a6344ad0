package proxy_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/routekit/routekit/route/proxy"
)

// serveLogins starts a backend that signs in connections in two steps, as NTLM does:
// "Authorization: SCHEME hello", then "SCHEME NAME". It answers with the name, and
// sends it to closed when that connection ends.
func serveLogins(t *testing.T, closed chan<- string) string {
	return serveTCP(t, func(conn net.Conn) {
		var greeted bool
		var user string
		for in := bufio.NewReader(conn); ; {
			req, err := http.ReadRequest(in)
			if err != nil {
				break
			}
			_, token, _ := strings.Cut(req.Header.Get("Authorization"), " ")
			if token == "hello" {
				greeted = true
			} else if greeted && token != "" {
				user = token
			}
			status := http.StatusOK
			if user == "" {
				status = http.StatusUnauthorized
			}
			fmt.Fprintf(conn, "HTTP/1.1 %d X\r\nContent-Length: %d\r\n\r\n%s", status, len(user), user)
		}
		if user != "" && closed != nil {
			closed <- user
		}
	})
}

// A visitor sends requests on one connection.
type visitor struct {
	net.Conn
	in *bufio.Reader
}

func visit(t *testing.T, address string) visitor {
	conn := dial(t, "tcp", address)
	return visitor{conn, bufio.NewReader(conn)}
}

func (v visitor) get(headers ...string) reply {
	if err := newRequest("GET", "http://shop.test/", nil, headers...).Write(v); err != nil {
		return read(nil, err)
	}
	return read(http.ReadResponse(v.in, nil))
}

func (v visitor) signIn(t *testing.T, scheme, name string, headers ...string) {
	t.Helper()
	v.get(append(headers, "Authorization: "+scheme+" hello")...).want(t, "401")
	v.get(append(headers, "Authorization: "+scheme+" "+name)...).want(t, "200 "+name)
}

func TestLoginStaysWithItsConnection(t *testing.T) {
	for _, ownServer := range []bool{false, true} {
		r := newRig(t, proxy.Config{})
		closed := make(chan string, 10)
		r.service("a", "", serveLogins(t, closed), serveLogins(t, closed))
		r.service("b", "", serveLogins(t, closed), serveLogins(t, closed))
		r.loadRules("{backendRefs: [{name: a, port: 80}, {name: b, port: 80}]}")
		address := r.addr("tcp", 80)
		if ownServer {
			s := httptest.NewUnstartedServer(r.Handler("default", "edge", 80))
			s.Config.ConnState = r.ConnState
			s.Start()
			defer s.Close()
			address = s.Listener.Addr().String()
		}
		for _, scheme := range []string{"NTLM", "Negotiate", "ntlm", "Kerberos"} {
			alice, bob, stranger := visit(t, address), visit(t, address), visit(t, address)
			alice.signIn(t, scheme, "alice")
			bob.signIn(t, scheme, "bob")
			for range 10 {
				stranger.get().want(t, "401")
				alice.get().want(t, "200 alice")
				bob.get().want(t, "200 bob")
			}
			alice.Close()
			if got := receive(t, closed); got != "alice" {
				t.Fatalf("alice left, and the connection of %s closed", got)
			}
			bob.get().want(t, "200 bob")
			bob.Close()
			receive(t, closed)
		}
	}
}

func TestLoginEndsWhenIdleIfNoServerReportsTheClose(t *testing.T) {
	r := newRig(t, proxy.Config{IdleTimeout: 50 * time.Millisecond})
	closed := make(chan struct{})
	r.service("web", "", serveTCP(t, func(conn net.Conn) {
		_, _ = http.ReadRequest(bufio.NewReader(conn))
		fmt.Fprint(conn, "HTTP/1.1 204 No Content\r\n\r\n")
		_, _ = io.Copy(io.Discard, conn)
		close(closed)
	}))
	r.loadRules("{" + to("web") + "}")
	visit(t, serveHTTP(t, r.Handler("default", "edge", 80).ServeHTTP)).get("Authorization: Negotiate a").want(t, "204")
	receive(t, closed)
}

func TestLoginIsNotSharedBehindATrustedProxy(t *testing.T) {
	r := newRig(t, proxy.Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}})
	r.service("web", "", serveLogins(t, nil))
	r.loadRules("{" + to("web") + "}")
	balancer := visit(t, r.addr("tcp", 80))
	balancer.signIn(t, "NTLM", "alice", "X-Forwarded-For: 192.0.2.1")
	balancer.get("X-Forwarded-For: 192.0.2.2").want(t, "401")
	balancer.get("X-Forwarded-For: 192.0.2.1").want(t, "200 alice")
	balancer.get("X-Forwarded-For: 192.0.2.2", "Authorization: NTLM hello").want(t, "401")
}

func TestLoginAtAnAuthServer(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.service("auth", "", serveLogins(t, nil))
	r.backend("web", say("alice"))
	r.loadRules("{filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, http: {}, backendRef: {name: auth, port: 80}}}], " + to("web") + "}")
	alice := visit(t, r.addr("tcp", 80))
	alice.signIn(t, "Negotiate", "alice")
	r.get("/").want(t, "401")
	alice.get().want(t, "200 alice")
}

func TestLoginAtAMirrorOrByAFilter(t *testing.T) {
	for _, filters := range []string{
		"{type: RequestMirror, requestMirror: {backendRef: {name: logins, port: 80}}}",
		"{type: RequestMirror, requestMirror: {backendRef: {name: logins, port: 80}}}, " +
			"{type: RequestHeaderModifier, requestHeaderModifier: {add: [{name: Authorization, value: NTLM x}]}}",
	} {
		r := newRig(t, proxy.Config{})
		r.service("logins", "", serveLogins(t, nil))
		r.backend("web", say("web"))
		r.loadRules(fmt.Sprintf("{%s, %s}, {filters: [%s], %s}", at("/direct"), to("logins"), filters, to("web")))
		scheme := "NTLM"
		if strings.Contains(filters, "Authorization") {
			scheme = "Other" // only the filter's line signs in
		}
		alice := visit(t, r.addr("tcp", 80))
		for _, token := range []string{"hello", "alice"} {
			alice.get("Authorization: "+scheme+" "+token).want(t, "200 web")
			if e := r.event(func(e proxy.Event) bool { return e.Mirror != nil }); token == "alice" && e.Status != http.StatusOK {
				t.Fatalf("the mirror answered %d", e.Status)
			}
		}
		r.get("/direct").want(t, "401")
	}
}
