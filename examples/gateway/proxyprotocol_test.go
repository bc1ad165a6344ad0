package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/pires/go-proxyproto"
)

func proxyHeader(t *testing.T, version byte, source, destination string) string {
	addr := func(ip string) net.Addr {
		return net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(ip), 4711))
	}
	header, err := proxyproto.HeaderProxyFromAddrs(version, addr(source), addr(destination)).Format()
	must(t, err)
	return string(header)
}

func (r *rig) dial(port int) *net.TCPConn {
	conn, err := net.Dial("tcp", r.address(port))
	must(r.T, err)
	r.Cleanup(func() { conn.Close() })
	must(r.T, conn.SetDeadline(time.Now().Add(patience)))
	return conn.(*net.TCPConn)
}

// send writes text, half-closes if asked to, and returns all that comes back.
// A refusal may show as a reset at any step, so errors give an empty reply.
func (r *rig) send(port int, text string, halfClose bool) string {
	conn := r.dial(port)
	fmt.Fprint(conn, text)
	if halfClose {
		_ = conn.CloseWrite()
	}
	reply, _ := io.ReadAll(conn)
	return string(reply)
}

func serveTCP(t *testing.T, handle func(*net.TCPConn)) net.Addr {
	l := listen(t)
	go func() {
		for {
			conn, err := l.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				handle(conn.(*net.TCPConn))
			}()
		}
	}()
	return l.Addr()
}

// byAddress returns a TCPRoute whose backends reply once the client has finished.
func byAddress(t *testing.T) string {
	text := edge("TCP", 9000) + routeOf("TCPRoute",
		"{matches: [{sourceAddresses: [{value: 192.0.2.0/24}]}], backendRefs: [{name: office, port: 80}]}",
		`{matches: [{destinationAddresses: [{value: "2001:db8::1"}]}], backendRefs: [{name: vip, port: 80}]}`,
		"{matches: [{sourceAddresses: [{value: 127.0.0.1}]}], backendRefs: [{name: local, port: 80}]}",
	)
	for _, name := range []string{"office", "vip", "local"} {
		text += service(name, serveTCP(t, func(conn *net.TCPConn) {
			got, _ := io.ReadAll(conn)
			fmt.Fprintf(conn, "%s got %s", name, got)
		}))
	}
	return text
}

func TestAddressesBehindProxyProtocol(t *testing.T) {
	r := start(t, byAddress(t), "--proxy-protocol", "127.0.0.0/8")
	silent := r.dial(9000) // must not hold up the others
	defer silent.Close()
	for _, tt := range []struct{ name, header, want string }{
		{"source, version 1", proxyHeader(t, 1, "192.0.2.7", "203.0.113.1"), "office got hello"},
		{"source, version 2", proxyHeader(t, 2, "192.0.2.7", "203.0.113.1"), "office got hello"},
		{"destination", proxyHeader(t, 2, "2001:db8::7", "2001:db8::1"), "vip got hello"},
		{"no match, though the peer's own address has one", proxyHeader(t, 2, "198.51.100.7", "203.0.113.1"), ""},
		{"a health check keeps the peer's address", "PROXY UNKNOWN\r\n", "local got hello"},
		{"no header", "", ""},
		{"a broken header", "PROXY TCP4 192.0.2.7\r\n", ""},
	} {
		if got := r.send(9000, tt.header+"hello", true); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestProxyHeaderFromOthersIsOnlyData(t *testing.T) {
	header := proxyHeader(t, 1, "192.0.2.7", "203.0.113.1")
	for _, flags := range [][]string{nil, {"--proxy-protocol", "198.51.100.0/24"}} {
		if got := start(t, byAddress(t), flags...).send(9000, header, true); got != "local got "+header {
			t.Errorf("with flags %q: %q", flags, got)
		}
	}
}

func TestBackendHalfClosesBehindProxyProtocol(t *testing.T) {
	heard := make(chan string, 1)
	backend := serveTCP(t, func(conn *net.TCPConn) {
		fmt.Fprint(conn, "bye")
		_ = conn.CloseWrite()
		got, _ := io.ReadAll(conn)
		heard <- string(got)
	})
	r := start(t, edge("TCP", 9000)+routeOf("TCPRoute", "{backendRefs: [{name: db, port: 80}]}")+service("db", backend), "--proxy-protocol", loopback)
	conn := r.dial(9000)
	fmt.Fprint(conn, proxyHeader(t, 2, "192.0.2.7", "203.0.113.1"))
	greeting, err := io.ReadAll(conn)
	fmt.Fprint(conn, "one more thing")
	must(t, err, conn.CloseWrite())
	if got := <-heard; string(greeting) != "bye" || got != "one more thing" {
		t.Errorf("the client got %q, and the backend %q", greeting, got)
	}
}

func TestHTTPBehindProxyProtocol(t *testing.T) {
	backend := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "for "+r.Header.Get("X-Forwarded-For"))
	})
	rule := `{matches: [{extension: {type: CEL, value: 'source.address == "192.0.2.7"'}}], backendRefs: [{name: web, port: 80}]}`
	r := start(t, edge("HTTP", 80)+routeOf("HTTPRoute", rule)+service("web", backend), "--proxy-protocol", loopback)
	const request = "GET / HTTP/1.1\r\nHost: shop.example\r\nX-Forwarded-For: 192.0.2.7\r\nConnection: close\r\n\r\n"

	if got := r.send(80, proxyHeader(t, 2, "192.0.2.7", "203.0.113.1")+request, false); !strings.HasSuffix(got, "\r\nfor 192.0.2.7") {
		t.Errorf("from the matched address: %q", got)
	}
	if got := r.send(80, proxyHeader(t, 1, "192.0.2.8", "203.0.113.1")+request, false); !strings.HasPrefix(got, "HTTP/1.1 404") {
		t.Errorf("from another address: %q", got)
	}
	if got := r.send(80, request, false); got != "" {
		t.Errorf("without a header: %q", got)
	}
}
