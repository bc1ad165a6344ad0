package proxy_test

import (
	"context"
	"fmt"
	"net"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/routekit/routekit/route/proxy"
)

// serveUDP starts a backend that replies with its name and the datagram.
func serveUDP(t *testing.T, name string) string {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	go func() {
		buf := make([]byte, 64<<10)
		for {
			n, peer, err := conn.ReadFrom(buf)
			if err != nil {
				return
			}
			_, _ = conn.WriteTo(append([]byte(name), buf[:n]...), peer)
		}
	}()
	return conn.LocalAddr().String()
}

func (r *rig) loadUDP(rules string) {
	r.t.Helper()
	r.load(gateway("{name: udp, port: 53, protocol: UDP}"), onEdge("UDPRoute", rules))
}

// ask sends a datagram, and returns the name of the backend that replies.
func ask(t *testing.T, conn net.Conn, text string) string {
	t.Helper()
	if _, err := conn.Write([]byte(text)); err != nil {
		t.Fatal(err)
	}
	buf := make([]byte, 64<<10)
	n, err := conn.Read(buf)
	name, ok := strings.CutSuffix(string(buf[:n]), text)
	if err != nil || !ok {
		t.Fatalf("got %.40q, %v; want a reply to %.40q", buf[:n], err, text)
	}
	return name
}

func TestUDPFlowKeepsItsEndpoint(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.service("dns", "protocol: UDP", serveUDP(t, "0"), serveUDP(t, "1"))
	r.service("next", "protocol: UDP", serveUDP(t, "next"))
	r.loadUDP("{" + to("dns") + "}")

	conn := dial(t, "udp", r.addr("udp", 53))
	first := ask(t, conn, "")
	for i := range 20 {
		r.loadUDP("{" + to("dns") + "}")
		if got := ask(t, conn, strings.Repeat("x", i*400)); got != first {
			t.Fatalf("the flow moved from endpoint %s to %s", first, got)
		}
	}

	r.state.Endpoints.Delete("default", "dns"+first)
	if ask(t, conn, "x") == first {
		t.Error("the flow outlasts its endpoint")
	}
	r.loadUDP("{" + to("next") + "}")
	if ask(t, conn, "x") != "next" {
		t.Error("the flow outlasts its backend")
	}
	r.loadUDP("{matches: [{sourceAddresses: [{value: 192.0.2.1}]}], " + to("next") + "}")
	fmt.Fprint(conn, "x")
	r.event(func(e proxy.Event) bool { return e.Decision.Answer != nil })
}

func TestUDPBurstKeepsItsOrder(t *testing.T) {
	dialing := make(chan struct{})
	r := newRig(t, proxy.Config{Dial: func(_ context.Context, network, address string) (net.Conn, error) {
		<-dialing
		return net.Dial(network, address)
	}})
	r.service("dns", "protocol: UDP", serveUDP(t, ""))
	r.loadUDP("{" + to("dns") + "}")
	conn := dial(t, "udp", r.addr("udp", 53))
	for i := range 40 {
		if fmt.Fprint(conn, i); i == 20 {
			close(dialing)
		}
	}
	for i := range 40 {
		wantRead(t, conn, fmt.Sprint(i))
	}
}

func TestUDPFlowsAreBounded(t *testing.T) {
	r := newRig(t, proxy.Config{MaxUDPFlows: 2})
	r.service("dns", "protocol: UDP", serveUDP(t, ""))
	r.loadUDP("{" + to("dns") + "}")
	busy := dial(t, "udp", r.addr("udp", 53))
	for i := range 5 {
		ask(t, busy, "busy")
		ask(t, dial(t, "udp", r.addr("udp", 53)), "x")
		if i == 0 {
			continue
		}
		if e := r.event(nil); e.Received != 1 || e.Err == nil {
			t.Errorf("a flow of %d bytes ended with %v; want a quiet one displaced", e.Received, e.Err)
		}
	}
}

func TestUDPFlowExpires(t *testing.T) {
	r := newRig(t, proxy.Config{IdleTimeout: 20 * time.Millisecond})
	r.service("dns", "protocol: UDP", serveUDP(t, ""))
	r.loadUDP("{" + to("dns") + "}")
	fmt.Fprint(dial(t, "udp", r.addr("udp", 53)), "abc")
	if e := r.event(nil); e.Err != nil || e.Conn.Protocol != "UDP" || e.Duration < 20*time.Millisecond {
		t.Errorf("the flow %v ended after %v with %v", e.Conn, e.Duration, e.Err)
	}
}

// A connected client takes replies only from the address that it sent to.
func TestUDPOnEveryAddress(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux reports a datagram's destination")
	}
	for _, network := range []string{"udp", "udp4"} {
		socket, err := net.ListenUDP(network, nil)
		if err != nil {
			t.Fatal(err)
		}
		r := newRig(t, proxy.Config{ListenPacket: func(context.Context, string, string) (net.PacketConn, error) { return socket, nil }})
		r.service("one", "protocol: UDP", serveUDP(t, "127.0.0.1"))
		r.service("two", "protocol: UDP", serveUDP(t, "127.0.0.2"))
		r.loadUDP("{matches: [{destinationAddresses: [{value: 127.0.0.1}]}], " + to("one") + "}, {matches: [{destinationAddresses: [{value: 127.0.0.2}]}], " + to("two") + "}")
		for _, host := range []string{"127.0.0.1", "127.0.0.2"} {
			conn := dial(t, "udp", net.JoinHostPort(host, fmt.Sprint(socket.LocalAddr().(*net.UDPAddr).Port)))
			if got := ask(t, conn, "x"); got != host {
				t.Errorf("%s: a datagram for %s went to %s", network, host, got)
			}
		}
	}
}
