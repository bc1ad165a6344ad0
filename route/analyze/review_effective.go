package analyze

// An edit of a policy does not tell what the traffic ends up with, since another policy
// may beat it or be merged with it. For the kinds that the tables carry out, this file
// adds the effective policy on each side, and where it comes from.

import (
	"fmt"
	"maps"
	"slices"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
)

// An Effect is the effective policy that some traffic has before and after an [Edit].
// Old or New is nil where no policy of the kind applies.
type Effect struct {
	Old     *EffectivePolicy `json:"old,omitempty"`
	New     *EffectivePolicy `json:"new,omitempty"`
	Affects []Traffic        `json:"affects"`
}

// An EffectivePolicy is a [route.EffectivePolicy] as a report may show it. Its Summary
// is "(hidden)" if a source has a field that a [Value] would hide.
type EffectivePolicy struct {
	Summary string   `json:"summary"`
	Invalid string   `json:"invalid,omitempty"` // why the traffic fails
	Sources []string `json:"sources"`
	Beaten  []string `json:"beaten,omitempty"`
}

// An effect is an Effect whose traffic is still being collected.
type effect struct {
	Effect
	traffic trafficSet
}

// A policyPath has the effective policies on one way through a pair, old and then new.
type policyPath [2][]route.EffectivePolicy

// policyPaths returns one for each working backend that both rules have, or else one
// that ends at the rules.
func (t *pairComparison) policyPaths() (paths []policyPath) {
	old, current := t.pair[0].Value, t.pair[1].Value
	pathTo := func(a, b *route.Backend) policyPath {
		return policyPath{t.listeners[0].Policies(old, a), t.listeners[1].Policies(current, b)}
	}
	for i := range old.Backends {
		for j := range current.Backends {
			if a, b := &old.Backends[i], &current.Backends[j]; a.Ref() == b.Ref() && a.Err() == nil && b.Err() == nil {
				paths = append(paths, pathTo(a, b))
			}
		}
	}
	if paths == nil {
		return []policyPath{pathTo(nil, nil)}
	}
	return paths
}

// keys returns the policies that are on one side of the path, beaten or not.
func (p policyPath) keys(side int) (keys []api.Key) {
	for _, effective := range p[side] {
		for _, s := range slices.Concat(effective.Sources, effective.Beaten) {
			keys = append(keys, s.Policy)
		}
	}
	return keys
}

// appendUnwritten appends the policies that join or leave the pair's traffic though no
// edit of their kind says so, as when a ReferenceGrant goes.
func (t *pairComparison) appendUnwritten(edits []*edit) []*edit {
	written := edits
	for _, path := range t.policyPaths() {
		for side, what := range []Event{Detached, Attached} {
			others := path.keys(1 - side)
			for _, key := range path.keys(side) {
				if !slices.Contains(others, key) && !slices.ContainsFunc(written, func(e *edit) bool { return spec.KindOf(e.key) == spec.KindOf(key) }) {
					edits = append(edits, t.review.eventEdit(event{key, what, false}))
				}
			}
		}
	}
	return edits
}

// noteEffects records what some traffic has of e's kind, on the paths that pass e's object.
func (e *edit) noteEffects(paths []policyPath, traffic Traffic) {
	for _, path := range paths {
		if !slices.Contains(path.keys(0), e.key) && !slices.Contains(path.keys(1), e.key) {
			continue
		}
		kind := spec.KindOf(e.key)
		found := Effect{Old: shownPolicy(path[0], kind), New: shownPolicy(path[1], kind)}
		id := fmt.Sprintf("%#v %#v", found.Old, found.New)
		if e.effects[id] == nil {
			e.effects[id] = &effect{found, trafficSet{}}
		}
		e.effects[id].traffic[traffic] = true
	}
}

func (e *edit) listEffects() (list []Effect) {
	for _, id := range slices.Sorted(maps.Keys(e.effects)) {
		found := e.effects[id]
		list = append(list, Effect{found.Old, found.New, found.traffic.sorted()})
	}
	return list
}

// shownPolicy returns the policy of one kind, or nil.
func shownPolicy(policies []route.EffectivePolicy, kind api.GroupKind) *EffectivePolicy {
	i := slices.IndexFunc(policies, func(p route.EffectivePolicy) bool { return p.Kind == kind })
	if i < 0 {
		return nil
	}
	p := policies[i]
	out := &EffectivePolicy{Summary: shown("", p.Summary)}
	if p.Err != nil {
		out.Invalid = p.Err.Error()
	}
	for _, s := range p.Sources {
		out.Sources = append(out.Sources, s.String())
		for field, value := range settingsOf(s.Settings) {
			if shown(field, value) == hiddenValue {
				out.Summary = hiddenValue
			}
		}
	}
	for _, s := range p.Beaten {
		out.Beaten = append(out.Beaten, s.String())
	}
	if out.Summary == hiddenValue && p.Err != nil { // an error may quote the value
		out.Invalid = hiddenValue
	}
	return out
}
