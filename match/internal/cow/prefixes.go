package cow

import (
	"encoding/binary"
	"math/bits"
	"net/netip"
	"slices"
)

// Prefixes maps valid IP prefixes to values.
//
// It is a trie that forks on a byte of the address, but only where its keys differ:
//
//	10.0.0.0/8 ┬ short: 10.0.0.0/9, 10.64.0.0/12
//	           ├ 1: 10.1.2.3/32
//	           └ 7: 10.7.7.0/24 ─ short: 10.7.7.0/28, 10.7.7.16/28
type Prefixes[T any] struct {
	v4, v6 subnet[T]
}

// A subnet is a key and its value, or a fork and the whole bytes that its keys
// share. The zero subnet is neither.
type subnet[T any] struct {
	prefix
	isKey bool
	value T
	fork  *fork[T]
}

type fork[T any] struct {
	short []subnet[T] // keys that end before the next byte does, shortest first
	long  []subnet[T] // the others, one for each value of that byte
	epoch Epoch

	// For each value of the byte: how many of short it takes to reach the last
	// one that covers it, and its position in long, or 0.
	slots [256]struct{ short, long uint8 }
}

// An address has its first bit highest, in both families.
type address struct{ hi, lo uint64 }

func addressOf(a netip.Addr) address {
	if a.Is4() {
		b := a.As4()
		return address{hi: uint64(binary.BigEndian.Uint32(b[:])) << 32}
	}
	b := a.As16()
	return address{binary.BigEndian.Uint64(b[:]), binary.BigEndian.Uint64(b[8:])}
}

// byteAfter returns the byte that follows n bits, a multiple of 8.
func (a address) byteAfter(n int) byte {
	if n >= 64 {
		a.hi = a.lo
	}
	return byte(a.hi << (n & 63) >> 56)
}

// shared returns how many leading bits a and b have in common.
func (a address) shared(b address) int {
	if a.hi != b.hi {
		return bits.LeadingZeros64(a.hi ^ b.hi)
	}
	return 64 + bits.LeadingZeros64(a.lo^b.lo)
}

type prefix struct {
	address
	length int
}

func (p *prefix) covers(a address) bool {
	if p.length < 64 {
		return (p.hi^a.hi)&^(^uint64(0)>>(p.length&63)) == 0
	}
	return p.hi == a.hi && (p.lo^a.lo)>>uint(128-p.length) == 0
}

func (p *Prefixes[T]) root(a netip.Addr) *subnet[T] {
	if a.Is4() {
		return &p.v4
	}
	return &p.v6
}

// Longest returns the value, for reading only, of the longest prefix that covers
// addr and has fewer than limit bits, and that prefix's length. It returns nil if
// there is none.
func (p *Prefixes[T]) Longest(addr netip.Addr, limit int) (value *T, length int) {
	if !addr.IsValid() {
		return nil, 0
	}
	s, a := p.root(addr), addressOf(addr)
	for s.fork != nil && s.covers(a) {
		f := s.fork
		slot := f.slots[a.byteAfter(s.length)]
		for i := int(slot.short) - 1; i >= 0; i-- {
			if key := &f.short[i]; key.length < limit && key.covers(a) {
				value, length = &key.value, key.length
				break
			}
		}
		if int(slot.long) >= len(f.long) {
			return value, length
		}
		s = &f.long[slot.long]
	}
	if s.isKey && s.length < limit && s.covers(a) {
		return &s.value, s.length
	}
	return value, length
}

// Update calls edit with the value of key for writing, a zero value if there was
// none. The key is removed if edit returns false.
func (p *Prefixes[T]) Update(now Epoch, key netip.Prefix, edit func(*T) (keep bool)) {
	p.root(key.Addr()).update(now, prefix{addressOf(key.Masked().Addr()), key.Bits()}, edit)
}

func (s *subnet[T]) update(now Epoch, key prefix, edit func(*T) bool) {
	if s.empty() || s.isKey && s.prefix == key {
		if s.prefix, s.isKey = key, edit(&s.value); !s.isKey {
			*s = subnet[T]{}
		}
		return
	}
	if depth := min(s.shared(key.address), s.length, key.length) &^ 7; s.isKey || depth < s.length {
		f := &fork[T]{epoch: now}
		*f.place(s.prefix, depth) = *s
		f.index(depth)
		*s = subnet[T]{prefix: prefix{key.address, depth}, fork: f}
	} else if s.fork.epoch != now {
		s.fork = &fork[T]{slices.Clone(s.fork.short), slices.Clone(s.fork.long), now, s.fork.slots}
	}
	f := s.fork
	member := f.place(key, s.length)
	added := member.empty()
	if member.update(now, key, edit); added || member.empty() {
		f.index(s.length)
	}
	if len(f.short)+len(f.long) == 1 {
		*s = slices.Concat(f.short, f.long)[0]
	}
}

// place returns the member that key belongs in, after adding an empty one if there was none.
func (f *fork[T]) place(key prefix, depth int) *subnet[T] {
	if key.length < depth+8 {
		i := slices.IndexFunc(f.short, func(s subnet[T]) bool { return s.prefix == key || s.length > key.length })
		if i < 0 {
			i = len(f.short)
		}
		if i == len(f.short) || f.short[i].prefix != key {
			f.short = slices.Insert(f.short, i, subnet[T]{})
		}
		return &f.short[i]
	}
	i := int(f.slots[key.byteAfter(depth)].long)
	if i == len(f.long) || f.long[i].byteAfter(depth) != key.byteAfter(depth) {
		i, f.long = len(f.long), append(f.long, subnet[T]{})
	}
	return &f.long[i]
}

// index drops the empty members, and fills in the slots.
func (f *fork[T]) index(depth int) {
	f.short, f.long = slices.DeleteFunc(f.short, subnet[T].empty), slices.DeleteFunc(f.long, subnet[T].empty)
	clear(f.slots[:])
	for i := range f.short {
		s := &f.short[i]
		for rest := range 1 << (depth + 8 - s.length) {
			f.slots[int(s.byteAfter(depth))+rest].short = uint8(i + 1)
		}
	}
	for i := range f.long {
		f.slots[f.long[i].byteAfter(depth)].long = uint8(i)
	}
}

func (s subnet[T]) empty() bool { return !s.isKey && s.fork == nil }

// Empty reports whether there are no keys.
func (p *Prefixes[T]) Empty() bool { return p.v4.empty() && p.v6.empty() }

// Each calls visit with each value, for reading only.
func (p *Prefixes[T]) Each(visit func(*T)) {
	p.v4.each(visit)
	p.v6.each(visit)
}

func (s *subnet[T]) each(visit func(*T)) {
	if s.isKey {
		visit(&s.value)
	}
	if s.fork != nil {
		for _, members := range [][]subnet[T]{s.fork.short, s.fork.long} {
			for i := range members {
				members[i].each(visit)
			}
		}
	}
}
