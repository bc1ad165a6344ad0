package feature

// Upstream's kinds of route. A listener does not admit a kind that is lacking, and is not
// accepted if that leaves its protocol with none.
const (
	HTTPRoute Name = "HTTPRoute"
	GRPCRoute Name = "GRPCRoute"
	TLSRoute  Name = "TLSRoute"
	TCPRoute  Name = "TCPRoute"
	UDPRoute  Name = "UDPRoute"
)

// Upstream's features of matches and rules. Those that are named after HTTPRoute also hold
// for a GRPCRoute that uses them.
const (
	HTTPRouteMethodMatching                   Name = "HTTPRouteMethodMatching"
	HTTPRouteQueryParamMatching               Name = "HTTPRouteQueryParamMatching"
	HTTPRouteResponseHeaderModification       Name = "HTTPRouteResponseHeaderModification"
	HTTPRouteBackendRequestHeaderModification Name = "HTTPRouteBackendRequestHeaderModification"
	GRPCRouteRequestHeaderModifier            Name = "GRPCRouteRequestHeaderModifier"
	HTTPRoutePortRedirect                     Name = "HTTPRoutePortRedirect"
	HTTPRouteSchemeRedirect                   Name = "HTTPRouteSchemeRedirect"
	HTTPRoutePathRedirect                     Name = "HTTPRoutePathRedirect"
	HTTPRoute303RedirectStatusCode            Name = "HTTPRoute303RedirectStatusCode"
	HTTPRoute307RedirectStatusCode            Name = "HTTPRoute307RedirectStatusCode"
	HTTPRoute308RedirectStatusCode            Name = "HTTPRoute308RedirectStatusCode"
	HTTPRouteHostRewrite                      Name = "HTTPRouteHostRewrite"
	HTTPRoutePathRewrite                      Name = "HTTPRoutePathRewrite"
	HTTPRouteBackendURLRewrite                Name = "HTTPRouteBackendURLRewrite"
	HTTPRouteRequestMirror                    Name = "HTTPRouteRequestMirror"
	HTTPRouteRequestMultipleMirrors           Name = "HTTPRouteRequestMultipleMirrors"
	HTTPRouteRequestPercentageMirror          Name = "HTTPRouteRequestPercentageMirror"
	HTTPRouteCORS                             Name = "HTTPRouteCORS"
	HTTPRouteExternalAuth                     Name = "HTTPRouteExternalAuth"
	HTTPRouteExternalAuthHTTP                 Name = "HTTPRouteExternalAuthHTTP"
	HTTPRouteExternalAuthForwardBody          Name = "HTTPRouteExternalAuthForwardBody"
	HTTPRouteRequestTimeout                   Name = "HTTPRouteRequestTimeout"
	HTTPRouteBackendTimeout                   Name = "HTTPRouteBackendTimeout"
	HTTPRouteRetryConnectionError             Name = "HTTPRouteRetryConnectionError"
	HTTPRouteRetryCodes                       Name = "HTTPRouteRetryCodes"
	HTTPRouteBackendProtocolH2C               Name = "HTTPRouteBackendProtocolH2C"
	HTTPRouteBackendProtocolWebSocket         Name = "HTTPRouteBackendProtocolWebSocket"
	BackendTLSPolicy                          Name = "BackendTLSPolicy"
	BackendTLSPolicySANValidation             Name = "BackendTLSPolicySANValidation"
	ClusterTrustBundle                        Name = "ClusterTrustBundle"
)

// Upstream's features of listeners.
const (
	ListenerSet                                                Name = "ListenerSet"
	TLSRouteModeTerminate                                      Name = "TLSRouteModeTerminate"
	GatewayListenerFilters                                     Name = "GatewayListenerFilters"
	GatewayFrontendClientCertificateValidation                 Name = "GatewayFrontendClientCertificateValidation"
	GatewayFrontendClientCertificateValidationInsecureFallback Name = "GatewayFrontendClientCertificateValidationInsecureFallback"
	GatewayBackendClientCertificate                            Name = "GatewayBackendClientCertificate"
)

// Upstream's features that no single rule or listener asks for. Lacking one changes only
// the status of a GatewayClass.
const (
	Gateway                                       Name = "Gateway"
	ReferenceGrant                                Name = "ReferenceGrant"
	GatewayPort8080                               Name = "GatewayPort8080"
	GatewayStaticAddresses                        Name = "GatewayStaticAddresses"
	GatewayAddressEmpty                           Name = "GatewayAddressEmpty"
	GatewayAddressRoutability                     Name = "GatewayAddressRoutability"
	GatewayAddressRoutabilityCluster              Name = "GatewayAddressRoutabilityCluster"
	GatewayInfrastructure                         Name = "GatewayInfrastructure"
	GatewayHTTPListenerIsolation                  Name = "GatewayHTTPListenerIsolation"
	GatewayHTTPSListenerDetectMisdirectedRequests Name = "GatewayHTTPSListenerDetectMisdirectedRequests"
	GatewayRouteHostnameIntersectionPrecedence    Name = "GatewayRouteHostnameIntersectionPrecedence"
	HTTPRouteNamedRouteRule                       Name = "HTTPRouteNamedRouteRule"
	GRPCRouteNamedRouteRule                       Name = "GRPCRouteNamedRouteRule"
	HTTPRouteParentRefPort                        Name = "HTTPRouteParentRefPort"
	HTTPRouteDestinationPortMatching              Name = "HTTPRouteDestinationPortMatching"
	TLSRouteModeMixed                             Name = "TLSRouteModeMixed"
)

