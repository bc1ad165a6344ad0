package route

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
)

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
	Dropped  Result = "dropped"  // its rule does not compile, or the listener refused its route

	// Ambiguous stands in the winner's place when the request gets 400, because
	// another reading of its path would be won by a rule that guards.
	Ambiguous Result = "ambiguous"
)

var resultOrder = []Result{Won, Lost, Failed, Isolated, Dropped}

func newCandidate(rule *Rule, matchIndex int, hostname, pattern string) Candidate {
	source := &rule.Route.Object.Meta().Source
	return Candidate{
		Route: rule.Route.String(), Rule: rule.Index, Match: matchIndex, Hostname: hostname, Pattern: pattern,
		File: source.RuleFile(rule.Index), Line: source.MatchLine(rule.Index, matchIndex),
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
	return strings.Join(spec.OrDefault(parts, []string{"any address"}), " ")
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

// An excludedRoute names a listener's parent, yet is missing from the listener's tree:
// as a whole, or with the rules that do not compile. That is often the answer to
// "why does my rule not get this request?", so it is kept for Explain.
type excludedRoute struct {
	route     *Route
	hostnames []spec.Hostname
	refused   *status.Fault // nil if only rules are missing
	entries   entries
}

func (l *Listener) excludedRoutes() []*excludedRoute {
	return slices.SortedFunc(l.excluded.Values(), func(a, b *excludedRoute) int { return a.route.Compare(b.route.Key) })
}

// addDroppedRules adds the rules of a route for this host that do not compile.
func (list *candidates) addDroppedRules(a *excludedRoute, host string) {
	i := slices.IndexFunc(a.hostnames, func(h spec.Hostname) bool { return spec.Covers(h.Own, host) })
	if i < 0 {
		return
	}
	for r := range a.route.Rules {
		if rule := &a.route.Rules[r]; rule.extras.BadMatch > 0 {
			c := newCandidate(rule, rule.extras.BadMatch-1, a.hostnames[i].Own, "a match that does not compile")
			c.Result, c.Reason = Dropped, rule.extras.Invalid.Message
			*list = append(*list, c)
		}
	}
}

// addRefused adds a match of a route that the listener refused, if it holds.
func (list *candidates) addRefused(c Candidate, a *excludedRoute, mismatch *match.Mismatch) {
	if a.refused != nil && mismatch == nil {
		c.Result, c.Reason = Dropped, a.refused.Message
		*list = append(*list, c)
	}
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
func (list candidates) explain(l *Listener) Explanation {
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
	return e
}
