package attach

import (
	"iter"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/internal/spec"
)

// A hostnameIndex files the placements of one kind of route on a listener, so that
// a route of the other kind finds its rivals without a look at the rest. Most
// listeners carry only one kind, so each map is nil until such a route asks for it.
type hostnameIndex struct {
	all   []*Placement         // each at its position
	at    map[string]claimants // by effective hostname
	under map[string]claimants // by each wider hostname
}

// claimants are the placements on one hostname: those that hold it, and those that
// are displaced or take no traffic.
type claimants struct {
	holding, waiting byAge
}

// byAge is a list of placements, the oldest first.
type byAge []*Placement

func olderFirst(a, b *Placement) int { return a.age.Compare(b.age) }

func (l byAge) search(p *Placement) (position int, found bool) {
	if len(l) == 0 || olderFirst(l[len(l)-1], p) < 0 {
		return len(l), false // as always in a first compile
	}
	return slices.BinarySearchFunc(l, p, olderFirst)
}

func (l byAge) with(p *Placement) byAge {
	if i, found := l.search(p); !found {
		return slices.Insert(l, i, p)
	}
	return l
}

func (l byAge) without(p *Placement) byAge {
	if i, found := l.search(p); found {
		return slices.Delete(l, i, i+1)
	}
	return l
}

func (x *hostnameIndex) add(p *Placement) {
	p.position, x.all = len(x.all), append(x.all, p)
	x.edit(p, byAge.with)
}

func (x *hostnameIndex) remove(p *Placement) {
	last := len(x.all) - 1
	x.all[p.position], x.all[last].position = x.all[last], p.position
	x.all = slices.Delete(x.all, last, last+1)
	x.edit(p, byAge.without)
}

// edit changes each list that p's hostnames put it in.
func (x *hostnameIndex) edit(p *Placement, change func(byAge, *Placement) byAge) {
	for _, h := range p.Hostnames {
		if x.at != nil {
			editClaimants(x.at, h.Effective, p, change)
		}
		if x.under != nil {
			for wider := range spec.WiderHostnames(h.Effective) {
				editClaimants(x.under, wider, p, change)
			}
		}
	}
}

func editClaimants(m map[string]claimants, host string, p *Placement, change func(byAge, *Placement) byAge) {
	c := m[host]
	if p.holds() {
		c.holding = change(c.holding, p)
	} else {
		c.waiting = change(c.waiting, p)
	}
	if len(c.holding)+len(c.waiting) == 0 {
		delete(m, host)
	} else {
		m[host] = c
	}
}

// overlapping yields the placements that share a host with hosts, some of them more than once.
func (x *hostnameIndex) overlapping(hosts []spec.Hostname) iter.Seq[claimants] {
	return func(yield func(claimants) bool) {
		if len(x.all) == 0 {
			return
		}
		at := x.filled(&x.at)
		for _, h := range hosts {
			isWildcard := h.Effective == "" || strings.HasPrefix(h.Effective, "*")
			if !yield(at[h.Effective]) || isWildcard && !yield(x.filled(&x.under)[h.Effective]) {
				return
			}
			for wider := range spec.WiderHostnames(h.Effective) {
				if !yield(at[wider]) {
					return
				}
			}
		}
	}
}

// filled returns one of x's maps, after making it if need be.
func (x *hostnameIndex) filled(index *map[string]claimants) map[string]claimants {
	if *index == nil {
		*index = map[string]claimants{}
		for _, p := range slices.SortedFunc(slices.Values(x.all), olderFirst) {
			x.edit(p, byAge.with)
		}
	}
	return *index
}
