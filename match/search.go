package match

import "sync"

// A search is what has been read of a request so far. It holds no pointer to the
// Request, or the compiler would move that to the heap along with its strings.
type search struct {
	path   string  // in normal form
	recent reading // the last named value that was asked for
	scans  int     // of the query and the cookies
	parsed *parsed // once there have been maxScans
}

// maxScans keeps the time linear in the request, however many names are asked for.
const maxScans = 4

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
		value, ok = r.header(name)
	case s.mayScan():
		value, ok = r.firstPair(in, name)
	default:
		if s.parsed == nil {
			s.parsed = parsedPool.Get().(*parsed)
		}
		value, ok = s.parsed.values(r, in)[name]
	}
	s.recent = reading{name, value, in, ok}
	return value, ok
}

// mayScan reports whether the query or the cookies may be read once more.
func (s *search) mayScan() bool {
	s.scans++
	return s.scans <= maxScans
}

// holds reports whether a request that has come through depth of c's keys meets
// c. Its host and its exact path or prefix are taken as met.
func (s *search) holds(r *Request, c *conditions, depth int) bool {
	if c.method != "" && c.method != r.Method || c.scheme != "" && c.scheme != r.Scheme {
		return false
	}
	for i := range c.tests {
		t := &c.tests[i]
		if t.provenBy(depth) {
			continue
		}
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

// parsed holds the whole query and all the cookies of a request.
type parsed struct {
	read [parts]bool
	maps [parts]map[string]string
}

var parsedPool = sync.Pool{New: func() any {
	return &parsed{maps: [parts]map[string]string{inQuery: {}, inCookie: {}}}
}}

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
	if len(p.maps[inQuery])+len(p.maps[inCookie]) <= maxPairs {
		p.read = [parts]bool{}
		clear(p.maps[inQuery])
		clear(p.maps[inCookie])
		parsedPool.Put(p)
	}
}
