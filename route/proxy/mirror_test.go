package proxy_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/routekit/routekit/route/proxy"
)

func mirrorTo(service, more string) string {
	return "{type: RequestMirror, requestMirror: {backendRef: {name: " + service + ", port: 80}, " + more + "}}"
}

// recorder returns a backend that reports the requests that arrive whole.
func recorder() (http.HandlerFunc, <-chan string) {
	seen := make(chan string, 100)
	return func(w http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err == nil {
			seen <- fmt.Sprint(r.Method, " ", r.Host, " ", r.RequestURI, " ", r.Header["X-Edit"], " ", string(body))
		}
		w.WriteHeader(http.StatusTeapot)
	}, seen
}

func isMirror(e proxy.Event) bool { return e.Mirror != nil }

func TestMirrors(t *testing.T) {
	r := newRig(t, proxy.Config{})
	first, seenFirst := recorder()
	second, seenSecond := recorder()
	never, seenNever := recorder()
	r.backend("first", first)
	r.service("second", "appProtocol: kubernetes.io/h2c", serveHTTP(t, second))
	r.backend("never", never)
	r.backend("web", echo)
	r.backend("empty")
	r.service("dead", "", deadAddress(t))
	filters := fmt.Sprintf("filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: X-Edit, value: a}]}}, %s, %s, %s, %s]",
		mirrorTo("first", ""), mirrorTo("second", ""), mirrorTo("never", "percent: 0"), mirrorTo("dead", ""))
	r.loadRules(fmt.Sprintf("{%[1]s, %s}, {%[1]s, %[3]s, %s}, {%[1]s, %[5]s, %s}", filters, to("web"), at("/empty"), to("empty"), at("/dead"), to("dead")))

	long := strings.Repeat("0123456789", 50_000)
	tests := []struct {
		path, body string
		chunked    bool
		want       string
	}{
		{"/?q=1", "", false, "200 POST shop.test /?q=1"},
		{"/", "short", false, "200 POST shop.test / short"},
		{"/", long, true, "200 POST shop.test / " + long},
		{"/empty", "no endpoint", false, "503"},
		{"/dead", "no connection", false, "503"},
	}
	for _, tt := range tests {
		req := newRequest("POST", "http://shop.test"+tt.path, strings.NewReader(tt.body))
		if tt.chunked {
			req.ContentLength = -1
		}
		read(r.client.Do(req)).want(t, tt.want)
		for _, seen := range []<-chan string{seenFirst, seenSecond} {
			if got, want := receive(t, seen), "POST shop.test "+tt.path+" [a] "+tt.body; got != want {
				t.Errorf("a mirror got %.60q; want %.60q", got, want)
			}
		}
	}
	r.event(func(e proxy.Event) bool { return isMirror(e) && e.Status == http.StatusTeapot })
	if len(seenNever) > 0 {
		t.Error("a mirror of 0% got a request")
	}
}

func TestMirrorTakesItsShare(t *testing.T) {
	for share, want := range map[string]int{"percent: 30": 30, "fraction: {numerator: 1, denominator: 4}": 25} {
		var draw atomic.Int64
		r := newRig(t, proxy.Config{Rand: func(n int) int { return int(draw.Load()) % n }})
		record, seen := recorder()
		r.backend("copy", record)
		r.backend("web", say("ok"))
		r.loadRules("{filters: [" + mirrorTo("copy", share) + "], " + to("web") + "}")
		for range 100 {
			r.get("/").want(t, "200 ok")
			draw.Add(1)
		}
		if err := r.Shutdown(t.Context()); err != nil || len(seen) != want {
			t.Errorf("%s: %d of 100 requests were copied, then %v", share, len(seen), err)
		}
	}
}

func TestRetriesAreMirroredOnce(t *testing.T) {
	r := newRig(t, proxy.Config{})
	record, seen := recorder()
	r.backend("copy", record)
	r.backend("web", failing(2, echo))
	r.loadRules("{retry: {codes: [500], attempts: 2, backoff: 1ms}, filters: [" + mirrorTo("copy", "") + "], " + to("web") + "}")
	r.post("/", "once").want(t, "200 POST shop.test / once")
	r.client.CloseIdleConnections()
	if err := r.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	if got := receive(t, seen); got != "POST shop.test / [] once" || len(seen) > 0 {
		t.Errorf("the mirror got %q and %d more", got, len(seen))
	}
}

