package subroute

import (
	"cmp"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/status"
)

// Options adjust [Expand].
type Options struct {
	// AssumeRevisions takes the Service of every revision to exist, for
	// manifests that hold only part of a cluster.
	AssumeRevisions bool
}

// A Plan is what should exist for one Route. Its objects may share memory with
// those given to [Expand], so treat them as read-only.
type Plan struct {
	Route *api.KnativeRoute

	// Service is the Knative Service that stands for the Route, or nil. If it is
	// set, Route was made from it and is in no cluster, and Service owns the new
	// objects.
	Service *api.KnativeService

	// Placeholders reserve the Route's names, the main one first. Those that
	// exist are as they were given; the others point nowhere yet.
	Placeholders []*api.Service

	// HTTPRoutes serve the Route. Those that exist keep their metadata.
	HTTPRoutes []*api.HTTPRoute

	// Stale is what the Route owns and no longer wants, in the order in which
	// to delete it. A stale HTTPRoute may expose a hidden tag: never serve one.
	Stale []api.Object

	x       *expansion
	subs    []sub               // nil unless the names are valid and the Route's
	targets []api.TrafficTarget // nil unless they resolve

	unassigned *status.Fault // of its traffic
	unserved   *status.Fault // of its names and hosts
}

// fault returns why the Route gets no new HTTPRoutes, or nil.
func (p *Plan) fault() *status.Fault { return cmp.Or(p.unserved, p.unassigned) }

// Expand returns a plan for each Knative Route among objects, by namespace and
// name. A Knative Service stands for its Route, unless that Route is present.
// Expand also reads Configurations, Services, HTTPRoutes, the EndpointSlices that
// Routes and Knative Services own and, if they are there, Gateways. Their order
// does not matter.
//
// With the default domain template no two namespaces can want one host, and
// each may be expanded alone. With any other, expand them all in one call.
func Expand(objects []api.Object, settings Settings, options Options) []*Plan {
	x := &expansion{
		settings:       settings,
		options:        options,
		tagTemplate:    parseTemplate("tag-template", cmp.Or(settings.TagTemplate, defaultTagTemplate)),
		domainTemplate: parseTemplate("domain-template", cmp.Or(settings.DomainTemplate, defaultDomainTemplate)),
		objects:        make(map[api.Key]api.Object, len(objects)),
		children:       map[api.Key][]api.Object{},
	}
	for _, o := range objects {
		x.objects[o.Key()] = o
	}
	var plans []*Plan
	for key, o := range x.objects {
		switch o := o.(type) {
		case *api.KnativeRoute:
			plans = append(plans, x.newPlan(o, nil))
		case *api.KnativeService:
			if x.objects[routeKey(key.Namespace, key.Name)] == nil {
				plans = append(plans, x.newPlan(routeOf(o), o))
			}
		default:
			if ref, ok := routeRef(o); ok {
				owner := routeKey(key.Namespace, ref.Name)
				x.children[owner] = append(x.children[owner], o)
			}
		}
	}

	slices.SortFunc(plans, olderFirst)
	x.settleClaims(plans)
	for _, p := range plans {
		p.build()
	}
	slices.SortFunc(plans, func(a, b *Plan) int { return a.Route.Key().Compare(b.Route.Key()) })
	return plans
}

// An expansion is the input of one call of [Expand], indexed.
type expansion struct {
	settings                    Settings
	options                     Options
	tagTemplate, domainTemplate nameTemplate
	objects                     map[api.Key]api.Object
	children                    map[api.Key][]api.Object // by the Route that their owner reference names
}

func serviceKey(namespace, name string) api.Key {
	return api.Key{Kind: "Service", Namespace: namespace, Name: name}
}

func routeKey(namespace, name string) api.Key {
	return api.Key{Group: api.GroupKnative, Kind: "Route", Namespace: namespace, Name: name}
}

func olderFirst(a, b *Plan) int {
	m, n := &a.Route.Metadata, &b.Route.Metadata
	if m.CreationTimestamp.IsZero() != n.CreationTimestamp.IsZero() {
		return n.CreationTimestamp.Compare(m.CreationTimestamp) // the zero time goes last
	}
	return cmp.Or(
		m.CreationTimestamp.Compare(n.CreationTimestamp),
		strings.Compare(m.Namespace+"/"+m.Name, n.Namespace+"/"+n.Name),
	)
}

