package route

import (
	"iter"
	"slices"
	"strings"
)

// hostClaims files the placements of one kind of route on a listener, so that a
// route of the other kind finds its rivals without a look at the rest.
type hostClaims struct {
	at    map[string]claimants // by effective hostname
	under map[string]claimants // by each wider hostname; nil until a wildcard asks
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

// edit adds or removes p, wherever its hostnames put it.
func (c *hostClaims) edit(p *placement, change func(byAge, *placement) byAge) {
	if c.at == nil {
		c.at = map[string]claimants{}
	}
	for _, h := range p.hosts {
		editClaimants(c.at, h.effective, p, change)
		if c.under == nil {
			continue
		}
		for wider := range widerHosts(h.effective) {
			editClaimants(c.under, wider, p, change)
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
		if len(c.at) == 0 {
			return
		}
		for _, h := range hosts {
			isWildcard := h.effective == "" || strings.HasPrefix(h.effective, "*")
			if !yield(c.at[h.effective]) || isWildcard && !yield(c.below(h.effective)) {
				return
			}
			for wider := range widerHosts(h.effective) {
				if !yield(c.at[wider]) {
					return
				}
			}
		}
	}
}

// below returns the placements on the hostnames that are narrower than a wildcard.
func (c *hostClaims) below(wildcard string) claimants {
	if c.under == nil {
		var all byAge
		for _, q := range c.at {
			all = append(append(all, q.holding...), q.waiting...)
		}
		slices.SortFunc(all, olderFirst)
		c.under = map[string]claimants{}
		for _, p := range slices.Compact(all) {
			c.edit(p, byAge.with)
		}
	}
	return c.under[wildcard]
}
