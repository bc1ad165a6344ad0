package crd

var grpcRouteSpec = routeSpec.With(fields{
	"hostnames": list(hostname, 0, 16),
	"rules":     list(grpcRule, 0, 16).Where(fewMatches, ruleNamesDiffer),
})

var grpcRule = object(fields{
	"name":               subdomain,
	"matches":            list(grpcMatch, 0, 64),
	"filters":            grpcFilters,
	"backendRefs":        list(backendRef.With(fields{"filters": grpcFilters}), 0, 16),
	"sessionPersistence": sessionPersistence,
	"retry":              grpcRetries.Since(proposed),
	"timeouts":           grpcTimeouts.Since(proposed),
})

var grpcRetries = retries.With(fields{"reasons": list(retryReason, 0, unlimited)})

var grpcTimeouts = object(fields{
	"maxStreamDuration": duration,
	"strictEnforcement": enum("Allow", "Deny").Default("Allow"),
})

var retryReason = enum(
	"CANCELLED", "DEADLINE_EXCEEDED", "INTERNAL", "RESOURCE_EXHAUSTED", "UNAVAILABLE",
	"cancelled", "deadline-exceeded", "internal", "resource-exhausted", "unavailable",
)

var grpcMatch = object(fields{
	"headers": fieldMatches(text(1, 4096).Where(meant)).Where(unique("name")),
	"method": object(fields{
		"type":    enum("Exact", "RegularExpression").Default("Exact"),
		"service": text(0, 1024),
		"method":  text(0, 1024),
	}).Where(namesMethod),
})

func namesMethod(r *report, match *node) {
	if !match.Has("service") && !match.Has("method") {
		r.Errorf(match, "needs a service, a method, or both")
	}
	if match.Str("type") != "Exact" {
		return
	}
	if service := valid(match, "service"); service != nil {
		format(isGRPCService, "the name of a gRPC service, such as shop.v1.Cart")(r, service)
	}
	if method := valid(match, "method"); method != nil {
		format(isGRPCMethod, "the name of a gRPC method, such as AddItem")(r, method)
	}
}
