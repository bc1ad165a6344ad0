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
	hosts hostIndex[byAddress[byAddress[cow.Sorted[ConnEntry[V]]]]] // by source, then destination
}

// byAddress holds a value for each prefix.
type byAddress[T any] struct {
	all      T // for the zero Prefix
	prefixes *cow.Prefixes[T]
}

// Match returns the value of the entry that takes c: of all that hold, the first
// by [ConnEntry.Compare].
func (t *ConnTree[V]) Match(c *Conn) (value V, ok bool) {
	if e := t.find(c); e != nil {
		return e.Value, true
	}
	return value, false
}

// Lookup is like [ConnTree.Match], but returns the whole entry.
func (t *ConnTree[V]) Lookup(c *Conn) (entry ConnEntry[V], ok bool) {
	if e := t.find(c); e != nil {
		return *e, true
	}
	return entry, false
}

func (t *ConnTree[V]) find(c *Conn) *ConnEntry[V] {
	if t == nil {
		return nil
	}
	for sources, rest := t.hosts.first(c.SNI); sources != nil; sources, rest = t.hosts.next(rest) {
		for limit := math.MaxInt; limit >= 0; {
			var destinations *byAddress[cow.Sorted[ConnEntry[V]]]
			destinations, limit = sources.longest(c.Source, limit)
			entries, _ := destinations.longest(c.Destination, math.MaxInt)
			if e := entries.First(); e != nil {
				return e
			}
		}
	}
	return nil
}

// longest returns the value and the length of the longest prefix that covers a
// and is shorter than limit. The last resort is the zero Prefix, of length -1.
func (b *byAddress[T]) longest(a netip.Addr, limit int) (*T, int) {
	if b.prefixes != nil {
		if v, length := b.prefixes.Longest(a.Unmap(), limit); v != nil {
			return v, length
		}
	}
	return &b.all, -1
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
			sources.each(func(destinations *byAddress[cow.Sorted[ConnEntry[V]]]) {
				destinations.each(func(s *cow.Sorted[ConnEntry[V]]) { all = slices.AppendSeq(all, s.All()) })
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
	inUse := func(d *byAddress[cow.Sorted[ConnEntry[V]]]) bool { return d.prefixes != nil || d.all.Len() > 0 }
	sources := b.draft.hosts.edit(b.now, name)
	sources.update(b.now, source, func(destinations *byAddress[cow.Sorted[ConnEntry[V]]]) bool {
		destinations.update(b.now, destination, func(s *cow.Sorted[ConnEntry[V]]) bool {
			edit(s)
			return s.Len() > 0
		})
		return inUse(destinations)
	})
	if sources.prefixes == nil && !inUse(&sources.all) {
		b.draft.hosts.delete(b.now, name)
	}
}
