package retry

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/http2"
)

// resetter starts an h2c server that resets every stream with code, and counts them.
func resetter(t *testing.T, code http2.ErrCode) (address string, streams *atomic.Int64) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	streams = new(atomic.Int64)
	serve := func(conn net.Conn) {
		defer conn.Close()
		_, _ = io.ReadFull(conn, make([]byte, len(http2.ClientPreface)))
		framer := http2.NewFramer(conn, conn)
		for err := framer.WriteSettings(); err == nil; {
			var frame http2.Frame
			if frame, err = framer.ReadFrame(); err == nil && frame.Header().Type == http2.FrameHeaders {
				streams.Add(1)
				err = framer.WriteRSTStream(frame.Header().StreamID, code)
			}
		}
	}
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			go serve(conn)
		}
	}()
	return l.Addr().String(), streams
}

func h2cOnly() *http.Protocols {
	p := new(http.Protocols)
	p.SetUnencryptedHTTP2(true)
	return p
}

func TestRefusedStream(t *testing.T) {
	healthy := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s", body)
	}))
	healthy.Config.Protocols = h2cOnly()
	healthy.Start()
	defer healthy.Close()
	other := func() []string { return []string{healthy.Listener.Addr().String()} }
	twice := &Policy{Attempts: new(2), Backoff: "0s"}

	for _, tt := range []struct {
		name      string
		code      http2.ErrCode
		transport Transport
		want      string // is in the outcome
		streams   int64
	}{
		{"moves to another endpoint", http2.ErrCodeRefusedStream, Transport{Policy: twice, Endpoints: other}, "200", 1},
		{"counts as an attempt", http2.ErrCodeRefusedStream, Transport{Policy: twice}, "refused the stream", 3},
		{"zero attempts", http2.ErrCodeRefusedStream, Transport{Policy: &Policy{Attempts: new(0)}, Endpoints: other}, "refused the stream", 1},
		{"budget", http2.ErrCodeRefusedStream, Transport{Policy: twice, Budget: new(Budget)}, ErrBudget.Error(), 1},
		{"another reset", http2.ErrCodeInternal, Transport{Policy: twice, Endpoints: other}, "INTERNAL_ERROR", 1},
	} {
		for _, text := range []string{"", "order"} {
			t.Run(tt.name+"/"+text, func(t *testing.T) {
				address, streams := resetter(t, tt.code)
				transport := tt.transport
				transport.Base = &http.Transport{Protocols: h2cOnly()}
				defer transport.CloseIdleConnections()
				req := newRequest(t, "POST", "http://"+address, nil)
				if text != "" {
					req.Body = io.NopCloser(strings.NewReader(text))
				}
				got := outcome(&transport, req)
				if !strings.Contains(got, tt.want) || tt.want == "200" && got != "200 "+text || streams.Load() != tt.streams {
					t.Errorf("got %q after %d streams; want %q after %d", got, streams.Load(), tt.want, tt.streams)
				}
			})
		}
	}
}

// A RoundTripper on a single connection reports the refusal itself.
func TestRefusedStreamAsAnError(t *testing.T) {
	address, streams := resetter(t, http2.ErrCodeRefusedStream)
	conn, err := (&http.Transport{Protocols: h2cOnly()}).NewClientConn(t.Context(), "http", address)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	got := outcome(&Transport{Base: conn, Policy: &Policy{Backoff: "0s"}}, newRequest(t, "POST", "http://"+address, nil))
	if !strings.Contains(got, "REFUSED_STREAM") || streams.Load() != 2 {
		t.Errorf("got %q after %d streams; want the refusal after 2", got, streams.Load())
	}
}
