package resolve

// A data plane may lack features. This file finds those that a rule needs. It reads
// the rule as it is resolved, so it also sees what extensions and backends' policies add.

import (
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/retry"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/feature"
	"github.com/routekit/routekit/route/internal/policy"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// Lacks is the set of features that the data plane lacks. It is nil for most.
type Lacks map[feature.Name]bool

// Needs collects the lacking features that something needs.
type Needs struct {
	Lacks Lacks
	Unmet *status.Fault
}

// If notes that a feature is needed, if it is.
func (n *Needs) If(needed bool, name feature.Name) {
	if needed && n.Lacks[name] {
		n.Unmet = n.Unmet.And(status.Faultf(status.UnsupportedValue, "the data plane lacks the feature %s", name))
	}
}

// checkFeatures breaks the rule at hand if the data plane cannot carry it out.
func (r *resolver) checkFeatures(written *spec.Rule) {
	rule, n, badMatch := &r.rule, Needs{Lacks: r.options.Lacks}, 0
	for i, pattern := range rule.Requests {
		if n.pattern(pattern); n.Unmet != nil && badMatch == 0 {
			badMatch = i + 1
		}
	}
	for _, m := range rule.Conns {
		if n.If(m.Source.IsValid() || m.Destination.IsValid(), feature.AddressMatching); n.Unmet != nil && badMatch == 0 {
			badMatch = m.Index + 1
		}
	}
	refusesConns := written.Addresses != nil && !slices.ContainsFunc(rule.Backends, func(b Backend) bool { return b.Weight > 0 })
	switch {
	case badMatch == 0:
	case written.MayGuard() || rule.Policies != nil || refusesConns:
		rule.Unmatchable = &r.options.Lacks // dropping a guard would open what it guards
	default:
		rule.Requests, rule.Conns, rule.BadMatch = nil, nil, badMatch
	}

	n.Filters(&rule.Filters)
	n.If(r.route.Kind == spec.GRPCRoute && hasType(rule.Filters.List, requestHeaders), feature.GRPCRouteRequestHeaderModifier)
	n.retries(rule.Retry, rule.Timeouts)
	for i := range rule.Backends {
		b := &rule.Backends[i]
		n.destination(b, r.route.Kind)
		n.If(len(rule.Filters.Mirrors)+len(b.Filters.Mirrors) > 1, feature.HTTPRouteRequestMultipleMirrors)
		n.If(b.Constraint != nil && rule.Retry != nil, feature.RetryBudget)
	}
	r.invalid(n.Unmet)
}

func (n *Needs) pattern(p match.Pattern) {
	m, isHTTP := p.HTTP()
	if call, _ := p.GRPC(); !isHTTP {
		if m.Headers = call.Headers; call.Method != nil {
			m.Path.Type = call.Method.Type
		}
	}
	has := func(t match.Type, lists ...[]match.Field) bool {
		return slices.ContainsFunc(slices.Concat(lists...), func(f match.Field) bool { return f.Type == t })
	}
	n.If(m.Method != "", feature.HTTPRouteMethodMatching)
	n.If(m.QueryParams != nil, feature.HTTPRouteQueryParamMatching)
	n.If(m.Cookies != nil, feature.CookieMatching)
	n.If(m.Scheme != "", feature.SchemeMatching)
	n.If(m.Extension != nil, feature.ExpressionMatching)
	n.If(m.Path.Type == match.RegularExpression, feature.PathRegexpMatching)
	n.If(has(match.RegularExpression, m.Headers, m.Cookies), feature.HeaderRegexpMatching)
	n.If(has(match.RegularExpression, m.QueryParams), feature.QueryRegexpMatching)
	n.If(has(match.List, m.Headers, m.QueryParams, m.Cookies), feature.ListMatching)
}

// Package filter does not export the types of its two header filters.
var (
	requestHeaders  = reflect.TypeOf(new(filter.HeaderModifier).Request())
	responseHeaders = reflect.TypeOf(new(filter.HeaderModifier).Response())
)

// EditsHeaders reports whether f comes from a [filter.HeaderModifier].
func EditsHeaders(f filter.Filter) bool {
	return reflect.TypeOf(f) == requestHeaders || reflect.TypeOf(f) == responseHeaders
}

func hasType(filters []filter.Filter, t reflect.Type) bool {
	return slices.ContainsFunc(filters, func(f filter.Filter) bool { return reflect.TypeOf(f) == t })
}

// Filters notes what some filters need, wherever they stand.
func (n *Needs) Filters(filters *Filters) {
	for _, f := range filters.List {
		switch f := f.(type) {
		case *filter.Redirect:
			n.If(f.Port != 0, feature.HTTPRoutePortRedirect)
			n.If(f.Scheme != "", feature.HTTPRouteSchemeRedirect)
			n.If(f.Path != nil, feature.HTTPRoutePathRedirect)
			n.If(f.StatusCode == http.StatusSeeOther, feature.HTTPRoute303RedirectStatusCode)
			n.If(f.StatusCode == http.StatusTemporaryRedirect, feature.HTTPRoute307RedirectStatusCode)
			n.If(f.StatusCode == http.StatusPermanentRedirect, feature.HTTPRoute308RedirectStatusCode)
		case *filter.Rewrite:
			n.If(f.Hostname != "", feature.HTTPRouteHostRewrite)
			n.If(f.Path != nil, feature.HTTPRoutePathRewrite)
		case *filter.ExternalAuth:
			n.If(true, feature.HTTPRouteExternalAuth)
			n.If(f.Protocol == filter.AuthHTTP, feature.HTTPRouteExternalAuthHTTP)
			n.If(f.Protocol == filter.AuthGRPC, feature.ExternalAuthGRPC)
			n.If(f.ForwardBody != nil && f.ForwardBody.MaxSize > 0, feature.HTTPRouteExternalAuthForwardBody)
		case *filter.CORS:
			n.If(true, feature.HTTPRouteCORS)
		case *filter.QueryModifier:
			n.If(true, feature.QueryParamModification)
		case *filter.DirectResponse:
			n.If(true, feature.DirectResponse)
		default:
			n.If(reflect.TypeOf(f) == responseHeaders, feature.HTTPRouteResponseHeaderModification)
			n.If(!EditsHeaders(f), feature.ExtensionFilters)
		}
	}
	for i := range filters.Mirrors {
		share := filters.Mirrors[i].Share()
		n.If(true, feature.HTTPRouteRequestMirror)
		n.If(share.Numerator != share.Denominator, feature.HTTPRouteRequestPercentageMirror)
		n.backend(&filters.Mirrors[i].Backend)
	}
	for i := range filters.AuthServers {
		n.backend(&filters.AuthServers[i])
	}
}

func (n *Needs) retries(p *retry.Policy, t *retry.Timeouts) {
	if _, retries := p.Wait(1, 0); retries {
		n.If(true, feature.HTTPRouteRetryConnectionError)
		n.If(len(p.Codes) > 0, feature.HTTPRouteRetryCodes)
		n.If(len(p.Reasons) > 0, feature.GRPCRetryReasons)
		n.If(p.Backoff != "", feature.RetryBackoff)
	}
	if t != nil {
		n.If(isLimit(t.Request), feature.HTTPRouteRequestTimeout)
		n.If(isLimit(t.BackendRequest), feature.HTTPRouteBackendTimeout)
		n.If(isLimit(t.MaxStreamDuration), feature.GRPCStreamTimeout)
	}
}

func isLimit(d retry.Duration) bool {
	length, err := d.Parse()
	return err != nil || length > 0
}

// destination notes what one of a rule's own backends needs.
func (n *Needs) destination(b *Backend, routeKind string) {
	n.backend(b)
	n.Filters(&b.Filters)
	n.If(!b.Filters.Empty(), feature.BackendFilters)
	n.If(hasType(b.Filters.List, requestHeaders), feature.HTTPRouteBackendRequestHeaderModification)
	n.If(hasType(b.Filters.List, reflect.TypeFor[*filter.Rewrite]()), feature.HTTPRouteBackendURLRewrite)
	if b.Sessions != nil {
		sessions := b.Sessions.Effective()
		n.If(sessions.Cookie != nil, feature.CookieSessions)
		n.If(sessions.Header != nil, feature.HeaderSessions)
		n.If(isLimit(retry.Duration(sessions.AbsoluteTimeout)), feature.SessionLifetime)
	}
	if routeKind == spec.HTTPRoute {
		var appProtocol string
		if b.Port != nil {
			appProtocol = b.Port.AppProtocol
		}
		n.If(b.TLS == nil && (AsksForHTTP2(appProtocol) || b.Protocol.OnlyHTTP2()), feature.HTTPRouteBackendProtocolH2C)
		n.If(strings.HasPrefix(appProtocol, "kubernetes.io/ws") || b.Protocol == "WSS", feature.HTTPRouteBackendProtocolWebSocket)
	}
}

// AsksForHTTP2 reports whether an appProtocol is one of the names for HTTP/2.
func AsksForHTTP2(appProtocol string) bool {
	switch strings.ToLower(appProtocol) {
	case "kubernetes.io/h2c", "h2c", "http2", "grpc":
		return true
	}
	return false
}

func (n *Needs) backend(b *Backend) {
	n.If(b.External != "", feature.ExternalBackends)
	if b.TLS != nil && b.TLS.Invalid == nil {
		n.backendTLS(b.TLS)
	}
}

func (n *Needs) backendTLS(t *policy.TLS) {
	names := t.Validation.SubjectAltNames
	n.If(true, feature.BackendTLSPolicy)
	n.If(len(names) > 0, feature.BackendTLSPolicySANValidation)
	n.If(slices.ContainsFunc(names, func(name api.SubjectAltName) bool { return name.Type == "URI" }), feature.BackendTLSURINames)
	n.If(len(t.CAs) == 0, feature.BackendTLSSystemCAs)
	n.If(t.Own != nil && t.Own.Certificate != nil, feature.GatewayBackendClientCertificate)
	n.Authorities(t.CAs)
}

// Authorities notes what it takes to trust some authorities.
func (n *Needs) Authorities(sources []store.CASource) {
	for _, source := range sources {
		n.If(source.Key.Kind == "ClusterTrustBundle", feature.ClusterTrustBundle)
	}
}
