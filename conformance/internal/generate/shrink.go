package generate

import (
	"reflect"
	"slices"
	"time"

	"github.com/routekit/routekit/conformance/internal/reference"
)

// Shrink simplifies g and t in place, one part at a time, for as long as fails
// still reports true of them. They are valid whenever it is called.
func Shrink(g *reference.Gateway, t *reference.Traffic, fails func() bool) {
	s := &shrinker{changed: true, fails: func() bool {
		return !slices.ContainsFunc(g.Routes, func(r reference.Route) bool { return !rulesFit(r) }) && fails()
	}}
	for s.changed {
		s.changed = false
		drop(s, &g.Routes, 0)
		drop(s, &g.Listeners, 1)
		for _, edit := range simplifications {
			s.everyMatch(g, edit)
		}
		for i := range g.Routes {
			s.route(&g.Routes[i])
		}
		for i := range g.Listeners {
			try(s, &g.Listeners[i].AllNamespaces, false)
		}
		if len(g.Listeners) == 1 { // else two could end up alike
			try(s, &g.Listeners[0].Hostname, "")
			s.plaintext(&g.Listeners[0], t)
		}
		drop(s, &t.Headers, 0)
		try(s, &t.Query, "")
		if t.Path != "" && !t.GRPC {
			try(s, &t.Path, "/")
			try(s, &t.Method, "GET")
		}
	}
}

type shrinker struct {
	fails   func() bool
	changed bool
}

func (s *shrinker) route(r *reference.Route) {
	drop(s, &r.Rules, 1)
	if r.Kind == "TLSRoute" {
		drop(s, &r.Hostnames, 1)
	} else {
		drop(s, &r.Hostnames, 0)
	}
	try(s, &r.Section, "")
	try(s, &r.Namespace, "default")
	if !r.Created.IsZero() { // whether it has a timestamp is a matter of scope
		try(s, &r.Created, time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC))
	}
	for i := range r.Rules {
		rule := &r.Rules[i]
		try(s, &rule.Guarded, false)
		drop(s, &rule.Matches, 0)
		for j := range rule.Matches {
			s.match(&rule.Matches[j])
		}
	}
}

// plaintext tries HTTP for HTTPS, which saves a certificate.
func (s *shrinker) plaintext(l *reference.Listener, t *reference.Traffic) {
	if l.Protocol != "HTTPS" || t.Protocol != "HTTPS" {
		return
	}
	oldListener, oldTraffic := *l, *t
	l.Protocol, l.Port = "HTTP", ports["HTTP"]
	t.Protocol, t.Port, t.SNI = l.Protocol, l.Port, ""
	if s.fails() {
		s.changed = true
	} else {
		*l, *t = oldListener, oldTraffic
	}
}

var simplifications = []condition{
	func(m *reference.Match) { m.Path, m.Call = reference.Field{}, reference.Call{} },
	func(m *reference.Match) { m.Method = "" },
	func(m *reference.Match) { m.Headers = nil },
	func(m *reference.Match) { m.QueryParams = nil },
	func(m *reference.Match) { m.Cookies = nil },
	func(m *reference.Match) { m.Scheme = "" },
	func(m *reference.Match) { m.Unless = reference.Header{} },
	func(m *reference.Match) { m.Sources = nil },
	func(m *reference.Match) { m.Destinations = nil },
}

// everyMatch tries an edit on all matches at once. A fault in breaking ties
// goes away if only one of the tied matches loses a condition.
func (s *shrinker) everyMatch(g *reference.Gateway, edit condition) {
	routes := slices.Clone(g.Routes)
	for i := range routes {
		rules := slices.Clone(routes[i].Rules)
		for j := range rules {
			rules[j].Matches = slices.Clone(rules[j].Matches)
			for k := range rules[j].Matches {
				edit(&rules[j].Matches[k])
			}
		}
		routes[i].Rules = rules
	}
	try(s, &g.Routes, routes)
}

func (s *shrinker) match(m *reference.Match) {
	for _, edit := range simplifications {
		simpler := *m
		edit(&simpler)
		try(s, m, simpler)
	}
	drop(s, &m.Headers, 0)
	drop(s, &m.QueryParams, 0)
	drop(s, &m.Cookies, 0)
	drop(s, &m.Sources, 0)
	drop(s, &m.Destinations, 0)
}

// try puts v in *p, and leaves it there if the case still fails.
func try[T any](s *shrinker, p *T, v T) {
	old := *p
	if reflect.DeepEqual(old, v) {
		return
	}
	if *p = v; s.fails() {
		s.changed = true
	} else {
		*p = old
	}
}

// drop tries the list without each element, but keeps at least keep.
func drop[T any](s *shrinker, list *[]T, keep int) {
	for i := len(*list) - 1; i >= 0 && len(*list) > keep; i-- {
		try(s, list, slices.Delete(slices.Clone(*list), i, i+1))
	}
}
