package cow

import (
	"encoding/binary"
	"math/bits"
	"net/netip"
	"slices"
)

// Prefixes maps valid IP prefixes to values.
//
// It is a trie that takes six bits of the address at a step. A node keeps a few
// prefixes in a list, and only when there are more does it pass them down, so the
// trie is no deeper than it takes to tell its prefixes apart.
type Prefixes[T any] struct {
	v4, v6 trie[T]
}

type trie[T any] struct {
	list     []listed[T] // longest first; with children, only those too short for one
	present  uint64      // bit i is set if there is a child for step i
	children []trie[T]
	epoch    Epoch // when list and children were allocated
}

type listed[T any] struct {
	prefix
	value T
}

const (
	stride    = 6
	maxListed = 4
)

// An address has its first bit highest, in both families.
type address struct{ hi, lo uint64 }

// step returns the bits of a that choose a child at a depth, which counts bits.
func (a address) step(depth uint) uint {
	if depth >= 64 {
		return uint(a.lo << (depth - 64) >> (64 - stride))
	}
	return uint((a.hi<<depth | a.lo>>(64-depth)) >> (64 - stride))
}

type prefix struct {
	address
	length int
}

func (p *prefix) covers(a address) bool {
	if p.length <= 64 {
		return bits.LeadingZeros64(p.hi^a.hi) >= p.length
	}
	return p.hi == a.hi && bits.LeadingZeros64(p.lo^a.lo) >= p.length-64
}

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

// Longest returns the value, for reading only, of the longest prefix that covers
// addr and has fewer than limit bits, and that prefix's length. It returns nil if
// there is none.
func (p *Prefixes[T]) Longest(addr netip.Addr, limit int) (value *T, length int) {
	t, a := p.root(addr)
	for depth := uint(0); t != nil; depth += stride {
		for i := range t.list {
			if l := &t.list[i]; l.covers(a) && l.length < limit {
				value, length = &l.value, l.length
				break
			}
		}
		step := a.step(depth)
		if !has(t.present, step) {
			break
		}
		t = &t.children[rank(t.present, step)]
	}
	return value, length
}

// Update calls edit with the value of key for writing, a zero value if there was
// none. The key is removed if edit returns false.
func (p *Prefixes[T]) Update(now Epoch, key netip.Prefix, edit func(*T) (keep bool)) {
	t, a := p.root(key.Masked().Addr())
	t.update(now, prefix{a, key.Bits()}, 0, edit)
}

func (t *trie[T]) update(now Epoch, key prefix, depth uint, edit func(*T) bool) {
	if t.epoch != now {
		t.epoch, t.list, t.children = now, slices.Clone(t.list), slices.Clone(t.children)
	}
	if key.fitsChild(depth) && (t.present != 0 || len(t.list) >= maxListed) {
		t.passDown(now, depth)
		t.updateChild(now, key, depth, edit)
		return
	}
	i := slices.IndexFunc(t.list, func(l listed[T]) bool { return l.prefix == key })
	if i < 0 {
		i, _ = slices.BinarySearchFunc(t.list, key, func(l listed[T], key prefix) int { return key.length - l.length })
		t.list = slices.Insert(t.list, i, listed[T]{prefix: key})
	}
	if !edit(&t.list[i].value) {
		t.list = slices.Delete(t.list, i, i+1)
	}
}

func (p *prefix) fitsChild(depth uint) bool { return p.length >= int(depth+stride) }

// passDown moves to the children what fits there.
func (t *trie[T]) passDown(now Epoch, depth uint) {
	for len(t.list) > 0 && t.list[0].fitsChild(depth) {
		l := t.list[0]
		t.list = slices.Delete(t.list, 0, 1)
		t.updateChild(now, l.prefix, depth, func(v *T) bool { *v = l.value; return true })
	}
}

func (t *trie[T]) updateChild(now Epoch, key prefix, depth uint, edit func(*T) bool) {
	step := key.step(depth)
	i := rank(t.present, step)
	if !has(t.present, step) {
		t.present, t.children = t.present|1<<step, slices.Insert(t.children, i, trie[T]{})
	}
	if t.children[i].update(now, key, depth+stride, edit); t.children[i].empty() {
		t.present, t.children = t.present&^(1<<step), slices.Delete(t.children, i, i+1)
	}
}

func (t *trie[T]) empty() bool { return len(t.list)+len(t.children) == 0 }

// Empty reports whether there are no keys.
func (p *Prefixes[T]) Empty() bool { return p.v4.empty() && p.v6.empty() }

// Each calls visit with each value, for reading only.
func (p *Prefixes[T]) Each(visit func(*T)) {
	p.v4.each(visit)
	p.v6.each(visit)
}

func (t *trie[T]) each(visit func(*T)) {
	for i := range t.list {
		visit(&t.list[i].value)
	}
	for i := range t.children {
		t.children[i].each(visit)
	}
}
