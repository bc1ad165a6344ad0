package listener

import (
	"cmp"
	"slices"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// Two listeners conflict if they share a port and a client's first bytes cannot tell
// them apart. Within one Gateway or ListenerSet, both lose. Between two of them, the
// Gateway's or the older set's listener stays. The other is set aside, and is not
// compared with later listeners.
//
// So a listener's fate follows from two lookups, however many sets there are. The
// first parent on its port decides which protocols the port speaks. Among the
// listeners of that protocol, the first parent to ask for a hostname gets it.

// A family is a protocol as far as a port can tell. HTTPS and TLS are one family,
// because the server name tells their listeners apart. A value may hold several.
type family uint8

const (
	familyHTTP family = 1 << iota
	familyTLS
	familyTCP
	familyUDP // the only one that may share a port number with the others
)

var familyNames = map[family]string{familyHTTP: "HTTP", familyTLS: "TLS", familyTCP: "TCP", familyUDP: "UDP"}

func (l *Listener) family() family {
	switch l.Spec.Protocol {
	case "HTTP":
		return familyHTTP
	case "TCP":
		return familyTCP
	case "UDP":
		return familyUDP
	}
	return familyTLS
}

// A port is one port of one Gateway.
type port struct {
	gateway api.Key
	number  int
}

// A claim is what a listener needs for itself alone.
type claim struct {
	port
	family   family
	hostname string
}

func (p *Parent) claimOf(l *Listener) claim {
	return claim{port{p.Gateway, l.Spec.Port}, l.family(), l.Hostname}
}

// claims returns the families that p has on each TCP port, and how many of its
// listeners make each claim.
func (p *Parent) claims() (map[port]family, map[claim]int) {
	families, counts := map[port]family{}, map[claim]int{}
	for i := range p.Listeners {
		if l := &p.Listeners[i]; l.unsupported == nil {
			c := p.claimOf(l)
			counts[c]++
			if c.family != familyUDP {
				families[c.port] |= c.family
			}
		}
	}
	return families, counts
}

// A rank is a parent's place in the order of precedence.
type rank struct {
	isSet  bool
	origin match.Origin
}

func (p *Parent) rank() rank {
	return rank{!p.IsGateway(), p.origin}
}

func (a rank) compare(b rank) int {
	switch {
	case a.isSet == b.isSet:
		return a.origin.Compare(b.origin)
	case a.isSet:
		return +1
	}
	return -1
}

// A portIndex finds the first parent on a port, and the first that makes a claim.
type portIndex struct {
	families  *incr.Memo[port, family]
	claimants *incr.Index[claim, rank]
}

func newPortIndex(e *incr.Engine, parents *incr.Collection[api.Key, *Parent]) portIndex {
	type user struct {
		rank
		families family
	}
	// A Gateway that we made up claims nothing, so that it cannot displace what exists.
	users := incr.NewIndex(parents, func(p *Parent, add func(port, user)) {
		if !p.Assumed {
			families, _ := p.claims()
			for port, family := range families {
				add(port, user{p.rank(), family})
			}
		}
	}, func(a, b user) int { return a.compare(b.rank) })
	claimants := incr.NewIndex(parents, func(p *Parent, add func(claim, rank)) {
		for i := range p.Listeners {
			if l := &p.Listeners[i]; l.unsupported == nil && !p.Assumed {
				add(p.claimOf(l), p.rank())
			}
		}
	}, rank.compare)
	return portIndex{incr.NewMemo(e, func(t *incr.Task, p port) family { return users.First(t, p).families }), claimants}
}

// Merge returns a parent with the conflicts of its listeners marked. Only a
// ListenerSet that its Gateway admits has any left to find.
func (s *Stage) Merge(r *store.Reader, p *Parent) *Parent {
	if p.IsGateway() || p.notAccepted != nil {
		return p
	}
	merged := *p
	merged.Listeners = slices.Clone(p.Listeners)
	_, counts := p.claims()
	merged.markConflicts(
		func(p port) family { return s.ports.families.Get(r.Task, p) },
		func(c claim) bool { return counts[c] == 1 && s.ports.claimants.First(r.Task, c) == p.rank() },
	)
	merged.notAccepted = merged.allFail((*Listener).NotProgrammed)
	merged.notProgrammed = cmp.Or(merged.notAccepted, p.notProgrammed)
	return &merged
}

// markOwnConflicts marks the conflicts of a Gateway, which comes first on every port.
func (p *Parent) markOwnConflicts() {
	families, counts := p.claims()
	p.markConflicts(func(p port) family { return families[p] }, func(c claim) bool { return counts[c] == 1 })
}

func (p *Parent) markConflicts(familiesOn func(port) family, isGranted func(claim) bool) {
	for i := range p.Listeners {
		l := &p.Listeners[i]
		if l.unsupported != nil {
			continue
		}
		c := p.claimOf(l)
		switch others := familiesOn(c.port) &^ c.family; {
		case others != 0 && c.family != familyUDP:
			first := others & -others
			l.conflict = status.Faultf(status.ProtocolConflict, "port %d has another listener that speaks %s", c.number, familyNames[first])
		case isGranted(c):
		case c.family == familyTCP || c.family == familyUDP:
			l.conflict = status.Faultf(status.ProtocolConflict, "port %d has another %s listener", c.number, familyNames[c.family])
		case c.hostname == "":
			l.conflict = status.Faultf(status.HostnameConflict, "port %d has another listener without a hostname", c.number)
		default:
			l.conflict = status.Faultf(status.HostnameConflict, "port %d has another listener for %s", c.number, c.hostname)
		}
	}
}
