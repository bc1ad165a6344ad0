package analyze

// This file is the entry to the checks of one table. It indexes each Gateway once,
// and then looks for shadowed rules (shadow.go) and redirect loops (loop.go).

import (
	"fmt"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// Check returns warnings about a table, in a stable order.
//
// [api.CodeShadowed] is for a rule that wins on none of its listeners. The
// message names the rules, or the listeners, that between them take its traffic.
// It may also name a guard because of which that traffic gets 400.
//
// [api.CodeRedirectLoop] is for redirects that never end, and the message has
// the requests. A redirect to another host, or to another Gateway, is followed
// only if a listener or a route there names the host.
func Check(table *route.Table) api.Problems {
	c := newChecker(table)
	return append(c.shadowed(table), c.loops()...)
}

func newChecker(table *route.Table) *checker {
	c := &checker{solver: newSolver(), names: map[*gatewayIndex]hostnames{}}
	for _, g := range table.Gateways() {
		names := hostnames{}
		s := newGatewayIndex(g, names)
		c.gateways, c.names[s] = append(c.gateways, s), names
	}
	return c
}

type checker struct {
	*solver
	gateways []*gatewayIndex
	names    map[*gatewayIndex]hostnames
}

func warning(code api.Code, rule *route.Rule, format string, args ...any) api.Problem {
	source := &rule.Route.Object.Meta().Source
	return api.Problem{
		Severity: api.SeverityWarning, Code: code, Message: fmt.Sprintf(format, args...),
		Object: rule.Route.String(), Rule: new(rule.Index), File: source.RuleFile(rule.Index), Line: source.RuleLine(rule.Index),
	}
}

// ruleName returns text such as "HTTPRoute/default/shop rule 0".
func ruleName(rule *route.Rule) string {
	return fmt.Sprintf("%s rule %d", rule.Route.Key, rule.Index)
}
