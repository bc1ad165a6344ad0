package route

import (
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/attach"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/policy"
	"github.com/routekit/routekit/route/internal/store"
)

// This file has the tasks of policies. Those on routes and backends reach the table
// through a route's task. Those above routes are put on listeners here.

func (p *pipeline) newPolicyStage() *policy.Stage {
	o := &p.options
	s := policy.NewStage(policy.Options{
		Kinds: o.policyKinds, Controller: p.controller(), OnlyUsedTargets: o.listeners.Controller != "",
		IsBackendKind: func(kind api.GroupKind) bool {
			return o.rules.BackendKinds[kind] != nil || o.destinationKinds[kind] != nil
		},
		GatewayOf: func(r *store.Reader, key api.Key) (api.Key, bool) {
			if parent := p.attach.Parents.Get(r.Task, key); parent != nil {
				return parent.Gateway, true
			}
			return api.Key{}, false
		},
		ClassOf: incr.NewMemo(&p.engine, func(t *incr.Task, gateway api.Key) api.Key {
			return policy.ClassOf(new(p.store.Reader(t)), gateway)
		}).Get,
		Route: func(r *store.Reader, key api.Key) api.Object { return p.store.Routes.Get(r.Task, key) },
	})
	s.ObservePaths(p.stages.policyFates.Schedule)
	return s
}

func (p *pipeline) compilePolicy(r *store.Reader, key api.Key) {
	if compiled := p.policies.Compile(r, p.store.Objects.Peek(key)); compiled != nil {
		p.compiledPolicies[key] = compiled
		p.policies.Effects.Set(key, compiled.Effect)
	} else {
		delete(p.compiledPolicies, key)
		p.policies.Effects.Set(key, nil)
	}
	p.stages.policyStatus.Schedule(key)
}

// inheritPolicies finds the policies on the listeners of a Gateway or ListenerSet.
func (p *pipeline) inheritPolicies(r *store.Reader, key api.Key) {
	parent := policy.Parent{Key: key}
	if admitting := p.attach.Parents.Peek(key); admitting != nil {
		parent.Gateway = admitting.Gateway
		for _, l := range admitting.Listeners {
			parent.Listeners = append(parent.Listeners, l.Name)
		}
	}
	old, sets := p.listenerPolicies[key], p.policies.OnListeners(r, parent)
	if p.listenerPolicies[key] = sets; sets == nil {
		delete(p.listenerPolicies, key)
	}
	for _, set := range old {
		set.Retire()
	}
	if old != nil || sets != nil {
		p.stages.publishParent.Schedule(key)
	}
}

// policiesOnListener returns those on a parent's listener with that index, or nil.
func (p *pipeline) policiesOnListener(parent api.Key, i int) *policy.Set {
	if sets := p.listenerPolicies[parent]; sets != nil {
		return sets[i]
	}
	return nil
}

// pathsThrough returns the ways through a route, or nil if it has no policy of its own.
func (p *pipeline) pathsThrough(route *Route, placements []*attach.Placement) *policy.Paths {
	if !route.hasPolicies() {
		return nil
	}
	paths := new(policy.Paths)
	for _, at := range placements {
		if parent := p.routesOn[at.Listener].parent; at.Displaced == nil {
			paths.Listeners = append(paths.Listeners, policy.ListenerRef{Gateway: p.attach.Parents.Peek(parent).Gateway, Parent: parent, Name: at.Listener.Name})
		}
	}
	for _, rule := range route.Rules {
		if len(rule.Backends) == 0 {
			paths.Add(rule.extras.Policies, nil)
		}
		for _, b := range rule.Backends {
			paths.Add(rule.extras.Policies, b.extras.Policies)
		}
	}
	return paths
}

func (r *Route) hasPolicies() bool {
	for _, rule := range r.Rules {
		if rule.extras.Policies != nil {
			return true
		}
		for _, b := range rule.Backends {
			if b.extras.Policies != nil {
				return true
			}
		}
	}
	return false
}

func (p *pipeline) judgePolicies(r *store.Reader, key api.Key) { p.policies.Judge(r, key) }

func (p *pipeline) reportPolicy(r *store.Reader, key api.Key) {
	if compiled := p.compiledPolicies[key]; compiled != nil {
		p.report(key, compiled.Object, p.policies.Status(r, compiled))
	} else {
		p.report(key, nil, nil)
	}
}
