package expand

import (
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/store"
	"github.com/routekit/routekit/route/subroute"
)

// A Stage keeps the routes of a store up to date with its objects.
type Stage struct {
	// Plans are the result of the last call of Expand.
	Plans []*subroute.Plan

	store       *store.Store
	withKnative *incr.Index[struct{}, string] // the namespaces that have Knative's objects
	byNamespace *incr.Index[string, api.Key]
	generated   map[api.Key]api.Object // a nil hides a stale route
}

// NewStage returns a stage that passes each of the caller's routes on from now on.
func NewStage(objects *store.Store) *Stage {
	s := &Stage{store: objects}
	s.withKnative = incr.NewIndex(&objects.Objects, func(object api.Object, add func(struct{}, string)) {
		if key := object.Key(); key.Group == api.GroupKnative {
			add(struct{}{}, key.Namespace)
		}
	}, strings.Compare)
	s.byNamespace = incr.NewIndex(&objects.Objects, func(object api.Object, add func(string, api.Key)) {
		add(object.Meta().Namespace, object.Key())
	}, api.Key.Compare)
	objects.Objects.Observe(func(key api.Key, old, current api.Object) {
		if _, isReplaced := s.generated[key]; !isReplaced && (spec.IsRoute(old) || spec.IsRoute(current)) {
			objects.Routes.Set(key, routeOrNil(current))
		}
	})
	return s
}

func routeOrNil(object api.Object) api.Object {
	if spec.IsRoute(object) {
		return object
	}
	return nil
}

// Expand generates the HTTPRoutes of all Knative Routes. A domain template can make
// any two of them want one host, so they are expanded together.
func (s *Stage) Expand(r *store.Reader) {
	s.Plans = s.plan(r)
	generated := map[api.Key]api.Object{}
	for _, plan := range s.Plans {
		for _, stale := range plan.Stale {
			if _, ok := stale.(*api.HTTPRoute); ok {
				generated[stale.Key()] = nil
			}
		}
	}
	for _, plan := range s.Plans {
		for _, route := range plan.HTTPRoutes {
			generated[route.Key()] = route
		}
	}

	for _, key := range slices.Concat(slices.Collect(maps.Keys(s.generated)), slices.Collect(maps.Keys(generated))) {
		route, ok := generated[key]
		if !ok {
			route = routeOrNil(r.Get(key))
		}
		if !incr.DeepEqual(route, s.store.Routes.Peek(key)) {
			s.store.Routes.Set(key, route)
		}
	}
	s.generated = generated
}

func (s *Stage) plan(r *store.Reader) []*subroute.Plan {
	namespaces := s.withKnative.All(r.Task, struct{}{})
	if len(namespaces) == 0 {
		return nil
	}
	objects := s.objectsIn(r, subroute.SettingsNamespace)
	settings, problems := subroute.ReadSettings(objects, yaml.Unmarshal)
	for _, namespace := range namespaces {
		if namespace != subroute.SettingsNamespace {
			objects = append(objects, s.objectsIn(r, namespace)...)
		}
	}
	for _, g := range slices.Concat(settings.LocalGateways, settings.ExternalGateways) {
		if gateway := r.Get(spec.GatewayKey(g.Namespace, g.Name)); gateway != nil {
			objects = append(objects, gateway)
		}
	}
	plans := subroute.Expand(objects, settings, subroute.Options{AssumeRevisions: r.AssumesMissing()})
	if len(plans) > 0 {
		r.Notes.Warnings = problems
	}
	return plans
}

func (s *Stage) objectsIn(r *store.Reader, namespace string) (objects []api.Object) {
	for _, key := range s.byNamespace.All(r.Task, namespace) {
		objects = append(objects, r.Get(key))
	}
	return objects
}
