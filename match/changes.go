package match

// A tree shares its untouched nodes with the one before. So the hostnames that have
// changed can be found by comparing pointers, without reading any entry.

import (
	"iter"

	"github.com/routekit/routekit/match/internal/cow"
)

// ChangedHostnames returns the hostnames whose entries may differ between old and t,
// in normal form and in no fixed order. If both trees come from one [Builder], they
// are those that were added to or deleted from in between. For a nil old they are all of t's.
func (t *Tree[V]) ChangedHostnames(old *Tree[V]) (hostnames []string) {
	if t == old {
		return nil
	}
	x, y := t.hostIndex(), old.hostIndex()
	for name := range cow.Changed(&x.exact, &y.exact, (*paths[V]).shares) {
		hostnames = append(hostnames, name)
	}
	for suffix := range cow.Changed(&x.wildcards, &y.wildcards, (*paths[V]).shares) {
		hostnames = append(hostnames, "*"+suffix)
	}
	if !x.hostless.shares(&y.hostless) {
		hostnames = append(hostnames, "")
	}
	return hostnames
}

// Under yields the entries that were added under a hostname, in the order of
// [Entry.Compare]. Those of wider hostnames are not among them.
func (t *Tree[V]) Under(hostname string) iter.Seq[Entry[V]] {
	return func(yield func(Entry[V]) bool) {
		x := t.hostIndex()
		p := &x.hostless
		if h := parseHostname(hostname); !h.wildcard {
			p = x.exact.Get(h.text)
		} else if h.text != "" {
			p = x.wildcards.Get(h.text)
		}
		if p == nil {
			return
		}
		for _, e := range p.sorted(make([]*Entry[V], 0, p.exact.Len()+p.prefixes.Len())) {
			if !yield(*e) {
				return
			}
		}
	}
}

func (t *Tree[V]) hostIndex() *hostIndex[paths[V]] {
	if t == nil {
		return new(hostIndex[paths[V]])
	}
	return &t.hosts
}

// shares reports whether p and q are made of the very same nodes.
func (p *paths[V]) shares(q *paths[V]) bool {
	return p.exact.Shares(&q.exact) && p.prefixes.Shares(&q.prefixes) &&
		p.others.index == q.others.index && p.others.entries == q.others.entries
}
