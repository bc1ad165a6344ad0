package controller

// The leader works out the condition Ready. When anything changes that a route's
// traffic depends on, it notes how far it has read each watch. A replica serves
// the route once it reports having served as far: it then has the route, and also
// the Services, grants and endpoints that the leader had.

import (
	"context"
	"fmt"
	"hash/maphash"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// readyGrace is how long a route's status waits for the replicas. Healthy ones
// answer sooner, so a new route takes one write and a ready one does not flicker.
const readyGrace = 2 * time.Second

// readiness follows the routes during one term as leader.
type readiness struct {
	*Controller
	seed maphash.Seed

	mu     sync.Mutex
	others []peer
	routes map[api.Key]*rollout
}

// A rollout is the way of one version of a route to the replicas.
type rollout struct {
	route  *route.Route
	inputs uint64    // a digest of the endpoints and listeners
	need   marks     // nil once every replica serves them
	since  time.Time // since when too few do; zero while enough do
}

// A verdict is a route's status with Ready in it.
type verdict struct {
	object api.Object
	status api.Status
	hold   bool // it should not be written yet
}

func newReadiness(c *Controller) *readiness {
	return &readiness{Controller: c, seed: maphash.MakeSeed(), others: c.peers(), routes: make(map[api.Key]*rollout)}
}

// follow passes on the routes whose status has to be written, until ctx ends.
// Nearly any change can bear on any route, so it looks at them all, and rests in
// between to leave most of a processor to traffic.
func (r *readiness) follow(ctx context.Context, add func(api.Key)) {
	var expiring sync.WaitGroup
	defer expiring.Wait()
	expiring.Go(func() { r.expire(ctx) })
	defer r.question.set(nil)
	for {
		changed, start := r.store.next(), time.Now()
		var again <-chan time.Time
		if holding := r.sweep(add); holding {
			again = time.After(readyGrace / 8)
		}
		pause(ctx, max(10*time.Millisecond, 4*time.Since(start)))
		select {
		case <-changed:
		case <-again:
		case <-ctx.Done():
			return
		}
	}
}

func (r *readiness) sweep(add func(api.Key)) (holding bool) {
	routes, served := r.store.listWithSnapshot(routeKinds...)
	r.mu.Lock()
	r.others = r.peers()
	for key := range r.routes {
		if served.table.Route(key) == nil && r.store.current().table.Route(key) == nil {
			delete(r.routes, key)
		}
	}
	r.mu.Unlock()
	for _, o := range routes {
		v := r.judge(o.Key())
		if holding = holding || v.hold; v.hold || v.object == nil {
			continue
		}
		if _, changed := api.MergeStatus(v.object, v.status, r.config.Name, time.Time{}); changed {
			add(o.Key())
		}
	}
	return holding
}

func (r *readiness) judge(key api.Key) verdict {
	r.mu.Lock()
	defer r.mu.Unlock()
	o, served := r.store.get(key)
	compiled := served.table.Route(key)
	computed, _ := served.table.Status(key).(*api.RouteStatus)
	if compiled == nil || computed == nil {
		return verdict{object: o.parsed}
	}
	var inputs maphash.Hash
	inputs.SetSeed(r.seed)
	backends := r.backendsOf(compiled, &inputs)
	var entrances []entrance
	for _, parent := range compiled.Parents() {
		e := served.entrance(compiled, parent)
		e.backends = slices.Clip(backends)
		for _, l := range e.listeners {
			r.addAuthServers(&e.backends, l.Filters(), &inputs)
		}
		entrances = append(entrances, e)
		maphash.WriteComparable(&inputs, e.generation)
		maphash.WriteComparable(&inputs, e.closed)
	}
	generation := o.parsed.Meta().Generation
	wasReady, isCurrent := r.storedReady(o.parsed)
	roll := r.rollout(compiled, inputs.Sum64(), wasReady && isCurrent)

	status, lagging := &api.RouteStatus{Parents: slices.Clone(computed.Parents)}, false
	for i, parent := range status.Parents {
		facts := route.Readiness{Acknowledged: []int64{generation}, Backends: entrances[i].backends, Endpoints: r.config.Ready.Endpoints}
		c := facts.Condition(parent) // as if this were the only replica
		if closed := entrances[i].closed; c.Status == "True" && closed != "" {
			c.Status, c.Reason, c.Message = "False", "AwaitingGateway", closed
		}
		if c.Status == "True" {
			facts.Replicas = r.config.Ready.Replicas
			for _, p := range r.others {
				acknowledged := int64(-1)
				if p.Serves.covers(roll.need) && !entrances[i].failsOn(p.Failures) {
					acknowledged = generation
				}
				facts.Acknowledged = append(facts.Acknowledged, acknowledged)
			}
			if c = facts.Condition(parent); c.Status != "True" {
				// A count would cost a write for each route as each replica answers.
				c.Message, lagging = fmt.Sprintf("too few replicas serve generation %d", generation), true
			}
		}
		status.Parents[i].Conditions = append(slices.Clip(parent.Conditions), c)
	}
	if !lagging {
		roll.since = time.Time{}
	} else if roll.since.IsZero() {
		roll.since = time.Now()
	}
	// A True from an earlier generation is taken back at once.
	return verdict{o.parsed, status, time.Since(roll.since) < readyGrace && (isCurrent || !wasReady)}
}

// rollout returns a route's rollout, which starts anew if its inputs have changed.
// A route that an earlier leader found ready has nothing to wait for.
func (r *readiness) rollout(compiled *route.Route, inputs uint64, ready bool) *rollout {
	roll := r.routes[compiled.Key]
	if roll == nil {
		roll = new(rollout)
		if r.routes[compiled.Key] = roll; ready {
			roll.route, roll.inputs = compiled, inputs
		}
	}
	if roll.route != compiled || roll.inputs != inputs {
		// The marks are read after the inputs, and so include them.
		roll.route, roll.inputs, roll.need = compiled, inputs, r.store.current().changed
	}
	if !slices.ContainsFunc(r.others, func(p peer) bool { return !p.Serves.covers(roll.need) }) {
		roll.need = nil // a replica that joins from now on starts with a later list
	} else if asked := r.question.get(); !asked.covers(roll.need) {
		r.question.set(asked.with(roll.need))
	}
	return roll
}

// storedReady reports whether the cluster has a route as Ready on one of our
// parents, and whether that speaks of its current generation.
func (r *readiness) storedReady(o api.Object) (ready, current bool) {
	status := reflect.ValueOf(o).Elem().FieldByName("Status").Addr().Interface().(*api.RouteStatus)
	for _, parent := range status.Parents {
		c := parent.Conditions.Get("Ready")
		switch {
		case parent.ControllerName != r.config.Name:
		case c.Status == "True":
			ready, current = true, c.ObservedGeneration == o.Meta().Generation
		case c.Reason == "AwaitingReplicas":
			return ready, false
		}
	}
	return ready, current
}
