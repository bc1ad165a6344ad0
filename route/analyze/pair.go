package analyze

import (
	"reflect"
	"slices"
	"strings"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze/internal/value"
)

// A trial looks for the changes in the traffic of one pair.
type trial struct {
	*region
	pair    pair
	actions [2]*action
	search  *search
	shown   []string // fields that have a witness, after the backend that they are for
}

func (r *region) comparePair(p pair) {
	if r.tried[p] {
		return
	}
	r.tried[p] = true
	t := trial{region: r, pair: p}
	for side, e := range p {
		t.actions[side] = r.sites[side].actionOf(r.listeners[side], e)
	}
	var unseen []string
	if a, b := t.actions[0], t.actions[1]; a != nil && b != nil {
		unseen = a.unseen(b)
		if unseen == nil && reflect.DeepEqual(&a.visible, &b.visible) && !a.mirrors() && !b.mirrors() {
			return
		}
	}
	if t.search = r.searchFor(p); t.search == nil {
		return
	}

	side := r.subject(p)
	base, verdict := t.search.run()
	switch {
	case verdict == value.None:
		return
	case verdict == value.Undecided:
		r.giveUp(side, p[side], "its conditions and those of its rivals are too involved to compare")
		return
	case !carriesRequests(r.protocol):
		conn := base.conn(r.protocol, t.search.host)
		t.record(r.tryConn(r.port, &conn), "")
	case !t.tryRequests(base):
		r.giveUp(side, p[side], t.whyUnreached())
	}
	// Traffic that moves to another route has a witness, which says enough.
	if unseen != nil && (t.shown == nil || p[0].Value.Route.Key == p[1].Value.Route.Key) {
		r.giveUp(1, p[1], describeUnseen(unseen))
	}
}

// subject returns the side of a pair that a reviewer should look at: the one
// that changed, else the one with an extension, else the new one.
func (r *region) subject(p pair) (side int) {
	switch {
	case p[0] == nil || p[1] == nil:
		return slices.IndexFunc(p[:], func(e *entry) bool { return e != nil })
	case r.steady[p[0]] != r.steady[p[1]]:
		return slices.IndexFunc(p[:], func(e *entry) bool { return !r.steady[e] })
	case p[0].hasExtension() && !p[1].hasExtension():
		return 0
	}
	return 1
}

// record keeps a change if it shows something that the pair's others do not.
func (t *trial) record(c *Change, via string) {
	if c == nil {
		return
	}
	before := len(t.shown)
	for _, field := range c.Fields {
		followsVia := strings.HasPrefix(field, "forwarded") || strings.HasPrefix(field, "response")
		if (via == "" || followsVia) && !slices.Contains(t.shown, via+field) {
			t.shown = append(t.shown, via+field)
		}
	}
	if len(t.shown) > before {
		t.changes = append(t.changes, c)
	}
}

// tryRequests reports whether any request reached the pair in the real tables.
func (t *trial) tryRequests(base point) bool {
	wishes := t.search.wishes
	reached := t.reaches(base)
	if !reached {
		base, reached = t.search.realize(base, t.rivals(base), t.reaches)
	}
	t.try(requestOn(t.port, t.search.host, base))
	if !reached || t.actions[0] == nil || t.actions[1] == nil {
		return reached
	}
	for _, v := range variants(base, slices.Concat(t.actions[0].filters, t.actions[1].filters)) {
		t.search.wishes, t.search.avoid = slices.Concat(v.wishes, wishes, base), v.avoid
		if p, verdict := t.search.run(); verdict == value.Found {
			req := requestOn(t.port, t.search.host, p)
			if v.edit != nil {
				v.edit(&req, t.port)
			}
			t.try(req)
		}
	}
	return true
}

// try runs one request, and again for each backend that may treat it differently.
func (t *trial) try(req match.Request) {
	t.charge()
	heaviest := t.tryRequest(t.port, &req, "")
	t.record(heaviest, "")
	for _, via := range t.vias() {
		c := t.tryRequest(t.port, &req, via)
		if c != nil && (heaviest == nil || differences(&c.Old, &heaviest.Old) != nil || differences(&c.New, &heaviest.New) != nil) {
			t.record(c, via)
		}
	}
}

// vias returns the pair's backends, if any of them has filters of its own.
func (t *trial) vias() (names []string) {
	if t.actions[0] == nil || t.actions[1] == nil {
		return nil
	}
	backends := slices.Concat(t.actions[0].backends, t.actions[1].backends)
	if !slices.ContainsFunc(backends, func(b backendAction) bool { return len(b.compiled) > 0 }) {
		return nil
	}
	for _, b := range backends {
		names = append(names, b.ref.String())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// charge counts the work of running a request through the real tables, which
// may evaluate every extension.
func (t *trial) charge() {
	t.finder.Work += 8 + (len(t.rankings[0].requestTrees())+len(t.rankings[1].requestTrees()))/4
}

// rivals returns the pair's rules, and those that the real tables give p to.
func (t *trial) rivals(p point) (rules []*route.Rule) {
	req := requestOn(t.port, t.search.host, p)
	for side, e := range t.pair {
		if rules = append(rules, t.sites[side].Match(t.port, &req)); e != nil {
			rules = append(rules, e.Value)
		}
	}
	return rules
}

func (t *trial) whyUnreached() string {
	for _, s := range t.sites {
		if l := s.Listener(t.port, t.search.host); l != nil && l.Protocol != t.protocol {
			return describeUnseen([]string{"the protocol of its listener"})
		}
	}
	return "whether it takes a request depends on an extension or on the Host header"
}

// reaches reports whether the real tables give p to the pair's rules.
func (t *trial) reaches(p point) bool {
	t.charge()
	req := requestOn(t.port, t.search.host, p)
	for side, e := range t.pair {
		if rule := t.sites[side].Match(t.port, &req); e == nil && rule != nil || e != nil && rule != e.Value {
			return false
		}
	}
	return true
}
