package route

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/cow"
)

// defaultController signs statuses when the caller gives no name.
const defaultController = "github.com/routekit/routekit"

// Compile compiles objects into a table. It cannot fail: whatever is wrong with
// an object shows in that object's status and leaves the others alone. Of two
// objects with one key the later counts.
//
// The table refers to the objects, so they must not be changed afterwards.
func Compile(objects []api.Object, opts ...Option) *Table {
	c := NewCompiler(opts...)
	c.graph = nil // nothing will change, so no read needs recording
	c.Put(objects...)
	c.runTasks()
	return c.draft.snapshot()
}

// A Compiler keeps a changing set of objects, and compiles only what a change
// touches. It is for one goroutine at a time; its tables are for any number.
type Compiler struct {
	options options
	objects cow.Map[api.Key, api.Object]
	lists   map[fact]keySet
	graph   *graph
	due     [stageCount]queue

	// What the stages have worked out so far.
	subroutes   subroutes
	keyPairs    map[api.Key]*keyPair
	gateways    map[api.Key][]*parent // a Gateway, then its ListenerSets
	parents     map[api.Key]*parent
	defaults    keySet // the default Gateways
	policies    map[api.Key]*policy
	routes      map[api.Key]*routeState
	backendUses map[api.Key]map[api.Key]int // by backend and Gateway, where there is a policy

	draft   Table
	revised keySet // whose status may differ between last and draft
	last    *Table
}

// NewCompiler returns a Compiler that holds no objects.
func NewCompiler(opts ...Option) *Compiler {
	c := &Compiler{
		options:     newOptions(opts),
		lists:       map[fact]keySet{},
		graph:       newGraph(),
		keyPairs:    map[api.Key]*keyPair{},
		gateways:    map[api.Key][]*parent{},
		parents:     map[api.Key]*parent{},
		policies:    map[api.Key]*policy{},
		routes:      map[api.Key]*routeState{},
		backendUses: map[api.Key]map[api.Key]int{},
	}
	c.draft.controller = cmp.Or(c.options.controller, defaultController)
	c.last = c.draft.snapshot()
	return c
}

// Put adds objects, or replaces those with the same keys. They must not be
// changed afterwards. EndpointSlices are no part of a table, and are ignored:
// they belong in a [State].
func (c *Compiler) Put(objects ...api.Object) {
	for _, object := range objects {
		if _, isSlice := object.(*api.EndpointSlice); !isSlice && !isNil(object) {
			c.store(object.Key(), object)
		}
	}
}

func isNil(object api.Object) bool {
	v := reflect.ValueOf(object)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

// Delete removes objects. A key that it does not hold still counts as a change
// for whatever refers to it.
func (c *Compiler) Delete(keys ...api.Key) {
	for _, key := range keys {
		if key.Group != api.GroupDiscovery {
			c.store(key, nil)
		}
	}
}

// Compile returns the table for the current objects, and the keys, in order,
// whose status differs from that in the previous table, appeared or went away.
// Earlier tables stay valid. If nothing was touched it returns the previous one.
func (c *Compiler) Compile() (table *Table, changed []api.Key) {
	if !c.runTasks() {
		return c.last, nil
	}
	table = c.draft.snapshot()
	for key := range c.revised {
		if !reflect.DeepEqual(c.last.Status(key), table.Status(key)) {
			changed = append(changed, key)
		}
	}
	slices.SortFunc(changed, api.Key.Compare)
	c.last, c.revised = table, nil
	return table, changed
}

// A stage is one kind of work. Stages run in order, and each schedules work
// only for later ones, except that a route may displace a newer route.
type stage uint8

const (
	expandStage         stage = iota // Knative Routes into HTTPRoutes
	classStage                       // a GatewayClass, or an object that is not served
	gatewayStage                     // a Gateway with its ListenerSets
	policyStage                      // a policy's own references
	routeStage                       // a route's rules and attachment
	publishStage                     // the trees and route counts of a Gateway or ListenerSet
	policyStatusStage                // a policy's ancestors
	subrouteStatusStage              // the status of Knative Routes
	stageCount
)

var stageFuncs = [stageCount]func(*job){
	expandStage:         (*job).expandSubroutes,
	classStage:          (*job).compileClass,
	gatewayStage:        (*job).compileGateway,
	policyStage:         (*job).compilePolicy,
	routeStage:          (*job).compileRoute,
	publishStage:        (*job).publishParent,
	policyStatusStage:   (*job).reportPolicy,
	subrouteStatusStage: (*job).reportSubroutes,
}

// A task is one stage for one object.
type task struct {
	stage stage
	key   api.Key
}

// A queue holds keys once each, in the order in which they came. That is often the
// order of their objects in memory and by name, which a large compile gains from.
type queue struct {
	keys cow.Map[api.Key, struct{}]
}

// take empties q, and returns what it held.
func (q *queue) take() []api.Key {
	keys := slices.AppendSeq(make([]api.Key, 0, q.keys.Len()), q.keys.Keys())
	*q = queue{}
	return keys
}

func (c *Compiler) schedule(s stage, key api.Key) {
	c.due[s].keys.Set(key, struct{}{})
}

// runTasks brings the draft up to date, and reports whether there was work.
func (c *Compiler) runTasks() (worked bool) {
	j := &job{Compiler: c}
	for s := range stageCount {
		for c.due[s].keys.Len() > 0 {
			keys := c.due[s].take()
			if s == routeStage {
				keys = c.sortedByAge(keys)
			}
			for _, key := range keys {
				j.begin(task{s, key})
				stageFuncs[s](j)
				j.end()
			}
			worked = true
		}
	}
	return worked
}

// report sets the status of an object other than a route. A nil status removes it.
func (c *Compiler) report(key api.Key, object api.Object, status api.Status) {
	if status == nil {
		c.draft.reports.Delete(key)
	} else {
		c.draft.reports.Set(key, &report{object, status})
	}
	c.revise(key)
}

func (c *Compiler) revise(key api.Key) {
	if c.graph != nil {
		c.revised.add(key)
		c.touch(fact{key, verdict})
	}
}
