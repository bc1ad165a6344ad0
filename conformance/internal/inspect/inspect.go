package inspect

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/routekit/routekit/match/expr"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// Compile compiles with CEL on and, unless strict, assumes what is missing.
func Compile(objects []api.Object, strict bool, more ...route.Option) *route.Table {
	options := []route.Option{route.WithMatcher("CEL", expr.Compile)}
	if !strict {
		options = append(options, route.AssumeMissing())
	}
	return route.Compile(objects, append(options, more...)...)
}

// ErrSeveralGateways reports that a Gateway must be named.
var ErrSeveralGateways = errors.New("there are several Gateways")

// Gateway returns the Gateway named "namespace/name", or for "" the only one.
//
// Nobody should have to name a Gateway that they never wrote. So those that were
// assumed count only if there is no other, and need a name only if ruleOf gives
// the traffic in question to different rules. With a name, ruleOf may be nil.
func Gateway(t *route.Table, name string, ruleOf func(*route.Gateway) *route.Rule) (*route.Gateway, error) {
	if namespace, rest, _ := strings.Cut(name, "/"); name != "" && t.Gateway(namespace, rest) != nil {
		return t.Gateway(namespace, rest), nil
	}
	all := t.Gateways()
	written := slices.DeleteFunc(slices.Clone(all), func(g *route.Gateway) bool { return g.Assumed })
	switch {
	case len(all) == 0:
		return nil, errors.New("there is no Gateway: the manifests hold none, and none was assumed from a route's parentRefs")
	case name != "":
		return nil, fmt.Errorf("there is no Gateway %s, only %s", name, Names(all))
	case len(written) == 1:
		return written[0], nil
	case len(written) == 0:
		serving := slices.DeleteFunc(slices.Clone(all), func(g *route.Gateway) bool { return ruleOf(g) == nil })
		if !slices.ContainsFunc(serving, func(g *route.Gateway) bool { return ruleOf(g) != ruleOf(serving[0]) }) {
			return append(serving, all[0])[0], nil
		}
	}
	return nil, fmt.Errorf("%w, so name one: %s", ErrSeveralGateways, Names(all))
}

// Name returns "namespace/name".
func Name(g *route.Gateway) string { return g.Namespace + "/" + g.Name }

// Names lists the first few Gateways.
func Names(gateways []*route.Gateway) string {
	const most = 20
	var names []string
	for _, g := range gateways[:min(len(gateways), most)] {
		names = append(names, Name(g))
	}
	if len(gateways) > most {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}

// Key returns the key for "Kind/namespace/name" or "Kind/name", of a kind that
// has a status.
func Key(name string) api.Key {
	key := api.Key{Group: api.GroupGateway}
	key.Kind, key.Name, _ = strings.Cut(name, "/")
	if namespace, rest, ok := strings.Cut(key.Name, "/"); ok {
		key.Namespace, key.Name = namespace, rest
	}
	switch {
	case key.Kind == "Route":
		key.Group = api.GroupKnative
	case strings.HasPrefix(key.Kind, "X"):
		key.Group = api.GroupExperimental
	}
	return key
}

// Rule returns the rule that an outcome names, or nil if t has none such.
func Rule(t *route.Table, o *route.Outcome) *route.Rule {
	if o == nil || o.Rule == nil {
		return nil
	}
	r := t.Route(Key(o.Route))
	if r == nil || *o.Rule < 0 || *o.Rule >= len(r.Rules) {
		return nil
	}
	return &r.Rules[*o.Rule]
}

// ParentRefs returns those of a route, and nil for any other object.
func ParentRefs(object api.Object) []api.ParentRef {
	switch r := object.(type) {
	case *api.HTTPRoute:
		return r.Spec.ParentRefs
	case *api.GRPCRoute:
		return r.Spec.ParentRefs
	case *api.TLSRoute:
		return r.Spec.ParentRefs
	case *api.TCPRoute:
		return r.Spec.ParentRefs
	case *api.UDPRoute:
		return r.Spec.ParentRefs
	}
	return nil
}
