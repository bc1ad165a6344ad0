package reference

import (
	"fmt"
	"net/http"
	"slices"
)

// Route returns where t goes.
func (g *Gateway) Route(t Traffic) Answer {
	host := normalHost(t.Host)
	if t.Protocol == "TLS" {
		host = normalHost(t.SNI)
	}
	l := g.listener(t, host)
	path, ok := normalPath(t.Path)
	if t.Protocol == "HTTPS" {
		switch shaken := g.listener(t, normalHost(t.SNI)); {
		case shaken == nil: // the handshake fails
			return Answer{Basis: Undecided}
		case l != nil && l != shaken:
			return t.refusal(http.StatusMisdirectedRequest, !ok)
		}
	}
	switch {
	case !ok:
		return t.refusal(http.StatusBadRequest, l == nil)
	case l == nil:
		return Answer{Status: http.StatusNotFound}
	}
	t.Path = path
	routes := g.attached(l)
	answer, winner := best(routes, l, host, t)
	if slips, basis := slipsPastGuard(routes, l, host, t, winner); slips && winner != nil {
		refusal := t.refusal(http.StatusBadRequest, false)
		refusal.Basis = max(refusal.Basis, answer.Basis, basis)
		return refusal
	}
	return answer
}

// refusal answers with status. Nothing says which of two faults is reported,
// nor what these statuses are in gRPC.
func (t Traffic) refusal(status int, secondFault bool) Answer {
	if secondFault || t.GRPC {
		return Answer{Basis: Undecided}
	}
	return Answer{Status: status}
}

// best tries every match. The routes are in order of seniority and only a
// greater rank displaces the winner, so ties go to the oldest route, then to
// its first rule.
func best(routes []Route, l *Listener, host string, t Traffic) (answer Answer, winner *Rule) {
	answer = Answer{Status: http.StatusNotFound}
	var top []int
	var rivals []int // how specific each route is for host
	for _, r := range routes {
		hostRank, ok := r.rankHost(host)
		if !ok {
			continue
		}
		rivals = append(rivals, hostRank)
		for i, rule := range r.Rules {
			for _, m := range rule.matches() {
				rank, holds := m.rank(t)
				if rank = slices.Insert(rank, 0, hostRank); holds && slices.Compare(rank, top) > 0 {
					top, answer, winner = rank, t.forward(r, rule), &r.Rules[i]
				}
			}
		}
	}
	if top != nil && disputed(top[0], rivals, specificity(l.Hostname)) {
		answer.Basis = max(answer.Basis, Chosen)
	}
	return answer, winner
}

func (r Route) rankHost(host string) (rank int, ok bool) {
	for _, hostname := range r.Hostnames {
		if covers(hostname, host) {
			rank, ok = max(rank, specificity(hostname)), true
		}
	}
	return rank, ok
}

func (r Rule) matches() []Match {
	if len(r.Matches) == 0 {
		return []Match{{}}
	}
	return r.Matches
}

func (t Traffic) forward(r Route, rule Rule) Answer {
	a := Answer{Backend: fmt.Sprintf("%s/%s:%d", r.Namespace, rule.Backend.Name, rule.Backend.Port), URI: t.Path}
	if t.Query != "" {
		a.URI += "?" + t.Query
	}
	if r.Kind == "GRPCRoute" && !t.GRPC {
		a.Basis = Undecided
	}
	return a
}

// disputed reports whether the specification can be read to give another
// winner. It does not say that a request falls through from a more specific
// hostname, nor whether a listener's hostname narrows a route's before they rank.
func disputed(winner int, rivals []int, listener int) bool {
	return slices.ContainsFunc(rivals, func(rival int) bool {
		return rival > winner || rival < winner && winner <= listener
	})
}
