package proxy_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/routekit/routekit/route/proxy"
)

// answerOnce answers the first request on a connection, and then calls next.
// If secure is true, the Service has a BackendTLSPolicy.
func (r *rig) answerOnce(t *testing.T, secure bool, next func(socket *net.TCPConn, in *bufio.Reader)) {
	inner := newCert(t, "inner.test")
	if secure {
		r.fixed = append(r.fixed, inner.manifests(), tlsPolicy("web", "inner.test", "inner.test"))
	}
	r.service("web", "", serveTCP(t, func(conn net.Conn) {
		socket := conn.(*net.TCPConn)
		if secure {
			conn = tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{inner.Certificate}})
		}
		in := bufio.NewReader(conn)
		if _, err := http.ReadRequest(in); err == nil {
			fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok")
			next(socket, in)
		}
	}))
	r.loadRules("{" + to("web") + "}")
}

func TestRequestThatArrivedIsNotSentAgain(t *testing.T) {
	for _, secure := range []bool{false, true} {
		for _, linger := range []int{-1, 0} { // an orderly close, and a reset
			r := newRig(t, proxy.Config{})
			r.answerOnce(t, secure, func(socket *net.TCPConn, in *bufio.Reader) {
				_, _ = http.ReadRequest(in)
				_ = socket.SetLinger(linger)
			})
			r.get("/").want(t, "200 ok")
			r.get("/").want(t, "503")
		}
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
	if err == io.EOF && !c.sawEOF.Swap(true) {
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
		r.answerOnce(t, secure, func(*net.TCPConn, *bufio.Reader) {})
		r.get("/").want(t, "200 ok")
		receive(t, closed)
		r.get("/").want(t, "200 ok")
	}
}
