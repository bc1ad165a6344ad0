package proxy_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/proxy"
)

// patience is how long a test waits for something that must happen.
const patience = 30 * time.Second

const httpListener = "{name: http, port: 80, protocol: HTTP}"

// A rig is a Proxy for the Gateway default/edge, whose ports are opened on free
// ports of the loopback address.
type rig struct {
	*proxy.Proxy
	t       testing.TB
	state   *route.State
	options []route.Option
	client  *http.Client
	events  chan proxy.Event
	fixed   []string // manifests that every table has

	mu    sync.Mutex
	bound map[string]string // "tcp :80" to its real address
}

func newRig(t testing.TB, config proxy.Config) *rig {
	r := &rig{t: t, state: new(route.State), events: make(chan proxy.Event, 1000), bound: map[string]string{}}
	config.State, config.ErrorLog = r.state, log.New(io.Discard, "", 0)
	config.Addresses = func(*route.Gateway) []string { return []string{""} }
	config.Observe = func(e proxy.Event) {
		select {
		case r.events <- e:
		default:
		}
	}
	config.Listen = func(_ context.Context, network, address string) (net.Listener, error) {
		l, err := net.Listen(network, "127.0.0.1:0")
		if err == nil {
			r.bind(network, address, l.Addr())
		}
		return l, err
	}
	if config.ListenPacket == nil {
		config.ListenPacket = func(_ context.Context, network, address string) (net.PacketConn, error) {
			conn, err := net.ListenPacket(network, "127.0.0.1:0")
			if err == nil {
				r.bind(network, address, conn.LocalAddr())
			}
			return conn, err
		}
	}
	r.Proxy = proxy.New(config)
	r.client = r.newClient(&http.Transport{})
	t.Cleanup(r.stop)
	return r
}

func (r *rig) stop() {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	_ = r.Shutdown(ctx)
}

func (r *rig) bind(network, address string, actual net.Addr) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.bound[network+" "+address] = actual.String()
}

// addr returns where a listener's port really is.
func (r *rig) addr(network string, port int) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.bound[network+" :"+strconv.Itoa(port)]
}

// newClient returns a client that takes every host to be the Gateway.
func (r *rig) newClient(transport *http.Transport) *http.Client {
	transport.DisableCompression, transport.MaxIdleConnsPerHost = true, 100
	transport.DialContext = func(_ context.Context, network, address string) (net.Conn, error) {
		_, port, _ := net.SplitHostPort(address)
		number, _ := strconv.Atoi(port)
		return net.Dial(network, r.addr(network, number))
	}
	r.t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{
		Transport:     transport,
		Timeout:       patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (r *rig) h2cClient() *http.Client {
	protocols := new(http.Protocols)
	protocols.SetUnencryptedHTTP2(true)
	return r.newClient(&http.Transport{Protocols: protocols})
}

func parse(t testing.TB, manifests ...string) []api.Object {
	t.Helper()
	objects, err := route.Parse("test.yaml", []byte(strings.Join(manifests, "\n---\n")))
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func (r *rig) compile(manifests ...string) *route.Table {
	r.t.Helper()
	return route.Compile(parse(r.t, append(manifests, r.fixed...)...), r.options...)
}

// load makes the manifests the proxy's table.
func (r *rig) load(manifests ...string) {
	r.t.Helper()
	if err := r.Update(r.compile(manifests...)); err != nil {
		r.t.Fatal(err)
	}
}

// loadRules loads an HTTP listener with one HTTPRoute.
func (r *rig) loadRules(rules string, more ...string) {
	r.t.Helper()
	r.load(append(more, gateway(httpListener), onEdge("HTTPRoute", rules))...)
}

func manifest(kind, name, rest string) string {
	version := map[string]string{
		"Service": "v1", "Secret": "v1", "ConfigMap": "v1",
		"EndpointSlice":         "discovery.k8s.io/v1",
		"XBackendTrafficPolicy": "gateway.networking.x-k8s.io/v1alpha1",
		"DirectResponse":        "gateway.kgateway.dev/v1alpha1",
	}[kind]
	if version == "" {
		version = "gateway.networking.k8s.io/v1"
	}
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}", version, kind, name, rest)
}

func gateway(listeners string, more ...string) string {
	return manifest("Gateway", "edge", fmt.Sprintf("spec: {gatewayClassName: c, listeners: [%s], %s}", listeners, strings.Join(more, ", ")))
}

func onEdge(kind, rules string) string {
	return manifest(kind, "main", "spec: {parentRefs: [{name: edge}], rules: ["+rules+"]}")
}

// to is the part of a rule that sends it to a Service.
func to(service string) string { return "backendRefs: [{name: " + service + ", port: 80}]" }

// service adds a Service with port 80, further fields of that port, and endpoints.
func (r *rig) service(name, fields string, endpoints ...string) {
	r.fixed = append(r.fixed, manifest("Service", name, "spec: {ports: [{port: 80, "+fields+"}]}"))
	for i, endpoint := range endpoints {
		host, port, _ := net.SplitHostPort(endpoint)
		slice := parse(r.t, manifest("EndpointSlice", name+strconv.Itoa(i),
			fmt.Sprintf("addressType: IPv4, endpoints: [{addresses: [%s]}], ports: [{port: %s, %s}]", host, port, fields)))[0]
		slice.Meta().Labels = map[string]string{"kubernetes.io/service-name": name}
		r.state.PutEndpoints(slice.(*api.EndpointSlice))
	}
}

// backend adds a Service with an endpoint for each handler.
func (r *rig) backend(name string, handlers ...http.HandlerFunc) {
	var endpoints []string
	for _, h := range handlers {
		endpoints = append(endpoints, serveHTTP(r.t, h))
	}
	r.service(name, "", endpoints...)
}

// serveHTTP starts a server for HTTP/1.1 and h2c, and returns its address.
func serveHTTP(t testing.TB, h http.HandlerFunc) string {
	s := httptest.NewUnstartedServer(h)
	s.Config.Protocols = new(http.Protocols)
	s.Config.Protocols.SetHTTP1(true)
	s.Config.Protocols.SetUnencryptedHTTP2(true)
	s.Start()
	t.Cleanup(func() { s.Config.Close() })
	return s.Listener.Addr().String()
}

// deadAddress returns an address that refuses connections. It is the client end
// of a connection, so that nothing else can come to listen there.
func deadAddress(t testing.TB) string {
	conn := dial(t, "tcp", serveTCP(t, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }))
	return conn.LocalAddr().String()
}

func serveTCP(t testing.TB, handle func(net.Conn)) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	go func() {
		for {
			conn, err := l.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				handle(conn)
			}()
		}
	}()
	return l.Addr().String()
}

