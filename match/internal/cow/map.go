package cow

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/routekit/routekit/match/internal/word"
)

// A Map is a hash table with string keys.
//
// Keys lie side by side in buckets, which keep a byte of each one's hash to find
// it by, so a lookup reads no item but the one that it returns. A small Map is a
// single bucket. A large one has n pages of about n buckets, and a change copies
// the list of pages, one page and one bucket.
type Map[T any] struct {
	lengths uint64 // bit n%64 is set if a key may have length n
	longest int32  // no key is longer
	len     int32
	large   *book[T]
	small   bucket[T] // if large is nil
}

// A book has 1<<bits buckets, chosen by the highest bits of a key's hash.
type book[T any] struct {
	pages []page[T]
	bits  uint
	epoch Epoch // when the book and its list of pages were allocated
}

type page[T any] struct {
	buckets []bucket[T]
	epoch   Epoch
}

type bucket[T any] struct {
	tags  [2]uint64 // byte i is the tag of item i, or 0
	items []item[T] // rarely more than there are tags
	epoch Epoch
}

type item[T any] struct {
	key   string
	tail  tail
	value T
}

// is compares keys. A short one is not read, which saves a cache miss.
func (it *item[T]) is(key string, t tail) bool {
	return it.tail == t && len(it.key) == len(key) && (len(key) <= tailSize || it.key == key)
}

const (
	maxTags = 16
	maxLoad = 10 // the mean number of items in a book's buckets before they double
)

// A tag is the hash's lowest byte, but never 0 or 1: word.Equal may then mark a
// wrong item, but not a missing one.
func tag(h uint64) byte { return byte(h) | 2 }

// place returns the page and the bucket in it for a hash, in a book of 1<<n buckets.
func place(h uint64, n uint) (page, bucket uint64) {
	i, half := h>>((64-n)%64), n/2%64
	return i >> half, i & (1<<half - 1)
}

// Len returns the number of keys.
func (m *Map[T]) Len() int { return int(m.len) }

// Longest returns a length that no key exceeds.
func (m *Map[T]) Longest() int { return int(m.longest) }

// MayHold reports false if no key has length n. It is far cheaper than Get.
func (m *Map[T]) MayHold(n int) bool { return m.lengths>>(uint(n)%64)&1 != 0 }

// Only returns the key and the value, for reading only, of a Map that has one
// key and never had many. Otherwise the value is nil.
func (m *Map[T]) Only() (string, *T) {
	if len(m.small.items) != 1 {
		return "", nil
	}
	return m.small.items[0].key, &m.small.items[0].value
}

// Get returns the value of key, for reading only, or nil.
func (m *Map[T]) Get(key string) *T {
	b := &m.small
	if len(b.items) == 1 {
		if only := &b.items[0]; only.key == key {
			return &only.value
		}
		return nil
	}
	h, t := hash(key)
	if m.large != nil {
		p, i := place(h, m.large.bits)
		b = &m.large.pages[p].buckets[i]
	}
	// This is b.index, which is too long to be inlined.
	for marks := candidates(&b.tags, h); marks != 0; marks &= marks - 1 {
		if it := &b.items[position(marks)]; it.is(key, t) {
			return &it.value
		}
	}
	for i := maxTags; i < len(b.items); i++ {
		if it := &b.items[i]; it.is(key, t) {
			return &it.value
		}
	}
	return nil
}

// candidates marks the items that may have the hash h: bit 8i for item i, and
// bit 8i+1 for item i+8.
func candidates(tags *[2]uint64, h uint64) uint64 {
	return word.Equal(tags[0], tag(h))>>7 | word.Equal(tags[1], tag(h))>>6
}

// position returns the item of the lowest mark.
func position(marks uint64) int {
	bit := bits.TrailingZeros64(marks)
	return bit>>3 | bit&1<<3
}

// index returns the position of key, or -1.
func (b *bucket[T]) index(h uint64, key string, t tail) int {
	for marks := candidates(&b.tags, h); marks != 0; marks &= marks - 1 {
		if i := position(marks); b.items[i].is(key, t) {
			return i
		}
	}
	for i := maxTags; i < len(b.items); i++ {
		if b.items[i].is(key, t) {
			return i
		}
	}
	return -1
}

