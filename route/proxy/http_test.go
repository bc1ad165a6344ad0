package proxy_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/proxy"
)

// at is the part of a rule that matches a path prefix.
func at(prefix string) string { return "matches: [{path: {value: " + prefix + "}}]" }

func TestRequestTarget(t *testing.T) {
	tests := []struct{ sent, merged, kept string }{
		{"/a/./b/../c", "/a/c", "/a/c"},
		{"/%7euser/%c3%a9", "/~user/%C3%A9", "/~user/%C3%A9"},
		{"/a%2Fb|c", "/a%2Fb|c", "/a%2Fb|c"},
		{"//a%2Fb|c", "/a%2Fb|c", "//a%2Fb%7Cc"},
		{"/a/..#", "/a/..%23", "/a/..%23"},
		{"/q?b=%zz;c&a=1+2", "/q?b=%zz;c&a=1+2", "/q?b=%zz;c&a=1+2"},
		{"/q?", "/q?", "/q?"},
		{"http://user@shop.test/absolute", "/absolute", "/absolute"},
	}
	r := newRig(t, proxy.Config{})
	r.backend("web", echo)
	for _, keep := range []bool{false, true} {
		if keep {
			r.options = []route.Option{route.KeepSlashes()}
		}
		r.loadRules("{" + to("web") + "}")
		for _, tt := range tests {
			want := map[bool]string{false: tt.merged, true: tt.kept}[keep]
			r.raw("GET "+tt.sent+" HTTP/1.1\r\nHost: shop.test\r\n\r\n").want(t, "200 GET shop.test "+want)
		}
	}

	spaced := newRequest("GET", "http://shop.test", nil)
	spaced.URL.Opaque, spaced.URL.RawQuery = "/a b", "c d"
	read(r.h2cClient().Do(spaced)).want(t, "200 GET shop.test /a%20b?c%20d")
}

func TestAnswers(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("empty")
	r.service("dead", "", deadAddress(t))
	r.loadRules(fmt.Sprintf("{%s, %s}, {%s, %s}, {%s, %s}", at("/empty"), to("empty"), at("/dead"), to("dead"), at("/missing"), to("missing")))

	r.get("/other").want(t, "404")
	r.get("/missing").want(t, "500")
	r.get("/empty").want(t, "503")
	r.post("/dead", "body").want(t, "503")
	r.get("/empty/..%2Fdead").want(t, "400")
	r.raw("CONNECT shop.test:80 HTTP/1.1\r\nHost: shop.test\r\n\r\n").want(t, "501")
	r.raw(upgradeRequest("/empty", "é")).want(t, "400")

	// An HTTP/2 server checks neither of these.
	for _, req := range []*http.Request{{Method: "GET /x", Host: "shop.test"}, {Method: "GET", Host: "shop.test/x"}} {
		req.URL = &url.URL{Path: "/empty"}
		w := httptest.NewRecorder()
		if r.Handler("default", "edge", 80).ServeHTTP(w, req); w.Code != http.StatusBadRequest {
			t.Errorf("method %q and host %q gave %d; want 400", req.Method, req.Host, w.Code)
		}
	}
}

func TestHeadersPassUnchanged(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("web", func(w http.ResponseWriter, req *http.Request) {
		w.Header()["Content-Type"] = nil
		w.Header().Set("Got", fmt.Sprint(req.Header))
		fmt.Fprint(w, "<html>")
	})
	r.loadRules("{" + to("web") + "}")
	r.raw("GET / HTTP/1.1\r\nHost: Shop.test:81\r\nX-A: 1\r\nX-A: 2\r\nX-Empty:\r\nKeep-Alive: 5\r\n"+
		"Forwarded: for=192.0.2.1\r\nX-Forwarded-For: 192.0.2.1\r\nX_Forwarded_For: 192.0.2.1\r\n"+
		"X-Forwarded-Proto: https\r\nX-Forwarded-Client-Cert: me\r\nX-Real-IP: 192.0.2.1\r\n\r\n").
		want(t, "200 <html>", "Content-Type: ",
			"Got: map[X-A:[1 2] X-Empty:[] X-Forwarded-For:[127.0.0.1] X-Forwarded-Host:[Shop.test:81] X-Forwarded-Proto:[http]]")
}

