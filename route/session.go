package route

import (
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/target"
)

// The session of a rule or of a policy chooses the backend and its endpoint. That of
// an XBackend chooses only the endpoint, after the weights have chosen the backend.

// pickBackend returns the backend for a request, or nil if none has any weight. It
// sets d.Session if the request has a live one with that backend.
func (d *Decision) pickBackend(req *match.Request, env *Env) *Backend {
	if !d.Rule.extras.Sticky || env.State == nil {
		return d.Rule.pick(env.Rand)
	}
	if b := d.resumeSession(req, env); b != nil {
		return b
	}
	b := d.Rule.pick(env.Rand)
	if b != nil && b.extras.SessionsFollowWeights {
		if session, found := env.State.Sessions.Lookup(b.extras.Sessions, new(*req)); found && env.serves(b, session.Address) {
			d.Session = session
		}
	}
	return b
}

// resumeSession returns the backend that the request has a live session with,
// whatever its weight, or nil.
func (d *Decision) resumeSession(req *match.Request, env *Env) *Backend {
	var scope *target.SessionScope
	var session target.Session
	var found bool
	for i := range d.Rule.Backends {
		b := &d.Rule.Backends[i]
		if b.extras.Sessions == nil || b.extras.SessionsFollowWeights || b.Err() != nil {
			continue
		}
		if b.extras.Sessions != scope { // a rule's own scope is shared by its backends
			scope = b.extras.Sessions
			session, found = env.State.Sessions.Lookup(scope, new(*req))
		}
		if found && session.Backend == b.Ref() && env.serves(b, session.Address) {
			d.Session = session
			return b
		}
	}
	return nil
}

// serves reports whether a session with b at address can go on.
func (env *Env) serves(b *Backend, address string) bool {
	return env.InProcess != nil && env.InProcess(b) || env.State.serves(b, address)
}
