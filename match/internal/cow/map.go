package cow

import (
	"hash/maphash"
	"iter"
	"slices"
)

// A Map is a hash table with string keys.
//
// A small Map is one array with linear probing. When that would outgrow
// maxSlots it splits into smaller Maps by the next bits of the hash, so a
// change copies a few short arrays however many keys there are.
type Map[T any] struct {
	slots   []slot[T]       // a power of two of them, never all in use
	parts   *[fanout]Map[T] // instead of slots, after a split
	lengths uint64          // bit n%64 is set if a key may have length n
	longest int32           // no key is longer
	len     int32
	epoch   Epoch // when slots or parts was allocated
}

type slot[T any] struct {
	hash  uint64 // 0 in a free slot
	key   string
	value T
}

const (
	maxSlots = 32
	partBits = 4
	fanout   = 1 << partBits
	maxDepth = 12 // the bits that remain pick the slot
)

var seed = maphash.MakeSeed()

func hash(key string) uint64 { return maphash.String(seed, key) | 1<<10 }

// part returns the bits of h that choose among the parts at a depth.
func part(h uint64, depth int) uint64 { return h << (depth * partBits & 63) >> (64 - partBits) }

// Len returns the number of keys.
func (m *Map[T]) Len() int { return int(m.len) }

// Longest returns a length that no key exceeds.
func (m *Map[T]) Longest() int { return int(m.longest) }

// MayHold reports false if no key has length n. It is far cheaper than Get.
func (m *Map[T]) MayHold(n int) bool { return m.lengths>>(uint(n)%64)&1 != 0 }

// Get returns the value of key, for reading only, or nil.
func (m *Map[T]) Get(key string) *T {
	if !m.MayHold(len(key)) {
		return nil
	}
	h := hash(key)
	for rest := h; m.parts != nil; rest <<= partBits {
		m = &m.parts[rest>>(64-partBits)]
	}
	if len(m.slots) == 0 {
		return nil
	}
	for i := h; ; i++ {
		s := &m.slots[i&uint64(len(m.slots)-1)]
		if s.hash == h && s.key == key {
			return &s.value
		}
		if s.hash == 0 {
			return nil
		}
	}
}

// Edit returns the value of key for writing, after adding a zero value if there
// was none. The pointer is good until the next change to m.
func (m *Map[T]) Edit(now Epoch, key string) *T {
	m.lengths |= 1 << (len(key) % 64)
	m.longest = max(m.longest, int32(len(key)))
	s, _ := m.edit(now, hash(key), key, 0)
	return &s.value
}

func (m *Map[T]) edit(now Epoch, h uint64, key string, depth int) (s *slot[T], added bool) {
	m.own(now)
	if m.parts == nil {
		if s = m.probe(h, key); s != nil && s.hash != 0 {
			return s, false
		}
		if int(m.len+1)*4 > len(m.slots)*3 {
			m.grow(now, depth)
			return m.edit(now, h, key, depth)
		}
		s.hash, s.key, added = h, key, true
	} else {
		s, added = m.parts[part(h, depth)].edit(now, h, key, depth+1)
	}
	if added {
		m.len++
	}
	return s, added
}

// probe returns the slot that holds key, or else the free one where it belongs.
func (m *Map[T]) probe(h uint64, key string) *slot[T] {
	for i := range uint64(len(m.slots)) {
		s := &m.slots[(h+i)&uint64(len(m.slots)-1)]
		if s.hash == 0 || s.hash == h && s.key == key {
			return s
		}
	}
	return nil
}

// grow doubles the slots, or splits them into parts.
func (m *Map[T]) grow(now Epoch, depth int) {
	old := m.slots
	if len(old) < maxSlots || depth == maxDepth {
		m.slots = make([]slot[T], max(4, 2*len(old)))
	} else {
		m.slots, m.parts = nil, new([fanout]Map[T])
	}
	m.len = 0
	for i := range old {
		if old[i].hash != 0 {
			s, _ := m.edit(now, old[i].hash, old[i].key, depth)
			s.value = old[i].value
		}
	}
}

// own makes m's own array safe to write.
func (m *Map[T]) own(now Epoch) {
	if m.epoch == now {
		return
	}
	m.epoch, m.slots = now, slices.Clone(m.slots)
	if m.parts != nil {
		parts := *m.parts
		m.parts = &parts
	}
}

// Delete removes key.
func (m *Map[T]) Delete(now Epoch, key string) {
	if m.Get(key) != nil {
		m.delete(now, hash(key), key, 0)
	}
}

func (m *Map[T]) delete(now Epoch, h uint64, key string, depth int) {
	if m.len--; m.len == 0 {
		*m = Map[T]{}
		return
	}
	m.own(now)
	if m.parts != nil {
		m.parts[part(h, depth)].delete(now, h, key, depth+1)
		return
	}
	*m.probe(h, key) = slot[T]{}
	// The gap may have cut keys off from their home, so place the run again.
	mask := uint64(len(m.slots) - 1)
	for m.slots[h&mask].hash != 0 {
		h++
	}
	for h++; m.slots[h&mask].hash != 0; h++ {
		s := m.slots[h&mask]
		m.slots[h&mask] = slot[T]{}
		*m.probe(s.hash, s.key) = s
	}
}

// All yields the keys and their values, for reading only, in no fixed order.
func (m *Map[T]) All() iter.Seq2[string, *T] {
	return func(yield func(string, *T) bool) { m.each(yield) }
}

func (m *Map[T]) each(yield func(string, *T) bool) bool {
	for i := range m.slots {
		if s := &m.slots[i]; s.hash != 0 && !yield(s.key, &s.value) {
			return false
		}
	}
	if m.parts != nil {
		for i := range m.parts {
			if !m.parts[i].each(yield) {
				return false
			}
		}
	}
	return true
}
