package route

// A guard is a rule that keeps requests from a backend. A client could walk
// around one by spelling a path so that the gateway gives it to another rule,
// while the backend reads it as the guarded path: "/admin%2Fusers" is not under
// the prefix "/admin" until someone decodes it. This file finds such requests.
//
// A listener's filters see every request, but may judge it by its path, and nothing
// says which paths they tell apart. So on such a listener every rule is a guard. The
// path that is checked is the one that they leave, since that is what a backend reads.

import (
	"fmt"
	"slices"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/internal/policy"
)

// checkReadings returns an error if a guard other than winner would take the
// request under another reading of its path, which is in normal form.
func (g *Gateway) checkReadings(l *Listener, winner *Rule, req *match.Request) error {
	if g.ambiguousPaths {
		return nil
	}
	readings, err := match.Options{KeepSlashes: g.keepSlashes}.Readings(req.Path)
	if err != nil || len(readings) == 0 {
		return err
	}
	// A preflight that winner forwards arrives as an OPTIONS request, so the
	// guards of that method count as well as those of the one that it announces.
	methods := []string{req.Method}
	if announced, ok := filter.Preflight(req); ok {
		methods = []string{announced, req.Method}
	}
	var forms []match.Request
	for _, reading := range readings {
		for _, method := range methods {
			form := *req
			form.Path, form.Method = reading, method
			forms = append(forms, form)
		}
	}
	rivals, err := l.requests.MatchAll(forms)
	for i, rival := range rivals {
		guard := rival.guard()
		if guard == "" && rival != nil {
			guard = l.policyGuard(rival)
		}
		if guard == "" && rival != nil && l.Guards() {
			guard = "the filters of listener " + l.Name
		}
		if guard != "" && rival != winner && (forms[i].Method == req.Method || rival.answersPreflights()) {
			return fmt.Errorf("a backend might read the path %.200q as %.200q, which rule %d of %s guards with %s",
				req.Path, forms[i].Path, rival.Index, rival.Route.Key, guard)
		}
	}
	return err
}

// Guards reports whether the rule keeps requests from backends: it or one of its
// backends has an ExternalAuth filter or one whose [filter.Description] says so, it
// gives a direct response, or it is broken. On a listener, a policy that is invalid or
// is such a filter makes a guard of it too.
// A request gets 400 if one rule takes its path as it is written, and another that
// guards would take one of the path's [match.Options.Readings]. See also
// [Listener.Guards].
func (r *Rule) Guards() bool { return r.guard() != "" }

// guard says how a rule keeps requests from backends. It is "" if the rule does
// not, or is nil.
func (r *Rule) guard() string {
	switch {
	case r.isZero():
		return ""
	case r.hasFilter(isFilter[*filter.ExternalAuth]):
		return "ExternalAuth"
	case r.hasFilter(isFilter[*filter.DirectResponse]):
		return "a direct response"
	case r.hasFilter(policy.Guards):
		return "a filter"
	case r.Err() != nil: // what it lacks may well be a check
		return "an answer of 500, since it is broken"
	}
	return ""
}

// policyGuard names a policy that keeps requests from a rule's backends, or is "".
func (l *Listener) policyGuard(r *Rule) string {
	guard := l.policiesOn(r, nil).Guards()
	for i := 0; guard == "" && i < len(r.Backends); i++ {
		guard = l.policiesOn(r, &r.Backends[i]).Guards()
	}
	return guard
}

// hasFilter reports whether the rule or any of its backends has such a filter.
func (r *Rule) hasFilter(is func(filter.Filter) bool) bool {
	return slices.ContainsFunc(r.extras.filters, is) ||
		slices.ContainsFunc(r.Backends, func(b Backend) bool { return slices.ContainsFunc(b.extras.filters, is) })
}

func isFilter[F filter.Filter](f filter.Filter) bool {
	_, ok := f.(F)
	return ok
}