func TestMatchesSeeOurForwardingHeaders(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("inside", say("inside"))
	r.backend("local", say("local"))
	r.loadRules(`{matches: [{headers: [{name: x-forwarded-for, value: 192.0.2.1}]}, {headers: [{name: x-real-ip, value: 192.0.2.1}]}], ` + to("inside") + `},
		{matches: [{headers: [{name: x-forwarded-for, value: 127.0.0.1}]}], ` + to("local") + `}`)
	r.get("/", "X-Forwarded-For: 192.0.2.1", "X-Real-Ip: 192.0.2.1").want(t, "200 local")
}

func TestBackendProtocol(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.service("plain", "appProtocol: HTTPS", serveHTTP(t, echo))
	r.service("h2c", "appProtocol: kubernetes.io/h2c", serveHTTP(t, echo))
	r.loadRules(fmt.Sprintf("{%s, %s}, {%s}", at("/h2c"), to("h2c"), to("plain")))
	for _, r.client = range []*http.Client{r.client, r.h2cClient()} {
		r.post("/", "x").want(t, "200 POST shop.test / x", "Got-Proto: HTTP/1.1")
		r.post("/h2c", "x").want(t, "200 POST shop.test /h2c x", "Got-Proto: HTTP/2.0")
		r.post("/", "x", "Content-Type: application/grpc").want(t, "200 POST shop.test / x", "Got-Proto: HTTP/2.0")
		r.post("/", "x", "Content-Type: application/grpc-web").want(t, "200 POST shop.test / x", "Got-Proto: HTTP/1.1")
	}
}

func TestExternalName(t *testing.T) {
	r := newRig(t, proxy.Config{})
	host, port, _ := net.SplitHostPort(serveHTTP(t, echo))
	r.fixed = []string{manifest("Service", "outside", "spec: {type: ExternalName, externalName: "+host+"}")}
	rule := "{backendRefs: [{name: outside, port: " + port + "}]}"
	r.loadRules(rule)
	r.get("/").want(t, "500")
	r.options = []route.Option{route.AllowExternalNames()}
	r.loadRules(rule)
	r.get("/").want(t, "200 GET shop.test /")
}

func TestWeightsAndEndpoints(t *testing.T) {
	draw := 0
	r := newRig(t, proxy.Config{Rand: func(n int) int { return draw % n }})
	r.backend("a", say("a"))
	r.backend("b", say("b"))
	r.loadRules("{backendRefs: [{name: a, port: 80, weight: 3}, {name: b, port: 80, weight: 1}]}")
	for i, want := range []string{"200 a", "200 a", "200 a", "200 b"} {
		draw = i
		r.get("/").want(t, want)
		r.event(nil)
	}
	r.state.Endpoints.Delete("default", "b0") // with no new table
	r.get("/").want(t, "503")
}

// Each side sends its next piece only when it has the other's last.
func TestFullDuplex(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("web", func(w http.ResponseWriter, req *http.Request) {
		control := http.NewResponseController(w)
		_ = control.EnableFullDuplex()
		w.Header().Set("Trailer", "Lines")
		n := 0
		for lines := bufio.NewScanner(req.Body); lines.Scan(); n++ {
			fmt.Fprintln(w, strings.ToUpper(lines.Text()))
			_ = control.Flush()
		}
		w.Header().Set("Lines", fmt.Sprint(n))
	})
	r.loadRules("{retry: {codes: [503]}, " + to("web") + "}")
	for _, client := range []*http.Client{r.client, r.h2cClient()} {
		body, send := io.Pipe()
		go fmt.Fprintln(send, "one")
		resp, err := client.Do(newRequest("POST", "http://shop.test/", body))
		if err != nil {
			t.Fatal(err)
		}
		wantRead(t, resp.Body, "ONE\n")
		fmt.Fprintln(send, "two")
		wantRead(t, resp.Body, "TWO\n")
		send.Close()
		if got := read(resp, nil); got.text != "200" || got.trailer.Get("Lines") != "2" {
			t.Errorf("the stream ended with %+v", got)
		}
	}
}

func wantRead(t *testing.T, r io.Reader, want string) {
	t.Helper()
	got := make([]byte, len(want))
	if n, err := io.ReadFull(r, got); string(got) != want {
		t.Fatalf("read %q, %v; want %q", got[:n], err, want)
	}
}

