package cow

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/routekit/routekit/match/internal/word"
)

// A Map is a hash table with string keys.
//
// Up to sixteen keys lie side by side in one bucket, which keeps a byte of each
// one's hash to find it by. A bucket that would overflow splits into parts by
// the next bits of the hash. So a change copies a few short arrays however many
// keys there are, and a lookup reads no item but the one that it returns.
type Map[T any] struct {
	lengths uint64 // bit n%64 is set if a key may have length n
	longest int32  // no key is longer
	len     int32
	root    bucket[T]
}

type bucket[T any] struct {
	parts *[fanout]bucket[T] // instead of tags and items, after a split
	tags  [2]uint64          // byte i is the tag of item i, or 0
	items []item[T]
	epoch Epoch // when parts or items was allocated
}

type item[T any] struct {
	key   string
	value T
}

const (
	maxItems = 16
	partBits = 5
	fanout   = 1 << partBits
)

// A tag is the hash's lowest byte, but never 0 or 1: word.Equal may then mark a
// wrong item, but not a missing one. Parts are chosen by the highest bits.
func tag(h uint64) byte { return byte(h) | 2 }

func part(h uint64, depth int) uint64 { return bits.RotateLeft64(h, (depth+1)*partBits) % fanout }

// Len returns the number of keys.
func (m *Map[T]) Len() int { return int(m.len) }

// Longest returns a length that no key exceeds.
func (m *Map[T]) Longest() int { return int(m.longest) }

// MayHold reports false if no key has length n. It is far cheaper than Get.
func (m *Map[T]) MayHold(n int) bool { return m.lengths>>(uint(n)%64)&1 != 0 }

// Only returns the key and the value, for reading only, of a Map that has one
// key and never had many. Otherwise the value is nil.
func (m *Map[T]) Only() (string, *T) {
	if len(m.root.items) != 1 {
		return "", nil
	}
	return m.root.items[0].key, &m.root.items[0].value
}

// Get returns the value of key, for reading only, or nil.
func (m *Map[T]) Get(key string) *T {
	b := &m.root
	if len(b.items) == 1 {
		if only := &b.items[0]; only.key == key {
			return &only.value
		}
		return nil
	}
	h := hash(key)
	for depth := 0; b.parts != nil; depth++ {
		b = &b.parts[part(h, depth)]
	}
	for marks := b.candidates(h); marks != 0; marks &= marks - 1 {
		if it := &b.items[position(marks)]; it.key == key {
			return &it.value
		}
	}
	return nil
}

// candidates marks the items that may have the hash h: bit 8i for item i, and
// bit 8i+1 for item i+8.
func (b *bucket[T]) candidates(h uint64) uint64 {
	return word.Equal(b.tags[0], tag(h))>>7 | word.Equal(b.tags[1], tag(h))>>6
}

// position returns the item of the lowest mark.
func position(marks uint64) int {
	bit := bits.TrailingZeros64(marks)
	return bit>>3 | bit&1<<3
}

func (b *bucket[T]) index(h uint64, key string) int {
	for marks := b.candidates(h); marks != 0; marks &= marks - 1 {
		if i := position(marks); b.items[i].key == key {
			return i
		}
	}
	return -1
}

func (b *bucket[T]) setTag(i int, t byte) {
	shift := i % 8 * 8
	b.tags[i/8] = b.tags[i/8]&^(0xff<<shift) | uint64(t)<<shift
}

// Edit returns the value of key for writing, after adding a zero value if there
// was none. The pointer is good until the next change to m.
func (m *Map[T]) Edit(now Epoch, key string) *T {
	value, added := m.root.edit(now, hash(key), key, 0)
	if added {
		m.len++
		m.lengths |= 1 << (len(key) % 64)
		m.longest = max(m.longest, int32(len(key)))
	}
	return value
}

func (b *bucket[T]) edit(now Epoch, h uint64, key string, depth int) (value *T, added bool) {
	if b.own(now); b.parts != nil {
		return b.parts[part(h, depth)].edit(now, h, key, depth+1)
	}
	if i := b.index(h, key); i >= 0 {
		return &b.items[i].value, false
	}
	n := len(b.items)
	if n == maxItems {
		b.split(now, depth)
		return b.edit(now, h, key, depth)
	}
	if n == cap(b.items) { // in smaller steps than append's, since most Maps stay small
		b.items = append(make([]item[T], 0, min(2*n+1, n+n/4+2, maxItems)), b.items...)
	}
	b.items = append(b.items, item[T]{key: key})
	b.setTag(n, tag(h))
	return &b.items[n].value, true
}

func (b *bucket[T]) split(now Epoch, depth int) {
	items := b.items
	*b = bucket[T]{parts: new([fanout]bucket[T]), epoch: now}
	for _, it := range items {
		value, _ := b.edit(now, hash(it.key), it.key, depth)
		*value = it.value
	}
}

// own makes b's own array safe to write.
func (b *bucket[T]) own(now Epoch) {
	if b.epoch == now {
		return
	}
	b.epoch, b.items = now, slices.Clone(b.items)
	if b.parts != nil {
		b.parts = new(*b.parts)
	}
}

// Delete removes key.
func (m *Map[T]) Delete(now Epoch, key string) {
	if m.root.delete(now, hash(key), key, 0) {
		if m.len--; m.len == 0 {
			*m = Map[T]{}
		}
	}
}

func (b *bucket[T]) delete(now Epoch, h uint64, key string, depth int) (found bool) {
	if b.own(now); b.parts != nil {
		return b.parts[part(h, depth)].delete(now, h, key, depth+1)
	}
	i, last := b.index(h, key), len(b.items)-1
	if i < 0 {
		return false
	}
	b.setTag(i, byte(b.tags[last/8]>>(last%8*8)))
	b.setTag(last, 0)
	b.items[i] = b.items[last]
	b.items = slices.Delete(b.items, last, last+1)
	return true
}

// All yields the keys and their values, for reading only, in no fixed order.
func (m *Map[T]) All() iter.Seq2[string, *T] {
	return func(yield func(string, *T) bool) { m.root.each(yield) }
}

func (b *bucket[T]) each(yield func(string, *T) bool) bool {
	for i := range b.items {
		if !yield(b.items[i].key, &b.items[i].value) {
			return false
		}
	}
	if b.parts != nil {
		for i := range b.parts {
			if !b.parts[i].each(yield) {
				return false
			}
		}
	}
	return true
}
