package match

import (
	"math/bits"
	"net/http"
	"slices"

	"github.com/routekit/routekit/match/internal/cost"
	"github.com/routekit/routekit/match/internal/cow"
)

// Each function in this file returns the first entry in its part of the index
// that holds and comes before best, or else best. Depth counts the keys that the
// request has come through.

func (n *node[V]) find(r *Request, s *search, depth int, best hit[V]) hit[V] {
	if n == nil {
		return best
	}
	if n.index != nil {
		best = n.index.find(r, s, depth+1, best)
	}
	if n.sure != nil && best.entry == nil {
		return hit[V]{n.sure, &n.value}
	}
	if n.entries.Empty() {
		return best
	}
	return n.scan(r, s, depth, best)
}

func (n *node[V]) scan(r *Request, s *search, depth int, best hit[V]) hit[V] {
	for e := range n.entries.All() {
		if best.entry != nil && entryOrder(best.entry, e) <= 0 {
			break
		}
		if s.holds(r, e.Pattern.conditions(), depth) {
			return hit[V]{e, &e.Value}
		}
	}
	return best
}

func (x *index[V]) find(r *Request, s *search, depth int, best hit[V]) hit[V] {
	for rest := x.parts; rest != 0; rest &= rest - 1 {
		in := part(bits.TrailingZeros8(rest))
		names := &x.names[in]
		switch name, b := names.Only(); {
		case b != nil:
			if value, ok := s.value(r, in, name); ok {
				best = b.find(r, s, value, depth, best)
			}
		case in == inHeader:
			best = findByHeaders(names, r, s, depth, best)
		default:
			best = findByPairs(names, in, r, s, depth, best)
		}
	}
	return best
}

// findByNames asks the request for each name that some entry wants. Those may be
// thousands, so the next two functions go through the names that it has instead.
func findByNames[V any](names *cow.Map[branches[V]], in part, r *Request, s *search, depth int, best hit[V]) hit[V] {
	for name, b := range names.All() {
		if value, ok := s.value(r, in, name); ok {
			best = b.find(r, s, value, depth, best)
		}
	}
	return best
}

func findByHeaders[V any](names *cow.Map[branches[V]], r *Request, s *search, depth int, best hit[V]) hit[V] {
	const worthAllocating = 64
	header, ok := r.Header.(HTTPHeader)
	if !ok && r.Header != nil && names.Len() > worthAllocating {
		header, ok = namesOf(r.Header), true
	}
	if !ok || names.Len() <= len(header)+4 {
		return findByNames(names, inHeader, r, s, depth, best)
	}
	visit := func(name string) {
		if b := names.Get(name); b != nil {
			if value, ok := s.value(r, inHeader, name); ok {
				best = b.find(r, s, value, depth, best)
			}
		}
	}
	for name := range header {
		visit(name)
	}
	visit("Host")
	return best
}

// namesOf returns h without its values.
func namesOf(h Header) HTTPHeader {
	names := HTTPHeader{}
	for name := range h.All() {
		names[http.CanonicalHeaderKey(name)] = nil
	}
	return names
}

func findByPairs[V any](names *cow.Map[branches[V]], in part, r *Request, s *search, depth int, best hit[V]) hit[V] {
	if !s.mayScan() {
		return findByNames(names, in, r, s, depth, best)
	}
	seen := make([]*branches[V], 0, 32) // only the first pair with a name counts
	var buf [nameSize]byte
	p := r.pairs(in)
	for len(seen) < names.Len() && p.next() {
		var b *branches[V]
		if p.escaped {
			b = names.Get(string(p.decodeName(buf[:0])))
		} else if names.MayHold(len(p.name)) {
			b = names.Get(p.name)
		}
		if b == nil || slices.Contains(seen, b) {
			continue
		}
		if len(seen) == cap(seen) {
			return findByNames(names, in, r, s, depth, best)
		}
		if value, ok := p.value(); ok {
			seen = append(seen, b)
			s.recent = reading{b.name, value, in, true}
			best = b.find(r, s, value, depth, best)
		}
	}
	return best
}

func (b *branches[V]) find(r *Request, s *search, value string, depth int, best hit[V]) hit[V] {
	if b.equal.MayHold(len(value)) {
		best = b.equal.Get(value).find(r, s, depth, best)
	}
	if b.contains.Empty() {
		return best
	}
	return b.findByLiterals(r, s, value, depth, best)
}

func (b *branches[V]) findByLiterals(r *Request, s *search, value string, depth int, best hit[V]) hit[V] {
	if s.left != nil && (*s.left < 0 || !s.left.pay(cost.Steps(b.contains.Steps(value)))) {
		return best
	}
	for _, n := range b.contains.Find(make([]*node[V], 0, 32), value) {
		best = n.find(r, s, depth, best)
	}
	return best
}
