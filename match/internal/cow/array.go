package cow

import (
	"math/bits"
	"slices"
)

// An array holds values by position, in about as many pages as a page has values.
// A change copies the list of pages and one page.
type array[T any] struct {
	pages []page[T]
	shift uint32 // a page has 1<<shift values
	mask  uint32 // 1<<shift - 1
	epoch Epoch
}

type page[T any] struct {
	values []T
	epoch  Epoch
}

// makeArray returns an array of n zero values.
func makeArray[T any](now Epoch, n uint32) array[T] {
	shift := shiftFor(n)
	a := array[T]{shift: shift, mask: 1<<shift - 1, epoch: now}
	for i := uint32(0); i < n; i += 1 << a.shift {
		a.addPage(now)
	}
	return a
}

func shiftFor(n uint32) uint32 { return uint32(bits.Len32(n/2)) / 2 }

func (a *array[T]) addPage(now Epoch) {
	a.pages = append(a.pages, page[T]{make([]T, 1<<a.shift), now})
}

func (a *array[T]) place(i uint32) (page, value uint32) {
	return i >> (a.shift % 32), i & a.mask
}

// at returns value i, for reading only.
func (a *array[T]) at(i uint32) *T {
	p, v := a.place(i)
	return &a.pages[p].values[v]
}

// edit returns value i for writing. It may be the one after the last.
func (a *array[T]) edit(now Epoch, i uint32) *T {
	if a.epoch != now {
		a.pages, a.epoch = slices.Clone(a.pages), now
	}
	n, v := a.place(i)
	if int(n) == len(a.pages) {
		a.addPage(now)
	}
	p := &a.pages[n]
	if p.epoch != now {
		*p = page[T]{slices.Clone(p.values), now}
	}
	return &p.values[v]
}

// fit moves the array's n values to larger pages, if it has outgrown its own.
func (a *array[T]) fit(now Epoch, n uint32) {
	if old := *a; shiftFor(n) > old.shift {
		*a = makeArray[T](now, n)
		for i := range n {
			*a.edit(now, i) = *old.at(i)
		}
	}
}
