package expand

// A packed route has its proposed fields in carriers. This file puts them back before
// any other stage sees the route, so that none of them can tell the two forms apart.

import (
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/carrier"
	"github.com/routekit/routekit/route/internal/store"
)

// An Unpacker replaces the packed routes of a stage with their inline forms.
type Unpacker struct {
	stage     *Stage
	unpacked  map[api.Key]bool
	isSetting bool // the change to the routes is its own
}

// NewUnpacker returns an unpacker that calls schedule for each packed route that s
// passes on. Other routes get no task.
func NewUnpacker(s *Stage, schedule func(api.Key)) *Unpacker {
	u := &Unpacker{stage: s, unpacked: map[api.Key]bool{}}
	s.store.Routes.Observe(func(key api.Key, _, current api.Object) {
		if !u.isSetting && (u.unpacked[key] || carrier.IsNamedBy(current)) {
			schedule(key)
		}
	})
	return u
}

// Unpack joins the route with that key to its carriers.
func (u *Unpacker) Unpack(r *store.Reader, key api.Key) {
	packed := r.Get(key)
	if _, isReplaced := u.stage.replacedBy[key]; isReplaced || !carrier.IsNamedBy(packed) {
		delete(u.unpacked, key)
		r.Task.Forget()
		return
	}
	route := carrier.Unpack(packed, r.Get, func(rule int) {
		r.Rule = rule
		r.Warn(packed, "this rule guards, but was not packed as a guard, so it would guard nothing without its carrier; pack its inline form again")
	})
	u.unpacked[key], u.isSetting = true, true
	u.stage.store.Routes.Set(key, route)
	u.isSetting = false
}
