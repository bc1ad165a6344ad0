package match

import (
	"iter"
	"slices"

	"github.com/routekit/routekit/match/internal/cow"
)

// A Tree finds the entry that takes a request. It is immutable, and so safe for
// concurrent use. A nil Tree is empty.
type Tree[V any] struct {
	hosts       hostIndex[*paths[V]]
	keepSlashes bool
}

// paths holds the entries of one hostname, in order of precedence.
type paths[V any] struct {
	exact    cow.Map[node[V]]
	others   node[V] // gRPC calls and regular expressions
	prefixes cow.Map[node[V]]
	epoch    cow.Epoch
}

// Match returns the value of the entry that takes r: of all whose conditions
// hold, the first by [Entry.Compare]. A request that deserves a 400, as
// [Options.NormalizePath] tells, matches nothing.
func (t *Tree[V]) Match(r *Request) (value V, ok bool) {
	if e := t.find(r); e != nil {
		return e.Value, true
	}
	return value, false
}

// Lookup is like [Tree.Match], but returns the whole entry.
func (t *Tree[V]) Lookup(r *Request) (entry Entry[V], ok bool) {
	if e := t.find(r); e != nil {
		return *e, true
	}
	return entry, false
}

func (t *Tree[V]) find(r *Request) (e *Entry[V]) {
	if t == nil {
		return nil
	}
	s := search{path: r.Path}
	if !isPlain(s.path) {
		var err error
		if s.path, err = normalizePath(s.path, t.keepSlashes); err != nil {
			return nil
		}
	}
	for p, rest := t.hosts.first(r.Host); p != nil; p, rest = t.hosts.next(rest) {
		if e = (*p).find(r, &s); e != nil {
			break
		}
	}
	if s.parsed != nil {
		s.parsed.release()
	}
	return e
}

// find tries the whole path, then ever fewer of its segments.
func (p *paths[V]) find(r *Request, s *search) *Entry[V] {
	path := s.path
	if n := p.exact.Get(path); n != nil {
		if e := n.find(r, s, nil); e != nil {
			return e
		}
	}
	if !p.others.empty() {
		if e := p.others.find(r, s, nil); e != nil {
			return e
		}
	}
	for end := min(len(path), p.prefixes.Longest()); end >= 0; end-- {
		if end < len(path) && path[end] != '/' {
			continue
		}
		if n := p.prefixes.Get(path[:end]); n != nil {
			if e := n.find(r, s, nil); e != nil {
				return e
			}
		}
	}
	return nil
}

// All yields the entries in the order of [Entry.Compare], which keeps those of
// one hostname together.
func (t *Tree[V]) All() iter.Seq[Entry[V]] {
	return func(yield func(Entry[V]) bool) {
		if t == nil {
			return
		}
		var entries []*Entry[V]
		for _, p := range t.hosts.sorted() {
			entries = (*p).sorted(entries[:0])
			for _, e := range entries {
				if !yield(*e) {
					return
				}
			}
		}
	}
}

func (p *paths[V]) sorted(buf []*Entry[V]) []*Entry[V] {
	entries := collectAll(&p.prefixes, p.others.collect(collectAll(&p.exact, buf)))
	slices.SortFunc(entries, entryOrder)
	return slices.CompactFunc(entries, func(a, b *Entry[V]) bool { return entryOrder(a, b) == 0 })
}