func TestRequestBodies(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("web", echo)
	r.loadRules("{" + at("/web") + ", " + to("web") + "}")

	// The body waits for a 100, and the connection outlives a body nobody wants.
	conn := dial(t, "tcp", r.addr("tcp", 80))
	in := bufio.NewReader(conn)
	fmt.Fprint(conn, "PUT /web HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n")
	read(http.ReadResponse(in, nil)).want(t, "100")
	fmt.Fprint(conn, "hi")
	read(http.ReadResponse(in, nil)).want(t, "200 PUT a /web hi")
	fmt.Fprint(conn, "PUT /other HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\nhi")
	read(http.ReadResponse(in, nil)).want(t, "404")
	fmt.Fprint(conn, "GET /web HTTP/1.1\r\nHost: a\r\n\r\n")
	read(http.ReadResponse(in, nil)).want(t, "200 GET a /web")

	r.raw("PUT /web HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\nzz\r\n").want(t, "400")
	r.raw("PUT /other HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nstall").want(t, "404")
}

func TestBrokenResponseIsNotPassedOffAsWhole(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("web", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "start")
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	})
	r.loadRules("{" + to("web") + "}")
	r.get("/").want(t, "error")
	if e := r.event(nil); e.Status != http.StatusOK || e.Err == nil || e.Sent != 5 {
		t.Errorf("event: status %d, sent %d, error %v", e.Status, e.Sent, e.Err)
	}
}

// upgrading is a backend that agrees to any upgrade, and then echoes.
func upgrading(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Upgrade") == "" {
		fmt.Fprint(w, "plain")
		return
	}
	conn, buffered, _ := http.NewResponseController(w).Hijack()
	defer conn.Close()
	fmt.Fprintf(conn, "HTTP/1.1 101 OK\r\nConnection: Upgrade\r\nUpgrade: %s\r\n\r\n", strings.TrimPrefix(r.URL.Path, "/"))
	_, _ = io.Copy(conn, buffered)
	fmt.Fprint(conn, "bye")
}

func upgradeRequest(path, protocol string) string {
	return "GET " + path + " HTTP/1.1\r\nHost: a\r\nConnection: keep-alive, Upgrade\r\nUpgrade: " + protocol + "\r\n\r\n"
}

func TestUpgrade(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.service("web", "appProtocol: kubernetes.io/h2c", serveHTTP(t, upgrading))
	r.loadRules("{filters: [{type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: X-Edited, value: sure}]}}], " + to("web") + "}")

	conn := dial(t, "tcp", r.addr("tcp", 80))
	in := bufio.NewReader(conn)
	fmt.Fprint(conn, upgradeRequest("/websocket", "WebSocket")+"early")
	read(http.ReadResponse(in, nil)).want(t, "101", "Upgrade: websocket", "X-Edited: sure")
	wantRead(t, in, "early")
	fmt.Fprint(conn, "late")
	_ = conn.(*net.TCPConn).CloseWrite()
	wantRead(t, in, "latebye")
	if e := r.event(nil); e.Status != http.StatusSwitchingProtocols || e.Received != 9 || e.Sent != 12 || e.Err != nil {
		t.Errorf("event: status %d, received %d, sent %d, error %v", e.Status, e.Received, e.Sent, e.Err)
	}

	r.raw(upgradeRequest("/other", "websocket")).want(t, "503")
	r.raw(strings.Replace(upgradeRequest("/websocket", "websocket"), "1.1", "1.0", 1)).want(t, "200 plain")
	r.raw(upgradeRequest("/h2c", "h2c")).want(t, "200 plain")
	r.raw(upgradeRequest("/h2c", "websocket, H2C")).want(t, "200 plain")
}

func TestEvent(t *testing.T) {
	r := newRig(t, proxy.Config{})
	endpoint := serveHTTP(t, echo)
	r.service("web", "", endpoint)
	r.loadRules("{" + to("web") + "}")
	r.post("/x", "body").want(t, "200 POST shop.test /x body")
	e := r.event(nil)
	got := fmt.Sprint(e.Gateway, e.Port, " ", e.Request.URL, e.Decision.Rule.Route.Key, e.Decision.Backend.Ref(), " ", e.Endpoint, " ", e.Attempts, e.Status, e.Received, e.Sent, e.Duration > 0, e.Err)
	want := "Gateway/default/edge 80 /x HTTPRoute/default/main default/web:80 " + endpoint + " 1 200 4 22 true <nil>"
	if got != want {
		t.Errorf("event:\n got %s\nwant %s", got, want)
	}
}

func TestHandlerOnOwnServer(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("web", say("hello"))
	s := httptest.NewServer(r.Handler("default", "edge", 80))
	defer s.Close()
	read(s.Client().Get(s.URL)).want(t, "503")
	r.loadRules("{" + to("web") + "}")
	read(s.Client().Get(s.URL)).want(t, "200 hello")
	if err := r.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	read(s.Client().Get(s.URL)).want(t, "503")
}
