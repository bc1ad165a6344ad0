package cow

import (
	"iter"
	"math/rand/v2"
)

// A Sorted is an ordered set. It is a treap whose nodes never change, so it
// needs no epoch. Most hold one value, in a single allocation.
type Sorted[T any] struct{ root *treap[T] }

type treap[T any] struct {
	left, right *treap[T]
	value       T
	priority    uint32 // a parent's is no lower than its children's
	size        uint32
}

func (t *treap[T]) len() uint32 {
	if t == nil {
		return 0
	}
	return t.size
}

// with returns a copy of t that has other children.
func (t *treap[T]) with(left, right *treap[T]) *treap[T] {
	return &treap[T]{left, right, t.value, t.priority, left.len() + 1 + right.len()}
}

// Len returns the number of values.
func (s Sorted[T]) Len() int { return int(s.root.len()) }

// Empty is like Len() == 0, but reads no node.
func (s Sorted[T]) Empty() bool { return s.root == nil }

// First returns the lowest value, for reading only, or nil.
func (s Sorted[T]) First() *T {
	t := s.root
	if t == nil {
		return nil
	}
	for t.left != nil {
		t = t.left
	}
	return &t.value
}

// Put adds a copy of v, in place of any value that compares equal.
func (s *Sorted[T]) Put(v *T, compare func(a, b *T) int) {
	t := &treap[T]{value: *v, priority: rand.Uint32(), size: 1}
	s.Delete(&t.value, compare)
	s.root = s.root.insert(t, compare)
}

func (t *treap[T]) insert(n *treap[T], compare func(a, b *T) int) *treap[T] {
	if t == nil {
		return n
	}
	// What insert returns is new, so rotating it disturbs no snapshot.
	if compare(&n.value, &t.value) < 0 {
		top := t.left.insert(n, compare)
		if top.priority <= t.priority {
			return t.with(top, t.right)
		}
		top.right, top.size = t.with(top.right, t.right), t.size+1
		return top
	}
	top := t.right.insert(n, compare)
	if top.priority <= t.priority {
		return t.with(t.left, top)
	}
	top.left, top.size = t.with(t.left, top.left), t.size+1
	return top
}

// Delete removes the value that compares equal to v, if there is one.
func (s *Sorted[T]) Delete(v *T, compare func(a, b *T) int) {
	s.root = s.root.delete(v, compare)
}

func (t *treap[T]) delete(v *T, compare func(a, b *T) int) *treap[T] {
	if t == nil {
		return nil
	}
	left, right := t.left, t.right
	switch c := compare(v, &t.value); {
	case c < 0:
		left = left.delete(v, compare)
	case c > 0:
		right = right.delete(v, compare)
	default:
		return join(left, right)
	}
	if left == t.left && right == t.right {
		return t
	}
	return t.with(left, right)
}

// join returns the values of a followed by those of b.
func join[T any](a, b *treap[T]) *treap[T] {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	case a.priority > b.priority:
		return a.with(a.left, join(a.right, b))
	}
	return b.with(join(a, b.left), b.right)
}

// All yields the values in order, for reading only.
func (s Sorted[T]) All() iter.Seq[*T] {
	return func(yield func(*T) bool) { s.root.each(yield) }
}

func (t *treap[T]) each(yield func(*T) bool) bool {
	for ; t != nil; t = t.right {
		if t.left != nil && !t.left.each(yield) || !yield(&t.value) {
			return false
		}
	}
	return true
}
