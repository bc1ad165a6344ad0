package retry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func newRequest(t *testing.T, method, url string, body io.Reader) *http.Request {
	req, err := http.NewRequestWithContext(t.Context(), method, url, body)
	if err != nil {
		t.Error(err)
	}
	return req
}

var huge = strings.Repeat("x", 2*maxReadAhead)

// A script is a backend that takes one step for each attempt.
type script struct {
	steps []string
	seen  []*http.Request
}

func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	step := s.steps[len(s.seen)]
	s.seen = append(s.seen, r)
	resp := &http.Response{Header: http.Header{}, Body: io.NopCloser(strings.NewReader(fmt.Sprint("#", len(s.seen))))}
	code, detail, _ := strings.Cut(step, "/")
	switch code {
	case "refuse":
		return nil, &net.OpError{Op: "dial", Err: errors.New("refused")}
	case "reset":
		return nil, errors.New("reset")
	case "hang":
		<-r.Context().Done()
		return nil, r.Context().Err()
	case "grpc":
		code = "200"
		trailers := strings.Split(detail, "/")
		resp.Header["Grpc-Status"], resp.Header["Grpc-Retry-Pushback-Ms"] = trailers[:1], trailers[1:]
	}
	switch detail {
	case "stall":
		body, w := io.Pipe()
		context.AfterFunc(r.Context(), func() { w.CloseWithError(r.Context().Err()) })
		resp.Body = body
	case "huge":
		resp.Body = io.NopCloser(strings.NewReader(huge))
	case "slow":
		body, w := io.Pipe()
		time.AfterFunc(time.Second, func() {
			fmt.Fprint(w, "slow")
			w.Close()
		})
		resp.Body = body
	}
	resp.StatusCode, _ = strconv.Atoi(code)
	return resp, nil
}

// outcome makes a request and describes how it ended.
func outcome(rt http.RoundTripper, req *http.Request) string {
	resp, err := rt.RoundTrip(req)
	if err != nil {
		return err.Error()
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return fmt.Sprint(resp.StatusCode, " then ", err)
	}
	return fmt.Sprintf("%d %s", resp.StatusCode, body)
}

