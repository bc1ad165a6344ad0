package dataplane

// A guard may match on something that the data plane lacks. It is then exported
// without those conditions. It keeps its place among the rules and answers 500, so it
// refuses more than its author meant, and never less.

import (
	"slices"

	"github.com/routekit/routekit/route/feature"
	"github.com/routekit/routekit/route/internal/resolve"
)

// widen removes the conditions that need a lacking feature.
func (m *Match) widen(lacks resolve.Lacks) {
	keep := func(fields []Field, regexps feature.Name) []Field {
		fields = slices.DeleteFunc(fields, func(f Field) bool {
			return f.Type == Regexp && lacks[regexps] || f.Type == OneOf && lacks[feature.ListMatching]
		})
		if len(fields) == 0 {
			return nil
		}
		return fields
	}
	m.Headers = keep(m.Headers, feature.HeaderRegexpMatching)
	m.Cookies = keep(m.Cookies, feature.HeaderRegexpMatching)
	m.Query = keep(m.Query, feature.QueryRegexpMatching)

	if m.Path.Type == Regexp && lacks[feature.PathRegexpMatching] {
		if m.Path = (Text{}); m.GRPC != nil {
			m.GRPC = new(GRPCMethod)
		}
	}
	clearIf(lacks[feature.HTTPRouteMethodMatching], &m.Method)
	clearIf(lacks[feature.HTTPRouteQueryParamMatching], &m.Query)
	clearIf(lacks[feature.CookieMatching], &m.Cookies)
	clearIf(lacks[feature.SchemeMatching], &m.Scheme)
	clearIf(lacks[feature.ExpressionMatching], &m.Expression)
	clearIf(lacks[feature.AddressMatching], &m.Addresses)
}

func clearIf[T any](lacking bool, condition *T) {
	if lacking {
		*condition = *new(T)
	}
}
