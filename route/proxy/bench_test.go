package proxy_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/routekit/routekit/route/proxy"
)

type bufferPool struct{ sync.Pool }

func (p *bufferPool) Put(b []byte) { p.Pool.Put((*[32 << 10]byte)(b)) }

func (p *bufferPool) Get() []byte {
	if b, ok := p.Pool.Get().(*[32 << 10]byte); ok {
		return b[:]
	}
	return make([]byte, 32<<10)
}

// BenchmarkOverhead compares a request through the Proxy with one through an
// httputil.ReverseProxy, bare or with a BufferPool. The two take turns, so a
// busy machine slows both alike. The client and backend are in the process too.
func BenchmarkOverhead(b *testing.B) {
	payload := bytes.Repeat([]byte("x"), 1<<10)
	backend := serveHTTP(b, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = w.Write(payload)
	})
	r := newRig(b, proxy.Config{})
	r.service("web", "", backend)
	r.loadRules("{" + at("/api") + ", " + to("web") + "}, {" + at("/static") + ", " + to("web") + "}")
	ours := r.addr("tcp", 80)

	for _, peer := range []string{"bare", "pooled"} {
		reverse := &httputil.ReverseProxy{
			Transport: &http.Transport{DisableCompression: true},
			Rewrite: func(pr *httputil.ProxyRequest) {
				pr.SetURL(&url.URL{Scheme: "http", Host: backend})
				pr.SetXForwarded()
			},
		}
		if peer == "pooled" {
			reverse.BufferPool = new(bufferPool)
		}
		theirs := serveHTTP(b, reverse.ServeHTTP)
		for _, method := range []string{"GET", "POST"} {
			b.Run(method+"/"+peer, func(b *testing.B) {
				var oursTook, theirsTook time.Duration
				for b.Loop() {
					oursTook += timeRequests(b, method, ours)
					theirsTook += timeRequests(b, method, theirs)
				}
				b.ReportMetric(float64(oursTook)/float64(b.N*turn), "ns/op")
				b.ReportMetric(float64(oursTook)/float64(theirsTook), "ours/peer")
			})
		}
	}
}

// turn is how many requests each side makes before the other.
const turn = 50

var benchBody = strings.Repeat("x", 1<<10)

func timeRequests(b *testing.B, method, address string) time.Duration {
	start := time.Now()
	for range turn {
		var body io.Reader
		if method == http.MethodPost {
			body = strings.NewReader(benchBody)
		}
		resp, err := http.DefaultTransport.RoundTrip(newRequest(method, "http://"+address+"/api/items?page=2", body))
		if err != nil || resp.StatusCode != http.StatusOK {
			b.Fatal(resp, err)
		}
		_, _ = io.Copy(io.Discard, resp.Body)
		resp.Body.Close()
	}
	return time.Since(start)
}
