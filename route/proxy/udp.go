package proxy

import (
	"container/list"
	"errors"
	"net"
	"net/netip"
	"slices"
	"sync"

	"github.com/routekit/routekit/match"
)

const maxDatagram = 64 << 10

var (
	errDisplaced  = errors.New("too many UDP flows")
	errRerouted   = errors.New("the flow's rule or endpoint has gone")
	errPortClosed = errors.New("the port was closed")
)

// A udpServer sorts the datagrams of one port into flows.
type udpServer struct {
	port *port
	conn net.PacketConn
	// wildcard is conn, if it is bound to every address and can tell them apart.
	wildcard *net.UDPConn
	local    netip.Addr

	mu     sync.Mutex
	flows  map[flowKey]*list.Element // of recent
	recent list.List                 // of *flow, most recently heard from first
}

type flowKey struct {
	client string
	local  netip.Addr
}

// A returnPath is where a datagram came from, and where it was sent.
type returnPath struct {
	client  net.Addr
	local   netip.Addr
	control []byte // makes a wildcard socket reply from local
}

func newUDPServer(pt *port, conn net.PacketConn) *udpServer {
	s := &udpServer{port: pt, conn: conn, local: addrOf(conn.LocalAddr()), flows: make(map[flowKey]*list.Element)}
	if udp, ok := conn.(*net.UDPConn); ok && s.local.IsUnspecified() && askForDestinations(udp) {
		s.wildcard = udp
	}
	return s
}

func (s *udpServer) serve() {
	buf, control := make([]byte, maxDatagram), make([]byte, 128)
	s.port.repeat(func() error {
		n, path, err := s.read(buf, control)
		if err == nil {
			s.flowFor(path).send(buf[:n])
		}
		return err
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.recent.Len() > 0 {
		s.remove(s.recent.Back(), errPortClosed)
	}
}

func (s *udpServer) read(buf, control []byte) (int, returnPath, error) {
	if s.wildcard == nil {
		n, client, err := s.conn.ReadFrom(buf)
		return n, returnPath{client: client, local: s.local}, err
	}
	n, size, _, client, err := s.wildcard.ReadMsgUDP(buf, control)
	if err != nil {
		return 0, returnPath{}, err
	}
	if local, ok := readDestination(control[:size]); ok {
		return n, returnPath{client, local.Unmap(), control[:size]}, nil
	}
	return n, returnPath{client: client, local: s.local}, nil
}

func (s *udpServer) reply(datagram []byte, path returnPath) (err error) {
	if path.control == nil {
		_, err = s.conn.WriteTo(datagram, path.client)
	} else {
		_, _, err = s.wildcard.WriteMsgUDP(datagram, path.control, path.client.(*net.UDPAddr))
	}
	return err
}

// flowFor returns the flow of a datagram, which it starts if need be.
// It returns nil if the datagram is refused.
func (s *udpServer) flowFor(path returnPath) *flow {
	key := flowKey{path.client.String(), path.local}
	if f := s.lookup(key); f != nil {
		return f
	}
	path.control = slices.Clone(path.control)
	site := s.port.site.Load()
	f := newFlow(site, match.Conn{Protocol: "UDP", Source: addrOf(path.client), Destination: path.local})
	if f == nil {
		return nil
	}
	e := s.add(key, f)
	site.proxy.activity.spawn(func() {
		f.run(func(datagram []byte) error { return s.reply(datagram, path) })
		s.mu.Lock()
		defer s.mu.Unlock()
		s.remove(e, nil)
	})
	return f
}

func (s *udpServer) lookup(key flowKey) *flow {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.flows[key]
	if e == nil {
		return nil
	}
	f := e.Value.(*flow)
	if !f.holds(s.port.site.Load().current.Load()) {
		s.remove(e, errRerouted)
		return nil
	}
	s.recent.MoveToFront(e)
	return f
}

func (s *udpServer) add(key flowKey, f *flow) *list.Element {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.recent.Len() >= s.port.proxy.config.MaxUDPFlows {
		s.remove(s.recent.Back(), errDisplaced)
	}
	f.key = key
	s.flows[key] = s.recent.PushFront(f)
	return s.flows[key]
}

// remove ends a flow, unless that has happened already. The caller holds s.mu.
func (s *udpServer) remove(e *list.Element, cause error) {
	f := e.Value.(*flow)
	if s.flows[f.key] == e {
		delete(s.flows, f.key)
		s.recent.Remove(e)
		f.end(cause)
	}
}
