package route

import (
	"iter"

	"github.com/routekit/routekit/match"
)

// A sharedTree holds the request matches of listeners that have the same routes,
// as those on ports 80 and 443 often do. A parent's listeners with one hostname
// start on one tree, and part for good when a route takes only some of them.
type sharedTree struct {
	*match.Builder[*Rule]
	slots int // how many use it
}

// addRequests puts a route's request matches into the tree of each of its placements.
func (r *routeState) addRequests() {
	for group := range r.byTree() {
		tree := group[0].tree()
		if len(group) < tree.slots {
			tree.slots -= len(group)
			tree = &sharedTree{Builder: tree.Clone(), slots: len(group)}
			for _, p := range group {
				p.slot.requests = tree
			}
		}
		r.matches.eachRequest(group[0].hosts, tree.Add)
	}
}

// deleteRequests undoes addRequests. Every slot on such a tree has the route, so no tree is split.
func (r *routeState) deleteRequests() {
	for group := range r.byTree() {
		r.matches.eachRequest(group[0].hosts, group[0].tree().Delete)
	}
}

// byTree yields the placements on each tree that takes matches of the route. Those
// of a group have equal hosts, since their listeners have one hostname. The caller
// may move a group to another tree. byTree reorders r.placements.
func (r *routeState) byTree() iter.Seq[[]*placement] {
	return func(yield func([]*placement) bool) {
		if len(r.matches.requests) == 0 {
			return
		}
		for rest := r.placements; len(rest) > 0; {
			tree, n := rest[0].tree(), 0
			for i, p := range rest {
				if p.tree() == tree {
					rest[n], rest[i] = p, rest[n]
					n++
				}
			}
			if tree != nil && !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// tree returns the tree that takes p's matches, or nil if p is displaced.
func (p *placement) tree() *sharedTree {
	if p.displaced != nil {
		return nil
	}
	return p.slot.requests
}