func (b *bucket[T]) setTag(i int, t byte) {
	if shift := i % 8 * 8; i < maxTags {
		b.tags[i/8] = b.tags[i/8]&^(0xff<<shift) | uint64(t)<<shift
	}
}

// Edit returns the value of key for writing, after adding a zero value if there
// was none. The pointer is good until the next change to m.
func (m *Map[T]) Edit(now Epoch, key string) *T {
	h, t := hash(key)
	b := m.own(now, h)
	if i := b.index(h, key, t); i >= 0 {
		return &b.items[i].value
	}
	if m.full() {
		m.double(now)
		b = m.own(now, h)
	}
	m.len++
	m.lengths |= 1 << (len(key) % 64)
	m.longest = max(m.longest, int32(len(key)))
	return b.add(h, key, t)
}

func (b *bucket[T]) add(h uint64, key string, t tail) *T {
	n := len(b.items)
	if n == cap(b.items) {
		b.items = append(make([]item[T], 0, grown(n)), b.items...)
	}
	b.items = append(b.items, item[T]{key: key, tail: t})
	b.setTag(n, tag(h))
	return &b.items[n].value
}

// grown returns the capacity after n: 1, 3, 6, 10, 16. These are smaller steps than
// append's, since most Maps stay small.
func grown(n int) int {
	for _, next := range [...]int{1, 3, 6, 10, maxTags} {
		if n < next {
			return next
		}
	}
	return n + 4
}

// own returns the bucket for a hash, safe to write.
func (m *Map[T]) own(now Epoch, h uint64) *bucket[T] {
	b := &m.small
	if m.large != nil {
		if m.large.epoch != now {
			m.large = &book[T]{slices.Clone(m.large.pages), m.large.bits, now}
		}
		i, j := place(h, m.large.bits)
		p := &m.large.pages[i]
		if p.epoch != now {
			*p = page[T]{slices.Clone(p.buckets), now}
		}
		b = &p.buckets[j]
	}
	if b.epoch != now {
		b.items, b.epoch = slices.Clone(b.items), now
	}
	return b
}

func (m *Map[T]) full() bool {
	if m.large == nil {
		return m.len == maxTags
	}
	return m.Len() == maxLoad<<m.large.bits
}

// double files all keys again, in twice as many buckets.
func (m *Map[T]) double(now Epoch) {
	old, n := *m, uint(1)
	if old.large != nil {
		n += old.large.bits
	}
	m.small, m.large = bucket[T]{}, &book[T]{make([]page[T], 1<<(n-n/2)), n, now}
	for i := range m.large.pages {
		m.large.pages[i] = page[T]{make([]bucket[T], 1<<(n/2)), now}
	}
	hashes := make([]uint64, 0, maxTags)
	for from := range old.buckets() {
		// In a loop of their own, the keys' cache misses overlap.
		hashes = hashes[:0]
		for i := range from.items {
			h, _ := hash(from.items[i].key)
			hashes = append(hashes, h)
		}
		for i, h := range hashes {
			it, b := &from.items[i], m.own(now, h)
			if b.items == nil {
				b.items = make([]item[T], 0, grown(maxLoad/2))
			}
			*b.add(h, it.key, it.tail) = it.value
		}
	}
}

// Delete removes key.
func (m *Map[T]) Delete(now Epoch, key string) {
	h, t := hash(key)
	b := m.own(now, h)
	i, last := b.index(h, key, t), len(b.items)-1
	if i < 0 {
		return
	}
	b.items[i] = b.items[last]
	h, _ = hash(b.items[i].key)
	b.setTag(i, tag(h))
	b.setTag(last, 0)
	b.items = slices.Delete(b.items, last, last+1)
	if m.len--; m.len == 0 {
		*m = Map[T]{}
	}
}

// All yields the keys and their values, for reading only, in no fixed order.
func (m *Map[T]) All() iter.Seq2[string, *T] {
	return func(yield func(string, *T) bool) {
		for b := range m.buckets() {
			for i := range b.items {
				if !yield(b.items[i].key, &b.items[i].value) {
					return
				}
			}
		}
	}
}

func (m *Map[T]) buckets() iter.Seq[*bucket[T]] {
	return func(yield func(*bucket[T]) bool) {
		if m.large == nil {
			yield(&m.small)
			return
		}
		for _, p := range m.large.pages {
			for i := range p.buckets {
				if !yield(&p.buckets[i]) {
					return
				}
			}
		}
	}
}
