package match

import (
	"sync"

	"github.com/routekit/routekit/match/internal/cost"
)

// A search is what has been read of a request so far. It holds no pointer to the
// Request, or the compiler would move that to the heap along with its strings.
type search struct {
	path   string  // in normal form
	recent reading // the last named value that was asked for
	scans  int     // of the query and the cookies
	parsed *parsed // once there have been maxScans, of any kind

	left *allowance // nil unless several searches share one

	longHeaders int32       // that were read
	misses      int32       // of conditions that may come up again
	undecided   *conditions // the last guard that ran out of steps
}

// maxScans keeps the time linear in the request, however many names are asked for.
const maxScans = 4

// A value longer than this may be many lines, which are joined at each reading.
const longHeader = 256

type reading struct {
	name, value string
	part        part
	ok          bool
}

// value returns a value of the request.
func (s *search) value(r *Request, in part, name string) (value string, ok bool) {
	switch {
	case in == inPath:
		return s.path, true
	case in == inService:
		value, _, ok = splitGRPC(s.path)
		return value, ok
	case in == inMethod:
		_, value, ok = splitGRPC(s.path)
		return value, ok
	case in == s.recent.part && name == s.recent.name:
		return s.recent.value, s.recent.ok
	case in == inHeader:
		if s.longHeaders > maxScans {
			value, ok = s.memory().header(r, name)
		} else if value, ok = r.header(name); len(value) > longHeader {
			s.longHeaders++
		}
	case s.mayScan():
		value, ok = r.firstPair(in, name)
	default:
		value, ok = s.memory().values(r, in)[name]
	}
	s.recent = reading{name, value, in, ok}
	return value, ok
}

// mayScan reports whether the query or the cookies may be read once more.
func (s *search) mayScan() bool {
	s.scans++
	return s.scans <= maxScans
}

func (s *search) memory() *parsed {
	if s.parsed == nil {
		s.parsed = parsedPool.Get().(*parsed)
	}
	return s.parsed
}

// holds reports whether a request that has come through depth of c's keys meets
// c. Its host and its exact path or prefix are taken as met. A guard that runs out
// of steps is noted and holds, so that only an entry that outranks it can still win.
func (s *search) holds(r *Request, c *conditions, depth int) bool {
	if !s.left.pay(testPrice) || c.method != "" && c.method != r.Method || c.scheme != "" && c.scheme != r.Scheme {
		return false
	}
	if c.recurs && s.parsed != nil && s.parsed.failed[c] {
		return false
	}
	verdict := cost.Holds
	for i := range c.tests {
		t := &c.tests[i]
		if t.provenBy(depth) {
			continue
		}
		value, ok := s.value(r, t.part, t.Name)
		if s.left != nil && !s.left.pay(c.priceOf(t, value)) {
			return false
		}
		if len(value) > cost.MaxSize && c.tooLong(t, value) {
			verdict = cost.RanOut
		} else if !ok || !t.accepts(value) {
			return s.miss(c)
		}
	}
	if c.extension != nil && verdict == cost.Holds {
		verdict = s.run(r, c.extension)
	}
	if verdict == cost.RanOut && c.guards {
		s.undecided = c
		return true
	}
	return verdict == cost.Holds || s.miss(c)
}

// miss returns false. It remembers that c failed, since a route's budget pays for
// trying each match once.
func (s *search) miss(c *conditions) bool {
	if c.recurs {
		if s.misses++; c.costly || s.misses > maxScans {
			s.memory().failed[c] = true
		}
	}
	return false
}

func (s *search) run(r *Request, e *extension) cost.Verdict {
	normal := *r
	normal.Path = s.path
	verdict, spent := e.decide(normal, s.left.steps())
	s.left.pay(spent)
	return verdict
}

// parsed holds what a long search must not work out again: the whole query, all the
// cookies, the headers that it has read, and the conditions that have failed.
type parsed struct {
	read   [parts]bool
	maps   [parts]map[string]string
	failed map[*conditions]bool
}

var parsedPool = sync.Pool{New: func() any {
	return &parsed{maps: [parts]map[string]string{inHeader: {}, inQuery: {}, inCookie: {}}, failed: map[*conditions]bool{}}
}}

func (p *parsed) header(r *Request, name string) (value string, ok bool) {
	if value, ok = p.maps[inHeader][name]; !ok {
		if value, ok = r.header(name); ok {
			p.maps[inHeader][name] = value
		}
	}
	return value, ok
}

func (p *parsed) values(r *Request, in part) map[string]string {
	values := p.maps[in]
	if !p.read[in] {
		p.read[in] = true
		for name, value := range r.allPairs(in) {
			if _, seen := values[name]; !seen {
				values[name] = value
			}
		}
	}
	return values
}

// release returns p to the pool, unless it has grown so large that clearing it
// would slow down later requests.
func (p *parsed) release() {
	const maxPairs = 4096
	if len(p.failed)+len(p.maps[inHeader])+len(p.maps[inQuery])+len(p.maps[inCookie]) <= maxPairs {
		p.read = [parts]bool{}
		clear(p.failed)
		clear(p.maps[inHeader])
		clear(p.maps[inQuery])
		clear(p.maps[inCookie])
		parsedPool.Put(p)
	}
}
