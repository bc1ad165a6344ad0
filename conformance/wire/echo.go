package wire

// An echo server is not told what it will be sent. It reads that from the first
// bytes of a connection: a TLS handshake, the preface of HTTP/2, the line of a
// connection's probe, or else HTTP/1.1. So it needs no knowledge of the routes,
// and whatever a gateway sends to the wrong place is still seen.

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/textproto"
	"slices"
	"strconv"
	"strings"
)

const (
	probeHeader   = "Wire-Probe"   // names a request
	backendHeader = "Wire-Backend" // names the echo server that responded

	// A connection sends probeLine, and gets echoPrefix and the server's name.
	// The blank line makes an HTTP server refuse at once what it cannot read.
	probeLine  = "wire-probe\r\n\r\n"
	echoPrefix = "wire-backend "

	// A request's client offers requestMark beside its protocol. An echo server
	// that sees it was handed the whole connection, so no rule read the request.
	requestMark = "wire-request"

	tlsHandshake = 0x16 // the first byte of a ClientHello
	grpcType     = "application/grpc"
	grpcAuthPath = "/envoy.service.auth.v3.Authorization/Check"

	// These are gRPC messages, each after its flag and length. The consent is a
	// CheckResponse with an empty status, which is OK, and an empty ok_response.
	grpcEmpty   = "\x00\x00\x00\x00\x00"
	grpcConsent = "\x00\x00\x00\x00\x04" + "\x0a\x00\x1a\x00"
)

// An echo is the server behind one port of a Service.
type echo struct {
	backends *backends
	name     string // "namespace/name:port"

	needsTLS               bool // a BackendTLSPolicy targets it
	needsPublicCertificate bool // and trusts only the system's authorities
}

func (e *echo) serveDatagrams(conn *net.UDPConn) {
	for buf := make([]byte, 512); ; {
		n, from, err := conn.ReadFromUDPAddrPort(buf)
		if err != nil {
			return
		}
		if string(buf[:n]) == probeLine {
			_, _ = conn.WriteToUDPAddrPort([]byte(echoPrefix+e.name+"\n"), from)
		}
	}
}

// serve speaks whichever protocol the client begins.
func (e *echo) serve(raw net.Conn, secure bool) {
	conn := bufferedConn{raw, bufio.NewReader(raw)}
	switch start, err := conn.reader.Peek(4); {
	case err != nil:
	case start[0] == tlsHandshake:
		e.serve(tls.Server(conn, e.tlsConfig()), true)
	case string(start) == "PRI ":
		e.serveHTTP2(conn, secure)
	case strings.HasPrefix(probeLine, string(start)):
		fmt.Fprintf(conn, "%s%s\n", echoPrefix, e.name)
		_, _ = io.Copy(io.Discard, conn) // to close first could reset the line away
	default:
		for e.serveHTTP1(conn, secure) == nil {
		}
	}
}

func (e *echo) tlsConfig() *tls.Config {
	if t := e.backends.current.Load(); t != nil && e.needsPublicCertificate {
		t.lacksCertificate.Store(true)
	}
	return &tls.Config{
		Certificates: append(slices.Clone(e.backends.certificates), e.backends.fallback),
		NextProtos:   []string{"h2", "http/1.1"},
		GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			if slices.Contains(hello.SupportedProtos, requestMark) {
				return nil, errRefused
			}
			return nil, nil
		},
	}
}

// serveHTTP1 answers one request. It does not use net/http's server, whose 400
// for an odd target would pass for the gateway's own.
func (e *echo) serveHTTP1(conn bufferedConn, secure bool) error {
	text := textproto.NewReader(conn.reader)
	line, err := text.ReadLine()
	if err != nil {
		return err
	}
	header, err := text.ReadMIMEHeader()
	if err != nil {
		return err
	}
	if header.Get("Transfer-Encoding") != "" {
		if _, err = io.Copy(io.Discard, httputil.NewChunkedReader(conn.reader)); err == nil {
			_, err = text.ReadMIMEHeader() // the trailers
		}
	} else {
		length, _ := strconv.Atoi(header.Get("Content-Length")) // none means no body
		_, err = conn.reader.Discard(length)
	}
	if err != nil {
		return err
	}
	_, target, _ := strings.Cut(line[:max(strings.LastIndexByte(line, ' '), 0)], " ")
	host := header.Get("Host")
	header.Del("Host")
	response := "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n"
	if e.record(host, target, http.Header(header), secure) {
		response += backendHeader + ": " + e.name + "\r\n"
	}
	_, err = io.WriteString(conn, response+"\r\n")
	return err
}

func (e *echo) serveHTTP2(conn net.Conn, secure bool) {
	l := &oneConnListener{conn: conn, addr: conn.LocalAddr(), closed: make(chan struct{})}
	server := &http.Server{
		Protocols: new(http.Protocols),
		Handler:   http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { e.respondHTTP2(w, r, secure) }),
		ConnState: func(_ net.Conn, state http.ConnState) {
			if state == http.StateClosed {
				close(l.closed)
			}
		},
	}
	server.Protocols.SetUnencryptedHTTP2(true) // any TLS has been taken off
	_ = server.Serve(l)                        // always net.ErrClosed
}

func (e *echo) respondHTTP2(w http.ResponseWriter, r *http.Request, secure bool) {
	_, _ = io.Copy(io.Discard, r.Body)
	h := w.Header()
	h["Date"] = nil
	if e.record(r.Host, r.RequestURI, r.Header, secure) {
		h.Set(backendHeader, e.name)
	}
	if !isGRPC(r.Header.Get("Content-Type")) {
		return
	}
	message := grpcEmpty
	if r.URL.Path == grpcAuthPath {
		message = grpcConsent
	}
	h.Set("Content-Type", grpcType)
	h.Set(http.TrailerPrefix+"Grpc-Status", "0")
	_, _ = io.WriteString(w, message)
}

// record notes a request, and reports whether it is a probe. A question to an
// auth server is none, since it has only the headers that its filter allows.
func (e *echo) record(host, target string, header http.Header, secure bool) bool {
	probe := header.Get(probeHeader)
	if t := e.backends.current.Load(); t != nil && strings.HasPrefix(probe, t.name) {
		t.record(probe, arrival{backend: e.name, host: host, target: target, header: header, exposed: e.needsTLS && !secure})
	}
	return probe != ""
}

// isGRPC reports whether a content type needs HTTP/2, as gRPC-Web's does not.
func isGRPC(contentType string) bool {
	rest, ok := strings.CutPrefix(strings.ToLower(contentType), grpcType)
	return ok && !strings.HasPrefix(rest, "-web")
}

// A bufferedConn is a connection whose next bytes can be looked at.
type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

// A oneConnListener gives a server one connection, and ends when that has closed.
type oneConnListener struct {
	conn   net.Conn
	addr   net.Addr
	closed chan struct{}
}

func (l *oneConnListener) Accept() (net.Conn, error) {
	if conn := l.conn; conn != nil {
		l.conn = nil
		return conn, nil
	}
	<-l.closed
	return nil, net.ErrClosed
}

func (l *oneConnListener) Close() error   { return nil }
func (l *oneConnListener) Addr() net.Addr { return l.addr }
