package route

import "github.com/routekit/routekit/route/api"

// This file holds what makes compiling incremental. Each task records the facts
// that it read. When a fact changes, its readers run again, and no others.

// A fact is one aspect of an object, which need not exist.
type fact struct {
	key    api.Key
	aspect aspect
}

type aspect uint8

const (
	content   aspect = iota // the object itself
	verdict                 // its status
	admission               // which routes a Gateway or ListenerSet lets in
	defaults                // of the zero key: which Gateways are default Gateways

	// The rest are lists of other objects.
	grantsIn    // the ReferenceGrants in a Namespace
	subroutesIn // the Knative Routes in a Namespace
	setsOn      // the ListenerSets that name a Gateway
	routesOn    // the routes that name a Gateway, kept only to assume it
	policiesOn  // the policies that target a backend
)

type keySet map[api.Key]struct{}

func (s *keySet) add(key api.Key) {
	if *s == nil {
		*s = keySet{}
	}
	(*s)[key] = struct{}{}
}

// A graph says which tasks read which facts.
type graph struct {
	reads   map[task][]fact
	readers map[fact]map[task]struct{}
}

func newGraph() *graph {
	return &graph{reads: map[task][]fact{}, readers: map[fact]map[task]struct{}{}}
}

// forget drops what t read, before it runs again.
func (g *graph) forget(t task) {
	for _, f := range g.reads[t] {
		if delete(g.readers[f], t); len(g.readers[f]) == 0 {
			delete(g.readers, f)
		}
	}
	delete(g.reads, t)
}

func (g *graph) record(t task, f fact) {
	readers := g.readers[f]
	if readers == nil {
		readers = map[task]struct{}{}
		g.readers[f] = readers
	}
	if _, ok := readers[t]; !ok {
		readers[t] = struct{}{}
		g.reads[t] = append(g.reads[t], f)
	}
}

// touch schedules the tasks that read f.
func (c *Compiler) touch(f fact) {
	if c.graph == nil {
		return
	}
	for t := range c.graph.readers[f] {
		c.schedule(t.stage, t.key)
	}
}
