package cow

import (
	"hash/maphash"
	"iter"
	"slices"
)

const (
	bitsPerLevel = 4
	fanOut       = 1 << bitsPerLevel
	maxLeaf      = 8
	hashBits     = 64
)

var seed = maphash.MakeSeed()

// A Map is a hash trie. The zero value is empty and ready to use.
// Copy it only through Snapshot.
type Map[K comparable, V any] struct {
	root *node[K, V]
	// epoch counts snapshots. A node from an earlier epoch is shared with
	// one of them, and is copied before it is written.
	epoch uint64
}

// A node is a leaf of entries until it outgrows maxLeaf, and then a branch.
type node[K comparable, V any] struct {
	epoch    uint64
	children *[fanOut]*node[K, V]
	entries  []entry[K, V]
}

type entry[K comparable, V any] struct {
	hash  uint64
	key   K
	value V
}

// Snapshot returns a copy that later writes to m leave alone. The copy is for
// reading only, and any number of goroutines may read it.
func (m *Map[K, V]) Snapshot() Map[K, V] {
	m.epoch++
	return Map[K, V]{root: m.root}
}

// Get returns the value for key, or the zero value.
func (m *Map[K, V]) Get(key K) (value V) {
	hash := maphash.Comparable(seed, key)
	n := m.root
	for shift := 0; n != nil && n.children != nil; shift += bitsPerLevel {
		n = n.children[hash>>shift%fanOut]
	}
	if n != nil {
		if i := n.index(hash, key); i >= 0 {
			return n.entries[i].value
		}
	}
	return value
}

// Set sets the value for key.
func (m *Map[K, V]) Set(key K, value V) {
	m.put(entry[K, V]{maphash.Comparable(seed, key), key, value})
}

func (m *Map[K, V]) put(e entry[K, V]) {
	leaf, shift := m.ownLeaf(e.hash)
	if i := leaf.index(e.hash, e.key); i >= 0 {
		leaf.entries[i] = e
		return
	}
	leaf.entries = append(leaf.entries, e)
	if len(leaf.entries) > maxLeaf && shift < hashBits {
		entries := leaf.entries
		leaf.entries, leaf.children = nil, new([fanOut]*node[K, V])
		for _, e := range entries {
			m.put(e)
		}
	}
}

// Delete removes key.
func (m *Map[K, V]) Delete(key K) {
	hash := maphash.Comparable(seed, key)
	leaf, _ := m.ownLeaf(hash)
	if i := leaf.index(hash, key); i >= 0 {
		leaf.entries = slices.Delete(leaf.entries, i, i+1)
	}
}

// Values returns the values in no particular order.
func (m *Map[K, V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) { m.root.walk(yield) }
}

// ownLeaf makes the path to hash writable, and returns its leaf and the
// number of hash bits that lead there.
func (m *Map[K, V]) ownLeaf(hash uint64) (leaf *node[K, V], shift int) {
	for link := &m.root; ; shift += bitsPerLevel {
		n := (*link).ownedBy(m.epoch)
		*link = n
		if n.children == nil {
			return n, shift
		}
		link = &n.children[hash>>shift%fanOut]
	}
}

func (n *node[K, V]) ownedBy(epoch uint64) *node[K, V] {
	switch {
	case n == nil:
		return &node[K, V]{epoch: epoch}
	case n.epoch == epoch:
		return n
	case n.children != nil:
		return &node[K, V]{epoch: epoch, children: new(*n.children)}
	}
	return &node[K, V]{epoch: epoch, entries: slices.Clone(n.entries)}
}

func (n *node[K, V]) index(hash uint64, key K) int {
	for i := range n.entries {
		if e := &n.entries[i]; e.hash == hash && e.key == key {
			return i
		}
	}
	return -1
}

func (n *node[K, V]) walk(yield func(V) bool) bool {
	if n == nil {
		return true
	}
	if n.children != nil {
		for _, child := range n.children {
			if !child.walk(yield) {
				return false
			}
		}
	}
	for i := range n.entries {
		if !yield(n.entries[i].value) {
			return false
		}
	}
	return true
}
