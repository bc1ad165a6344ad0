package route

import (
	"crypto/tls"
	"slices"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/cow"
)

// A Gateway is a compiled Gateway, with the listeners of its ListenerSets.
// A nil or zero Gateway has no listeners, so it answers every request with 404.
type Gateway struct {
	api.Key
	Object *api.Gateway
	// Addresses are those of its status.
	Addresses []api.Address
	// Assumed reports that [AssumeMissing] made this Gateway up.
	Assumed bool

	listeners      []*Listener
	unserved       []unservedListener
	portNumbers    []int // sorted
	ports          []port
	keepSlashes    bool
	ambiguousPaths bool     // see AllowAmbiguousPaths
	clientCert     *keyPair // for backends; nil for none
	clientFault    *fault
}

// A port holds its listeners as positions in Gateway.listeners, counted from 1,
// so that a change of routes leaves it alone.
type port struct {
	byHost   match.Hosts[int] // HTTP, or HTTPS and TLS
	only     int              // set when byHost holds one listener, for every host
	tcp, udp int
}

// A Listener is a compiled listener of a Gateway or ListenerSet.
type Listener struct {
	Parent   api.Key
	Name     string
	Port     int
	Protocol string // HTTP, HTTPS, TLS, TCP or UDP
	Hostname string
	// Spec is the listener as it is written in its parent.
	Spec *api.Listener
	// Passthrough reports a TLS listener that leaves TLS to its backends.
	Passthrough bool
	// Programmed is false for a listener that lacks a certificate, or a CA for
	// its clients. It serves nothing, yet keeps its hostname from less specific listeners.
	Programmed bool

	requests *match.Tree[*Rule]
	conns    *match.ConnTree[*Rule]
	tls      *tls.Config
	forceTLS bool // the default for its HTTPRoutes
	assumed  []string
	absences cow.Map[api.Key, *absence]
}

// Listeners returns the listeners that take traffic: the Gateway's own, then
// those of its ListenerSets from the oldest on. Listeners that conflict or have
// an unknown protocol are left out, and a Gateway that is not accepted has none.
func (g *Gateway) Listeners() []*Listener {
	return slices.Clone(g.orEmpty().listeners)
}

// Listener returns the most specific HTTP, HTTPS or TLS listener on a port for
// a Host header or a server name, or nil if there is none.
func (g *Gateway) Listener(port int, host string) *Listener {
	p := g.port(port)
	if p.only > 0 {
		return g.listeners[p.only-1]
	}
	position, _ := p.byHost.Match(host)
	return g.listenerAt(position)
}

var closedPort port

func (g *Gateway) port(number int) *port {
	g = g.orEmpty()
	if i, ok := slices.BinarySearch(g.portNumbers, number); ok {
		return &g.ports[i]
	}
	return &closedPort
}

func (g *Gateway) listenerAt(position int) *Listener {
	if position == 0 {
		return nil
	}
	return g.listeners[position-1]
}

// indexPorts files the listeners by port and hostname.
func (g *Gateway) indexPorts() {
	for _, l := range g.listeners {
		g.portNumbers = append(g.portNumbers, l.Port)
	}
	slices.Sort(g.portNumbers)
	g.portNumbers = slices.Compact(g.portNumbers)
	g.ports = make([]port, len(g.portNumbers))

	hosts := map[int]map[string]int{}
	for i, l := range g.listeners {
		switch {
		case l.Protocol == "TCP":
			g.port(l.Port).tcp = i + 1
		case l.Protocol == "UDP":
			g.port(l.Port).udp = i + 1
		case hosts[l.Port] == nil:
			hosts[l.Port] = map[string]int{l.Hostname: i + 1}
		default:
			hosts[l.Port][l.Hostname] = i + 1
		}
	}
	for number, positions := range hosts {
		p := g.port(number)
		p.byHost = match.NewHosts(positions)
		if len(positions) == 1 {
			p.only = positions[""]
		}
	}
}
