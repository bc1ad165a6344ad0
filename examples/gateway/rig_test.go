package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience bounds every wait. It is only used up by a test that fails.
const patience = 30 * time.Second

// A rig is a running gateway. The ports in its manifests are only labels: each
// is opened on a free loopback port.
type rig struct {
	*testing.T
	log  buffer
	stop func()

	mu    sync.Mutex
	ports map[string]string // open ports, to their real addresses
	taken string            // a port that cannot be opened
}

// start runs a gateway on manifests. Unless flags say otherwise it never polls.
func start(t *testing.T, manifests string, flags ...string) *rig {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "all.yaml"), manifests)
	return startOn(t, dir, flags...)
}

func startOn(t *testing.T, path string, flags ...string) *rig {
	r := &rig{T: t, ports: make(map[string]string)}
	c, err := parseFlags(append([]string{"-f", path, "--poll", "0", "--drain", patience.String()}, flags...), t.Output())
	if err != nil {
		t.Fatal(err)
	}
	c.listen = r.listen
	ctx, cancel := context.WithCancel(context.Background())
	started, done := make(chan struct{}), make(chan error, 1)
	go func() {
		done <- serve(ctx, c, slog.New(slog.NewTextHandler(&r.log, nil)), func() { close(started) })
	}()
	select {
	case <-started:
	case err := <-done:
		cancel()
		t.Fatal(err)
	}
	r.stop = sync.OnceFunc(func() { cancel(); <-done })
	t.Cleanup(func() {
		r.stop()
		if t.Failed() {
			t.Logf("the gateway's log:\n%s", &r.log)
		}
	})
	return r
}

func (r *rig) listen(_ context.Context, network, address string) (net.Listener, error) {
	_, port, _ := net.SplitHostPort(address)
	r.mu.Lock()
	defer r.mu.Unlock()
	if port == r.taken {
		return nil, errors.New("the port is taken")
	}
	l, err := net.Listen(network, loopback+":0")
	if err != nil {
		return nil, err
	}
	r.ports[port] = l.Addr().String()
	return trackedListener{l, r, port}, nil
}

type trackedListener struct {
	net.Listener
	rig  *rig
	port string
}

func (l trackedListener) Close() error {
	l.rig.mu.Lock()
	defer l.rig.mu.Unlock()
	delete(l.rig.ports, l.port)
	return l.Listener.Close()
}

// address returns where a port of the manifests is open, or "".
func (r *rig) address(port int) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.ports[fmt.Sprint(port)]
}

func (r *rig) take(port string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.taken = port
}

// get returns the status and body of the response to GET / on a port.
func (r *rig) get(port int) string {
	address := r.address(port)
	if address == "" {
		return "closed"
	}
	req, _ := http.NewRequest(http.MethodGet, "http://"+address, nil)
	reply, _ := fetch(req)
	return reply
}

func fetch(req *http.Request) (reply string, header http.Header) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	resp, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(req.WithContext(ctx))
	if err != nil {
		return err.Error(), nil
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return err.Error(), nil
	}
	return strings.TrimSpace(fmt.Sprint(resp.StatusCode, " ", string(body))), resp.Header
}

// await waits until the reply on a port starts with want.
func (r *rig) await(port int, want string) {
	r.Helper()
	eventually(r.T, fmt.Sprintf("%q on port %d", want, port), func() bool { return strings.HasPrefix(r.get(port), want) })
}

func (r *rig) awaitLog(text string) {
	r.Helper()
	eventually(r.T, fmt.Sprintf("%q in the log", text), func() bool { return strings.Contains(r.log.String(), text) })
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// A buffer is a bytes.Buffer for concurrent use.
type buffer struct {
	mu sync.Mutex
	b  bytes.Buffer
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.b.Write(p)
}

func (b *buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.b.String()
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, file, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600))
}

func listen(t *testing.T) net.Listener {
	l, _, err := listenOnFreePort()
	must(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

func serveHTTP(t *testing.T, h http.HandlerFunc) net.Addr {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.Listener.Addr()
}

// edge returns a Gateway with listeners of one protocol.
func edge(protocol string, ports ...int) string {
	text := `
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: routekit
  listeners:`
	for _, port := range ports {
		text += fmt.Sprintf("\n  - {name: port-%d, port: %[1]d, protocol: %s}", port, protocol)
	}
	return text
}

// routeOf returns a route on edge, with rules in YAML's flow style.
func routeOf(kind string, rules ...string) string {
	return fmt.Sprintf(`
---
apiVersion: gateway.networking.k8s.io/v1
kind: %s
metadata: {name: main}
spec:
  parentRefs: [{name: edge}]
  rules: [%s]`, kind, strings.Join(rules, ", "))
}

// service returns a Service with port 80, and a slice for each endpoint.
func service(name string, endpoints ...net.Addr) string {
	text := fmt.Sprintf("\n---\n{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {ports: [{port: 80}]}}", name)
	for _, e := range endpoints {
		text += fmt.Sprintf(`
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: %s-%d, labels: {kubernetes.io/service-name: %[1]s}}
addressType: IPv4
endpoints: [{addresses: [%[3]s]}]
ports: [{port: %[2]d}]`, name, e.(*net.TCPAddr).Port, loopback)
	}
	return text
}

// saying returns a route that answers every request with text.
func saying(text string) string {
	return routeOf("HTTPRoute", "{filters: [{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: say}}]}") +
		"\n---\n{apiVersion: gateway.kgateway.dev/v1alpha1, kind: DirectResponse, metadata: {name: say}, spec: {status: 200, body: " + text + "}}"
}
