package expand

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/store"
	"github.com/routekit/routekit/route/subroute"
)

// Knative Routes compete for names and hosts, so they are expanded in groups. With
// Knative's default domain template each host holds its Route's namespace, and each
// namespace is a group. With any other template, all Routes are one group.

// Everywhere is the group of all namespaces.
const Everywhere = "*"

const defaultDomainTemplate = "{{.Name}}.{{.Namespace}}.{{.Domain}}"

// A Stage keeps the routes of a store up to date with its objects.
type Stage struct {
	store       *store.Store
	withKnative *incr.Index[struct{}, string] // the namespaces that have Knative's objects
	byNamespace *incr.Index[string, api.Key]

	groups     map[string]group
	replacedBy map[api.Key]string // the group that generates or hides each route
}

type group struct {
	plans  []*subroute.Plan
	routes map[api.Key]api.Object // a nil hides a stale route
}

// NewStage returns a stage that passes each of the caller's routes on from now on.
func NewStage(objects *store.Store) *Stage {
	s := &Stage{store: objects, groups: map[string]group{}, replacedBy: map[api.Key]string{}}
	s.withKnative = incr.NewIndex(&objects.Objects, func(object api.Object, add func(struct{}, string)) {
		if isKnative(object) {
			add(struct{}{}, object.Meta().Namespace)
		}
	}, strings.Compare)
	s.byNamespace = incr.NewIndex(&objects.Objects, func(object api.Object, add func(string, api.Key)) {
		add(object.Meta().Namespace, object.Key())
	}, api.Key.Compare)
	objects.Objects.Observe(func(key api.Key, old, current api.Object) {
		if _, isReplaced := s.replacedBy[key]; !isReplaced && (spec.IsRoute(old) || spec.IsRoute(current)) {
			objects.Routes.Set(key, routeOrNil(current))
		}
	})
	return s
}

func isKnative(object api.Object) bool {
	switch object.(type) {
	case *api.KnativeRoute, *api.KnativeService:
		return true
	}
	return false
}

func routeOrNil(object api.Object) api.Object {
	if spec.IsRoute(object) {
		return object
	}
	return nil
}

// Plans returns the result of the last expansion of a group.
func (s *Stage) Plans(name string) []*subroute.Plan { return s.groups[name].plans }

// Expand generates the HTTPRoutes of a group, which is a namespace or [Everywhere].
// A group that the settings do not call for has none.
func (s *Stage) Expand(r *store.Reader, name string) {
	old, next := s.groups[name], group{s.plan(r, name), map[api.Key]api.Object{}}
	for _, plan := range next.plans {
		for _, stale := range plan.Stale {
			if _, ok := stale.(*api.HTTPRoute); ok {
				next.routes[stale.Key()] = nil
			}
		}
	}
	for _, plan := range next.plans {
		for _, route := range plan.HTTPRoutes {
			next.routes[route.Key()] = route
		}
	}

	for key := range old.routes {
		if _, stays := next.routes[key]; !stays && s.replacedBy[key] == name {
			delete(s.replacedBy, key)
			s.store.Routes.Set(key, routeOrNil(r.Get(key)))
		}
	}
	for key, route := range next.routes {
		if s.replacedBy[key] = name; !incr.DeepEqual(route, old.routes[key]) || route == nil {
			s.store.Routes.Set(key, route)
		}
	}
	if s.groups[name] = next; len(next.plans) == 0 {
		delete(s.groups, name)
	}
}

func (s *Stage) plan(r *store.Reader, name string) []*subroute.Plan {
	settings, problems := subroute.ReadSettings(s.objectsIn(r, subroute.SettingsNamespace), yaml.Unmarshal)
	isolated := settings.DomainTemplate == "" || settings.DomainTemplate == defaultDomainTemplate
	if isolated == (name == Everywhere) {
		return nil
	}
	namespaces := []string{name}
	if name == Everywhere {
		namespaces = s.withKnative.All(r.Task, struct{}{})
	}
	var objects []api.Object
	for _, namespace := range namespaces {
		objects = append(objects, s.objectsIn(r, namespace)...)
	}
	if !slices.ContainsFunc(objects, isKnative) {
		r.Task.Forget() // the next Knative Route schedules its groups
		return nil
	}
	r.Notes.Warnings = problems
	return subroute.Expand(objects, settings, subroute.Options{AssumeRevisions: r.AssumesMissing()})
}

func (s *Stage) objectsIn(r *store.Reader, namespace string) (objects []api.Object) {
	for _, key := range s.byNamespace.All(r.Task, namespace) {
		objects = append(objects, r.Get(key))
	}
	return objects
}
