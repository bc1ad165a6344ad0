package proxy_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/routekit/routekit/route/proxy"
)

// scripted is a backend that passes its first n requests to first, and the rest to then.
func scripted(n int64, first, then http.HandlerFunc) http.HandlerFunc {
	var count atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		if count.Add(1) <= n {
			first(w, r)
		} else {
			then(w, r)
		}
	}
}

func failing(n int64, then http.HandlerFunc) http.HandlerFunc {
	return scripted(n, func(w http.ResponseWriter, r *http.Request) {
		size, _ := io.Copy(io.Discard, r.Body)
		http.Error(w, fmt.Sprint("failed ", size), http.StatusInternalServerError)
	}, then)
}

func reset(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func TestRetriesAndTimeouts(t *testing.T) {
	const on500 = "retry: {codes: [500], attempts: 2, backoff: 1ms}"
	const done = "200 POST shop.test / x"
	tests := []struct {
		name, policy string
		config       proxy.Config
		backend      http.HandlerFunc
		method, body string
		want         string
		attempts     int // not checked if zero
	}{
		{"no policy", "name: plain", proxy.Config{}, failing(1, echo), "POST", "x", "500 failed 1", 1},
		{"listed code", on500, proxy.Config{}, failing(2, echo), "POST", "x", done, 3},
		{"unlisted code", "retry: {codes: [503]}", proxy.Config{}, failing(1, echo), "POST", "x", "500 failed 1", 1},
		{"one retry by default", "retry: {codes: [500]}", proxy.Config{}, failing(9, echo), "POST", "x", "500 failed 1", 2},
		{"last response", on500, proxy.Config{}, failing(1, reset), "POST", "x", "500 failed 1", 2},
		{"no response", on500, proxy.Config{ResendIdempotent: true}, reset, "PUT", "x", "503", 3},
		{"reset, GET", on500, proxy.Config{}, scripted(1, reset, echo), "GET", "", "503", 1},
		{"reset, POST", on500, proxy.Config{}, scripted(1, reset, echo), "POST", "x", "503", 1},
		{"reset, allowed", on500, proxy.Config{ResendAnyMethod: true}, scripted(1, reset, echo), "POST", "x", done, 2},
		{"long body", on500, proxy.Config{}, failing(1, echo), "POST", strings.Repeat("x", 1<<20+1), "500 failed 1048577", 1},
		{"own body limit", on500, proxy.Config{MaxReplayBytes: 2}, failing(1, echo), "POST", "xyz", "500 failed 3", 1},
		{"request timeout", "timeouts: {request: 30ms}", proxy.Config{}, hang, "GET", "", "504", 1},
		{"timeout in backoff", "timeouts: {request: 30ms}, retry: {codes: [500], backoff: 1h}", proxy.Config{}, failing(1, echo), "GET", "", "504", 1},
		{"per try", "timeouts: {backendRequest: 30ms}, " + on500, proxy.Config{}, hang, "POST", "x", "504", 3},
		{"per try, recovers", "timeouts: {backendRequest: 200ms}, retry: {attempts: 100, backoff: 1ms}", proxy.Config{}, scripted(1, hang, echo), "POST", "x", done, 0},
		{"0s", "timeouts: {request: 0s, backendRequest: 0s}", proxy.Config{}, echo, "POST", "x", done, 1},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			r := newRig(t, tt.config)
			r.backend("web", tt.backend)
			r.loadRules("{" + tt.policy + ", " + to("web") + "}")
			read(r.client.Do(newRequest(tt.method, "http://shop.test/", strings.NewReader(tt.body)))).want(t, tt.want)
			if got := r.event(nil).Attempts; tt.attempts > 0 && got != tt.attempts {
				t.Errorf("%d attempts; want %d", got, tt.attempts)
			}
		})
	}
}

func TestBackoffIsAFloor(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("web", failing(2, say("at last")))
	r.loadRules("{retry: {codes: [500], attempts: 2, backoff: 40ms}, " + to("web") + "}")
	r.get("/").want(t, "200 at last")
	if took := r.event(nil).Duration; took < (40+80)*time.Millisecond {
		t.Errorf("two retries took only %v", took)
	}
}

func TestRetryMovesToAnotherEndpoint(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.service("web", "", deadAddress(t), serveHTTP(t, failing(1000, nil)), serveHTTP(t, echo))
	r.loadRules("{retry: {codes: [500], attempts: 2, backoff: 0s}, " + to("web") + "}")
	for range 30 {
		r.post("/", "x").want(t, "200 POST shop.test / x")
	}
}

func TestTimeoutCutsOffStalls(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("web", func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path == "/download" {
			fmt.Fprint(w, "start")
			w.(http.Flusher).Flush()
		}
		hang(w, req)
	})
	r.loadRules("{timeouts: {request: 100ms}, " + to("web") + "}")

	conn := dial(t, "tcp", r.addr("tcp", 80))
	in := bufio.NewReader(conn)
	fmt.Fprint(conn, "PUT /upload HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nstall")
	read(http.ReadResponse(in, nil)).want(t, "504")
	wantClosed(t, in)

	if got := r.get("/download"); strings.HasPrefix(got.text, "200") {
		t.Errorf("a response that was cut off reads as %q", got.text)
	}
}

func TestNoTimeoutAfterUpgrade(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("web", upgrading)
	r.loadRules("{timeouts: {request: 200ms, backendRequest: 200ms}, " + to("web") + "}")
	eventually(t, "an upgrade is quick enough", func() bool {
		conn := dial(t, "tcp", r.addr("tcp", 80))
		in := bufio.NewReader(conn)
		fmt.Fprint(conn, upgradeRequest("/websocket", "websocket"))
		if read(http.ReadResponse(in, nil)).text != "101" {
			return false
		}
		time.Sleep(300 * time.Millisecond)
		fmt.Fprint(conn, "still here")
		wantRead(t, in, "still here")
		return true
	})
}

func TestBudgetIsSharedAndOutlivesTables(t *testing.T) {
	var attempts, refused atomic.Int64
	r := newRig(t, proxy.Config{})
	r.backend("web", func(w http.ResponseWriter, _ *http.Request) {
		attempts.Add(1)
		w.WriteHeader(http.StatusInternalServerError)
	})
	r.fixed = append(r.fixed, manifest("XBackendTrafficPolicy", "budget", `spec: {targetRefs: [{group: "", kind: Service, name: web}],
		retryConstraint: {budget: {percent: 10, interval: 1h}, minRetryRate: {count: 5, interval: 1h}}}`))
	rule := "retry: {codes: [500], attempts: 3, backoff: 0s}, " + to("web")

	const tables, clients = 50, 8
	for range tables {
		r.loadRules("{" + at("/0") + ", " + rule + "}, {" + at("/1") + ", " + rule + "}")
		var wg sync.WaitGroup
		for i := range clients {
			wg.Go(func() {
				if r.get(fmt.Sprint("/", i%2)).text == "503" {
					refused.Add(1)
				}
			})
		}
		wg.Wait()
	}
	const requests = tables * clients
	if extra := attempts.Load() - requests; extra != requests/10 {
		t.Errorf("%d extra attempts for %d requests; want a tenth", extra, requests)
	}
	if n := refused.Load(); n < requests*9/10 {
		t.Errorf("only %d of %d requests got 503", n, requests)
	}
}
