package analyze

// A rule is shadowed if none of its matches wins a request on any of its listeners.
// This file runs a search for each match, and reports a rule only if all of its
// searches prove that there is no such request. A search that gives up spares it.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze/internal/value"
	"github.com/routekit/routekit/route/api"
)

// A ruleResult is what the searches have shown of a rule so far.
type ruleResult struct {
	mayWin bool
	losses []loss
}

// A loss names what takes traffic from a rule: an entry, or a more specific listener.
type loss struct {
	entry    *entry
	by       match.Criterion
	listener *route.Listener
	refused  bool // the traffic gets 400, because entry guards another reading of it
}

func (c *checker) shadowed(table *route.Table) api.Problems {
	results := map[*route.Rule]ruleResult{}
	for _, s := range c.gateways {
		for _, l := range s.Listeners() {
			for _, r := range s.competingGroups(l) {
				c.judgeRules(s, l, r, results)
			}
		}
	}
	var problems api.Problems
	for _, r := range table.Routes() {
		for i := range r.Rules {
			rule := &r.Rules[i]
			if st := results[rule]; !st.mayWin && len(st.losses) > 0 {
				problems = append(problems, warning(api.CodeShadowed, rule,
					"rule %d can never win: all its traffic goes to %s", i, describeLosses(st.losses)))
			}
		}
	}
	return problems
}

// competingGroups returns the groups of a listener's entries that are sure to
// compete. On a real Gateway that is all of them.
func (s *gatewayIndex) competingGroups(l *route.Listener) []*ranking {
	all := s.rankings[l]
	if !s.Assumed {
		return []*ranking{all}
	}
	var everywhere []*entry
	bySection := map[section][]*entry{}
	for _, e := range all.entries {
		sections := s.assumedSections(e.Value.Route)
		if sections == nil {
			everywhere = append(everywhere, e)
		}
		for _, section := range sections {
			bySection[section] = append(bySection[section], e)
		}
	}
	if len(bySection) == 0 {
		return []*ranking{all}
	}
	var competingGroups []*ranking
	for _, section := range slices.SortedFunc(maps.Keys(bySection), section.compare) {
		entries := slices.Concat(bySection[section], everywhere)
		slices.SortFunc(entries, func(a, b *entry) int { return a.rank - b.rank })
		competingGroups = append(competingGroups, &ranking{entries: slices.Compact(entries)})
	}
	return append(competingGroups, &ranking{entries: everywhere})
}

// judgeRules searches for a request that each entry of a ranking wins, and adds
// what it learns to the result of that entry's rule.
func (c *checker) judgeRules(s *gatewayIndex, l *route.Listener, r *ranking, results map[*route.Rule]ruleResult) {
	var firstBySignature map[signature]*entry
	for _, e := range r.entries {
		st := results[e.Value]
		if st.mayWin {
			continue
		}
		search := c.searchFor(s, l, r, e)
		if other := s.Listener(l.Port, search.host); hasHosts(l.Protocol) && other != l {
			st.losses = append(st.losses, loss{listener: other})
			results[e.Value] = st
			continue
		}
		p, verdict := search.run()
		if verdict == value.Found && e.conn == nil && s.refuses(l.Port, search.host, p) {
			if guard := c.guardAgainst(e, r, search.hostname); guard != nil {
				st.losses = append(st.losses, loss{entry: guard, refused: true})
				results[e.Value] = st
				continue
			}
		}
		if verdict != value.Found && (verdict != value.None || len(search.blockers) == 0) {
			// A copy loses to its original, whatever they match.
			if firstBySignature == nil {
				firstBySignature = r.firstBySignature()
			}
			if original := firstBySignature[e.signature()]; original != e {
				verdict, search.blockers = value.None, []*entry{original}
			}
		}
		st.mayWin = verdict != value.None
		for _, b := range search.blockers {
			if b.Value != e.Value {
				st.losses = append(st.losses, loss{entry: b, by: b.decidingCriterion(e)})
			}
		}
		results[e.Value] = st
	}
}

func (c *checker) searchFor(s *gatewayIndex, l *route.Listener, r *ranking, e *entry) *search {
	hostname, _ := match.IntersectHosts(e.Host, l.Hostname)
	return &search{solver: c.solver, protocol: l.Protocol, hostname: hostname, host: c.names[s].example(hostname), goals: []goal{{r, e}}}
}

// firstBySignature returns the first entry with each signature. The others never win.
func (r *ranking) firstBySignature() map[signature]*entry {
	first := make(map[signature]*entry, len(r.entries))
	for _, e := range slices.Backward(r.entries) {
		first[e.signature()] = e
	}
	return first
}

func describeLosses(losses []loss) string {
	const most = 5
	var texts []string
	seen := map[string]bool{}
	for _, l := range losses {
		if name, detail := l.describe(); !seen[name] {
			seen[name] = true
			texts = append(texts, name+" ("+detail+")")
		}
	}
	if len(texts) > most {
		texts = append(texts[:most-1], fmt.Sprintf("%d more", len(texts)-most+1))
	}
	if n := len(texts) - 1; n > 0 {
		return strings.Join(texts[:n], ", ") + " and " + texts[n]
	}
	return texts[0]
}

func (l loss) describe() (name, detail string) {
	if l.entry == nil {
		return fmt.Sprintf("listener %s of %s", l.listener.Name, l.listener.Parent), "more specific, with hostname " + l.listener.Hostname
	}
	rule := l.entry.Value
	detail = "wins by " + string(l.by)
	switch {
	case l.refused:
		detail = "a guard"
	case l.by == match.ByRule:
		detail = "comes first"
	}
	if source := &rule.Route.Object.Meta().Source; source.File != "" {
		detail = fmt.Sprintf("%s:%d, %s", source.RuleFile(rule.Index), source.RuleLine(rule.Index), detail)
	}
	if l.refused {
		return "a 400, since a backend could read it as a path of " + ruleName(rule), detail
	}
	return ruleName(rule), detail
}
