package proxy

import (
	"context"
	"net"
	"net/http"
	"sync"
)

// A webServer is an http.Server for connections that a port has already
// accepted, since on a TLS port only the SNI tells whether they carry HTTP.
// It is the server's net.Listener.
type webServer struct {
	server http.Server
	addr   net.Addr
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
	fresh  sync.Map // the net.Conns that have yet to send a request
}

func (p *Proxy) newWebServer(handler http.Handler, addr net.Addr) *webServer {
	protocols := new(http.Protocols)
	protocols.SetHTTP1(true)
	protocols.SetHTTP2(true)
	protocols.SetUnencryptedHTTP2(true)
	w := &webServer{
		server: http.Server{
			Handler:           handler,
			Protocols:         protocols,
			ReadHeaderTimeout: p.config.HeaderTimeout,
			IdleTimeout:       p.config.IdleTimeout,
			ErrorLog:          p.config.ErrorLog,
			BaseContext:       func(net.Listener) context.Context { return p.ctx },
		},
		addr:   addr,
		conns:  make(chan net.Conn),
		closed: make(chan struct{}),
	}
	w.server.ConnState = func(conn net.Conn, state http.ConnState) {
		w.track(conn, state)
		p.ConnState(conn, state)
	}
	w.server.RegisterOnShutdown(w.closeFresh)
	p.activity.spawn(func() {
		_ = w.server.Serve(w) // always ErrServerClosed
	})
	return w
}

// serve hands conn to the server.
func (w *webServer) serve(conn net.Conn) {
	select {
	case w.conns <- conn:
	case <-w.closed:
		conn.Close()
	}
}

// drain lets the requests in progress finish, until ctx is done.
func (w *webServer) drain(ctx context.Context) {
	if w.server.Shutdown(ctx) != nil {
		w.server.Close()
	}
	w.Close() // Shutdown may have come before Serve
}

func (w *webServer) track(conn net.Conn, state http.ConnState) {
	if state == http.StateNew {
		w.fresh.Store(conn, nil)
	} else {
		w.fresh.Delete(conn)
	}
}

// closeFresh spares a shutdown five seconds of waiting for requests that the
// server would no longer answer.
func (w *webServer) closeFresh() {
	for conn := range w.fresh.Range {
		conn.(net.Conn).Close()
	}
}

func (w *webServer) Accept() (net.Conn, error) {
	select {
	case conn := <-w.conns:
		return conn, nil
	case <-w.closed:
		return nil, net.ErrClosed
	}
}

func (w *webServer) Close() error {
	w.once.Do(func() { close(w.closed) })
	return nil
}

func (w *webServer) Addr() net.Addr { return w.addr }
