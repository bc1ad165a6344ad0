package proxy_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/routekit/routekit/route/proxy"
)

func TestShutdownDrains(t *testing.T) {
	slow, arrived, release := gate()
	r := newRig(t, proxy.Config{})
	r.backend("web", slow)
	r.service("db", "", serveTCP(t, greeter("hello")))
	r.load(gateway(httpListener+", {name: tcp, port: 81, protocol: TCP}"), onEdge("HTTPRoute", "{"+to("web")+"}"), onEdge("TCPRoute", "{"+to("db")+"}"))

	replies := make(chan reply)
	for _, client := range []*http.Client{r.client, r.h2cClient()} {
		go func() { replies <- read(client.Get("http://shop.test/")) }()
		receive(t, arrived)
	}
	db := dial(t, "tcp", r.addr("tcp", 81))
	wantRead(t, db, "hello")

	ended := make(chan error, 1)
	go func() { ended <- r.Shutdown(t.Context()) }()
	eventually(t, "the port is closed", func() bool {
		conn, err := net.Dial("tcp", r.addr("tcp", 80))
		if err == nil {
			conn.Close()
		}
		return err != nil
	})
	release()
	receive(t, replies).want(t, "200 done")
	receive(t, replies).want(t, "200 done")
	fmt.Fprint(db, "still here")
	wantRead(t, db, "still here")
	if len(ended) > 0 {
		t.Error("Shutdown did not wait for the TCP connection")
	}
	db.Close()
	if err := receive(t, ended); err != nil {
		t.Error(err)
	}
}

// usage counts the goroutines and, where the system tells, the open files.
func usage() (goroutines, files int) {
	entries, _ := os.ReadDir("/proc/self/fd")
	return runtime.NumGoroutine(), len(entries)
}

func wantUsage(t *testing.T, when string, goroutines, files int) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		g, f := usage()
		if g <= goroutines && f <= files {
			return
		}
		if time.Now().After(deadline) {
			stacks := make([]byte, 1<<20)
			t.Fatalf("%s: %d goroutines and %d files; want %d and %d\n%s", when, g, f, goroutines, files, stacks[:runtime.Stack(stacks, true)])
		}
	}
}

// stuck sets up backends that never answer, and returns a function that leaves
// one of every kind of client waiting on them.
func stuck(t *testing.T, r *rig) (load func(), connect func() []net.Conn) {
	arrived := make(chan struct{}, 100)
	r.service("hung", "", serveTCP(t, func(conn net.Conn) {
		in := bufio.NewReader(conn)
		line, _ := in.ReadString('\n')
		switch {
		case strings.Contains(line, "/websocket"):
			fmt.Fprint(conn, "HTTP/1.1 101 OK\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
		case strings.Contains(line, "/half"):
			fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n")
		}
		arrived <- struct{}{}
		_, _ = io.Copy(io.Discard, in)
	}))
	r.service("dns", "protocol: UDP", serveUDP(t, ""))
	load = func() {
		r.load(gateway(httpListener+", {name: tcp, port: 81, protocol: TCP}, {name: udp, port: 53, protocol: UDP}, {name: tls, port: 443, protocol: TLS, tls: {mode: Passthrough}}"),
			onEdge("HTTPRoute", "{retry: {attempts: 3}, "+to("hung")+"}, {"+at("/mirrored")+", filters: ["+mirrorTo("hung", "")+"], "+to("hung")+"}"),
			onEdge("TCPRoute", "{"+to("hung")+"}"), onEdge("UDPRoute", "{"+to("dns")+"}"))
	}
	return load, func() (conns []net.Conn) {
		for _, client := range []struct {
			port, arrivals int
			text           string
		}{
			{80, 0, "GET / HT"},
			{80, 1, "GET / HTTP/1.1\r\nHost: a\r\n\r\n"},
			{80, 1, "GET /half HTTP/1.1\r\nHost: a\r\n\r\n"},
			{80, 1, "PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nstall"},
			{80, 1, "PUT /half HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nstall"},
			{80, 2, "GET /mirrored HTTP/1.1\r\nHost: a\r\n\r\n"},
			{80, 2, "PUT /mirrored HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nstall"},
			{80, 1, upgradeRequest("/websocket", "websocket")},
			// The preface, empty settings, and a POST of / whose stream stays open.
			{80, 1, "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\x00\x00\x00\x04\x00\x00\x00\x00\x00" + "\x00\x00\x06\x01\x04\x00\x00\x00\x01\x83\x86\x84\x01\x01a"},
			{81, 1, "line\n"},
			{443, 0, "\x16\x03\x01"},
		} {
			conn := dial(t, "tcp", r.addr("tcp", client.port))
			fmt.Fprint(conn, client.text)
			for range client.arrivals {
				receive(t, arrived)
			}
			conns = append(conns, conn)
		}
		conn := dial(t, "udp", r.addr("udp", 53))
		fmt.Fprint(conn, "x")
		conn.Close()
		return conns
	}
}

func TestNothingOutlivesClients(t *testing.T) {
	r := newRig(t, proxy.Config{MirrorTimeout: 50 * time.Millisecond, IdleTimeout: 50 * time.Millisecond, HeaderTimeout: time.Hour})
	load, connect := stuck(t, r)
	load()
	goroutines, files := usage()
	for _, reset := range []bool{false, true} {
		for _, conn := range connect() {
			if reset {
				_ = conn.(*net.TCPConn).SetLinger(0)
			}
			conn.Close()
		}
		wantUsage(t, "after the clients left", goroutines, files)
	}
}

func TestNothingOutlivesShutdown(t *testing.T) {
	r := newRig(t, proxy.Config{MirrorTimeout: time.Hour, IdleTimeout: time.Hour, HeaderTimeout: time.Hour})
	load, connect := stuck(t, r)
	goroutines, files := usage()
	load()
	conns := connect()

	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if err := r.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("Shutdown gave %v; want the context's error", err)
	}
	wantUsage(t, "after shutdown", goroutines, files+len(conns))
}

func TestShutdownClosesIdleConnections(t *testing.T) {
	r := newRig(t, proxy.Config{IdleTimeout: time.Hour})
	r.service("one", "", serveHTTP(t, say("")))
	r.service("two", "appProtocol: kubernetes.io/h2c", serveHTTP(t, say("")))
	goroutines, files := usage()
	r.loadRules("{" + to("one") + "}, {" + at("/two") + ", " + to("two") + "}")
	silent := dial(t, "tcp", r.addr("tcp", 80))
	r.get("/").want(t, "200")
	read(r.h2cClient().Get("http://shop.test/two")).want(t, "200")
	if err := r.Shutdown(t.Context()); err != nil {
		t.Error(err)
	}
	wantClosed(t, silent)
	silent.Close()
	wantUsage(t, "after shutdown", goroutines, files)
}

func TestShutdownCutsOffAHandler(t *testing.T) {
	slow, arrived, _ := gate()
	r := newRig(t, proxy.Config{})
	r.backend("web", slow)
	r.loadRules("{retry: {attempts: 3}, " + to("web") + "}")
	own := serveHTTP(t, r.Handler("default", "edge", 80).ServeHTTP)
	replies := make(chan reply)
	go func() { replies <- read(http.Get("http://" + own)) }()
	receive(t, arrived)
	r.stop()
	receive(t, replies).want(t, "503")
	http.DefaultClient.CloseIdleConnections()
}
