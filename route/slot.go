package route

import (
	"reflect"
	"slices"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/cow"
)

// A slot holds the routes on one listener. It outlives compiles of the Gateway
// for as long as the listener admits the same routes.
type slot struct {
	parent   api.Key
	attached int
	claims   claims
	requests *sharedTree
	conns    match.ConnBuilder[*Rule]
	absences cow.Map[api.Key, *absence]
	changed  bool // since its trees were published
}

// replaceParents installs the Gateway's new parents. Routes attach again only
// to those that admit differently than before.
func (j *job) replaceParents(parents []*parent) {
	for _, p := range parents {
		if old := j.parents[p.key]; old != nil && old.admitsLike(p) {
			for i, l := range p.listeners {
				l.slot = old.listeners[i].slot
			}
		} else {
			p.makeSlots(j.options.match)
			j.touch(fact{p.key, admission})
		}
		j.parents[p.key] = p
		j.schedule(publishStage, p.key)
	}
	for _, old := range j.gateways[j.key] {
		if j.parents[old.key] == old {
			delete(j.parents, old.key)
			j.touch(fact{old.key, admission})
			j.report(old.key, nil, nil)
		}
	}
	if j.gateways[j.key] = parents; len(parents) == 0 {
		delete(j.gateways, j.key)
	}
}

// makeSlots gives each listener an empty slot.
func (p *parent) makeSlots(o match.Options) {
	trees := map[string]*sharedTree{}
	for _, l := range p.listeners {
		tree := trees[l.hostname()]
		if tree == nil {
			tree = &sharedTree{Builder: match.NewBuilder[*Rule](o)}
			trees[l.hostname()] = tree
		}
		tree.slots++
		l.slot = &slot{parent: p.key, requests: tree}
	}
}

func (p *parent) admitsLike(q *parent) bool {
	return p.gateway == q.gateway && p.assumed == q.assumed &&
		slices.EqualFunc(p.listeners, q.listeners, func(l, m *listenerState) bool {
			a, b := *l.spec, *m.spec
			a.TLS, b.TLS = nil, nil
			return reflect.DeepEqual(a, b)
		})
}

func (j *job) setDefault(isDefault bool) {
	if _, was := j.defaults[j.key]; was == isDefault {
		return
	}
	if isDefault {
		j.defaults.add(j.key)
	} else {
		delete(j.defaults, j.key)
	}
	j.touch(fact{aspect: defaults})
}
