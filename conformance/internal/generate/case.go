package generate

import (
	"math/rand/v2"
	"slices"

	"github.com/routekit/routekit/conformance/internal/reference"
)

// A Scope says what a case may hold.
type Scope struct {
	HTTP, GRPC, TLS, TCP, UDP bool // route kinds; at least one

	// What the specification settles.
	HTTPS, Isolation, Misdirected bool
	Headers, Query, Methods       bool

	// What it leaves open.
	Choices   bool // of precedence, and between route kinds
	Regexps   bool
	Spellings bool // requests that are not in normal form
	Guards    bool // rules with ExternalAuth, and paths that a backend could read as theirs

	// Proposals.
	Cookies, Lists, Schemes, CEL, Addresses bool
}

// Kinds returns the route kinds in s. HTTPRoute, which has the most to get
// wrong, is there several times so that it is picked more often.
func (s Scope) Kinds() []string {
	return slices.Concat(
		when(s.HTTP, slices.Repeat([]string{"HTTPRoute"}, 6)...),
		when(s.GRPC, "GRPCRoute", "GRPCRoute"),
		when(s.TLS, "TLSRoute"),
		when(s.TCP, "TCPRoute"),
		when(s.UDP, "UDPRoute"),
	)
}

// Settles reports whether an implementation within s must give a.
func (s Scope) Settles(a reference.Answer) bool {
	return a.Basis == reference.Required || a.Basis == reference.Chosen && s.Choices
}

// A Case is a Gateway and traffic to send through it.
type Case struct {
	Gateway reference.Gateway
	Traffic []reference.Traffic
}

const trafficPerCase = 48

// New returns a case within s. It depends on nothing but r and s.
func New(r *rand.Rand, s Scope) *Case {
	g := &generator{Rand: r, Scope: s}
	g.kind = pick(g, s.Kinds())
	g.slashed = g.oneIn(4)
	g.guarded = s.Guards && g.kind == "HTTPRoute" && g.oneIn(4)
	g.hostnames = some(g, hostnames, 1+g.IntN(5))
	g.addListeners()
	routes := 1 + g.IntN(6)
	if g.oneIn(8) { // enough for a router to switch from scanning to an index
		routes += 16
	}
	for _, n := range g.Perm(routes) {
		g.gateway.Routes = append(g.gateway.Routes, g.route(n))
	}
	c := &Case{Gateway: g.gateway}
	for range trafficPerCase {
		c.Traffic = append(c.Traffic, g.traffic())
	}
	return c
}

// A generator makes one case.
type generator struct {
	*rand.Rand
	Scope
	kind      string   // of the routes; HTTPRoutes may stand among GRPCRoutes
	slashed   bool     // prefixes end in a slash
	guarded   bool     // some rules ask an auth server
	hostnames []string // the few that this case uses
	gateway   reference.Gateway
	matches   map[string][]reference.Match // so far, by route kind
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g *generator, list []T) T { return list[g.IntN(len(list))] }

// some returns up to n different elements of list.
func some[T any](g *generator, list []T, n int) (picked []T) {
	for _, i := range g.Perm(len(list))[:min(n, len(list))] {
		picked = append(picked, list[i])
	}
	return picked
}

func when[T any](ok bool, items ...T) []T {
	if !ok {
		return nil
	}
	return items
}