func TestTransport(t *testing.T) {
	const ms = time.Millisecond
	bubbleStart := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	twice := &Policy{Codes: []int{500, 503}, Attempts: new(2), Backoff: "100ms"}
	rpc := &Policy{Reasons: []string{"UNAVAILABLE"}, Attempts: new(2)}
	tests := []struct {
		name      string
		transport Transport
		method    string
		steps     string // all must be taken
		want      string
		took      time.Duration
	}{
		{"no policy, status", Transport{}, "GET", "503", "503 #1", 0},
		{"no policy, connect", Transport{}, "GET", "refuse", "dial: refused", 0},
		{"default policy", Transport{Policy: &Policy{}}, "GET", "refuse refuse", "dial: refused", 25 * ms},
		{"unlisted code", Transport{Policy: twice}, "GET", "502", "502 #1", 0},
		{"listed codes", Transport{Policy: twice}, "POST", "500 503 200", "200 #3", 300 * ms},
		{"last response", Transport{Policy: twice}, "GET", "503 503 500", "500 #3", 300 * ms},
		{"earlier response", Transport{Policy: twice}, "GET", "500 503 refuse", "503 #2", 300 * ms},
		{"long earlier response", Transport{Policy: twice}, "GET", "500/huge refuse refuse", "500 " + huge, 300 * ms},
		{"slow earlier response", Transport{Policy: twice}, "GET", "500/slow refuse refuse", "500 slow", time.Second},
		{"earlier response cut off", Transport{Policy: twice, Timeouts: &Timeouts{BackendRequest: "1s"}}, "GET", "500/stall refuse refuse", "dial: refused", time.Second},
		{"long earlier response expired", Transport{Policy: twice, Timeouts: &Timeouts{BackendRequest: "200ms"}}, "GET", "500/huge refuse refuse", "dial: refused", 300 * ms},
		{"earlier response outlasts the request", Transport{Policy: twice, Timeouts: &Timeouts{Request: "1s"}}, "GET", "500/stall refuse refuse", "retry: timed out", time.Second},
		{"stalled error body", Transport{Policy: twice}, "GET", "500/stall 200", "200 #2", 100 * ms},
		{"connect, any method", Transport{Policy: twice}, "POST", "refuse 200", "200 #2", 100 * ms},
		{"zero attempts", Transport{Policy: &Policy{Attempts: new(0)}}, "GET", "refuse", "dial: refused", 0},
		{"zero attempts, listed code", Transport{Policy: &Policy{Codes: []int{503}, Attempts: new(0)}}, "GET", "503", "503 #1", 0},
		{"reset, GET", Transport{Policy: twice}, "GET", "reset", "reset", 0},
		{"reset, POST", Transport{Policy: twice}, "POST", "reset", "reset", 0},
		{"reset, idempotent", Transport{Policy: twice, ResendIdempotent: true}, "PUT", "reset 200", "200 #2", 100 * ms},
		{"reset, not idempotent", Transport{Policy: twice, ResendIdempotent: true}, "PATCH", "reset", "reset", 0},
		{"reset, allowed", Transport{Policy: twice, ResendAnyMethod: true}, "POST", "reset 200", "200 #2", 100 * ms},
		{"jitter", Transport{Policy: twice, Rand: func(n int) int { return n / 2 }}, "GET", "500 200", "200 #2", 125 * ms},
		{"budget", Transport{Policy: twice, Budget: NewBudget(share(0))}, "GET", "500 500", ErrBudget.Error(), 100 * ms},
		{"gRPC reason", Transport{Policy: rpc}, "POST", "grpc/14 grpc/13", "200 #2", 25 * ms},
		{"UNAVAILABLE by default", Transport{Policy: twice}, "POST", "grpc/14 grpc/13", "200 #2", 100 * ms},

		{"pushback", Transport{Policy: rpc}, "POST", "grpc/14/700 grpc/0", "200 #2", 700 * ms},
		{"pushback of zero", Transport{Policy: rpc}, "POST", "grpc/14/0 grpc/0", "200 #2", 0},
		{"pushback restarts the backoff", Transport{Policy: &Policy{Attempts: new(4)}}, "POST", "grpc/14 grpc/14 grpc/14/1 grpc/14 grpc/0", "200 #5", (25 + 50 + 1 + 25) * ms},
		{"negative pushback", Transport{Policy: rpc}, "POST", "grpc/14/-1", "200 #1", 0},
		{"malformed pushback", Transport{Policy: rpc}, "POST", "grpc/14/1s", "200 #1", 0},
		{"repeated pushback", Transport{Policy: rpc}, "POST", "grpc/14/5/5", "200 #1", 0},
		{"pushback adds no reason", Transport{Policy: rpc}, "POST", "grpc/13/5", "200 #1", 0},
		{"pushback adds no attempt", Transport{Policy: rpc}, "POST", "grpc/14/5 grpc/14/5 grpc/14/5", "200 #3", 10 * ms},
		{"pushback past the timeout", Transport{Policy: rpc, Timeouts: &Timeouts{Request: "1s"}}, "POST", "grpc/14/9223372036854775807", "retry: timed out", time.Second},

		{"request timeout", Transport{Timeouts: &Timeouts{Request: "1s"}, Policy: twice}, "GET", "hang", "retry: timed out", time.Second},
		{"earlier start", Transport{Timeouts: &Timeouts{Request: "1s"}, Start: bubbleStart.Add(-300 * ms)}, "GET", "hang", "retry: timed out", 700 * ms},
		{"timeout in backoff", Transport{Timeouts: &Timeouts{Request: "150ms"}, Policy: twice}, "GET", "500 500", "retry: timed out", 150 * ms},
		{"timeout in body", Transport{Timeouts: &Timeouts{Request: "1s"}}, "GET", "200/stall", "200 then retry: timed out", time.Second},
		{"per try, no policy", Transport{Timeouts: &Timeouts{BackendRequest: "1s"}}, "GET", "hang", "retry: timed out", time.Second},
		{"per try, any method", Transport{Timeouts: &Timeouts{BackendRequest: "1s"}, Policy: twice}, "POST", "hang 200", "200 #2", 1100 * ms},
		{"per try, last", Transport{Timeouts: &Timeouts{BackendRequest: "1s"}, Policy: twice}, "GET", "500 hang hang", "retry: timed out", 2300 * ms},
		{"per try, in body", Transport{Timeouts: &Timeouts{BackendRequest: "1s"}, Policy: twice}, "GET", "200/stall", "200 then retry: timed out", time.Second},
		{"both timeouts", Transport{Timeouts: &Timeouts{Request: "1500ms", BackendRequest: "1s"}, Policy: twice}, "GET", "hang hang", "retry: timed out", 1500 * ms},
		{"0s is no limit", Transport{Timeouts: &Timeouts{Request: "0s", BackendRequest: "0s"}, Policy: twice}, "GET", "hang", "context deadline exceeded", time.Hour},
		{"caller leaves in backoff", Transport{Policy: &Policy{Backoff: "2h"}}, "GET", "refuse", "context deadline exceeded", time.Hour},
		{"invalid policy", Transport{Policy: &Policy{Attempts: new(-1)}}, "GET", "", "retry.attempts: -1 is negative", 0},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				backend := &script{steps: strings.Fields(tt.steps)}
				tt.transport.Base = backend
				if tt.transport.Rand == nil {
					tt.transport.Rand = func(int) int { return 0 }
				}
				ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
				defer cancel()
				start := time.Now()
				got := outcome(&tt.transport, newRequest(t, tt.method, "http://backend/", nil).WithContext(ctx))
				if took := time.Since(start); got != tt.want || took != tt.took || len(backend.seen) != len(backend.steps) {
					t.Errorf("got %.80q after %v and %d attempts; want %.80q after %v and %d", got, took, len(backend.seen), tt.want, tt.took, len(backend.steps))
				}
			})
		})
	}
}

