package proxy

// When an HTTP/1 connection that it has used before breaks, net/http sends an
// idempotent request again, on one idle connection after another. That hides a
// backend which closed an idle connection just as we took it. But it also
// repeats a request that made the backend fail, without a retry policy or
// budget. So a request that is known to have arrived is not let through again.
//
// A reset leaves that open: it is also how a backend's kernel closes a connection
// with an unread request in it. There the request gets a few more chances.

import (
	"context"
	"crypto/tls"
	"errors"
	"math"
	"net/http"
	"net/http/httptrace"
	"net/url"
)

const maxResets = 3

var errBroken = errors.New("the connection to the backend broke after the request was sent")

// A delivery is the context of one attempt, and knows where that was written.
type delivery struct {
	context.Context
	trace  httptrace.ClientTrace
	conn   *pooledConn // nil until there is one
	start  int64       // how much had been written to conn before
	resets int
	upload bool // the request has a body, and no other protocol can follow it
}

type deliveryKey struct{}

// deliverOnce returns a copy of out that [refuseResend] guards.
func deliverOnce(out *http.Request) *http.Request {
	d := &delivery{upload: out.Body != nil && out.Header["Upgrade"] == nil}
	d.trace.GotConn = d.gotConn
	d.Context = httptrace.WithClientTrace(out.Context(), &d.trace)
	return out.WithContext(d)
}

func (d *delivery) Value(key any) any {
	if key == (deliveryKey{}) {
		return d
	}
	return d.Context.Value(key)
}

func (d *delivery) gotConn(info httptrace.GotConnInfo) {
	conn := info.Conn
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if d.conn, _ = conn.(*pooledConn); d.conn != nil {
		d.start = d.conn.written.Load()
		if d.upload {
			d.conn.answerFrom.Store(d.start)
		} else {
			d.conn.answerFrom.Store(math.MaxInt64)
		}
	}
}

// refuseResend is an [http.Transport.Proxy] function, since that is the one hook
// that runs before each send and can prevent it.
func refuseResend(out *http.Request) (*url.URL, error) {
	if d, ok := out.Context().Value(deliveryKey{}).(*delivery); ok && !d.maySend() {
		return nil, errBroken
	}
	return nil, nil
}

func (d *delivery) maySend() bool {
	switch {
	case d.conn == nil, d.conn.arrived() <= d.start:
		return true
	case d.conn.reset.Load():
		d.resets++
		return d.resets <= maxResets
	}
	return false
}
