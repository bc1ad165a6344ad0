package listener

// A data plane may lack what a listener needs. If it cannot speak the listener's
// protocol at all, the listener takes no traffic. If it lacks a check, the listener
// keeps its hostname and serves nothing, so that no client gets around the check.

import (
	"cmp"
	"crypto/tls"
	"slices"

	"github.com/routekit/routekit/route/feature"
	"github.com/routekit/routekit/route/internal/resolve"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
)

func (l *Listener) checkFeatures(p *Parent, lacks resolve.Lacks) {
	isLacking := func(kind string) bool { return lacks[feature.Name(kind)] }
	possible := spec.KindsFor(l.Spec.Protocol)
	toOpen := resolve.Needs{Lacks: lacks}
	if possible != nil && !slices.ContainsFunc(possible, func(kind string) bool { return !isLacking(kind) }) {
		toOpen.If(true, feature.Name(possible[0]))
		toOpen.Unmet = toOpen.Unmet.WithReason(status.UnsupportedProtocol)
	}
	toOpen.If(!p.IsGateway(), feature.ListenerSet)
	toOpen.If(l.Passthrough(), feature.TLSPassthrough)
	toOpen.If(l.Spec.Protocol == "TLS" && !l.Passthrough(), feature.TLSRouteModeTerminate)
	if l.unsupported = cmp.Or(l.unsupported, toOpen.Unmet); toOpen.Unmet != nil {
		l.Kinds = nil
	}
	for _, kind := range l.Kinds {
		if isLacking(kind) && len(l.Spec.AllowedRoutes.Kinds) > 0 {
			l.unresolved = l.unresolved.And(status.Faultf(status.InvalidRouteKinds, "the data plane lacks the feature %s", kind))
		}
	}
	l.Kinds = slices.DeleteFunc(slices.Clone(l.Kinds), isLacking)

	toServe := resolve.Needs{Lacks: lacks}
	if l.TLS != nil {
		toServe.If(l.TLS.ClientAuth != tls.NoClientCert, feature.GatewayFrontendClientCertificateValidation)
		toServe.If(l.TLS.ClientAuth == tls.RequestClientCert, feature.GatewayFrontendClientCertificateValidationInsecureFallback)
		toServe.Authorities(l.ClientCAs)
	}
	if l.Filters != nil {
		toServe.If(true, feature.GatewayListenerFilters)
		toServe.Filters(&l.Filters.Filters)
	}
	l.lacking = toServe.Unmet
}

// checkClientCertificate keeps a Gateway from speaking TLS to backends without the
// certificate that it was told to show.
func (p *Parent) checkClientCertificate(lacks resolve.Lacks) {
	needs := resolve.Needs{Lacks: lacks}
	if needs.If(true, feature.GatewayBackendClientCertificate); needs.Unmet != nil {
		p.ClientCertificate, p.BadClientCertificate = nil, needs.Unmet
	}
}