func TestHungMirrorIsBounded(t *testing.T) {
	r := newRig(t, proxy.Config{MaxMirrors: 3, MirrorTimeout: time.Hour})
	record, seen := recorder()
	r.backend("hung", hang)
	r.backend("copy", record)
	r.backend("web", say("fast"))
	r.loadRules("{filters: [" + mirrorTo("hung", "") + ", " + mirrorTo("copy", "") + "], " + to("web") + "}")
	dropped := 0
	for range 10 {
		r.get("/").want(t, "200 fast")
		receive(t, seen)
		for r.event(isMirror).Mirror.Ref().Name == "hung" {
			dropped++
		}
	}
	if dropped != 7 {
		t.Errorf("%d of 10 copies were dropped; want 7", dropped)
	}
}

// The mirror reads nothing until the client has its response. Bytes that it has
// then read no longer count, though another copy stays in flight.
func TestLateMirrorGetsALongBody(t *testing.T) {
	const size = 16 << 20
	answered, got := make(chan struct{}), make(chan int64)
	count := func(req *http.Request) int64 {
		n, _ := io.Copy(io.Discard, req.Body)
		return n
	}
	r := newRig(t, proxy.Config{MirrorTimeout: time.Hour, MaxMirrorBytes: size})
	r.backend("web", func(w http.ResponseWriter, req *http.Request) { fmt.Fprint(w, count(req)) })
	r.backend("late", func(w http.ResponseWriter, req *http.Request) {
		<-answered
		got <- count(req)
		hang(w, req)
	})
	r.loadRules("{filters: [" + mirrorTo("late", "") + "], " + to("web") + "}")
	for range 2 {
		r.post("/", strings.Repeat("x", size)).want(t, fmt.Sprint("200 ", size))
		answered <- struct{}{}
		if n := receive(t, got); n != size {
			t.Errorf("the mirror got %d bytes; want %d", n, size)
		}
	}
}

func TestMirrorIsGivenUp(t *testing.T) {
	tests := map[string]struct {
		config proxy.Config
		body   string
	}{
		"outlasted": {proxy.Config{MirrorTimeout: 10 * time.Millisecond}, ""},
		"behind":    {proxy.Config{MirrorTimeout: time.Hour, MaxMirrorBytes: 64 << 10}, strings.Repeat("x", 32<<20)},
	}
	for reason, tt := range tests {
		r := newRig(t, tt.config)
		r.service("deaf", "", serveTCP(t, func(net.Conn) { <-t.Context().Done() }))
		r.backend("web", func(w http.ResponseWriter, req *http.Request) {
			n, _ := io.Copy(io.Discard, req.Body)
			fmt.Fprint(w, n)
		})
		r.loadRules("{filters: [" + mirrorTo("deaf", "") + "], " + to("web") + "}")
		r.post("/", tt.body).want(t, fmt.Sprint("200 ", len(tt.body)))
		if err := r.event(isMirror).Err; !strings.Contains(fmt.Sprint(err), reason) {
			t.Errorf("the mirror ended with %v; want %q", err, reason)
		}
	}
}

func TestMirrorGetsTheBodyThatTheBackendIgnores(t *testing.T) {
	r := newRig(t, proxy.Config{})
	record, seen := recorder()
	r.backend("copy", record)
	r.service("hasty", "", serveRaw(t, "HTTP/1.1 202 OK\r\nContent-Length: 0\r\n\r\n"))
	r.loadRules("{filters: [" + mirrorTo("copy", "") + "], " + to("hasty") + "}")
	eventually(t, "the body follows the response soon enough", func() bool {
		conn := dial(t, "tcp", r.addr("tcp", 80))
		fmt.Fprint(conn, "PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 4\r\n\r\n")
		read(http.ReadResponse(bufio.NewReader(conn), nil)).want(t, "202")
		fmt.Fprint(conn, "late")
		return r.event(isMirror).Err == nil
	})
	if got := receive(t, seen); got != "PUT a / [] late" {
		t.Errorf("the mirror got %q", got)
	}
}