func dial(t testing.TB, network, address string) net.Conn {
	t.Helper()
	conn, err := net.Dial(network, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(patience))
	return conn
}

// say is a backend that answers with fixed text.
func say(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
}

// echo is a backend that answers with the request's line, host and body, and
// reports each of its headers as Got-Name.
func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	for name, values := range r.Header {
		w.Header()["Got-"+name] = values
	}
	w.Header().Set("Got-Proto", r.Proto)
	fmt.Fprint(w, strings.TrimSpace(fmt.Sprint(r.Method, " ", r.Host, " ", r.RequestURI, " ", string(body))))
}

// hang is a backend that never answers.
func hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

// A reply is a response that has been read, or the error in its place.
type reply struct {
	text            string // such as "200 hello"
	header, trailer http.Header
}

func newRequest(method, url string, body io.Reader, headers ...string) *http.Request {
	req, err := http.NewRequest(method, url, body)
	if err != nil {
		panic(err)
	}
	for _, line := range headers {
		name, value, _ := strings.Cut(line, ": ")
		req.Header.Add(name, value)
	}
	return req
}

func read(resp *http.Response, err error) reply {
	if err != nil {
		return reply{text: "error: " + err.Error()}
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return reply{text: "error: " + err.Error()}
	}
	return reply{strings.TrimSpace(fmt.Sprint(resp.StatusCode, " ", string(body))), resp.Header, resp.Trailer}
}

func (r *rig) get(path string, headers ...string) reply {
	return read(r.client.Do(newRequest("GET", "http://shop.test"+path, nil, headers...)))
}

func (r *rig) post(path, body string, headers ...string) reply {
	return read(r.client.Do(newRequest("POST", "http://shop.test"+path, strings.NewReader(body), headers...)))
}

// raw sends text to port 80 as it is, and reads one response.
func (r *rig) raw(text string) reply {
	conn := dial(r.t, "tcp", r.addr("tcp", 80))
	defer conn.Close()
	fmt.Fprint(conn, text)
	return read(http.ReadResponse(bufio.NewReader(conn), nil))
}

// want checks the text of a reply, and lines such as "Name: a,b" or "Name: " for none.
func (rp reply) want(t testing.TB, text string, headers ...string) {
	t.Helper()
	if rp.text != text && (text != "error" || !strings.HasPrefix(rp.text, "error")) {
		t.Errorf("got %.200q; want %.200q", rp.text, text)
	}
	for _, line := range headers {
		name, want, _ := strings.Cut(line, ": ")
		if got := strings.Join(rp.header.Values(name), ","); got != want {
			t.Errorf("%s = %q; want %q", name, got, want)
		}
	}
}

func receive[T any](t testing.TB, c <-chan T) T {
	t.Helper()
	select {
	case v := <-c:
		return v
	case <-time.After(patience):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}

// event returns the next event that is wanted.
func (r *rig) event(wanted func(proxy.Event) bool) proxy.Event {
	r.t.Helper()
	for {
		if e := receive(r.t, r.events); wanted == nil || wanted(e) {
			return e
		}
	}
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}