func TestRetryPrefersAnotherEndpoint(t *testing.T) {
	tests := []struct{ endpoints, want string }{
		{"a b c", "b a c b a"},
		{"a c", "b a c a c"}, // b has gone
		{"b", "b b b b b"},
		{"", "b b b b b"},
	}
	for _, tt := range tests {
		backend := &script{steps: slices.Repeat([]string{"refuse"}, 5)}
		req := newRequest(t, "GET", "http://b/", nil)
		req.Host = ""
		outcome(&Transport{
			Base:      backend,
			Policy:    &Policy{Attempts: new(4), Backoff: "0s"},
			Endpoints: func() []string { return strings.Fields(tt.endpoints) },
			Rand:      func(int) int { return 0 },
		}, req)
		var got []string
		for _, r := range backend.seen {
			got = append(got, r.URL.Host)
			if r.URL.Host != "b" && r.Host != "b" {
				t.Errorf("the attempt at %s has Host %q; want b", r.URL.Host, r.Host)
			}
		}
		if strings.Join(got, " ") != tt.want || req.URL.Host != "b" {
			t.Errorf("with endpoints %q: tried %v, and left URL %v; want %s", tt.endpoints, got, req.URL, tt.want)
		}
	}
}

func TestGRPCBackendIsToldTheTimeLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := &script{steps: []string{"grpc/14", "hang"}}
		req := newRequest(t, "POST", "http://backend/", nil)
		req.Header.Set("Content-Type", "application/grpc+proto")
		req.Header.Set("Grpc-Timeout", "1M")
		start := time.Now()
		_, err := (&Transport{
			Base:     backend,
			Policy:   &Policy{Reasons: []string{"unavailable"}, Backoff: "1s"},
			Timeouts: &Timeouts{MaxStreamDuration: "5s"},
			Rand:     func(int) int { return 0 },
		}).RoundTrip(req)
		if !errors.Is(err, ErrTimeout) || !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != 5*time.Second {
			t.Errorf("got %v after %v; want ErrTimeout after 5s", err, time.Since(start))
		}
		var got []string
		for _, r := range append(backend.seen, req) {
			got = append(got, r.Header.Get("Grpc-Timeout"))
		}
		if want := []string{"5000000u", "4000000u", "1M"}; !slices.Equal(got, want) {
			t.Errorf("grpc-timeout of the attempts and the original = %v; want %v", got, want)
		}
	})
}

func TestGRPCBackendIsToldOfEarlierAttempts(t *testing.T) {
	for _, tt := range []struct{ contentType, sent, want string }{
		{"application/grpc", "", ",1,2"},
		{"application/grpc", "3", "3,4,5"},
		{"application/grpc", "-3", "-3,1,2"},
		{"text/plain", "", ",,"},
	} {
		backend := &script{steps: []string{"refuse", "grpc/14", "grpc/0"}}
		req := newRequest(t, "POST", "http://backend/", nil)
		req.Header.Set("Content-Type", tt.contentType)
		if tt.sent != "" {
			req.Header.Set("Grpc-Previous-Rpc-Attempts", tt.sent)
		}
		outcome(&Transport{Base: backend, Policy: &Policy{Attempts: new(2), Backoff: "0s"}}, req)
		var got []string
		for _, r := range backend.seen {
			got = append(got, r.Header.Get("Grpc-Previous-Rpc-Attempts"))
		}
		if strings.Join(got, ",") != tt.want || req.Header.Get("Grpc-Previous-Rpc-Attempts") != tt.sent {
			t.Errorf("%+v: the attempts say %q, and the original %v", tt, got, req.Header)
		}
	}
}
