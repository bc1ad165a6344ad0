package analyze

// The analysis visits the matches of a listener many times. This file lists them
// once for each listener of a Gateway, and finds the listener for some traffic.

import "github.com/routekit/routekit/route"

// A gatewayIndex is a Gateway with the ranking of each of its listeners.
type gatewayIndex struct {
	*route.Gateway
	rankings map[*route.Listener]*ranking // the nil listener has an empty one
}

// newGatewayIndex indexes g, and adds its hostnames to names.
func newGatewayIndex(g *route.Gateway, names hostnames) *gatewayIndex {
	s := &gatewayIndex{g, map[*route.Listener]*ranking{nil: newRanking(nil)}}
	for _, l := range g.Listeners() {
		s.rankings[l] = newRanking(l)
		names.add(l, s.rankings[l])
	}
	return s
}

// listener returns the listener of a protocol that takes a host on a port, or nil.
func (s *gatewayIndex) listener(protocol string, port int, host string) *route.Listener {
	if hasHosts(protocol) {
		if l := s.Listener(port, host); l != nil && l.Protocol == protocol {
			return l
		}
		return nil
	}
	for l := range s.rankings {
		if l != nil && l.Protocol == protocol && l.Port == port {
			return l
		}
	}
	return nil
}

func hasHosts(protocol string) bool { return protocol != "TCP" && protocol != "UDP" }
