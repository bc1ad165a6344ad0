package route

import (
	"iter"
	"net/http"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
)

// Match returns the rule that takes a request on a listener's port, or nil.
// It takes no lock, and allocates nothing for a request in normal form.
func (g *Gateway) Match(port int, req *match.Request) *Rule {
	l, _ := g.listenerFor(port, req)
	if l == nil {
		return nil
	}
	if req.Method == http.MethodOptions {
		matched := l.asMatched(req)
		req = &matched
	}
	rule, _ := l.requests.Match(req)
	return rule
}

// listenerFor returns the listener that takes a request, or else the status
// that the request gets.
func (g *Gateway) listenerFor(port int, req *match.Request) (l *Listener, status int) {
	l = g.Listener(port, req.Host)
	switch {
	case l == nil:
		return nil, http.StatusNotFound
	case l.Protocol == "HTTP":
		return l, 0
	case l != g.Listener(port, req.SNI):
		return nil, http.StatusMisdirectedRequest
	case l.Protocol != "HTTPS":
		return nil, http.StatusNotFound
	}
	return l, 0
}

// asMatched returns req as the listener's tree should see it. A CORS preflight
// stands for the request that it announces, if that one's rule answers preflights.
func (l *Listener) asMatched(req *match.Request) match.Request {
	if method, ok := filter.Preflight(req); ok {
		announced := *req
		announced.Method = method
		if rule, ok := l.requests.Match(&announced); ok && rule.answersPreflights() {
			return announced
		}
	}
	return *req
}

func (r *Rule) answersPreflights() bool {
	if r.extras.hasCORS {
		return true
	}
	for i := range r.Backends {
		if !r.Backends[i].extras.hasCORS {
			return false
		}
	}
	return len(r.Backends) > 0
}

// MatchConn returns the rule that takes a connection on a listener's port, or
// nil. It takes no lock and allocates nothing.
func (g *Gateway) MatchConn(port int, conn *match.Conn) *Rule {
	l := g.connListener(port, conn)
	if l == nil {
		return nil
	}
	rule, _ := l.conns.Match(conn)
	return rule
}

func (g *Gateway) connListener(port int, conn *match.Conn) *Listener {
	switch conn.Protocol {
	case "UDP":
		return g.listenerAt(g.port(port).udp)
	case "TLS":
		if l := g.Listener(port, conn.SNI); l != nil && l.Protocol == "TLS" {
			return l
		}
		fallthrough // a TCP listener takes any stream
	case "TCP":
		return g.listenerAt(g.port(port).tcp)
	}
	return nil
}

// Entries yields the matches on an HTTP or HTTPS listener in order of precedence.
func (l *Listener) Entries() iter.Seq[match.Entry[*Rule]] {
	return l.requests.All()
}

// ConnEntries yields the matches on a TLS, TCP or UDP listener in order of
// precedence.
func (l *Listener) ConnEntries() iter.Seq[match.ConnEntry[*Rule]] {
	return l.conns.All()
}
