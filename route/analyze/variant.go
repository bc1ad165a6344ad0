package analyze

// Some filters do nothing to the simplest request. One that removes a header shows
// only if the request has that header, and CORS only if it has an Origin. This file
// makes up the further requests that bring out what the filters of a rule do.

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
)

// A variant is a request on which a filter may act as it does not on the simplest.
type variant struct {
	preferred, avoided assignment
	edit               func(req *match.Request, port int) // leaves the winners as they are
}

// variants returns those that the filters call for.
func variants(base assignment, filters []api.Filter) (all []variant) {
	var edited assignment
	var origins []string
	editsHost := false
	for _, f := range filters {
		edited = append(edited, editedFields(f)...)
		if pathModifier(f) != nil {
			edited = append(edited, deeperPath(base), attributeValue{attribute{inQuery, "q"}, "1"})
		}
		if f.CORS != nil {
			origins = append(append(origins, f.CORS.AllowOrigins...), "http://other.invalid:1")
		}
		editsHost = editsHost || setsHost(f)
	}
	if edited != nil {
		all = append(all, variant{preferred: edited})
	}
	for _, s := range base { // a filter may set a value to just what the simplest request has
		if _, ok := edited.get(s.attribute); ok {
			all = append(all, variant{avoided: assignment{s}})
		}
	}
	if slices.ContainsFunc(filters, func(f api.Filter) bool { return f.QueryParamModifier != nil }) {
		all = append(all, variant{preferred: edited, edit: repeatQuery})
	}
	slices.Sort(origins)
	for _, pattern := range slices.Compact(origins) {
		origin := attributeValue{header("Origin"), exampleOrigin(pattern)}
		all = append(all,
			variant{preferred: assignment{origin}},
			variant{preferred: assignment{origin}, edit: preflight},
			variant{preferred: assignment{origin, {method, http.MethodPatch}}, edit: preflight}, // tells "*" from a list of one
		)
	}
	if editsHost {
		all = append(all, variant{edit: respellHost})
	}
	return all
}

func setsHost(f api.Filter) bool {
	isHost := func(p filter.Pair) bool { return strings.EqualFold(p.Name, "Host") }
	return f.URLRewrite != nil && f.URLRewrite.Hostname != "" ||
		f.RequestRedirect != nil && f.RequestRedirect.Hostname != "" ||
		f.RequestHeaderModifier != nil && slices.ContainsFunc(f.RequestHeaderModifier.Set, isHost)
}

// editedFields returns the request headers and parameters that f names, so that
// there is something to replace or remove.
func editedFields(f api.Filter) (fields assignment) {
	add := func(in part, set, add []filter.Pair, remove []string) {
		names := slices.Clone(remove)
		for _, p := range slices.Concat(set, add) {
			names = append(names, p.Name)
		}
		for _, name := range names {
			if in == inHeader {
				name = http.CanonicalHeaderKey(name)
			}
			if a := (attribute{in, name}); a != hostHeader {
				fields = append(fields, attributeValue{a, "from-client"})
			}
		}
	}
	if m := f.RequestHeaderModifier; m != nil {
		add(inHeader, m.Set, m.Add, m.Remove)
	}
	if m := f.QueryParamModifier; m != nil {
		add(inQuery, m.Set, m.Add, m.Remove)
	}
	return fields
}

func exampleOrigin(pattern string) string {
	switch {
	case pattern == "*":
		return "https://any.invalid"
	case strings.Contains(pattern, "*."):
		return strings.Replace(pattern, "*", "any", 1)
	}
	return strings.Replace(pattern, "*", "any.invalid", 1)
}

// repeatQuery sends each parameter twice. Only the first counts in a match.
func repeatQuery(req *match.Request, _ int) {
	query := req.Query
	for name := range req.QueryParams() {
		query += "&" + url.QueryEscape(name) + "=again"
	}
	req.Query = query
}

// preflight asks whether req may be sent.
func preflight(req *match.Request, _ int) {
	setHeader(req, "Access-Control-Request-Method", req.Method)
	setHeader(req, "Access-Control-Request-Headers", "x-any")
	req.Method = http.MethodOptions
}

// respellHost tells a filter that sets the host from one that leaves it alone.
func respellHost(req *match.Request, port int) {
	req.Host = strings.ToUpper(match.NormalizeHost(req.Host)) + ":" + strconv.Itoa(port)
}
