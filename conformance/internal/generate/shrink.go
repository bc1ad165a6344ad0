package generate

import (
	"slices"
	"time"

	"github.com/routekit/routekit/conformance/internal/reference"
)

// Shrink takes away from g and t, one part at a time, whatever fails stays
// true without. Fails looks at g and t, which are valid whenever it is called.
func Shrink(g *reference.Gateway, t *reference.Traffic, fails func() bool) {
	s := &shrinker{changed: true, fails: func() bool {
		return !slices.ContainsFunc(g.Routes, func(r reference.Route) bool { return !rulesFit(r) }) && fails()
	}}
	for s.changed {
		s.changed = false
		drop(s, &g.Routes, 0)
		drop(s, &g.Listeners, 1)
		for i := range g.Routes {
			s.route(&g.Routes[i])
		}
		for i := range g.Listeners {
			zero(s, &g.Listeners[i].AllNamespaces)
		}
		if len(g.Listeners) == 1 { // else two could end up alike
			zero(s, &g.Listeners[0].Hostname)
		}
		drop(s, &t.Headers, 0)
		zero(s, &t.Query)
		if t.Path != "" && !t.GRPC {
			set(s, &t.Path, "/")
			set(s, &t.Method, "GET")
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
	zero(s, &r.Section)
	set(s, &r.Namespace, "default")
	if !r.Created.IsZero() { // whether it has a timestamp is a matter of scope
		set(s, &r.Created, time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC))
	}
	for i := range r.Rules {
		rule := &r.Rules[i]
		drop(s, &rule.Matches, 0)
		for j := range rule.Matches {
			s.match(&rule.Matches[j])
		}
	}
}

func (s *shrinker) match(m *reference.Match) {
	if m.Path.Value != "" {
		try(s, &m.Path, reference.Field{})
	}
	zero(s, &m.Method)
	zero(s, &m.Call)
	zero(s, &m.Scheme)
	zero(s, &m.Unless)
	drop(s, &m.Headers, 0)
	drop(s, &m.QueryParams, 0)
	drop(s, &m.Cookies, 0)
	drop(s, &m.Sources, 0)
	drop(s, &m.Destinations, 0)
}

// try puts v in *p, and leaves it there if the case still fails.
func try[T any](s *shrinker, p *T, v T) {
	old := *p
	if *p = v; s.fails() {
		s.changed = true
	} else {
		*p = old
	}
}

func set[T comparable](s *shrinker, p *T, v T) {
	if *p != v {
		try(s, p, v)
	}
}

func zero[T comparable](s *shrinker, p *T) { set(s, p, *new(T)) }

// drop tries the list without each element, but keeps at least keep.
func drop[T any](s *shrinker, list *[]T, keep int) {
	for i := len(*list) - 1; i >= 0 && len(*list) > keep; i-- {
		try(s, list, slices.Delete(slices.Clone(*list), i, i+1))
	}
}