// Our names, for proposals and for what upstream has no name for. No status lists them.
const (
	PathRegexpMatching     Name = "PathRegexpMatching"   // also on a gRPC service or method
	HeaderRegexpMatching   Name = "HeaderRegexpMatching" // also on a cookie
	QueryRegexpMatching    Name = "QueryRegexpMatching"
	CookieMatching         Name = "CookieMatching"
	ListMatching           Name = "ListMatching" // one of several values
	SchemeMatching         Name = "SchemeMatching"
	ExpressionMatching     Name = "ExpressionMatching" // CEL, or any other plugged-in matcher
	AddressMatching        Name = "AddressMatching"    // on TCP and UDP
	QueryParamModification Name = "QueryParamModification"
	DirectResponse         Name = "DirectResponse"
	ExternalAuthGRPC       Name = "ExternalAuthGRPC"
	ExtensionFilters       Name = "ExtensionFilters" // those that run the caller's own code
	BackendFilters         Name = "BackendFilters"   // any filter on a backendRef
	GRPCStreamTimeout      Name = "GRPCStreamTimeout"
	GRPCRetryReasons       Name = "GRPCRetryReasons"
	RetryBackoff           Name = "RetryBackoff" // one that a rule writes down
	RetryBudget            Name = "RetryBudget"
	CookieSessions         Name = "CookieSessions"
	HeaderSessions         Name = "HeaderSessions"
	SessionLifetime        Name = "SessionLifetime"  // an absoluteTimeout
	ExternalBackends       Name = "ExternalBackends" // those that are found in DNS
	BackendTLSSystemCAs    Name = "BackendTLSSystemCAs"
	BackendTLSURINames     Name = "BackendTLSURINames" // a subject alternative name of the type URI
	TLSPassthrough         Name = "TLSPassthrough"
)

var upstream = []Name{
	HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute, HTTPRouteMethodMatching, HTTPRouteQueryParamMatching,
	HTTPRouteResponseHeaderModification, HTTPRouteBackendRequestHeaderModification, GRPCRouteRequestHeaderModifier,
	HTTPRoutePortRedirect, HTTPRouteSchemeRedirect, HTTPRoutePathRedirect, HTTPRoute303RedirectStatusCode,
	HTTPRoute307RedirectStatusCode, HTTPRoute308RedirectStatusCode, HTTPRouteHostRewrite, HTTPRoutePathRewrite,
	HTTPRouteBackendURLRewrite, HTTPRouteRequestMirror, HTTPRouteRequestMultipleMirrors, HTTPRouteRequestPercentageMirror,
	HTTPRouteCORS, HTTPRouteExternalAuth, HTTPRouteExternalAuthHTTP, HTTPRouteExternalAuthForwardBody, HTTPRouteRequestTimeout,
	HTTPRouteBackendTimeout, HTTPRouteRetryConnectionError, HTTPRouteRetryCodes, HTTPRouteBackendProtocolH2C,
	HTTPRouteBackendProtocolWebSocket, BackendTLSPolicy, BackendTLSPolicySANValidation, ClusterTrustBundle, ListenerSet,
	TLSRouteModeTerminate, GatewayListenerFilters, GatewayFrontendClientCertificateValidation,
	GatewayFrontendClientCertificateValidationInsecureFallback, GatewayBackendClientCertificate, Gateway, ReferenceGrant,
	GatewayPort8080, GatewayStaticAddresses, GatewayAddressEmpty, GatewayAddressRoutability, GatewayAddressRoutabilityCluster,
	GatewayInfrastructure, GatewayHTTPListenerIsolation, GatewayHTTPSListenerDetectMisdirectedRequests,
	GatewayRouteHostnameIntersectionPrecedence, HTTPRouteNamedRouteRule, GRPCRouteNamedRouteRule, HTTPRouteParentRefPort,
	HTTPRouteDestinationPortMatching, TLSRouteModeMixed,
}

var ours = []Name{
	PathRegexpMatching, HeaderRegexpMatching, QueryRegexpMatching, CookieMatching, ListMatching, SchemeMatching,
	ExpressionMatching, AddressMatching, QueryParamModification, DirectResponse, ExternalAuthGRPC, ExtensionFilters,
	BackendFilters, GRPCStreamTimeout, GRPCRetryReasons, RetryBackoff, RetryBudget, CookieSessions, HeaderSessions,
	SessionLifetime, ExternalBackends, BackendTLSSystemCAs, BackendTLSURINames, TLSPassthrough,
}