// newPlan does all that does not depend on other Routes.
func (x *expansion) newPlan(r *api.KnativeRoute, standIn *api.KnativeService) *Plan {
	p := &Plan{Route: r, Service: standIn, x: x}
	if !r.Metadata.DeletionTimestamp.IsZero() {
		p.unassigned = status.Faultf(status.Terminating, "the Route is being deleted")
		return p
	}
	err := checkTraffic(r.Spec.Traffic)
	if standIn != nil {
		err = cmp.Or(checkServiceTraffic(standIn.Spec.Traffic), err)
	}
	if err != nil {
		p.unassigned = status.Faultf(status.InvalidTraffic, "%v", err)
		return p
	}
	p.targets, p.unassigned = x.resolve(r)
	if p.subs, err = x.nameSubs(r); err != nil {
		p.unserved = status.Faultf(status.InvalidName, "%v", err)
		return p
	}
	for _, s := range p.subs {
		if p.fault() == nil && !s.hidden() && len(x.settings.ExternalGateways) == 0 {
			p.unserved = status.Faultf(status.NoGateway, "%s is public, and the settings name no external gateway", s)
		}
	}
	return p
}

// build fills in the exported fields, once it is settled whose names are whose.
func (p *Plan) build() {
	lost := p.unserved != nil && p.unserved.Reason == status.NotOwned
	for _, s := range p.subs {
		existing, _ := p.x.objects[serviceKey(p.Route.Metadata.Namespace, s.name)].(*api.Service)
		switch {
		case existing != nil && p.owns(existing):
			p.Placeholders = append(p.Placeholders, existing) // even if lost: it may carry a label
		case !lost:
			p.Placeholders = append(p.Placeholders, p.newPlaceholder(s))
		}
	}
	switch {
	case p.fault() == nil:
		p.HTTPRoutes = p.newHTTPRoutes()
	case !lost:
		p.HTTPRoutes = p.harmlessHTTPRoutes()
	}
	p.Stale = p.stale()
	if lost {
		p.subs = nil
	}
}

// owned returns the objects of type T that the Route owns, by name.
func owned[T api.Object](p *Plan) []T {
	var found []T
	for _, o := range p.x.children[p.Route.Key()] {
		if t, ok := o.(T); ok && p.owns(o) {
			found = append(found, t)
		}
	}
	slices.SortFunc(found, func(a, b T) int { return a.Key().Compare(b.Key()) })
	return found
}

// wants reports whether the Route may have a sub-route of this name. It cannot
// tell while its names are invalid, and then gives up none.
func (p *Plan) wants(name string) bool {
	return p.subs == nil || slices.ContainsFunc(p.subs, func(s sub) bool { return s.name == name })
}

// stale lists placeholders last, so that a name is free only once nothing uses it.
func (p *Plan) stale() []api.Object {
	var stale []api.Object
	wanted := map[api.Key]bool{}
	for _, h := range p.HTTPRoutes {
		wanted[h.Key()] = true
	}
	for _, h := range owned[*api.HTTPRoute](p) {
		if !wanted[h.Key()] {
			stale = append(stale, h)
		}
	}
	for _, slice := range owned[*api.EndpointSlice](p) {
		if !p.wants(slice.Metadata.Labels[serviceNameLabel]) {
			stale = append(stale, slice)
		}
	}
	for _, service := range owned[*api.Service](p) {
		if !p.wants(service.Metadata.Name) {
			stale = append(stale, service)
		}
	}
	return stale
}

// childMeta returns the metadata of a new object of the Route's.
func (p *Plan) childMeta(name string) api.ObjectMeta {
	m := &p.Route.Metadata
	owner := controllerRef("Route", m)
	if p.Service != nil {
		owner = controllerRef("Service", &p.Service.Metadata)
	}
	return api.ObjectMeta{
		Name:            name,
		Namespace:       m.Namespace,
		Labels:          map[string]string{"serving.knative.dev/route": m.Name},
		OwnerReferences: []api.OwnerRef{owner},
		Source:          api.Source{File: m.Source.File, Line: m.Source.Line},
	}
}
