package match

import (
	"iter"
	"math"
	"net/netip"
	"slices"

	"github.com/routekit/routekit/match/internal/cow"
)

// Conn is a connection, or a flow of datagrams. An unknown address is the zero
// Addr, which is in no prefix.
type Conn struct {
	Protocol    string // "TCP", "UDP" or "TLS"; it picks a listener, and a ConnTree ignores it
	Source      netip.Addr
	Destination netip.Addr
	SNI         string // the TLS server name, if any
}

// A ConnEntry is like an [Entry] for connections. A match with several addresses
// makes one for each pair of source and destination.
type ConnEntry[V any] struct {
	Host        string       // compared with the server name
	Source      netip.Prefix // the zero Prefix holds for all, and ranks below /0
	Destination netip.Prefix // likewise
	Origin      *Origin
	Rule        int
	Match       int
	Value       V
}

func (e *ConnEntry[V]) prefixes() (source, destination netip.Prefix) {
	return normalPrefix(e.Source), normalPrefix(e.Destination)
}

func connEntryOrder[V any](a, b *ConnEntry[V]) int {
	order, _ := a.compare(b)
	return order
}

// A ConnTree finds the entry that takes a connection. It is immutable, and so
// safe for concurrent use. A nil ConnTree is empty.
type ConnTree[V any] struct {
	hosts hostIndex[byAddress[byAddress[connNode[V]]]] // by source, then destination
}

// A connNode holds the entries that have one hostname, source and destination.
type connNode[V any] struct {
	entries cow.Sorted[ConnEntry[V]]
	value   V // of the first, so that Match need not read it
}

// byAddress holds a value for each prefix.
type byAddress[T any] struct {
	all      T // for the zero Prefix
	prefixes *cow.Prefixes[T]
}

// Match returns the value of the entry that takes c: of all that hold, the first
// by [ConnEntry.Compare].
func (t *ConnTree[V]) Match(c *Conn) (value V, ok bool) {
	if n := t.find(c); n != nil {
		return n.value, true
	}
	return value, false
}

// Lookup is like [ConnTree.Match], but returns the whole entry.
func (t *ConnTree[V]) Lookup(c *Conn) (entry ConnEntry[V], ok bool) {
	if n := t.find(c); n != nil {
		return *n.entries.First(), true
	}
	return entry, false
}

func (t *ConnTree[V]) find(c *Conn) *connNode[V] {
	if t == nil {
		return nil
	}
	for sources, rest := t.hosts.first(c.SNI); sources != nil; sources, rest = t.hosts.next(rest) {
		for limit := math.MaxInt; sources.prefixes != nil; {
			var destinations *byAddress[connNode[V]]
			if destinations, limit = sources.prefixes.Longest(c.Source.Unmap(), limit); destinations == nil {
				break
			}
			if n := findDestination(destinations, c); n != nil {
				return n
			}
		}
		if n := findDestination(&sources.all, c); n != nil {
			return n
		}
	}
	return nil
}

func findDestination[V any](destinations *byAddress[connNode[V]], c *Conn) *connNode[V] {
	if destinations.prefixes != nil {
		if n, _ := destinations.prefixes.Longest(c.Destination.Unmap(), math.MaxInt); n != nil {
			return n
		}
	}
	if destinations.all.entries.Empty() {
		return nil
	}
	return &destinations.all
}

// update calls edit with the value of p for writing. Edit reports whether the
// value is still in use.
func (b *byAddress[T]) update(now cow.Epoch, p netip.Prefix, edit func(*T) bool) {
	if !p.IsValid() {
		edit(&b.all)
		return
	}
	var prefixes cow.Prefixes[T]
	if b.prefixes != nil {
		prefixes = *b.prefixes
	}
	if prefixes.Update(now, p, edit); prefixes.Empty() {
		b.prefixes = nil
	} else {
		b.prefixes = &prefixes
	}
}

func (b *byAddress[T]) each(visit func(*T)) {
	if visit(&b.all); b.prefixes != nil {
		b.prefixes.Each(visit)
	}
}

// All yields the entries in the order of [ConnEntry.Compare].
func (t *ConnTree[V]) All() iter.Seq[ConnEntry[V]] {
	return func(yield func(ConnEntry[V]) bool) {
		if t == nil {
			return
		}
		for _, sources := range t.hosts.sorted() {
			var all []*ConnEntry[V]
			sources.each(func(destinations *byAddress[connNode[V]]) {
				destinations.each(func(n *connNode[V]) { all = slices.AppendSeq(all, n.entries.All()) })
			})
			slices.SortFunc(all, connEntryOrder)
			for _, e := range all {
				if !yield(*e) {
					return
				}
			}
		}
	}
}

// A ConnBuilder is like a [Builder] for connections. Its zero value is ready to use.
type ConnBuilder[V any] struct {
	draft    ConnTree[V]
	snapshot *ConnTree[V] // of draft, or nil
	now      cow.Epoch
}

// Add adds e, or replaces the Value if e is there already.
func (b *ConnBuilder[V]) Add(e ConnEntry[V]) {
	b.update(&e, func(s *cow.Sorted[ConnEntry[V]]) { s.Put(&e, connEntryOrder) })
}

// Delete removes e if it is there. It does not look at e.Value.
func (b *ConnBuilder[V]) Delete(e ConnEntry[V]) {
	b.update(&e, func(s *cow.Sorted[ConnEntry[V]]) { s.Delete(&e, connEntryOrder) })
}

// Tree returns the entries as they are now. Later changes do not affect it.
func (b *ConnBuilder[V]) Tree() *ConnTree[V] {
	if b.snapshot == nil {
		b.snapshot = new(b.draft)
		b.now++
	}
	return b.snapshot
}

// update edits the entries that have e's hostname and prefixes.
func (b *ConnBuilder[V]) update(e *ConnEntry[V], edit func(*cow.Sorted[ConnEntry[V]])) {
	b.snapshot = nil
	name := parseHostname(e.Host)
	source, destination := e.prefixes()
	inUse := func(d *byAddress[connNode[V]]) bool { return d.prefixes != nil || !d.all.entries.Empty() }
	sources := b.draft.hosts.edit(b.now, name)
	sources.update(b.now, source, func(destinations *byAddress[connNode[V]]) bool {
		destinations.update(b.now, destination, func(n *connNode[V]) bool {
			if edit(&n.entries); n.entries.Empty() {
				*n = connNode[V]{}
				return false
			}
			n.value = n.entries.First().Value
			return true
		})
		return inUse(destinations)
	})
	if sources.prefixes == nil && !inUse(&sources.all) {
		b.draft.hosts.delete(b.now, name)
	}
}
