package retry

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
)

var retry503 = &Policy{Codes: []int{503}, Attempts: new(2), Backoff: "1ms"}

// serve starts a server that passes each attempt's number to handle.
func serve(t *testing.T, http2 bool, handle func(n int64, w http.ResponseWriter, r *http.Request)) (*httptest.Server, *atomic.Int64) {
	attempts := new(atomic.Int64)
	s := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handle(attempts.Add(1), w, r)
	}))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.EnableHTTP2 = http2
	s.StartTLS()
	t.Cleanup(s.Close)
	return s, attempts
}

func bothProtocols(t *testing.T, test func(t *testing.T, http2 bool)) {
	t.Run("HTTP1", func(t *testing.T) { test(t, false) })
	t.Run("HTTP2", func(t *testing.T) { test(t, true) })
}

// An onceBody has no GetBody, and reports being closed.
type onceBody struct {
	io.Reader
	closed chan struct{}
}

func (b *onceBody) Close() error { close(b.closed); return nil }

func TestBodyReplay(t *testing.T) {
	tests := []struct {
		size, limit int64
		framing     string
		attempts    int64
	}{
		{0, 0, "chunked", 3},
		{10, 0, "length", 3},
		{1 << 20, 0, "length", 3},
		{1 << 20, 0, "chunked", 3},
		{1<<20 + 1, 0, "length", 1},
		{1<<20 + 1, 0, "chunked", 1},
		{100_000, 10, "chunked", 1},
		{10, -1, "length", 1},
		{100, 10, "GetBody", 3},
	}
	bothProtocols(t, func(t *testing.T, http2 bool) {
		for _, tt := range tests {
			data := make([]byte, tt.size)
			_, _ = rand.NewChaCha8([32]byte{}).Read(data)
			s, attempts := serve(t, http2, func(n int64, w http.ResponseWriter, r *http.Request) {
				if got, err := io.ReadAll(r.Body); err != nil || sha256.Sum256(got) != sha256.Sum256(data) {
					t.Errorf("%+v: attempt %d got a different body of %d bytes, %v", tt, n, len(got), err)
				}
				w.WriteHeader(http.StatusServiceUnavailable)
			})
			body := &onceBody{bytes.NewReader(data), make(chan struct{})}
			req := newRequest(t, "POST", s.URL, body)
			switch tt.framing {
			case "GetBody":
				req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
			case "length":
				req.ContentLength = tt.size
			}
			got := outcome(&Transport{Base: s.Client().Transport, Policy: retry503, MaxReplayBytes: tt.limit}, req)
			if got != "503 " || attempts.Load() != tt.attempts {
				t.Errorf("%+v: got %q after %d attempts", tt, got, attempts.Load())
			}
			<-body.closed
		}
	})
}

// The second half of the body is written only once the retry has answered.
func TestStreamIsNotHeldBack(t *testing.T) {
	s, _ := serve(t, true, func(n int64, w http.ResponseWriter, r *http.Request) {
		first := make([]byte, 3)
		_, _ = io.ReadFull(r.Body, first)
		if n == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		w.(http.Flusher).Flush()
		rest, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s%s", first, rest)
	})
	body, send := io.Pipe()
	go fmt.Fprint(send, "one")
	resp, err := (&Transport{Base: s.Client().Transport, Policy: retry503}).RoundTrip(newRequest(t, "POST", s.URL, body))
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	fmt.Fprint(send, "two")
	send.Close()
	if got, _ := io.ReadAll(resp.Body); string(got) != "onetwo" {
		t.Errorf("the retry received %q; want onetwo", got)
	}
}

func TestStalledBodyTimesOut(t *testing.T) {
	bothProtocols(t, func(t *testing.T, http2 bool) {
		s, _ := serve(t, http2, func(_ int64, _ http.ResponseWriter, r *http.Request) { _, _ = io.ReadAll(r.Body) })
		body, send := io.Pipe()
		defer send.Close()
		transport := &Transport{Base: s.Client().Transport, Timeouts: &Timeouts{Request: "50ms"}}
		if _, err := transport.RoundTrip(newRequest(t, "POST", s.URL, io.NopCloser(body))); !errors.Is(err, ErrTimeout) {
			t.Errorf("got %v; want ErrTimeout", err)
		}
	})
}

func TestBrokenBodyIsNotRetried(t *testing.T) {
	s, attempts := serve(t, false, func(_ int64, _ http.ResponseWriter, r *http.Request) { _, _ = io.ReadAll(r.Body) })
	body := io.MultiReader(strings.NewReader("start"), iotest.ErrReader(errors.New("client left")))
	got := outcome(&Transport{Base: s.Client().Transport, Policy: retry503}, newRequest(t, "PUT", s.URL, body))
	if !strings.Contains(got, "client left") || attempts.Load() > 1 {
		t.Errorf("got %q after %d attempts", got, attempts.Load())
	}
}

func TestResetAfterSending(t *testing.T) {
	bothProtocols(t, func(t *testing.T, http2 bool) {
		for _, tt := range []struct {
			method     string
			idempotent bool
			want       int64
		}{{"PUT", false, 1}, {"PUT", true, 3}, {"POST", true, 1}} {
			s, attempts := serve(t, http2, func(int64, http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
			transport := &Transport{Base: s.Client().Transport, Policy: retry503, ResendIdempotent: tt.idempotent}
			outcome(transport, newRequest(t, tt.method, s.URL, strings.NewReader("x")))
			if got := attempts.Load(); got != tt.want {
				t.Errorf("%+v: %d attempts", tt, got)
			}
		}
	})
}

// A failed handshake sends nothing, so even a POST too long to keep moves on.
func TestFailedHandshakeIsRetried(t *testing.T) {
	plaintext := httptest.NewServer(http.NotFoundHandler())
	defer plaintext.Close()
	s, _ := serve(t, false, func(_ int64, w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s", body)
	})
	got := outcome(&Transport{
		Base:           s.Client().Transport,
		Policy:         &Policy{Backoff: "0s"},
		MaxReplayBytes: 1,
		Endpoints:      func() []string { return []string{s.Listener.Addr().String()} },
	}, newRequest(t, "POST", "https://"+plaintext.Listener.Addr().String(), io.NopCloser(strings.NewReader("whole"))))
	if got != "200 whole" {
		t.Errorf("got %q; want 200 whole", got)
	}
}
