package feature

import "slices"

// A Name names a feature.
type Name string

// All returns every name, sorted.
func All() []Name { return slices.Sorted(slices.Values(slices.Concat(upstream, ours))) }

// parts lists the features that cannot work without another.
var parts = map[Name][]Name{
	HTTPRoute:                     {HTTPRouteNamedRouteRule},
	GRPCRoute:                     {GRPCRouteNamedRouteRule, GRPCRouteRequestHeaderModifier},
	TLSRoute:                      {TLSRouteModeTerminate, TLSPassthrough},
	TLSRouteModeTerminate:         {TLSRouteModeMixed},
	TLSPassthrough:                {TLSRouteModeMixed},
	HTTPRouteRequestMirror:        {HTTPRouteRequestMultipleMirrors, HTTPRouteRequestPercentageMirror},
	HTTPRouteExternalAuth:         {HTTPRouteExternalAuthHTTP, HTTPRouteExternalAuthForwardBody},
	HTTPRouteRetryConnectionError: {HTTPRouteRetryCodes},
	BackendFilters:                {HTTPRouteBackendRequestHeaderModification, HTTPRouteBackendURLRewrite},
	BackendTLSPolicy:              {BackendTLSPolicySANValidation, GatewayBackendClientCertificate},
	GatewayAddressRoutability:     {GatewayAddressRoutabilityCluster},

	GatewayFrontendClientCertificateValidation: {GatewayFrontendClientCertificateValidationInsecureFallback},
}

// Supported returns upstream's names for what a data plane supports if it lacks the
// given features, sorted. Those that are part of a lacking one are left out too.
func Supported(lacking ...Name) []Name {
	lacking = slices.Clone(lacking)
	for i := 0; i < len(lacking); i++ {
		lacking = append(lacking, parts[lacking[i]]...)
	}
	return slices.DeleteFunc(slices.Sorted(slices.Values(upstream)), func(n Name) bool { return slices.Contains(lacking, n) })
}
