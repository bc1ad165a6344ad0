package route

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/routekit/routekit/match"
)

// An Explanation says why a request or connection goes where it does.
type Explanation struct {
	Listener *Listener // nil if none took it
	// Reason says why no rule won. It is empty if one did.
	Reason string
	// Candidates are the matches on the listener: the winner, if there is one,
	// then those that held but lost, then the rest, each group in order of
	// precedence. Those for the same host on the port's other listeners come last.
	Candidates []Candidate
}

// A Candidate is one match of one rule, with its fate.
type Candidate struct {
	Route    string `json:"route"` // "Kind/namespace/name"
	Rule     int    `json:"rule"`
	Match    int    `json:"match"`
	Hostname string `json:"hostname,omitempty"` // the route's
	Pattern  string `json:"pattern"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`

	Result Result `json:"result"`
	// Criterion is the tie-break that it lost or the condition that it failed.
	Criterion match.Criterion `json:"criterion,omitempty"`
	Reason    string          `json:"reason,omitempty"`
}

// A Result is the fate of a [Candidate].
type Result string

// The results.
const (
	Won      Result = "won"
	Lost     Result = "lost"     // it holds, but the winner has precedence
	Failed   Result = "failed"   // one of its conditions does not hold
	Isolated Result = "isolated" // a more specific listener took the request
)

var resultOrder = []Result{Won, Lost, Failed, Isolated}

// Explain returns the reasons behind [Gateway.Match]. It looks at every match on
// the port, so it is for people and not for each request.
func (g *Gateway) Explain(port int, req *match.Request) Explanation {
	var d Decision
	g.matchInto(&d, port, req)
	l := d.Listener
	if l == nil {
		return Explanation{Reason: g.whyNoListener(port, req, &d)}
	}
	matched := l.asMatched(req)
	winner, _ := l.requests.Lookup(&matched)
	var list candidates
	for _, other := range g.listenersSharing(l, req.Host) {
		for e := range other.Entries() {
			c := newCandidate(e.Value, e.Match, e.Host, e.Pattern.String())
			list.judge(c, l, other, l.requests.Check(e, &matched), func() (int, match.Criterion) { return winner.Compare(e) })
		}
	}
	return list.explain(l, "request")
}

// ExplainConn is like [Gateway.Explain] for [Gateway.MatchConn].
func (g *Gateway) ExplainConn(port int, conn *match.Conn) Explanation {
	l := g.connListener(port, conn)
	if l == nil {
		reason := fmt.Sprintf("%s has no %s listener on port %d", g.Key, conn.Protocol, port)
		if conn.Protocol == "TLS" {
			reason += fmt.Sprintf(" for the server name %q", conn.SNI)
		}
		return Explanation{Reason: reason}
	}
	winner, _ := l.conns.Lookup(conn)
	var list candidates
	for _, other := range g.listenersSharing(l, conn.SNI) {
		for e := range other.ConnEntries() {
			c := newCandidate(e.Value, e.Match, e.Host, describeAddresses(e.Source, e.Destination))
			list.judge(c, l, other, l.conns.Check(e, conn), func() (int, match.Criterion) { return winner.Compare(e) })
		}
	}
	return list.explain(l, "connection")
}

func (g *Gateway) whyNoListener(port int, req *match.Request, d *Decision) string {
	switch d.Answer.Status {
	case http.StatusBadRequest:
		return d.Answer.Err.Error()
	case http.StatusMisdirectedRequest:
		return fmt.Sprintf("the host %q belongs to listener %s, but the server name %q does not", req.Host, g.Listener(port, req.Host).Name, req.SNI)
	}
	if !slices.Contains(g.portNumbers, port) {
		return fmt.Sprintf("%s serves no listener on port %d", g.Key, port)
	}
	return fmt.Sprintf("no HTTP or HTTPS listener on port %d takes the host %q", port, req.Host)
}

