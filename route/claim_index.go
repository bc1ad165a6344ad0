package route

import (
	"iter"
	"slices"
	"strings"
)

// hostClaims files the placements of one kind of route on a listener, so that a
// route of the other kind finds its rivals without a look at the rest. Most
// listeners have one kind, so each index is nil until such a route asks for it.
type hostClaims struct {
	all   []*placement         // each at its position
	at    map[string]claimants // by effective hostname
	under map[string]claimants // by each wider hostname
}

// claimants are the placements on one hostname.
type claimants struct {
	holding, waiting byAge
}

// byAge is a list of placements, the oldest first.
type byAge []*placement

func olderFirst(a, b *placement) int { return compareRoutes(a.route, b.route) }

func (l byAge) search(p *placement) (position int, found bool) {
	if len(l) == 0 || olderFirst(l[len(l)-1], p) < 0 {
		return len(l), false // as always in a first compile
	}
	return slices.BinarySearchFunc(l, p, olderFirst)
}

func (l byAge) with(p *placement) byAge {
	if i, found := l.search(p); !found {
		return slices.Insert(l, i, p)
	}
	return l
}

func (l byAge) without(p *placement) byAge {
	if i, found := l.search(p); found {
		return slices.Delete(l, i, i+1)
	}
	return l
}

func (c *hostClaims) add(p *placement) {
	p.position, c.all = len(c.all), append(c.all, p)
	c.edit(p, byAge.with)
}

func (c *hostClaims) remove(p *placement) {
	last := len(c.all) - 1
	c.all[p.position], c.all[last].position = c.all[last], p.position
	c.all = slices.Delete(c.all, last, last+1)
	c.edit(p, byAge.without)
}

// edit changes each list that p's hostnames put it in.
func (c *hostClaims) edit(p *placement, change func(byAge, *placement) byAge) {
	for _, h := range p.hosts {
		if c.at != nil {
			editClaimants(c.at, h.effective, p, change)
		}
		if c.under != nil {
			for wider := range widerHosts(h.effective) {
				editClaimants(c.under, wider, p, change)
			}
		}
	}
}

func editClaimants(m map[string]claimants, host string, p *placement, change func(byAge, *placement) byAge) {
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

// meeting yields the placements that share a host with hosts, some of them more than once.
func (c *hostClaims) meeting(hosts []hostPair) iter.Seq[claimants] {
	return func(yield func(claimants) bool) {
		if len(c.all) == 0 {
			return
		}
		at := c.filled(&c.at)
		for _, h := range hosts {
			isWildcard := h.effective == "" || strings.HasPrefix(h.effective, "*")
			if !yield(at[h.effective]) || isWildcard && !yield(c.filled(&c.under)[h.effective]) {
				return
			}
			for wider := range widerHosts(h.effective) {
				if !yield(at[wider]) {
					return
				}
			}
		}
	}
}

// filled returns one of c's indexes, after making it if need be.
func (c *hostClaims) filled(index *map[string]claimants) map[string]claimants {
	if *index == nil {
		*index = map[string]claimants{}
		for _, p := range slices.SortedFunc(slices.Values(c.all), olderFirst) {
			c.edit(p, byAge.with)
		}
	}
	return *index
}
