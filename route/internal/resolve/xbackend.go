package resolve

import (
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/xbackend"
)

// An XBackend takes no built-in policies. It brings its own port, protocol, TLS and sessions,
// which package xbackend has compiled.

// isXBackend reports whether key names an XBackend that the caller has not taken over.
func (r *resolver) isXBackend(key api.Key) bool {
	return spec.KindOf(key) == xbackend.Kind && r.options.BackendKinds[xbackend.Kind] == nil && !r.extensions.Destinations.Has(key)
}

func (r *resolver) findXBackend(b *Backend, key api.Key) *status.Fault {
	if key.Namespace != r.route.Namespace {
		return status.Faultf(status.RefNotPermitted, "%s is in another namespace, which no ReferenceGrant can permit for an XBackend", key)
	}
	d := r.xbackends.Destination(r.Reader, key)
	if d == nil {
		if r.Assume(key, "exists") {
			return nil
		}
		return status.Faultf(status.BackendNotFound, "%s does not exist", key)
	}
	r.rule.WithPolicies = append(r.rule.WithPolicies, key) // its status names our Gateways too
	if d.Invalid != nil {
		return status.Faultf(status.BackendNotFound, "%s: %s", key, d.Invalid.Message)
	}
	if f := d.CheckRoute(r.route.Kind); f != nil {
		return status.Faultf(f.Reason, "%s: %s", key, f.Message)
	}
	if b.Ref.Port != 0 && b.Ref.Port != d.Port { // v1.6 allows a port here
		r.Warn(r.route.Object, "port %d has no effect, because %s has its own port %d", b.Ref.Port, key, d.Port)
	}
	b.External, b.Protocol, b.TLS = d.External, d.Protocol, d.TLS
	if d.Sessions != nil && spec.CarriesRequests(r.route.Kind) {
		b.Sessions, b.SessionsFollowWeights = d.Sessions, true
	}
	return nil
}
