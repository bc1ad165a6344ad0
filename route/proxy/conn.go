package proxy

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
)

// A pooledConn is a connection to a backend that ends with its pool, and knows
// how much of what it sent has arrived.
type pooledConn struct {
	net.Conn
	release func() bool

	written atomic.Int64
	lost    atomic.Int64 // of written, when the connection was closed
	reset   atomic.Bool

	// answerFrom is the value of written beyond which the backend may have answered
	// what is still being sent.
	answerFrom    atomic.Int64
	writeMetReset atomic.Bool
}

func newPooledConn(pool context.Context, conn net.Conn) *pooledConn {
	return &pooledConn{Conn: conn, release: context.AfterFunc(pool, func() { conn.Close() })}
}

func (c *pooledConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if errors.Is(err, io.EOF) && c.writeMetReset.Load() {
		err = syscall.ECONNRESET // the kernel reports it once, and a body that it cut is not whole
	}
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, net.ErrClosed) {
		c.reset.Store(true)
	}
	return n, err
}

// Write discards the rest of an upload once the backend has closed. The backend may
// have answered first, and after a failed write net/http would drop that answer
// unread. If there is none, Read reports the end of the connection.
func (c *pooledConn) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p)
	if c.written.Add(int64(n)) > c.answerFrom.Load() && peerClosed(err) {
		c.reset.Store(true)
		if errors.Is(err, syscall.ECONNRESET) {
			c.writeMetReset.Store(true)
		}
		return len(p), nil
	}
	return n, err
}

func peerClosed(err error) bool {
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET)
}

// uploadBuffer is larger than io.Copy's, to send a long body in fewer system calls.
type uploadBuffer = [128 << 10]byte

var uploadBuffers = sync.Pool{New: func() any { return new(uploadBuffer) }}

// ReadFrom is how net/http sends a body of known length.
func (c *pooledConn) ReadFrom(body io.Reader) (int64, error) {
	w := struct{ io.Writer }{c} // without this method
	if sized, ok := body.(*io.LimitedReader); !ok || sized.N < int64(len(uploadBuffer{})) {
		return io.Copy(w, body)
	}
	buf := uploadBuffers.Get().(*uploadBuffer)
	defer uploadBuffers.Put(buf)
	return io.CopyBuffer(w, body, buf[:])
}

func (c *pooledConn) Close() error {
	// A backend's orderly close acknowledges all that it read. A reset does not.
	if c.release() && !c.reset.Load() {
		c.lost.Store(unacknowledged(c.Conn))
	}
	return c.Conn.Close()
}

func (c *pooledConn) CloseWrite() error { return closeWrite(c.Conn) }

// arrived returns how many bytes the backend may have read.
func (c *pooledConn) arrived() int64 { return c.written.Load() - c.lost.Load() }

// closeWrite tells conn's peer that no more data follows, if conn can do that.
func closeWrite(conn io.Writer) error {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return errors.ErrUnsupported
}
