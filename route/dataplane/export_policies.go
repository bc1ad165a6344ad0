package dataplane

// A translator needs the policies of its own kinds for each rule on each listener, and
// people want to know where one comes from. This file copies both from the table.

import (
	"reflect"
	"slices"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
)

// policies exports the effective policies of a path, except those that are inherited
// unchanged. The backend may be nil.
func (b *builder) policies(r *route.Rule, backend *route.Backend, inherited []Policy) (all []Policy) {
	for _, p := range b.listener.Policies(r, backend) {
		out := Policy{Kind: spec.KindName(api.Key{Group: p.Kind.Group, Kind: p.Kind.Kind}), Summary: p.Summary, Broken: errorText(p.Err)}
		for _, s := range p.Sources {
			out.Sources = append(out.Sources, PolicySource{s.Policy.String(), s.Target.String(), s.Section, s.Overrides, string(s.Settings)})
		}
		if !slices.ContainsFunc(inherited, func(q Policy) bool { return reflect.DeepEqual(q, out) }) {
			all = append(all, out)
		}
	}
	return all
}
