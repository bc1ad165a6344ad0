package route

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/retry"
	"github.com/routekit/routekit/target"
)

// A Rule is a compiled rule of a route.
type Rule struct {
	Route    *Route
	Index    int // in spec.rules
	Name     string
	Backends []Backend

	extras *ruleExtras // never nil
}

// ruleExtras hold what most rules lack. Those share plainRule.
type ruleExtras struct {
	chain
	ruleFaults
	retry    *retry.Policy
	timeouts *retry.Timeouts
	sticky   bool // some backend keeps sessions
}

var plainRule ruleExtras

type ruleFaults struct {
	invalid    *fault // a match, a value or a mix of filters that cannot be carried out
	unresolved *fault // any reference
	unfiltered *fault // a reference that the rule must not run without
	badMatch   int    // the match that does not compile, counted from 1
}

func (f *ruleFaults) broken() *fault {
	return cmp.Or(f.invalid, f.unfiltered)
}

// Err returns why the rule is broken, or nil. A rule with a match that does not
// compile takes no traffic. Any other broken rule keeps its matches and fails
// them. An unresolved backend does not break a rule: see [Backend.Err].
func (r *Rule) Err() error {
	if r.isZero() {
		return errNoRule
	}
	return r.extras.broken().err()
}

// Filters returns the rule's filters in order, with references resolved.
// Mirrors are not among them.
func (r *Rule) Filters() []filter.Filter {
	if r.isZero() {
		return nil
	}
	return slices.Clone(r.extras.filters)
}

// compileRules compiles each rule of a route, and returns the matches of those
// that take traffic. Unless they are kept, they last until the next route.
func (j *job) compileRules(route *Route, spec routeSpec) matches {
	all := &j.scratch
	*all = matches{requests: all.requests[:0], conns: all.conns[:0], borrowed: true}
	j.budget = match.Budget{Times: j.options.matchBudget, Hostnames: spec.hostnames}
	route.Rules = make([]Rule, spec.ruleCount)
	route.hasValid = spec.ruleCount == 0
	for i := range route.Rules {
		j.rule = i
		rule, ruleSpec := &route.Rules[i], spec.rule(i)
		*rule = Rule{Route: route, Index: i, Name: ruleSpec.name, extras: &plainRule}

		b := ruleBuilder{job: j, target: rule}
		b.addMatches(all, &ruleSpec)
		b.build(&ruleSpec)

		route.unresolved = route.unresolved.and(b.unresolved.inRule(i))
		route.invalid = route.invalid.and(b.invalid.inRule(i))
		route.hasValid = route.hasValid || b.invalid == nil
	}
	j.rule = noRule
	return *all
}

func (f *fault) inRule(i int) *fault {
	if f == nil {
		return nil
	}
	return faultf(f.reason, "rule %d: %s", i, f.message)
}

func unsupported(what string, err error) *fault {
	if err == nil {
		return nil
	}
	return faultf("UnsupportedValue", "%s: %v", what, err)
}

// A ruleBuilder compiles what a rule does, and collects its faults.
type ruleBuilder struct {
	*job
	target *Rule
	ruleFaults
}

func (b *ruleBuilder) build(spec *ruleSpec) {
	extras := ruleExtras{chain: b.chain(spec.filters, false), retry: spec.retry, timeouts: spec.timeouts}
	b.invalid = b.invalid.and(unsupported("retry", spec.retry.Validate())).and(unsupported("timeouts", spec.timeouts.Validate()))

	var sessions *target.SessionScope
	if spec.session != nil {
		b.invalid = b.invalid.and(unsupported("sessionPersistence", spec.session.Validate()))
		sessions = &target.SessionScope{Persistence: *spec.session, Rule: b.target.identity()}
	}

	b.target.Backends = make([]Backend, len(spec.backends))
	for i := range spec.backends {
		backend := &b.target.Backends[i]
		b.buildBackend(backend, &spec.backends[i], sessions)
		extras.sticky = extras.sticky || backend.extras.sessions != nil
	}
	b.invalid = b.invalid.and(checkCompatible(spec))

	extras.ruleFaults = b.ruleFaults
	if len(spec.filters) > 0 || b.ruleFaults != (ruleFaults{}) || extras.retry != nil || extras.timeouts != nil || extras.sticky {
		b.target.extras = new(extras)
	}
}

// identity names a rule in session tokens. A named rule keeps its sessions when
// it moves within its route.
func (r *Rule) identity() string {
	return fmt.Sprintf("%s/%s", r.Route.Key, cmp.Or(r.Name, "#"+strconv.Itoa(r.Index)))
}
