package resolve

import (
	"cmp"
	"iter"
	"net/netip"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/retry"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/extend"
	"github.com/routekit/routekit/route/internal/policy"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
	"github.com/routekit/routekit/route/internal/xbackend"
	"github.com/routekit/routekit/target"
)

// Options are the caller's choices and extensions that bear on rules.
type Options struct {
	Match         match.Options
	MatchBudget   int // see match.Budget.Times
	ExternalNames bool
	Filters       map[api.GroupKind]func(api.Key, api.Object) (filter.Filter, error)
	BackendKinds  map[api.GroupKind]func(api.Key, api.Object) error
	NamedAddress  func(string) []netip.Prefix // may be nil
	// ShareHostnames keeps a GRPCRoute from taking every request of its hostnames.
	ShareHostnames bool
	Lacks          Lacks
}

// A Rule is a rule with its references resolved.
type Rule struct {
	Name string
	// A rule has Requests or Conns, and neither if a match does not compile.
	Requests []match.Pattern // one for each match
	Conns    []ConnMatch
	Filters  Filters
	Backends []Backend
	RuleSettings
	// WithPolicies lists the backends, mirrors and auth servers that a policy targets,
	// those that are XBackends, and the route itself if a policy targets that.
	WithPolicies []api.Key
}

// RuleSettings are zero for most rules.
type RuleSettings struct {
	Retry    *retry.Policy
	Timeouts *retry.Timeouts
	// Sticky reports that some backend keeps sessions.
	Sticky bool
	// Policies are those of the caller's kinds on the rule and its route.
	Policies *policy.Set
	// ExtendedMatches replace the written ones, if an extension adds to those.
	ExtendedMatches *[]match.HTTP

	// Invalid is a match, a value or a mix of filters that cannot be carried out.
	Invalid *status.Fault
	// BadMatch is the match that does not compile, counted from 1.
	BadMatch int
	// Unmatchable is set for a guard whose matches need some of these lacking features.
	// It keeps them, and a data plane gets them without the conditions that it lacks.
	Unmatchable *Lacks
	// Unresolved is any reference that does not resolve, and UnresolvedFilter one
	// that the rule must not run without.
	Unresolved, UnresolvedFilter *status.Fault
	// InvalidTLS is an invalid BackendTLSPolicy on any backend. It matters on every
	// listener but one that passes TLS through.
	InvalidTLS *status.Fault
}

// Broken returns why the rule cannot forward any traffic, or nil.
func (s *RuleSettings) Broken() *status.Fault {
	return cmp.Or(s.Invalid, s.UnresolvedFilter)
}

// A Stage resolves one route at a time.
type Stage struct {
	Options    Options
	Policies   *policy.Stage
	XBackends  *xbackend.Stage
	Extensions Extensions

	resolver resolver // kept for its memory
}

// Extensions are the caller's kinds of filters and backends. Either may be nil.
type Extensions struct {
	Filters      *extend.Kinds[Extension]
	Destinations *extend.Kinds[Destination]
}

// A resolver is at work on one rule.
type resolver struct {
	*store.Reader
	options    *Options
	policies   *policy.Stage
	xbackends  *xbackend.Stage
	extensions Extensions
	route      *spec.Route
	budget     match.Budget // for the matches of the whole route
	rule       Rule
}

// Rules yields each rule of a route with its index. Tables hold hundreds of thousands,
// so the Rule is reused, with its lists of matches, backends and keys: copy what
// must outlast the next one.
func (s *Stage) Rules(reader *store.Reader, route *spec.Route) iter.Seq2[int, *Rule] {
	return func(yield func(int, *Rule) bool) {
		r := &s.resolver
		*r = resolver{reader, &s.Options, s.Policies, s.XBackends, s.Extensions, route, match.Budget{Times: s.Options.MatchBudget, Hostnames: route.Hostnames}, r.rule}
		onRoute, targeted := s.Policies.OnRoute(reader, route.Key)
		for i := range route.RuleCount {
			written := route.Rule(i)
			r.Rule = i
			var policies *policy.Set
			if targeted {
				policies = s.Policies.OnRule(reader, onRoute, route.Key, written.Name)
			}
			if r.resolveRule(&written, policies); targeted && i == 0 {
				r.rule.WithPolicies = append(r.rule.WithPolicies, route.Key)
			}
			r.Rule = status.NoRule
			if !yield(i, &r.rule) {
				return
			}
		}
	}
}

func (r *resolver) resolveRule(written *spec.Rule, policies *policy.Set) {
	rule := &r.rule
	*rule = Rule{
		Name: written.Name, RuleSettings: RuleSettings{Retry: written.Retry, Timeouts: written.Timeouts, Policies: policies},
		Requests: rule.Requests[:0], Conns: rule.Conns[:0], Backends: rule.Backends[:0], WithPolicies: rule.WithPolicies[:0],
	}
	ownMatches := len(written.HTTP) + len(written.GRPC)
	r.extendMatches(written)
	r.compileMatches(written)
	rule.Filters = r.filters(written.Filters, false)
	r.validate("retry", written.Retry.Validate())
	r.validate("timeouts", written.Timeouts.Validate())

	var sessions *target.SessionScope
	if written.Session != nil {
		r.validate("sessionPersistence", written.Session.Validate())
		sessions = &target.SessionScope{Persistence: *written.Session, Rule: r.route.SessionIdentity(r.Rule)}
	}
	for i := range written.Backends {
		backend := r.destination(&written.Backends[i])
		if sessions != nil { // the rule's setting beats the backend's
			backend.Sessions, backend.SessionsFollowWeights = sessions, false
		}
		rule.Sticky = rule.Sticky || backend.Sessions != nil
		rule.Backends = append(rule.Backends, backend)
	}
	r.invalid(checkCompatible(written))
	if r.options.Lacks != nil {
		r.checkFeatures(written)
	}
	if rule.BadMatch > 0 && rule.ExtendedMatches != nil { // a problem points at a written match
		rule.BadMatch = (rule.BadMatch-1)%ownMatches + 1
	}
}

// invalid adds a fault that breaks the rule, if there is one.
func (r *resolver) invalid(f *status.Fault) {
	r.rule.Invalid = r.rule.Invalid.And(f)
}

// validate breaks the rule if one of its fields has an error.
func (r *resolver) validate(field string, err error) {
	r.invalid(status.FaultIn(status.UnsupportedValue, field, err))
}
