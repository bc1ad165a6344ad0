package incr

import "slices"

const (
	leafLen   = 32
	branchLen = 64 // leaves
)

// A vector is a slice in a tree of three levels. A node from an earlier epoch is
// shared with a snapshot, and is copied before it is written.
type vector[T any] struct {
	root *node[node[node[T]]] // a pointer, so that the types that hold a Map are comparable
}

type node[T any] struct {
	list  []T
	epoch uint64
}

func (v *vector[T]) get(i uint32) *T {
	return &v.root.list[i/leafLen/branchLen].list[i/leafLen%branchLen].list[i%leafLen]
}

// edit returns element i for writing. It may be the one after the last.
func (v *vector[T]) edit(epoch uint64, i uint32) *T {
	switch {
	case v.root == nil:
		v.root = new(node[node[node[T]]])
	case v.root.epoch != epoch:
		v.root = new(*v.root)
	}
	leaf := v.root.edit(epoch, i/leafLen/branchLen).edit(epoch, i/leafLen%branchLen)
	if leaf.list == nil && i >= leafLen { // a small vector grows by steps instead
		*leaf = node[T]{make([]T, 0, leafLen), epoch}
	}
	return leaf.edit(epoch, i%leafLen)
}

func (n *node[T]) edit(epoch uint64, i uint32) *T {
	if n.epoch != epoch {
		*n = node[T]{slices.Clone(n.list), epoch}
	}
	if int(i) == len(n.list) {
		var zero T
		n.list = append(n.list, zero)
	}
	return &n.list[i]
}

// vectorOf returns a vector that keeps its elements in list.
func vectorOf[T any](epoch uint64, list []T) vector[T] {
	leaves := group(epoch, list, leafLen)
	branches := group(epoch, leaves, branchLen)
	return vector[T]{&node[node[node[T]]]{branches, epoch}}
}

func group[T any](epoch uint64, list []T, n int) []node[T] {
	nodes := make([]node[T], 0, (len(list)+n-1)/n)
	for chunk := range slices.Chunk(list, n) {
		nodes = append(nodes, node[T]{chunk, epoch})
	}
	return nodes
}
