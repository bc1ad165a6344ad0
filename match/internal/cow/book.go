package cow

import "slices"

// A book is the hash table of a large Map. Its items lie in the order in which
// they came, and buckets without pointers say where. So the garbage collector
// meets what the items point to in the order of allocation, and doubling moves
// no item. In the order of their hashes each would cost it several cache misses.
type book[T any] struct {
	items   array[item[T]]
	buckets array[bucket]
	mask    uint32 // the number of buckets, less one
	epoch   Epoch
}

// A bucket fills one cache line. A key that finds it full goes on to the next.
type bucket struct {
	tags      tags
	positions [bucketLen]uint32
	len       uint16
	passed    uint16 // how many keys went on
}

const (
	bucketLen = 11
	maxLoad   = 7 // the mean number of keys in a bucket before they double
)

func (b *book[T]) home(h uint64) uint32 { return uint32(h>>32) & b.mask }

func (b *book[T]) after(i uint32) uint32 { return (i + 1) & b.mask }

// find returns the item with a key and its position, or nil.
func (b *book[T]) find(h uint64, key string, t tail) (*item[T], uint32) {
	i := b.home(h)
	for range b.mask + 1 {
		in := b.buckets.at(i)
		for marks := in.tags.candidates(h); marks != 0; marks &= marks - 1 {
			position := in.positions[lowest(marks)]
			if it := b.items.at(position); it.is(key, t) {
				return it, position
			}
		}
		if in.passed == 0 {
			break
		}
		i = b.after(i)
	}
	return nil, 0
}

// add puts a new key after the n that are there.
func (b *book[T]) add(now Epoch, n uint32, h uint64, key string, t tail) *T {
	if n == maxLoad*(b.mask+1) {
		b.refile(now, n, 2*(b.mask+1))
	}
	b.file(now, h, n)
	it := b.items.edit(now, n)
	it.key, it.tail = key, t
	return &it.value
}

// remove puts the last item in the place of another.
func (b *book[T]) remove(now Epoch, position, last uint32) {
	b.unfile(now, position)
	if position != last {
		b.file(now, b.unfile(now, last), position)
		*b.items.edit(now, position) = *b.items.at(last)
	}
	*b.items.edit(now, last) = item[T]{}
}

// refile files the first n items in new buckets, whose number is a power of two.
func (b *book[T]) refile(now Epoch, n, buckets uint32) {
	b.buckets, b.mask = array[bucket]{}, buckets-1
	b.buckets.fit(now, buckets, 0)
	b.items.fit(now, n, n)
	for i := range buckets {
		b.buckets.edit(now, i)
	}
	for position := range n {
		h, _ := hash(b.items.at(position).key)
		b.file(now, h, position)
	}
}

func (b *book[T]) file(now Epoch, h uint64, position uint32) {
	for i := b.home(h); ; i = b.after(i) {
		in := b.buckets.edit(now, i)
		if in.len < bucketLen {
			in.tags.set(int(in.len), tag(h))
			in.positions[in.len] = position
			in.len++
			return
		}
		in.passed++
	}
}

// unfile undoes file, and returns the item's hash.
func (b *book[T]) unfile(now Epoch, position uint32) uint64 {
	h, _ := hash(b.items.at(position).key)
	for i := b.home(h); ; i = b.after(i) {
		in := b.buckets.edit(now, i)
		if j := slices.Index(in.positions[:in.len], position); j >= 0 {
			in.len--
			in.tags.remove(j, int(in.len))
			in.positions[j] = in.positions[in.len]
			return h
		}
		in.passed--
	}
}
