package proxy_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/routekit/routekit/route/proxy"
)

// answerOnce answers the first request on a connection, and then calls next.
// If secure is true, the Service has a BackendTLSPolicy.
func (r *rig) answerOnce(t *testing.T, secure bool, next func(*bufio.Reader)) {
	inner := newCert(t, "inner.test")
	if secure {
		r.fixed = append(r.fixed, inner.manifests(), tlsPolicy("web", "inner.test", "inner.test"))
	}
	r.service("web", "", serveTCP(t, func(conn net.Conn) {
		if secure {
			conn = tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{inner.Certificate}})
		}
		in := bufio.NewReader(conn)
		if _, err := http.ReadRequest(in); err == nil {
			fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok")
			next(in)
		}
	}))
	r.loadRules("{" + to("web") + "}")
}

func TestRequestThatArrivedIsNotSentAgain(t *testing.T) {
	for _, secure := range []bool{false, true} {
		r := newRig(t, proxy.Config{})
		r.answerOnce(t, secure, func(in *bufio.Reader) { _, _ = http.ReadRequest(in) })
		r.get("/").want(t, "200 ok")
		r.get("/").want(t, "503")
	}
}

func TestResetsDoNotUseUpEveryIdleConnection(t *testing.T) {
	const idle = 8
	slow, arrived, release := gate()
	var resets atomic.Int64
	r := newRig(t, proxy.Config{})
	r.backend("web", func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Path == "/" {
			slow(w, req)
			return
		}
		resets.Add(1)
		conn, _, _ := http.NewResponseController(w).Hijack()
		_ = conn.(*net.TCPConn).SetLinger(0)
		conn.Close()
	})
	r.loadRules("{" + to("web") + "}")
	var wg sync.WaitGroup
	for range idle {
		wg.Go(func() { r.get("/").want(t, "200 done") })
		receive(t, arrived)
	}
	release()
	wg.Wait()

	r.post("/reset", "once").want(t, "503")
	if n := resets.Swap(0); n != 1 {
		t.Errorf("a POST was sent %d times", n)
	}
	r.get("/reset").want(t, "503")
	if n := resets.Load(); n != 4 {
		t.Errorf("a GET was sent on %d connections; want 4", n)
	}
}

// An unawareConn learns that its peer has closed it only by writing.
type unawareConn struct {
	*net.TCPConn
	closed, written chan struct{}
	sawEOF          atomic.Bool
}

func (c *unawareConn) Read(p []byte) (int, error) {
	n, err := c.TCPConn.Read(p)
	if errors.Is(err, io.EOF) && !c.sawEOF.Swap(true) {
		close(c.closed)
		<-c.written
	}
	return n, err
}

func (c *unawareConn) Write(p []byte) (int, error) {
	late := c.sawEOF.Load()
	n, err := c.TCPConn.Write(p)
	if late {
		select {
		case c.written <- struct{}{}:
		default:
		}
	}
	return n, err
}

func TestRequestOnAClosedConnectionIsSentAgain(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells what has arrived")
	}
	for _, secure := range []bool{false, true} {
		var dialled atomic.Bool
		closed := make(chan struct{})
		r := newRig(t, proxy.Config{Dial: func(_ context.Context, network, address string) (net.Conn, error) {
			conn, err := net.Dial(network, address)
			if err != nil || dialled.Swap(true) {
				return conn, err
			}
			return &unawareConn{TCPConn: conn.(*net.TCPConn), closed: closed, written: make(chan struct{}, 1)}, nil
		}})
		r.answerOnce(t, secure, func(*bufio.Reader) {})
		r.get("/").want(t, "200 ok")
		receive(t, closed)
		r.get("/").want(t, "200 ok")
	}
}
