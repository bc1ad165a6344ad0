package route

import (
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
	"github.com/routekit/routekit/route/internal/xbackend"
)

// Two kinds are no policies on a backend, and yet have a status on each Gateway that
// they concern. This file has their tasks.

// xbackendAt returns the XBackend with that key, unless the caller has taken the kind over.
func (p *pipeline) xbackendAt(key api.Key) *api.XBackend {
	if p.options.rules.BackendKinds[xbackend.Kind] != nil || p.options.destinationKinds[xbackend.Kind] != nil {
		return nil
	}
	backend, _ := p.store.Objects.Peek(key).(*api.XBackend)
	return backend
}

func (p *pipeline) compileXBackend(r *store.Reader, key api.Key) {
	p.xbackends.Compile(r, key, p.xbackendAt(key))
	p.stages.xbackendStatus.Schedule(key)
}

func (p *pipeline) reportXBackend(r *store.Reader, key api.Key) {
	if backend := p.xbackendAt(key); backend != nil {
		p.report(key, backend, p.xbackends.Status(r, backend, p.policies.GatewaysReaching(r, key)))
	} else {
		p.report(key, nil, nil)
	}
}

// reportTelemetry tells an XTelemetryPolicy that none of our Gateways carries it out.
func (p *pipeline) reportTelemetry(r *store.Reader, key api.Key) {
	var gateways []api.Key
	telemetry, ok := p.store.Objects.Peek(key).(*api.XTelemetryPolicy)
	if ok {
		for _, ref := range telemetry.Spec.TargetRefs {
			target := spec.TargetKey(ref, key.Namespace)
			if spec.IsGateway(target) && !slices.Contains(gateways, target) &&
				(p.options.listeners.Controller == "" || p.listeners.Unmerged.Get(r.Task, target) != nil) {
				gateways = append(gateways, target)
			}
		}
		r.Warn(telemetry, "%s is not supported", key.Kind)
	}
	if len(gateways) == 0 {
		p.report(key, nil, nil)
		return
	}
	unsupported := status.Faultf(status.Unsupported, "%s is not supported", key.Kind)
	p.report(key, telemetry, status.OnAncestors(telemetry.Metadata.Generation, p.controller(), gateways, unsupported, nil))
}
