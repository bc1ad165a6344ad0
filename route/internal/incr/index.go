package incr

import (
	"container/heap"
	"slices"
)

// An Index files the values of a collection under other keys. Each value adds any
// number of members to any number of keys, and equal members of a key count once.
// For example, each policy adds itself to the key of each of its targets.
//
// An Index is filled when it is first read, so one that nobody reads costs nothing.
type Index[K, Member comparable] struct {
	fill    func() // nil once it has run
	compare func(a, b Member) int
	buckets map[K]*bucket[Member]
	entries map[entryKey[K, Member]]*member[Member]

	readersOfAll, readersOfFirst readers[K]
}

type entryKey[K, Member comparable] struct {
	key    K
	member Member
}

// NewIndex returns an index of c. The function file calls add for each member that a
// value adds, and must do the same each time. Compare orders the members of a key.
func NewIndex[Source, V, K, Member comparable](
	c *Collection[Source, V], file func(value V, add func(K, Member)), compare func(a, b Member) int,
) *Index[K, Member] {
	x := &Index[K, Member]{compare: compare, buckets: map[K]*bucket[Member]{}, entries: map[entryKey[K, Member]]*member[Member]{}}
	add, remove := x.add, x.remove
	update := func(_ Source, old, current V) {
		var none V
		if current != none { // first, so that a member of both values is never missing
			file(current, add)
		}
		if old != none {
			file(old, remove)
		}
	}
	x.fill = func() {
		for value := range c.values.Values() {
			file(value, add)
		}
		c.Observe(update)
	}
	return x
}

// All returns the members of key in order, and makes t depend on them.
func (x *Index[K, Member]) All(t *Task, key K) []Member {
	x.readersOfAll.add(t, key)
	var all []Member
	for _, m := range x.members(key) {
		all = append(all, m.value)
	}
	slices.SortFunc(all, x.compare)
	return all
}

// Len returns the number of members of key, and makes t depend on them.
func (x *Index[K, Member]) Len(t *Task, key K) int {
	x.readersOfAll.add(t, key)
	return len(x.members(key))
}

// First returns the first member of key, or the zero Member. It makes t depend on
// that alone, so later members may come and go.
func (x *Index[K, Member]) First(t *Task, key K) (first Member) {
	x.readersOfFirst.add(t, key)
	if members := x.members(key); len(members) > 0 {
		return members[0].value
	}
	return first
}

func (x *Index[K, Member]) members(key K) []*member[Member] {
	if x.fill != nil {
		x.fill()
		x.fill = nil
	}
	if b := x.buckets[key]; b != nil {
		return b.members
	}
	return nil
}

func (x *Index[K, Member]) add(key K, value Member) {
	entry := entryKey[K, Member]{key, value}
	if m := x.entries[entry]; m != nil {
		m.count++
		return
	}
	b := x.buckets[key]
	if b == nil {
		b = &bucket[Member]{compare: x.compare}
		x.buckets[key] = b
	}
	m := &member[Member]{value: value, count: 1}
	x.entries[entry] = m
	heap.Push(b, m)
	x.changed(key, m)
}

func (x *Index[K, Member]) remove(key K, value Member) {
	entry := entryKey[K, Member]{key, value}
	m := x.entries[entry]
	if m.count--; m.count > 0 {
		return
	}
	x.changed(key, m)
	delete(x.entries, entry)
	b := x.buckets[key]
	if heap.Remove(b, m.position); b.Len() == 0 {
		delete(x.buckets, key)
	}
}

// changed tells readers that m has just come, or is about to go.
func (x *Index[K, Member]) changed(key K, m *member[Member]) {
	if x.fill != nil {
		return // the only reader is the one that is filling x
	}
	x.readersOfAll.invalidate(key)
	if m.position == 0 {
		x.readersOfFirst.invalidate(key)
	}
}

// A bucket is a heap of the members of one key, so that the first is at hand and a
// change takes logarithmic time.
type bucket[Member any] struct {
	members []*member[Member]
	compare func(a, b Member) int
}

type member[Member any] struct {
	value    Member
	count    int // how often it was added
	position int // in its bucket
}

func (b *bucket[Member]) Len() int { return len(b.members) }

func (b *bucket[Member]) Less(i, j int) bool {
	return b.compare(b.members[i].value, b.members[j].value) < 0
}

func (b *bucket[Member]) Swap(i, j int) {
	b.members[i], b.members[j] = b.members[j], b.members[i]
	b.members[i].position, b.members[j].position = i, j
}

func (b *bucket[Member]) Push(x any) {
	m := x.(*member[Member])
	m.position, b.members = len(b.members), append(b.members, m)
}

func (b *bucket[Member]) Pop() any {
	b.members = slices.Delete(b.members, b.Len()-1, b.Len())
	return nil // the caller of heap.Remove has the member
}

// A Set is an index that only says whether any value adds a key.
type Set[K comparable] struct {
	index *Index[K, struct{}]
}

// NewSet returns the set of the keys that file adds for the values of c.
func NewSet[Source, V, K comparable](c *Collection[Source, V], file func(value V, add func(K))) Set[K] {
	return Set[K]{NewIndex(c, func(value V, add func(K, struct{})) {
		file(value, func(key K) { add(key, struct{}{}) })
	}, nil)}
}

// Has reports whether key is in the set, and makes t depend on that.
func (s Set[K]) Has(t *Task, key K) bool {
	return s.index.Len(t, key) > 0
}
