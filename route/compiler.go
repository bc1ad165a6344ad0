package route

import (
	"reflect"
	"slices"

	"github.com/routekit/routekit/route/api"
)

// Compile compiles objects into a table. It cannot fail: whatever is wrong with
// an object shows in that object's status and leaves the others alone. Of two
// objects with one key the later counts.
//
// The table refers to the objects, so they must not be changed afterwards.
func Compile(objects []api.Object, opts ...Option) *Table {
	p := newPipeline(newOptions(opts))
	p.engine.Once = true
	p.put(objects)
	p.engine.Run()
	return p.snapshot()
}

// A Compiler keeps a changing set of objects, and compiles only what a change
// touches. It is for one goroutine at a time; its tables are for any number.
// The zero Compiler is ready to use, with no options. It must not be copied.
type Compiler struct {
	pipeline    *pipeline
	last        *Table
	statusDirty map[api.Key]struct{} // the objects whose status may differ from that in last
}

// NewCompiler returns a Compiler that holds no objects.
func NewCompiler(opts ...Option) *Compiler {
	c := new(Compiler)
	c.init(opts...)
	return c
}

func (c *Compiler) init(opts ...Option) {
	if c.pipeline != nil {
		return
	}
	c.pipeline = newPipeline(newOptions(opts))
	c.last, c.statusDirty = c.pipeline.snapshot(), map[api.Key]struct{}{}
	c.pipeline.routes.Observe(func(key api.Key, _, _ *Route) { c.statusDirty[key] = struct{}{} })
	c.pipeline.reports.Observe(func(key api.Key, _, _ *report) { c.statusDirty[key] = struct{}{} })
}

// Put adds objects, or replaces those with the same keys. They must not be
// changed afterwards. EndpointSlices are no part of a table, and are ignored:
// they belong in a [State].
func (c *Compiler) Put(objects ...api.Object) {
	c.init()
	c.pipeline.put(objects)
}

// Delete removes objects. A key that it does not hold still counts as a change
// for whatever refers to it.
func (c *Compiler) Delete(keys ...api.Key) {
	c.init()
	for _, key := range keys {
		if key.Group != api.GroupDiscovery {
			c.pipeline.store.Objects.Set(key, nil)
		}
	}
}

// Compile returns the table for the current objects, and the keys, in order,
// whose status differs from that in the previous table, appeared or went away.
// Earlier tables stay valid. If nothing was touched it returns the previous one.
func (c *Compiler) Compile() (table *Table, changed []api.Key) {
	c.init()
	if !c.pipeline.engine.Run() {
		return c.last, nil
	}
	table = c.pipeline.snapshot()
	for key := range c.statusDirty {
		if !reflect.DeepEqual(c.last.Status(key), table.Status(key)) {
			changed = append(changed, key)
		}
	}
	slices.SortFunc(changed, api.Key.Compare)
	c.last, c.statusDirty = table, map[api.Key]struct{}{}
	return table, changed
}
