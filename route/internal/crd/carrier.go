package crd

// A carrier holds proposed fields, and is itself valid in every channel and release.
// So these schemas are those of the inline fields, without the marks of either.
// They must agree with examples/controller/deploy/carrier-crds.yaml.

import "github.com/routekit/routekit/route/internal/schema"

var httpRuleCarrierSpec = object(fields{
	"matches": list(httpMatch.With(fields{
		"headers":     carriedFields(text(1, 4096).Where(headerValue, meant)).Where(unique("name")),
		"queryParams": carriedFields(text(1, 1024).Where(meant)).Where(unique("name")),
		"cookies":     carriedFields(text(1, 4096).Where(meant)),
		"scheme":      scheme,
		"extension":   extensionMatch,
	}), 1, 64).Required(),
})

var grpcRuleCarrierSpec = object(fields{
	"matches":  list(grpcMatch.With(fields{"headers": carriedFields(text(1, 4096).Where(meant)).Where(unique("name"))}), 0, 64),
	"retry":    grpcRetries.With(fields{"attempts": number(0, unlimited)}),
	"timeouts": grpcTimeouts,
})

var addressCarrierSpec = object(fields{
	"rules": list(connRule.With(fields{
		"matches":     addressMatches,
		"backendRefs": list(anyBackendRef.With(fields{"weight": weight}), 1, 16).Required(),
	}), 1, 16).Where(namesDiffer).Required(),
})

func carriedFields(value schema.Schema) schema.Schema {
	return fieldMatchesFrom(schema.Standard, value)
}
