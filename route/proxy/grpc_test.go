package proxy_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/routekit/routekit/route/proxy"
)

// These tests speak gRPC's HTTP/2 framing by hand, with text for messages.

func (r *rig) loadGRPC(rules string) {
	r.t.Helper()
	r.client = r.h2cClient()
	r.load(gateway(httpListener), onEdge("GRPCRoute", rules))
}

func newCall(path string, body io.Reader, headers ...string) *http.Request {
	return newRequest("POST", "http://shop.test"+path, body, append(headers, "Content-Type: application/grpc", "Te: trailers")...)
}

func (r *rig) call(path string, headers ...string) reply {
	return read(r.client.Do(newCall(path, strings.NewReader("message"), headers...)))
}

func status(code string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Grpc-Status", code) }
}

// grpcEcho returns two messages of three bytes as they come, and then ends the call.
func grpcEcho(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Got-Timeout", r.Header.Get("Grpc-Timeout"))
	for range 2 {
		_, _ = io.CopyN(w, r.Body, 3)
		w.(http.Flusher).Flush()
	}
	w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
}

func TestGRPCAnswers(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("empty")
	r.backend("hung", hang)
	r.backend("auth", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "100% nö", http.StatusForbidden) })
	r.backend("picky", status("5"))
	var rules []string
	for _, name := range []string{"empty", "hung", "missing", "picky"} {
		rules = append(rules, fmt.Sprintf("{matches: [{method: {service: %s}}], %s}", name, to(name)))
	}
	r.loadGRPC(strings.Join(rules, ", "))

	for path, code := range map[string]string{"/other/M": "12", "/missing/M": "14", "/empty/M": "14", "/picky/M": "5"} {
		r.call(path).want(t, "200", "Grpc-Status: "+code)
		if got := r.event(nil).GRPCStatus; got != code {
			t.Errorf("%s: the event has status %q; want %s", path, got, code)
		}
	}
	r.call("/hung/M", "Grpc-Timeout: 20m").want(t, "200", "Grpc-Status: 4", "Content-Type: application/grpc")

	r.loadRules("{" + authFilter("protocol: HTTP, http: {}") + ", " + to("picky") + "}")
	r.call("/picky/M").want(t, "200", "Grpc-Status: 7", "Grpc-Message: 100%25 n%C3%B6")
}

// The call is retried and then ended by the backend, all while the client
// keeps its side of the stream open.
func TestGRPCStream(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("rpc", scripted(1, status("14"), grpcEcho))
	for _, policy := range []string{"retry: {reasons: [UNAVAILABLE], backoff: 1ms}", "name: plain"} {
		r.loadGRPC("{" + policy + ", " + to("rpc") + "}")
		body, send := io.Pipe()
		defer send.Close()
		go fmt.Fprint(send, "one")
		resp, err := r.client.Do(newCall("/s/M", body))
		if err != nil {
			t.Fatal(err)
		}
		wantRead(t, resp.Body, "one")
		fmt.Fprint(send, "two")
		if got := read(resp, nil); got.text != "200 two" || got.trailer.Get("Grpc-Status") != "0" {
			t.Errorf("%s: the stream ended with %+v", policy, got)
		}
	}
}

func TestGRPCStatusAfterHeaders(t *testing.T) {
	late := func(w http.ResponseWriter, _ *http.Request) { w.Header().Set(http.TrailerPrefix+"Grpc-Status", "14") }
	tests := []struct {
		name, limit string
		then        http.HandlerFunc
		want        string
	}{
		{"backend's own", "0s", late, "14"},
		{"reset", "0s", reset, "14"},
		{"expiry", "200ms", hang, "4"},
	}
	for _, tt := range tests {
		r := newRig(t, proxy.Config{})
		r.backend("rpc", func(w http.ResponseWriter, req *http.Request) {
			w.(http.Flusher).Flush()
			tt.then(w, req)
		})
		r.loadGRPC("{retry: {reasons: [UNAVAILABLE, DEADLINE_EXCEEDED]}, timeouts: {maxStreamDuration: " + tt.limit + "}, " + to("rpc") + "}")
		got := r.call("/s/M")
		if code := got.trailer.Get("Grpc-Status") + got.header.Get("Grpc-Status"); code != tt.want || r.event(nil).Attempts != 1 {
			t.Errorf("%s: got %+v; want status %s after one attempt", tt.name, got, tt.want)
		}
	}
}

func TestGRPCBackendIsToldItsDeadline(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("rpc", grpcEcho)
	for enforcement, wantMinutes := range map[string]int{"Allow": 10, "Deny": 60} {
		r.loadGRPC("{timeouts: {maxStreamDuration: 10m, strictEnforcement: " + enforcement + "}, " + to("rpc") + "}")
		told := r.call("/s/M", "Grpc-Timeout: 1H").header.Get("Got-Timeout")
		var ms int
		if _, err := fmt.Sscanf(told, "%dm", &ms); err != nil || (ms+59_999)/60_000 != wantMinutes {
			t.Errorf("%s: the backend was told %q; want nearly %d minutes", enforcement, told, wantMinutes)
		}
	}
}

// The backoff is an hour, so a retry shows that the pushback took its place.
func TestGRPCPushback(t *testing.T) {
	for _, tt := range []struct{ retry, pushback, status, previous string }{
		{"{backoff: 1h}", "1", "0", "1"},
		{"{backoff: 1h}", "-1", "14", ""},
		{"{attempts: 0}", "1", "14", ""},
	} {
		r := newRig(t, proxy.Config{})
		r.backend("rpc", scripted(1, func(w http.ResponseWriter, req *http.Request) {
			w.Header().Set("Grpc-Retry-Pushback-Ms", tt.pushback)
			status("14")(w, req)
		}, func(w http.ResponseWriter, req *http.Request) {
			w.Header().Set("Got-Previous", req.Header.Get("Grpc-Previous-Rpc-Attempts"))
			status("0")(w, req)
		}))
		r.client = r.h2cClient()
		r.loadRules("{retry: " + tt.retry + ", " + to("rpc") + "}")
		r.call("/s/M", "Grpc-Timeout: 1M").want(t, "200", "Grpc-Status: "+tt.status, "Got-Previous: "+tt.previous)
	}
}
