package match

import (
	"strings"
	"sync"
)

// A search is what has been read of a request so far. It holds no pointer to the
// Request, or the compiler would move that to the heap along with its strings.
type search struct {
	path  string // in normal form
	pairs *pairs
}

// pairs holds the query and the cookies of a request.
type pairs struct {
	read   [parts]bool
	values [parts]map[string]string
}

var pairsPool = sync.Pool{New: func() any {
	return &pairs{values: [parts]map[string]string{inQuery: {}, inCookie: {}}}
}}

func (p *pairs) release() {
	p.read = [parts]bool{}
	clear(p.values[inQuery])
	clear(p.values[inCookie])
	pairsPool.Put(p)
}

func (s *search) value(r *Request, in part, name string) (string, bool) {
	switch in {
	case inHeader:
		return r.header(name)
	case inPath:
		return s.path, true
	case inService:
		service, _, ok := splitGRPC(s.path)
		return service, ok
	case inMethod:
		_, method, ok := splitGRPC(s.path)
		return method, ok
	}
	if s.pairs == nil {
		s.pairs = pairsPool.Get().(*pairs)
	}
	values := s.pairs.values[in]
	if !s.pairs.read[in] {
		s.pairs.read[in] = true
		wanted := func(name string) bool { _, seen := values[name]; return !seen }
		keep := func(name, value string) bool { values[name] = value; return true }
		if in == inQuery {
			r.eachParam(wanted, keep)
		} else {
			r.eachCookie(wanted, keep)
		}
	}
	value, ok := values[name]
	return value, ok
}

// holds reports whether the request meets c. Its host and its exact path or
// prefix are taken as met.
func (s *search) holds(r *Request, c *conditions) bool {
	if c.method != "" && c.method != r.Method || c.scheme != "" && c.scheme != r.Scheme {
		return false
	}
	for i := range c.tests {
		t := &c.tests[i]
		if value, ok := s.value(r, t.part, t.Name); !ok || !t.accepts(value) {
			return false
		}
	}
	return c.extension == nil || s.run(r, c.extension)
}

func (s *search) run(r *Request, e *extension) bool {
	normal := *r
	normal.Path = s.path
	return e.holds(normal)
}

// find returns the first entry at or below n that holds and comes before best,
// or else best.
func (n *node[V]) find(r *Request, s *search, best *Entry[V]) *Entry[V] {
	if n.index != nil {
		best = n.index.find(r, s, best)
	}
	for e := range n.entries.All() {
		if best != nil && entryOrder(best, e) <= 0 {
			break
		}
		if s.holds(r, e.Pattern.conditions()) {
			return e
		}
	}
	return best
}

func (x *index[V]) find(r *Request, s *search, best *Entry[V]) *Entry[V] {
	for in := range parts {
		if x.parts>>in&1 == 0 {
			continue
		}
		for name, b := range x.names[in].All() {
			if value, ok := s.value(r, in, name); ok {
				best = b.find(r, s, value, best)
			}
		}
	}
	return best
}

func (b *branches[V]) find(r *Request, s *search, value string, best *Entry[V]) *Entry[V] {
	if n := b.equal.Get(value); n != nil {
		best = n.find(r, s, best)
	}
	if b.contains.Len() == 0 {
		return best
	}
	for i := range len(value) {
		if !b.first.has(value[i]) {
			continue
		}
		for end := min(len(value), i+b.contains.Longest()); end > i; end-- {
			if !b.last.has(value[end-1]) {
				continue
			}
			// Only the first occurrence is followed. Looking back for an
			// earlier one reads each byte once a literal, however many there are.
			if n := b.contains.Get(value[i:end]); n != nil && strings.LastIndex(value[:end-1], value[i:end]) < 0 {
				best = n.find(r, s, best)
			}
		}
	}
	return best
}