// listenersSharing returns l, then the less specific listeners on its port that
// would have taken host without it.
func (g *Gateway) listenersSharing(l *Listener, host string) []*Listener {
	list := []*Listener{l}
	for _, other := range g.listeners {
		_, covers := match.IntersectHosts(other.Hostname, match.NormalizeHost(host))
		if other != l && other.Port == l.Port && other.Protocol == l.Protocol && covers {
			list = append(list, other)
		}
	}
	return list
}

func newCandidate(rule *Rule, matchIndex int, hostname, pattern string) Candidate {
	source := &rule.Route.Object.Meta().Source
	return Candidate{
		Route: rule.Route.String(), Rule: rule.Index, Match: matchIndex, Hostname: hostname, Pattern: pattern,
		File: source.File, Line: source.MatchLine(rule.Index, matchIndex),
	}
}

func describeAddresses(source, destination netip.Prefix) string {
	var parts []string
	if source.IsValid() {
		parts = append(parts, "from "+source.String())
	}
	if destination.IsValid() {
		parts = append(parts, "to "+destination.String())
	}
	return strings.Join(orDefault(parts, []string{"any address"}), " ")
}

type candidates []Candidate

// judge adds a candidate from the listener on, while l took the traffic. To
// compare it with the winner is possible only if it has no mismatch.
func (list *candidates) judge(c Candidate, l, on *Listener, mismatch *match.Mismatch, compare func() (int, match.Criterion)) {
	switch {
	case on != l && mismatch != nil:
		return
	case on != l:
		c.Result, c.Reason = Isolated, fmt.Sprintf("it is on listener %s, and listener %s is more specific", on.Name, l.Name)
	case mismatch != nil:
		c.Result, c.Criterion, c.Reason = Failed, mismatch.Condition, mismatch.Reason
	default:
		c.Result = Won
		if order, criterion := compare(); order != 0 {
			c.Result, c.Criterion, c.Reason = Lost, criterion, tieBreaks[criterion]
		}
	}
	*list = append(*list, c)
}

var tieBreaks = map[match.Criterion]string{
	match.ByHostname:    "the winner has a more specific hostname",
	match.BySource:      "the winner has a longer source prefix",
	match.ByDestination: "the winner has a longer destination prefix",
	match.ByPath:        "the winner has a more specific path",
	match.ByService:     "the winner has a longer service",
	match.ByMethod:      "the winner is more specific about the method",
	match.ByHeaders:     "the winner matches more headers",
	match.ByQueryParams: "the winner matches more query parameters",
	match.ByCookies:     "the winner matches more cookies",
	match.ByScheme:      "the winner also matches the scheme",
	match.ByExtension:   "the winner also has an extension",
	match.ByAge:         "the winner's route is older",
	match.ByName:        "the winner's route comes first by namespace and name",
	match.ByRule:        "the winner is an earlier rule of the same route",
	match.ByMatch:       "the winner is an earlier match of the same rule",
}

// explain orders the candidates, and keeps the best fate of a match that stands
// under several hostnames or addresses.
func (list candidates) explain(l *Listener, subject string) Explanation {
	rank := func(c Candidate) int {
		rank := 2 * slices.Index(resultOrder, c.Result)
		if c.Result == Failed && c.Criterion == match.ByHostname {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(list, func(a, b Candidate) int { return rank(a) - rank(b) })

	e := Explanation{Listener: l}
	seen := map[Candidate]bool{}
	for _, c := range list {
		if id := (Candidate{Route: c.Route, Rule: c.Rule, Match: c.Match}); !seen[id] {
			seen[id] = true
			e.Candidates = append(e.Candidates, c)
		}
	}
	switch {
	case !l.Programmed:
		e.Reason = fmt.Sprintf("listener %s is not programmed, for lack of a certificate", l.Name)
	case len(list) == 0 || list[0].Result != Won:
		e.Reason = fmt.Sprintf("no rule on listener %s matches the %s", l.Name, subject)
	}
	return e
}
