package cow

import "iter"

// Shares reports whether two snapshots hold their items in the same memory, and so
// are equal.
func (m *Map[T]) Shares(other *Map[T]) bool {
	return m.len == other.len && m.large == other.large &&
		(m.len == 0 || m.large != nil || &m.small.items[0] == &other.small.items[0])
}

// Changed yields each key that only one of two snapshots has, or whose values are not
// the same. It does not read the items that the two share.
func Changed[T any](m, old *Map[T], same func(a, b *T) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		if m.Shares(old) {
			return
		}
		for i := range max(m.len, old.len) {
			var now, before *item[T]
			if i < m.len {
				now = m.at(i)
			}
			if i < old.len {
				before = old.at(i)
			}
			if now == before {
				continue
			}
			if now != nil {
				if was := old.Get(now.key); (was == nil || !same(&now.value, was)) && !yield(now.key) {
					return
				}
			}
			if before != nil && m.Get(before.key) == nil && !yield(before.key) {
				return
			}
		}
	}
}
