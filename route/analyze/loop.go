package analyze

// A redirect loop must pass through a match that redirects. So this file picks a few
// requests for each such match, lets hop.go follow them, and reports each loop once.

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze/internal/value"
	"github.com/routekit/routekit/route/api"
)

// maxPairs is how many pairs of redirecting matches are tried together.
const maxPairs = 4096

// A redirectingMatch is a match that redirects, and the simplest request that it takes.
type redirectingMatch struct {
	gateway  *gatewayIndex
	port     int
	search   *search
	simplest assignment
}

// loops follows redirects from a few requests for each redirecting match.
// force-ssl-redirect needs no requests of its own: it only leads to HTTPS, so it
// cannot make a loop alone.
func (c *checker) loops() api.Problems {
	var problems api.Problems
	followed, reported := map[hopKey]bool{}, map[string]bool{}
	try := func(r redirectingMatch, host string, p assignment) (loops bool) {
		loop, grows := c.follow(hop{gateway: r.gateway, port: r.port, req: requestOn(r.port, host, p)}, followed)
		if rules := loopRules(loop); loop != nil && !reported[rules] && !restsOnAssumedSection(loop) {
			reported[rules] = true
			problems = append(problems, warning(api.CodeRedirectLoop, loop[0].rule, "%s", describeLoop(loop, grows)))
		}
		return loop != nil
	}
	tryLike := func(r redirectingMatch, host string, preferred assignment) {
		s := *r.search
		if s.preferred = preferred; host != s.host && covers(s.hostname, host) {
			s.hostname, s.host = host, host
		}
		if p, verdict := s.run(); verdict == value.Found {
			try(r, s.host, p)
		}
	}

	all := c.redirectingMatches()
	for _, r := range all {
		if !try(r, r.search.host, r.simplest) {
			tryLike(r, r.search.host, append(assignment{deeperPath(r.simplest)}, r.simplest...))
		}
	}
	// A loop may need the host of one match and the path or headers of another.
	for i, r := range all {
		for k := 1; k < len(all) && k <= maxPairs/len(all); k++ {
			other := all[(i+k)%len(all)]
			tryLike(r, other.search.host, other.simplest)
		}
	}
	return problems
}

func (c *checker) redirectingMatches() (all []redirectingMatch) {
	for _, s := range c.gateways {
		for _, l := range s.Listeners() {
			for _, e := range s.rankings[l].entries {
				if !redirects(e.Value) {
					continue
				}
				search := c.searchFor(s, l, s.rankings[l], e)
				p, verdict := search.run()
				if verdict != value.Found {
					continue
				}
				winner := func(p assignment) *route.Rule { return s.Match(l.Port, new(requestOn(l.Port, search.host, p))) }
				if other := winner(p); other != e.Value {
					p, _ = search.guessForExtensions(p, []*route.Rule{e.Value, other}, func(p assignment) bool { return winner(p) == e.Value })
				}
				all = append(all, redirectingMatch{s, l.Port, search, p})
			}
		}
	}
	return all
}

// deeperPath returns a path below p's, which shows how a prefix is replaced.
func deeperPath(p assignment) attributeValue {
	v, _ := p.get(path)
	return attributeValue{path, strings.TrimSuffix(v, "/") + "/x/y"}
}

func redirects(rule *route.Rule) bool {
	filters := rule.Filters()
	for i := range rule.Backends {
		filters = append(filters, rule.Backends[i].Filters()...)
	}
	return slices.ContainsFunc(filters, func(f filter.Filter) bool {
		_, isRedirect := f.(*filter.Redirect)
		direct, isDirect := f.(*filter.DirectResponse)
		return isRedirect || isDirect && direct.Status/100 == 3
	})
}

func restsOnAssumedSection(loop []hop) bool {
	return slices.ContainsFunc(loop, func(h hop) bool { return h.gateway.assumedSections(h.rule.Route) != nil })
}

// loopRules lists a loop's rules, in the same way wherever it is entered.
func loopRules(loop []hop) string {
	var names []string
	for _, h := range loop {
		names = append(names, ruleName(h.rule))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

func describeLoop(loop []hop, grows bool) string {
	text, most := "redirects come back to their start: ", 10
	if grows {
		text, most = "redirects never end, as the URL grows: ", 3
	}
	if m := loop[0].req.Method; m != http.MethodGet {
		text += m + " "
	}
	for _, h := range loop[:min(most, len(loop))] {
		text += fmt.Sprintf("%s (%s) -> ", requestURL(&h.req), ruleName(h.rule))
	}
	if len(loop) > most {
		text += "..."
	} else {
		text += requestURL(&loop[0].req)
	}
	if headers := headerMap(&loop[0].req); headers != nil {
		text += ", with the headers " + strings.TrimPrefix(fmt.Sprintf("%q", headers), "map")
	}
	return text
}
