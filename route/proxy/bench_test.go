//go:build unix

package proxy_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"syscall"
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

// BenchmarkOverhead compares the CPU time that the Proxy adds to a request with
// what an httputil.ReverseProxy adds, bare or with a BufferPool. The client and
// the backend are in the process too, so their cost, that of a direct request,
// is subtracted. All three take turns, so a busy machine slows them alike.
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
		for _, size := range []int{0, 1 << 10, 1 << 20} {
			body := strings.Repeat("x", size)
			b.Run(fmt.Sprintf("%s/upload=%d", peer, size), func(b *testing.B) {
				var oursTook, theirsTook time.Duration
				for b.Loop() {
					direct := timeRequests(b, body, backend)
					oursTook += timeRequests(b, body, ours) - direct
					theirsTook += timeRequests(b, body, theirs) - direct
				}
				b.ReportMetric(float64(oursTook)/float64(b.N*turn), "ns/op")
				b.ReportMetric(float64(oursTook)/float64(theirsTook), "ours/peer")
			})
		}
	}
}

// turn is how many requests each side makes before the next.
const turn = 50

// timeRequests sends GETs or, with a body, POSTs.
func timeRequests(b *testing.B, body, address string) time.Duration {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	start := cpuTime(b)
	for range turn {
		resp, err := http.DefaultTransport.RoundTrip(newRequest(method, "http://"+address+"/api/items?page=2", strings.NewReader(body)))
		if err != nil || resp.StatusCode != http.StatusOK {
			b.Fatal(resp, err)
		}
		_, _ = io.Copy(io.Discard, resp.Body)
		resp.Body.Close()
	}
	return cpuTime(b) - start
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
