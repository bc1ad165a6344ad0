package cow

import (
	"math/bits"
	"slices"
)

// An array holds values by position, in about as many pages as a page has values.
// A change copies the list of pages and one page.
type array[T any] struct {
	pages []page[T]
	shift uint // a page has 1<<shift values
	epoch Epoch
}

type page[T any] struct {
	values []T
	epoch  Epoch
}

func (a *array[T]) place(i uint32) (page, value uint32) {
	return i >> (a.shift % 32), i & (1<<(a.shift%32) - 1)
}

// at returns value i, for reading only. It must have been edited before.
func (a *array[T]) at(i uint32) *T {
	p, v := a.place(i)
	return &a.pages[p].values[v]
}

// edit returns value i for writing. All before it must have been edited.
func (a *array[T]) edit(now Epoch, i uint32) *T {
	if a.epoch != now {
		a.pages, a.epoch = slices.Clone(a.pages), now
	}
	n, v := a.place(i)
	if int(n) == len(a.pages) {
		a.pages = append(a.pages, page[T]{make([]T, 1<<a.shift), now})
	}
	p := &a.pages[n]
	if p.epoch != now {
		*p = page[T]{slices.Clone(p.values), now}
	}
	return &p.values[v]
}

// fit gives the pages a size that suits n values, and keeps the first keep values.
func (a *array[T]) fit(now Epoch, n, keep uint32) {
	old := *a
	if shift := uint(bits.Len32(n)-1) / 2; shift != old.shift {
		*a = array[T]{shift: shift, epoch: now}
		for i := range keep {
			*a.edit(now, i) = *old.at(i)
		}
	}
}
