package incr

import (
	"hash/maphash"
	"iter"
)

// A collection keeps its values in a Map, so that a table can hold a snapshot of
// them. A snapshot costs nothing, and the next write copies only the few nodes on
// the way to its key. As with a Go slice, the rare addition that doubles a Map takes
// time in line with its size, and a deletion releases the value but not its room.

var seed = maphash.MakeSeed()

// A Map is a hash table. The zero value is empty and ready to use.
// Copy it only through Snapshot.
//
// Its entries lie in the order in which they came, deletions aside, and slots
// without pointers say where. Unlike a Go map, it thus leads the garbage collector
// through memory in order, and growing moves no entry.
type Map[K comparable, V any] struct {
	entries vector[entry[K, V]]
	slots   vector[slot] // probed linearly, and at most half full
	len     uint32
	size    uint32 // of slots: 0 or a power of two
	epoch   uint64 // counts snapshots
}

type entry[K comparable, V any] struct {
	key   K
	value V
}

type slot struct {
	hash   uint32
	number uint32 // of the entry, counted from 1, or 0 in a free slot
}

// Snapshot returns a copy that later writes to m leave alone. The copy is for
// reading only, and any number of goroutines may read it.
func (m *Map[K, V]) Snapshot() Map[K, V] {
	m.epoch++
	return *m
}

// Len returns the number of keys.
func (m *Map[K, V]) Len() int { return int(m.len) }

// Get returns the value for key, or the zero value.
func (m *Map[K, V]) Get(key K) (value V) {
	if _, s := m.find(key); s.number != 0 {
		return m.entries.get(s.number - 1).value
	}
	return value
}

// Set sets the value for key.
func (m *Map[K, V]) Set(key K, value V) {
	i, s := m.find(key)
	if s.number == 0 {
		if m.len == m.size/2 {
			m.double()
			i, s = m.find(key)
		}
		m.len++
		s.number = m.len
		*m.slots.edit(m.epoch, i) = s
	}
	*m.entries.edit(m.epoch, s.number-1) = entry[K, V]{key, value}
}

// Delete removes key. The last entry takes its place in the order.
func (m *Map[K, V]) Delete(key K) {
	i, s := m.find(key)
	if s.number == 0 {
		return
	}
	m.free(i)
	if last := *m.entries.get(m.len - 1); s.number != m.len {
		i, _ = m.find(last.key)
		m.slots.edit(m.epoch, i).number = s.number
		*m.entries.edit(m.epoch, s.number-1) = last
	}
	m.len--
	*m.entries.edit(m.epoch, m.len) = entry[K, V]{}
}

// Keys returns the keys in the order in which they were added, unless one was deleted.
func (m *Map[K, V]) Keys() iter.Seq[K] {
	return func(yield func(K) bool) {
		for i := range m.len {
			if !yield(m.entries.get(i).key) {
				return
			}
		}
	}
}

// Values returns the values in the order of Keys.
func (m *Map[K, V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) {
		for i := range m.len {
			if !yield(m.entries.get(i).value) {
				return
			}
		}
	}
}

// find returns the slot of key, or else a free one and the key's hash.
func (m *Map[K, V]) find(key K) (i uint32, s slot) {
	if m.size == 0 {
		return 0, slot{}
	}
	hash := uint32(maphash.Comparable(seed, key))
	for i = m.wrap(hash); ; i = m.wrap(i + 1) {
		s = *m.slots.get(i)
		if s.number == 0 || s.hash == hash && m.entries.get(s.number-1).key == key {
			return i, slot{hash, s.number}
		}
	}
}

func (m *Map[K, V]) wrap(i uint32) uint32 { return i & (m.size - 1) }

// free empties a slot, and moves up those that a search reaches only through it.
func (m *Map[K, V]) free(gap uint32) {
	for i := m.wrap(gap + 1); m.slots.get(i).number != 0; i = m.wrap(i + 1) {
		s := *m.slots.get(i)
		if fromHome, fromGap := m.wrap(i-s.hash), m.wrap(i-gap); fromHome >= fromGap {
			*m.slots.edit(m.epoch, gap) = s
			gap = i
		}
	}
	*m.slots.edit(m.epoch, gap) = slot{}
}

func (m *Map[K, V]) double() {
	old, oldSize := m.slots, m.size
	m.size = max(2*m.size, 4)
	slots := make([]slot, m.size)
	for i := range oldSize {
		if s := *old.get(i); s.number != 0 {
			free := m.wrap(s.hash)
			for slots[free].number != 0 {
				free = m.wrap(free + 1)
			}
			slots[free] = s
		}
	}
	m.slots = vectorOf(m.epoch, slots)
}
