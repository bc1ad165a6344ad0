package proxy_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/routekit/routekit/route/proxy"
)

const tcpListener = "{name: tcp, port: 80, protocol: TCP}"

// greeter speaks first, echoes, and has a last word after the client's end.
func greeter(name string) func(net.Conn) {
	return func(conn net.Conn) {
		fmt.Fprint(conn, name)
		_, _ = io.Copy(conn, conn)
		fmt.Fprint(conn, "bye")
	}
}

// wantClosed checks that the peer closes the connection without sending more.
func wantClosed(t *testing.T, r io.Reader) {
	t.Helper()
	if rest, err := io.ReadAll(r); len(rest) > 0 || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("read %q, %v; want the connection closed", rest, err)
	}
}

func TestTCP(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.service("db", "", serveTCP(t, greeter("hello")))
	r.load(gateway(tcpListener), onEdge("TCPRoute", "{"+to("db")+"}"))

	conn := dial(t, "tcp", r.addr("tcp", 80))
	wantRead(t, conn, "hello")
	data := strings.Repeat("0123456789", 100_000)
	go func() {
		fmt.Fprint(conn, data)
		_ = conn.(*net.TCPConn).CloseWrite()
	}()
	if got, err := io.ReadAll(conn); string(got) != data+"bye" {
		t.Errorf("read %d bytes, %v; want the data and a last word", len(got), err)
	}
	e := r.event(nil)
	if got, want := fmt.Sprint(e.Conn, e.Received, e.Sent, e.Err), "{TCP 127.0.0.1 127.0.0.1 } 1000000 1000008 <nil>"; got != want {
		t.Errorf("event: got %s; want %s", got, want)
	}
}

func TestTCPRouting(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.service("a", "", serveTCP(t, greeter("a")))
	r.service("b", "", deadAddress(t), deadAddress(t), serveTCP(t, greeter("b")))
	r.service("dead", "", deadAddress(t))
	r.service("empty", "")
	from := func(source, service string) string {
		return "{matches: [{sourceAddresses: [{value: " + source + "}]}], " + to(service) + "}"
	}
	tests := map[string]string{
		from("127.0.0.0/8", "a") + ", " + from("127.0.0.1", "b"):    "b",
		from("127.0.0.0/8", "a") + ", " + from("192.0.2.0/24", "b"): "a",
		from("192.0.2.0/24", "a"):                                   "",
		from("127.0.0.1", "missing"):                                "",
		from("127.0.0.1", "empty"):                                  "",
		from("127.0.0.1", "dead"):                                   "",
	}
	for rules, want := range tests {
		r.load(gateway(tcpListener), onEdge("TCPRoute", rules))
		for range 5 {
			conn := dial(t, "tcp", r.addr("tcp", 80))
			if wantRead(t, conn, want); want == "" {
				wantClosed(t, conn)
			}
		}
	}
}

func TestIdleConnectionsEnd(t *testing.T) {
	const soon = 100 * time.Millisecond
	r := newRig(t, proxy.Config{HeaderTimeout: soon, IdleTimeout: soon, StreamIdleTimeout: soon})
	r.service("deaf", "", serveTCP(t, func(net.Conn) { <-t.Context().Done() }))
	r.load(gateway("{name: http, port: 81, protocol: HTTP}, {name: tls, port: 443, protocol: TLS, tls: {mode: Passthrough}}, "+tcpListener),
		onEdge("TCPRoute", "{"+to("deaf")+"}"))
	for _, port := range []int{80, 81, 443} {
		wantClosed(t, dial(t, "tcp", r.addr("tcp", port)))
	}
	for name, text := range map[string]string{
		"HTTP/1.1": "GET / HTTP/1.1\r\nHost: a\r\n\r\n",
		"h2c":      "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\x00\x00\x00\x04\x00\x00\x00\x00\x00",
	} {
		conn := dial(t, "tcp", r.addr("tcp", 81))
		fmt.Fprint(conn, text)
		if _, err := io.ReadAll(conn); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("an idle %s connection stays open", name)
		}
	}
}
