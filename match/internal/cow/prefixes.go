package cow

import (
	"encoding/binary"
	"math/bits"
	"net/netip"
	"slices"
)

// Prefixes maps valid IP prefixes to values.
//
// It is a trie that takes six bits of the address at a step. A node numbers the
// 63 prefixes that end inside its step as in a binary heap (1 is the empty one,
// 2 and 3 have one bit...), so one AND finds all that cover an address.
type Prefixes[T any] struct {
	v4, v6 trie[T]
}

type trie[T any] struct {
	children sparse[trie[T]]
	values   sparse[T]
	epoch    Epoch // when both were allocated
}

const stride = 6

// covering has, for each step of an address, the prefixes that cover it.
var covering = func() (masks [1 << stride]uint64) {
	for step := range masks {
		for n := (1<<stride | step) >> 1; n > 0; n >>= 1 {
			masks[step] |= 1 << n
		}
	}
	return masks
}()

// address holds the bits that are yet to be walked, the next ones highest.
type address struct{ hi, lo uint64 }

// root returns the trie of a's family, or nil for the zero Addr, and a's bits.
func (p *Prefixes[T]) root(a netip.Addr) (*trie[T], address) {
	switch {
	case a.Is4():
		b := a.As4()
		return &p.v4, address{hi: uint64(binary.BigEndian.Uint32(b[:])) << 32}
	case a.Is6():
		b := a.As16()
		return &p.v6, address{binary.BigEndian.Uint64(b[:]), binary.BigEndian.Uint64(b[8:])}
	}
	return nil, address{}
}

func (a address) step() uint { return uint(a.hi >> (64 - stride)) }

func (a address) next() address {
	return address{a.hi<<stride | a.lo>>(64-stride), a.lo << stride}
}

// Longest returns the value, for reading only, of the longest prefix that covers
// a and has fewer than limit bits, and that prefix's length. It returns nil if
// there is none.
func (p *Prefixes[T]) Longest(a netip.Addr, limit int) (value *T, length int) {
	var best *trie[T]
	var found uint64
	t, rest := p.root(a)
	for depth := 0; t != nil && depth < limit; depth += stride {
		here := t.values.present & covering[rest.step()]
		if limit-depth < stride {
			here &= 1<<(1<<(limit-depth)) - 1
		}
		if here != 0 {
			best, found, length = t, here, depth
		}
		t, rest = t.children.get(rest.step()), rest.next()
	}
	if best == nil {
		return nil, 0
	}
	n := uint(bits.Len64(found) - 1)
	return best.values.get(n), length + bits.Len(n) - 1
}

// Update calls edit with the value of key for writing, a zero value if there was
// none. The key is removed if edit returns false.
func (p *Prefixes[T]) Update(now Epoch, key netip.Prefix, edit func(*T) (keep bool)) {
	t, rest := p.root(key.Addr())
	t.update(now, rest, key.Bits(), edit)
}

func (t *trie[T]) update(now Epoch, rest address, length int, edit func(*T) bool) {
	if t.epoch != now {
		t.epoch = now
		t.children.items, t.values.items = slices.Clone(t.children.items), slices.Clone(t.values.items)
	}
	if length < stride {
		if n := (1<<stride | rest.step()) >> (stride - length); !edit(t.values.edit(n)) {
			t.values.delete(n)
		}
		return
	}
	child := t.children.edit(rest.step())
	if child.update(now, rest.next(), length-stride, edit); child.empty() {
		t.children.delete(rest.step())
	}
}

func (t *trie[T]) empty() bool { return t.children.present|t.values.present == 0 }

// Empty reports whether there are no keys.
func (p *Prefixes[T]) Empty() bool { return p.v4.empty() && p.v6.empty() }

// Each calls visit with each value, for reading only.
func (p *Prefixes[T]) Each(visit func(*T)) {
	p.v4.each(visit)
	p.v6.each(visit)
}

func (t *trie[T]) each(visit func(*T)) {
	for i := range t.values.items {
		visit(&t.values.items[i])
	}
	for i := range t.children.items {
		t.children.items[i].each(visit)
	}
}

// A sparse is an array of 64 that stores only the items that are present.
type sparse[T any] struct {
	present uint64
	items   []T
}

func (s *sparse[T]) rank(i uint) int { return bits.OnesCount64(s.present & (1<<(i%64) - 1)) }

func (s *sparse[T]) get(i uint) *T {
	if s.present>>(i%64)&1 == 0 {
		return nil
	}
	return &s.items[s.rank(i)]
}

func (s *sparse[T]) edit(i uint) *T {
	if s.get(i) == nil {
		var zero T
		s.present |= 1 << i
		s.items = slices.Insert(s.items, s.rank(i), zero)
	}
	return s.get(i)
}

func (s *sparse[T]) delete(i uint) {
	s.present &^= 1 << i
	s.items = slices.Delete(s.items, s.rank(i), s.rank(i)+1)
}
