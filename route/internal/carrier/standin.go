package carrier

// This file derives the stand-ins from what is carried. Clusters store them, so they
// are part of the carriers' format: what fitted once must always fit.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
)

// A Width says which way a stand-in errs.
type Width bool

// The widths.
const (
	Narrow Width = false
	Wide   Width = true
)

// The CRDs' limits on a match's headers and a rule's backends.
const (
	maxHeaders  = 16
	maxBackends = 16
)

const anyValue = "(?s).*"

var (
	// marker keeps a narrow stand-in from ordinary requests. A client that sends it
	// gains only the error of the unresolved reference.
	marker = match.Field{Type: match.Exact, Name: "Routekit-Carrier", Value: "required"}
	// anyHost always holds. One more header outranks any cookies, scheme and extension.
	anyHost = match.Field{Type: match.RegularExpression, Name: "Host", Value: anyValue}
)

// WidthFor returns the width for a rule with these filters and backends. It is Wide
// for a guard: a rule that may keep a request from every backend.
func WidthFor(filters []api.Filter, backends []api.BackendRef) Width {
	guards := func(f api.Filter) bool {
		return f.ExternalAuth != nil || f.RequestRedirect != nil || f.ExtensionRef != nil && f.ExtensionRef.Group != api.GroupRoutekit
	}
	return Width(!forwards(backends) || slices.ContainsFunc(filters, guards) ||
		slices.ContainsFunc(backends, func(b api.BackendRef) bool { return slices.ContainsFunc(b.Filters, guards) }))
}

func forwards(backends []api.BackendRef) bool {
	return slices.ContainsFunc(backends, func(b api.BackendRef) bool { return weightOf(b) > 0 })
}

func weightOf(b api.BackendRef) int {
	if b.Weight == nil {
		return 1
	}
	return *b.Weight
}

// IsProposedHTTP reports whether a match has a condition that no CRD has.
func IsProposedHTTP(m match.HTTP) bool {
	return losesRank(m) || slices.ContainsFunc(m.Headers, isList) || slices.ContainsFunc(m.QueryParams, isList)
}

// losesRank reports whether a match has a condition for which a CRD has no counterpart.
func losesRank(m match.HTTP) bool { return len(m.Cookies) > 0 || m.Scheme != "" || m.Extension != nil }

func isList(f match.Field) bool { return f.Type == match.List }

// HTTP returns the stand-in of a match, which is the match itself if it has nothing
// proposed. It is not ok if a wide one has no room for the header that keeps its rank.
func (w Width) HTTP(m match.HTTP) (standIn match.HTTP, ok bool) {
	if !IsProposedHTTP(m) {
		return m, true
	}
	standIn = match.HTTP{Path: m.Path, Method: m.Method, Headers: w.headers(m.Headers), QueryParams: w.fields(m.QueryParams)}
	if w == Narrow || !losesRank(m) {
		return standIn, true
	}
	standIn.Headers = append(standIn.Headers, anyHost)
	return standIn, len(m.Headers) < maxHeaders && !slices.ContainsFunc(m.Headers, isNamedLike(anyHost))
}

// GRPC is like [Width.HTTP] for a match on calls.
func (w Width) GRPC(m match.GRPC) match.GRPC {
	if slices.ContainsFunc(m.Headers, isList) {
		m.Headers = w.headers(m.Headers)
	}
	return m
}

func (w Width) headers(carried []match.Field) []match.Field {
	headers := w.fields(carried)
	if w == Wide {
		return headers
	}
	headers = slices.DeleteFunc(headers, isNamedLike(marker))
	return append(headers[:min(len(headers), maxHeaders-1)], marker)
}

func (w Width) fields(carried []match.Field) (fields []match.Field) {
	for _, f := range carried {
		if !isList(f) {
			fields = append(fields, f)
		} else if w == Wide {
			fields = append(fields, match.Field{Type: match.RegularExpression, Name: f.Name, Value: anyValue})
		}
	}
	return fields
}

func isNamedLike(f match.Field) func(match.Field) bool {
	return func(g match.Field) bool { return strings.EqualFold(f.Name, g.Name) }
}

// NeedsCarrier reports whether a rule cannot do without carried matches: it has a
// proposed condition, or one that may be a stand-in.
func NeedsCarrier(matches []match.GRPC) bool {
	return slices.ContainsFunc(matches, func(m match.GRPC) bool {
		return slices.ContainsFunc(m.Headers, func(f match.Field) bool { return isList(f) || sameField(f, marker) || f.Value == anyValue })
	})
}

// Addresses says what stands in for the rules of a TCP or UDP route, beside the
// reference to their carrier. Stays is the rule without matches whose backends stay in
// the route, or -1. If the reference must have weight, it refuses every connection when
// it does not resolve. That is so if a rule guards, or there is no room for those backends.
func Addresses(rules []api.ConnRule) (stays int, hasWeight bool) {
	stays = slices.IndexFunc(rules, func(r api.ConnRule) bool { return len(r.Matches) == 0 })
	guards := slices.ContainsFunc(rules, func(r api.ConnRule) bool { return !forwards(r.BackendRefs) })
	if guards || stays >= 0 && len(rules[stays].BackendRefs) >= maxBackends {
		return -1, true
	}
	return stays, false
}

// The comparisons below overlook defaults, which an object built in Go may lack.

func sameHTTP(a, b match.HTTP) bool {
	path := func(p match.Path) match.Path {
		return match.Path{Type: cmp.Or(p.Type, match.PathPrefix), Value: cmp.Or(p.Value, "/")}
	}
	return !IsProposedHTTP(a) && path(a.Path) == path(b.Path) && a.Method == b.Method &&
		slices.EqualFunc(a.Headers, b.Headers, sameField) && slices.EqualFunc(a.QueryParams, b.QueryParams, sameField)
}

func sameGRPC(a, b match.GRPC) bool {
	method := func(m *match.GRPCMethod) match.GRPCMethod {
		m = cmp.Or(m, new(match.GRPCMethod))
		return match.GRPCMethod{Type: cmp.Or(m.Type, match.Exact), Service: m.Service, Method: m.Method}
	}
	return method(a.Method) == method(b.Method) && slices.EqualFunc(a.Headers, b.Headers, sameField)
}

func sameField(a, b match.Field) bool {
	return cmp.Or(a.Type, match.Exact) == cmp.Or(b.Type, match.Exact) && a.Name == b.Name && a.Value == b.Value
}

func sameBackend(a, b api.BackendRef) bool {
	a.Kind, b.Kind = cmp.Or(a.Kind, "Service"), cmp.Or(b.Kind, "Service")
	return a.BackendRef == b.BackendRef && weightOf(a) == weightOf(b)
}
