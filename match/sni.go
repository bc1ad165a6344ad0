package match

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
)

// maxHello bounds what ReadSNI holds. It is room for the largest ClientHello
// that crypto/tls accepts, 64 KiB, in records of one byte each.
const maxHello = 400 << 10

// ReadSNI reads a TLS ClientHello from conn and returns its server name as it
// was sent, or "" if it has none. It writes nothing and sets no deadline, so
// set one first.
//
// The returned connection reads from the first byte again, also after an error,
// so that it can be passed through, terminated or served as another protocol.
// Its CloseWrite method is conn's, or fails with [errors.ErrUnsupported].
func ReadSNI(conn net.Conn) (sni string, replay net.Conn, err error) {
	var seen bytes.Buffer
	var parsed bool
	err = tls.Server(eavesdropper{conn, io.TeeReader(io.LimitReader(conn, maxHello), &seen)}, &tls.Config{
		GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			sni, parsed = hello.ServerName, true
			return nil, errors.New("the ClientHello is enough")
		},
	}).Handshake()
	replay = &replayConn{conn, seen.Bytes()}
	if !parsed {
		return "", replay, fmt.Errorf("reading the TLS ClientHello: %w", err)
	}
	return sni, replay, nil
}

// An eavesdropper lets crypto/tls read a connection, and keeps its alerts off it.
type eavesdropper struct {
	net.Conn
	r io.Reader
}

func (e eavesdropper) Read(p []byte) (int, error) { return e.r.Read(p) }
func (eavesdropper) Write([]byte) (int, error)    { return 0, io.ErrClosedPipe }
func (eavesdropper) Close() error                 { return nil }

// A replayConn reads what was already taken from its Conn, and then the rest.
type replayConn struct {
	net.Conn
	unread []byte
}

func (c *replayConn) Read(p []byte) (int, error) {
	if len(c.unread) == 0 {
		c.unread = nil // the connection may live long
		return c.Conn.Read(p)
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

// WriteTo lets io.Copy reach the Conn itself, which the kernel may then splice.
func (c *replayConn) WriteTo(w io.Writer) (int64, error) {
	var n int
	if len(c.unread) > 0 {
		var err error
		n, err = w.Write(c.unread)
		if c.unread = c.unread[n:]; err != nil {
			return int64(n), err
		}
	}
	c.unread = nil
	rest, err := io.Copy(w, c.Conn)
	return int64(n) + rest, err
}

// CloseWrite shuts down the writing side.
func (c *replayConn) CloseWrite() error {
	if half, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return errors.ErrUnsupported
}
