package analyze

// To compare every changed match with every other would take quadratic time, and most
// pairs share no request: "/cart" never meets "/login". This file indexes matches so
// that a diff visits only those that may overlap a given one.

import (
	"iter"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/analyze/internal/value"
)

// An overlapIndex narrows down the entries that can match the same traffic as
// a given one: by host, then by path or source address, then by one exact value.
type overlapIndex struct {
	hosts  trie[trie[bucket]]
	visits int // to buckets, so far
}

// A bucket files each entry under its first condition with a single value.
type bucket struct {
	keyed []*keyed
	byKey map[attribute]*keyed
	rest  []*entry
}

type keyed struct {
	attribute
	all     []*entry
	byValue map[string][]*entry
}

func newOverlapIndex(entries []*entry) *overlapIndex {
	x := &overlapIndex{}
	for _, e := range entries {
		x.hosts.at(hostKey(e)).at(pathOrSourceKey(e)).add(e)
	}
	return x
}

func (b *bucket) add(e *entry) {
	for _, c := range e.conditions() {
		values := c.set.Values()
		if c.part < inHeader || len(values) != 1 { // paths are in the trie, and methods are few
			continue
		}
		k := b.byKey[c.attribute]
		if k == nil {
			k = &keyed{attribute: c.attribute, byValue: map[string][]*entry{}}
			if b.byKey == nil {
				b.byKey = map[attribute]*keyed{}
			}
			b.keyed, b.byKey[c.attribute] = append(b.keyed, k), k
		}
		k.all, k.byValue[values[0]] = append(k.all, e), append(k.byValue[values[0]], e)
		return
	}
	b.rest = append(b.rest, e)
}

// overlapping yields at least the entries that overlap e.
func (x *overlapIndex) overlapping(e *entry) iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		each := func(entries []*entry) bool {
			return !slices.ContainsFunc(entries, func(other *entry) bool { return !yield(other) })
		}
		place := pathOrSourceKey(e)
		x.hosts.related(hostKey(e), func(places *trie[bucket]) bool {
			return places.related(place, func(b *bucket) bool {
				x.visits++
				return each(b.rest) && !slices.ContainsFunc(b.keyed, func(k *keyed) bool { return !each(k.candidates(e)) })
			})
		})
	}
}

func (k *keyed) candidates(e *entry) []*entry {
	for _, c := range e.conditions() {
		if values := c.set.Values(); c.attribute == k.attribute && len(values) == 1 {
			return k.byValue[values[0]]
		}
	}
	return k.all
}

// hostKey returns the labels of e's hostname from the right, without a star.
func hostKey(e *entry) []string {
	if e.Host == "" {
		return nil
	}
	name, wildcard := strings.CutPrefix(e.Host, "*.")
	labels := strings.Split(name, ".")
	slices.Reverse(labels)
	if !wildcard {
		labels = append(labels, "") // nothing lies below an exact name
	}
	return labels
}

// pathOrSourceKey returns the segments that e's paths start with, or the bits of its source.
func pathOrSourceKey(e *entry) (key []string) {
	if e.conn != nil {
		b := e.conn.Source.Addr().AsSlice()
		for i := range max(e.conn.Source.Bits(), 0) {
			key = append(key, "01"[b[i/8]>>(7-i%8)&1:][:1])
		}
		return key
	}
	if conds := e.conditions(); len(conds) > 0 && conds[0].attribute == path {
		return conds[0].set.Segments()
	}
	return nil
}

// A trie holds a value at each key. The label AnySegment is related to all others.
type trie[V any] struct {
	value    V
	children []*trie[V] // in the order in which they came
	byLabel  map[string]*trie[V]
}

func (t *trie[V]) at(key []string) *V {
	for _, label := range key {
		child := t.byLabel[label]
		if child == nil {
			if t.byLabel == nil {
				t.byLabel = map[string]*trie[V]{}
			}
			child = &trie[V]{}
			t.children, t.byLabel[label] = append(t.children, child), child
		}
		t = child
	}
	return &t.value
}

// related visits the values on the way to key and below it, until visit fails.
func (t *trie[V]) related(key []string, visit func(*V) bool) bool {
	switch {
	case t == nil:
		return true
	case !visit(&t.value):
		return false
	case len(key) > 0 && key[0] != value.AnySegment:
		return t.byLabel[key[0]].related(key[1:], visit) && t.byLabel[value.AnySegment].related(key[1:], visit)
	}
	key = key[min(1, len(key)):]
	return !slices.ContainsFunc(t.children, func(child *trie[V]) bool { return !child.related(key, visit) })
}
