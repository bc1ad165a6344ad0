package retry

// An attempt that failed is safe to repeat only if the backend cannot have
// processed it: no connection was made, or HTTP/2 refused the stream.
//
// net/http does not report a refused stream. It sends the request again by
// itself, to the same endpoint, for up to a minute and outside any policy or
// budget. That shows in a trace as one request getting the same connection
// twice, and there we end the attempt so that the Policy decides.

import (
	"context"
	"errors"
	"net"
	"net/http/httptrace"
	"reflect"
	"sync"
)

var errRefusedStream = errors.New("retry: the backend refused the stream")

// A progress records how far one attempt got.
type progress struct {
	cancel context.CancelFunc // ends the attempt

	mu        sync.Mutex
	sought    bool     // a connection was asked for
	connected bool     // and there was one
	conn      net.Conn // the latest
	written   bool     // the headers went out on conn
	refused   bool
}

func (p *progress) watch(ctx context.Context) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GetConn: p.getConn, GotConn: p.gotConn, WroteHeaders: p.wroteHeaders})
}

func (p *progress) getConn(string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sought = true
}

func (p *progress) gotConn(info httptrace.GotConnInfo) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.written && sameConn(p.conn, info.Conn) {
		p.refused = true
		p.cancel()
	}
	p.connected, p.conn, p.written = true, info.Conn, false
}

func (p *progress) wroteHeaders() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.written = true
}

// sameConn does not use == alone, which panics on a dialer's own type of
// connection if that cannot be compared.
func sameConn(a, b net.Conn) bool {
	return a != nil && reflect.ValueOf(a).Comparable() && a == b
}

// diagnose returns the cause of an attempt that ended in err, and whether the
// backend cannot have processed the request. It also looks at err, as not every
// RoundTripper reports progress.
func (p *progress) diagnose(err error) (unprocessed bool, cause error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.refused {
		return true, errRefusedStream
	}
	if reset, ok := errors.AsType[streamError](err); ok {
		return reset.Code == codeRefusedStream, err
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return true, err
	}
	return p.sought && !p.connected, err
}

// A streamError has the fields of net/http's unexported error for a stream that
// was reset, which converts itself to any such struct in [errors.As].
type streamError struct {
	StreamID uint32
	Code     uint32
	Cause    error
}

const codeRefusedStream = 7 // RFC 9113, section 7

func (streamError) Error() string { return "stream error" }
