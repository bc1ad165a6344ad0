package match

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/routekit/routekit/match/internal/cow"
)

// Each function in this file returns the first entry in its part of the index
// that holds and comes before best, or else best.

func (n *node[V]) find(r *Request, s *search, best hit[V]) hit[V] {
	if n == nil {
		return best
	}
	if n.index != nil {
		best = n.index.find(r, s, best)
	}
	if n.sure != nil && best.entry == nil {
		return hit[V]{n.sure, &n.value}
	}
	if n.entries.Empty() {
		return best
	}
	return n.scan(r, s, best)
}

func (n *node[V]) scan(r *Request, s *search, best hit[V]) hit[V] {
	for e := range n.entries.All() {
		if best.entry != nil && entryOrder(best.entry, e) <= 0 {
			break
		}
		if s.holds(r, e.Pattern.conditions()) {
			return hit[V]{e, &e.Value}
		}
	}
	return best
}

func (x *index[V]) find(r *Request, s *search, best hit[V]) hit[V] {
	for rest := x.parts; rest != 0; rest &= rest - 1 {
		in := part(bits.TrailingZeros8(rest))
		if name, b := x.names[in].Only(); b == nil {
			best = findByNames(&x.names[in], in, r, s, best)
		} else if value, ok := s.value(r, in, name); ok {
			best = b.find(r, s, value, best)
		}
	}
	return best
}

func findByNames[V any](names *cow.Map[branches[V]], in part, r *Request, s *search, best hit[V]) hit[V] {
	best, done := findBySent(names, in, r, s, best)
	if done {
		return best
	}
	for name, b := range names.All() {
		if value, ok := s.value(r, in, name); ok {
			best = b.find(r, s, value, best)
		}
	}
	return best
}

// findBySent goes through the names that the request has, and not those that the
// entries want, which may be thousands. It reports false if that is no gain.
func findBySent[V any](names *cow.Map[branches[V]], in part, r *Request, s *search, best hit[V]) (hit[V], bool) {
	if in == inHeader {
		header, ok := r.Header.(HTTPHeader)
		if !ok || names.Len() <= 2*len(header)+1 {
			return best, false
		}
		visit := func(name string) {
			if b := names.Get(name); b != nil {
				if value, ok := s.value(r, inHeader, name); ok {
					best = b.find(r, s, value, best)
				}
			}
		}
		for name := range header {
			visit(name)
		}
		visit("Host")
		return best, true
	}
	// Only the first pair with a name counts.
	const maxSeen = 32
	seen := make([]*branches[V], 0, maxSeen)
	var b *branches[V]
	r.eachPair(in, func(name string) bool {
		if !names.MayHold(len(name)) {
			return false
		}
		b = names.Get(name)
		return b != nil && !slices.Contains(seen, b)
	}, func(name, value string) bool {
		seen = seen[:len(seen)+1]
		seen[len(seen)-1] = b
		s.recent = reading{name, value, in, true}
		best = b.find(r, s, value, best)
		return len(seen) < min(maxSeen, names.Len())
	})
	return best, len(seen) < maxSeen
}

func (b *branches[V]) find(r *Request, s *search, value string, best hit[V]) hit[V] {
	if b.equal.MayHold(len(value)) {
		best = b.equal.Get(value).find(r, s, best)
	}
	if b.contains.Len() == 0 {
		return best
	}
	for i := range len(value) {
		if !b.first.has(value[i]) {
			continue
		}
		for end := min(len(value), i+b.contains.Longest()); end > i; end-- {
			if !b.last.has(value[end-1]) || !b.contains.MayHold(end-i) {
				continue
			}
			// Only the first occurrence is followed. Looking back for an
			// earlier one reads each byte once a literal, however many there are.
			if n := b.contains.Get(value[i:end]); n != nil && strings.LastIndex(value[:end-1], value[i:end]) < 0 {
				best = n.find(r, s, best)
			}
		}
	}
	return best
}
