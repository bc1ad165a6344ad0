package route

import "github.com/routekit/routekit/route/api"

// A merger finds the conflicts among the listeners of a Gateway and its
// ListenerSets, which it is given in order of precedence. Within one resource
// both sides of a conflict lose. Between resources the later loses, and then
// conflicts with nothing else.
type merger struct {
	gateway *api.Gateway
	earlier portUses
}

func newMerger(gateway *api.Gateway) *merger {
	return &merger{gateway, portUses{}}
}

func (m *merger) add(p *parent) {
	var contenders []*listenerState
	own := portUses{}
	for _, l := range p.listeners {
		if l.unsupported != nil {
			continue
		}
		if l.conflict = m.earlier.conflict(l, 0); l.conflict == nil {
			contenders = append(contenders, l)
			own.add(l)
		}
	}
	for _, l := range contenders {
		l.conflict = own.conflict(l, 1)
		m.earlier.add(l)
	}
}

// portUses counts listeners by what they need for themselves.
type portUses map[portUse]int

type portUse struct {
	port     int
	family   string
	hostname string
	anyHost  bool // the count of the whole family
}

// streamFamilies cannot share a port with each other. UDP can with any.
var streamFamilies = []string{"HTTP", "TLS", "TCP"}

// family is the protocol as far as a port can tell: HTTPS and TLS listeners are
// told apart by the server name.
func (l *listenerState) family() string {
	if l.usesTLS() {
		return "TLS"
	}
	return l.spec.Protocol
}

func (u portUses) add(l *listenerState) {
	u[portUse{port: l.spec.Port, family: l.family(), anyHost: true}]++
	u[portUse{port: l.spec.Port, family: l.family(), hostname: l.hostname()}]++
}

// conflict checks l against the counted listeners, of which self are l itself.
func (u portUses) conflict(l *listenerState, self int) *fault {
	port, family := l.spec.Port, l.family()
	for _, other := range streamFamilies {
		if family != "UDP" && other != family && u[portUse{port: port, family: other, anyHost: true}] > 0 {
			return faultf("ProtocolConflict", "port %d has another listener that speaks %s", port, other)
		}
	}
	switch {
	case u[portUse{port: port, family: family, hostname: l.hostname()}] == self:
		return nil
	case family == "TCP" || family == "UDP":
		return faultf("ProtocolConflict", "port %d has another %s listener", port, family)
	case l.hostname() == "":
		return faultf("HostnameConflict", "port %d has another listener without a hostname", port)
	}
	return faultf("HostnameConflict", "port %d has another listener for %s", port, l.hostname())
}

// markOverlaps notes the listeners of a TLS port whose hostnames overlap, since
// a client may reuse its connection to one for a request to the other.
func markOverlaps(parents []*parent) {
	byUse := map[portUse]*listenerState{}
	for _, p := range parents {
		for _, l := range p.listeners {
			if l.usesTLS() && l.conflict == nil && !p.assumed {
				byUse[portUse{port: l.spec.Port, hostname: l.hostname()}] = l
			}
		}
	}
	for use, l := range byUse {
		for wider := range widerHosts(use.hostname) {
			if other := byUse[portUse{port: use.port, hostname: wider}]; other != nil {
				l.overlap = faultf("OverlappingHostnames", "its hostname overlaps that of another listener on port %d", use.port)
				other.overlap = l.overlap
			}
		}
	}
}
