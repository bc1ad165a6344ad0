package route

import (
	"reflect"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/subroute"
)

// subroutes is the expansion of the Knative Routes among a Compiler's objects.
// A domain template can make any two of them want one host, so they are expanded
// together, under the zero key.
type subroutes struct {
	plans []*subroute.Plan
	// generated overrides the caller's HTTPRoutes. A nil hides a stale one.
	generated map[api.Key]api.Object
}

// touchSubroutes schedules an expansion if a change to key may bear on it.
func (c *Compiler) touchSubroutes(key api.Key) {
	_, nearRoute := c.lists[fact{namespaceKey(key.Namespace), subroutesIn}]
	global := key.Namespace == subroute.SettingsNamespace || isGateway(key)
	if nearRoute || key.Group == api.GroupKnative || global && len(c.subroutes.plans) > 0 {
		c.schedule(expandStage, api.Key{})
	}
}

func (j *job) expandSubroutes() {
	old := j.subroutes
	objects := slices.Collect(j.objects.Values())
	settings, problems := subroute.ReadSettings(objects, yaml.Unmarshal)
	next := subroutes{
		plans:     subroute.Expand(objects, settings, subroute.Options{AssumeRevisions: j.options.assume}),
		generated: map[api.Key]api.Object{},
	}
	if len(next.plans) > 0 {
		j.notes.warnings = problems
	}
	for _, plan := range next.plans {
		for _, stale := range plan.Stale {
			if _, ok := stale.(*api.HTTPRoute); ok {
				next.generated[stale.Key()] = nil
			}
		}
	}
	for _, plan := range next.plans {
		for _, route := range plan.HTTPRoutes {
			next.generated[route.Key()] = route
		}
	}

	before := map[api.Key]api.Object{}
	for _, generated := range []map[api.Key]api.Object{old.generated, next.generated} {
		for key := range generated {
			before[key] = j.object(key)
		}
	}
	j.subroutes = next
	for key, was := range before {
		if is := j.object(key); !reflect.DeepEqual(was, is) {
			j.replace(key, was, is)
		}
	}
	for _, plan := range old.plans {
		j.report(plan.Route.Key(), nil, nil)
	}
	j.schedule(subrouteStatusStage, api.Key{})
}

func (j *job) reportSubroutes() {
	observed := func(key api.Key) api.Status {
		j.read(fact{key, verdict})
		return j.draft.Status(key)
	}
	for _, plan := range j.subroutes.plans {
		j.report(plan.Route.Key(), plan.Route, plan.Status(observed))
	}
}
