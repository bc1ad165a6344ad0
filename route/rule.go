package route

import (
	"slices"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/resolve"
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
	resolve.RuleSettings
}

var plainRule ruleExtras

// A chain is the filters of a listener, of a rule or of one of its backends.
type chain struct {
	filters     []filter.Filter
	mirrors     []mirror
	authServers []*Backend
	hasCORS     bool
	extensions  map[int]api.Key // the objects behind the caller's filters, by index
}

type mirror struct {
	*filter.Mirror
	backend *Backend
}

// Err returns why the rule is broken, or nil. A rule with a match that does not
// compile takes no traffic. Any other broken rule keeps its matches and fails
// them. An unresolved backend does not break a rule: see [Backend.Err].
func (r *Rule) Err() error {
	if r.isZero() {
		return errNoRule
	}
	return r.extras.Broken().Err()
}

// Filters returns the rule's filters in order, with references resolved.
// Mirrors are not among them.
func (r *Rule) Filters() []filter.Filter {
	if r.isZero() {
		return nil
	}
	return slices.Clone(r.extras.filters)
}
