package crd

import (
	"slices"
	"strings"

	"github.com/routekit/routekit/route/internal/document"
	"github.com/routekit/routekit/route/internal/schema"
)

var httpRouteSpec = routeSpec.With(fields{
	"hostnames": list(hostname, 0, 16),
	"rules":     list(httpRule, 1, 16).Where(fewMatches, ruleNamesDiffer).Default("[{}]"),
})

var httpRule = object(fields{
	"name":               subdomain,
	"matches":            list(httpMatch, 0, 64).Default("[{}]"),
	"filters":            httpFilters,
	"backendRefs":        list(backendRef.With(fields{"filters": httpFilters}), 0, 16),
	"timeouts":           object(fields{"request": duration, "backendRequest": duration}).Where(timeoutsNest),
	"retry":              httpRetries.Since(experimental).Becomes(v17, httpRetries),
	"sessionPersistence": sessionPersistence,
}).Where(redirectHasNoBackends, replacedPrefixIsMatched)

var retries = object(fields{
	"attempts": number(1, unlimited).Becomes(v17, number(0, unlimited).Default("1")),
	"backoff":  duration,
})

var httpRetries = retries.With(fields{"codes": list(number(400, 599), 0, unlimited).Where(unique())})

var (
	method     = enum("GET", "HEAD", "POST", "PUT", "DELETE", "CONNECT", "OPTIONS", "TRACE", "PATCH")
	scheme     = enum("http", "https")
	token      = text(1, 256).Where(format(isToken, "a valid name: letters, digits and !#$%&'*+-.^_`|~"))
	headerText = text(1, 4096).Where(schema.From(experimental, headerValue), meant)

	headerValue    = format(isHeaderValue, "a header value: visible ASCII, with single spaces inside")
	extensionMatch = object(fields{"type": text(1, 253).Required(), "value": anyText.Required()})
)

var httpMatch = object(fields{
	"path": object(fields{
		"type":  enum("Exact", "PathPrefix", "RegularExpression").Default("PathPrefix"),
		"value": text(0, 1024).Default("/"),
	}).Where(pathIsNormal).Default("{}"),
	"method":      method,
	"headers":     fieldMatches(headerText).Where(unique("name")),
	"queryParams": fieldMatches(text(1, 1024).Where(meant)).Where(unique("name")),
	"cookies":     fieldMatches(text(1, 4096).Where(meant)).Since(proposed),
	"scheme":      scheme.Since(proposed),
	"extension":   extensionMatch.Since(proposed),
})

// fieldMatches returns the schema of matches on headers, parameters or cookies.
func fieldMatches(value schema.Schema) schema.Schema { return fieldMatchesFrom(proposed, value) }

// fieldMatchesFrom is fieldMatches with the type List from the given channel on.
func fieldMatchesFrom(lists schema.Channel, value schema.Schema) schema.Schema {
	return list(object(fields{
		"type":   enum("Exact", "RegularExpression").Or(lists, "List").Default("Exact"),
		"name":   token.Required(),
		"value":  value,
		"values": list(value, 1, 16).Since(lists),
	}).Where(valueSuitsType), 0, 16)
}

func valueSuitsType(r *report, match *node) {
	if !match.Has("type") || match.Get("type").Rejected {
		return
	}
	needed, other := "value", "values"
	if match.Str("type") == "List" {
		needed, other = other, needed
	}
	if extra := match.Get(other); extra != nil {
		r.Errorf(extra, "type %s takes %s; only type List takes values", match.Str("type"), needed)
	} else if !match.Has(needed) {
		r.Missing(match, needed, "this field is required")
	}
}

func pathIsNormal(r *report, path *node) {
	value := valid(path, "value")
	if value == nil || valid(path, "type") == nil {
		return
	}
	if path.Str("type") == "RegularExpression" {
		meant(r, value)
	} else if fault := pathFault(value.Text); fault != "" {
		r.Errorf(value, "%s %s", document.Quote(value.Text), fault)
	}
}

func pathFault(path string) string {
	switch {
	case !strings.HasPrefix(path, "/"):
		return `must start with "/"`
	case strings.Contains(path, "//"):
		return `must not contain "//"`
	case strings.Contains(path+"/", "/./"), strings.Contains(path+"/", "/../"):
		return `must not have a "." or ".." segment`
	case strings.Contains(path, "%2f"), strings.Contains(path, "%2F"):
		return "must not contain an escaped slash"
	case strings.Contains(path, "?"):
		return `must not contain "?"; match a query with queryParams, or a pattern with type RegularExpression`
	case !isEscapedPath(path):
		return "has a character that a URL must escape, as in %20; for a pattern, set type to RegularExpression"
	}
	return ""
}

func timeoutsNest(r *report, timeouts *node) {
	whole, _ := durationOf(timeouts.Get("request"))
	if try, _ := durationOf(timeouts.Get("backendRequest")); whole > 0 && try > whole {
		r.Errorf(timeouts.Get("backendRequest"), "must not be longer than the request timeout, %s", timeouts.Str("request"))
	}
}

func redirectHasNoBackends(r *report, rule *node) {
	redirects := slices.ContainsFunc(rule.List("filters"), func(filter *node) bool { return filter.Has("requestRedirect") })
	if redirects && len(rule.List("backendRefs")) > 0 {
		r.Errorf(rule.Get("backendRefs"), "is not allowed beside a RequestRedirect filter, which answers the request itself")
	}
}

// replacedPrefixIsMatched checks that a filter that replaces a prefix can tell
// which. Like the CRD, it overlooks the filters of backends if several have one.
func replacedPrefixIsMatched(r *report, rule *node) {
	if matches := rule.List("matches"); len(matches) == 1 {
		if pathType := valid(matches[0].Get("path"), "type"); pathType == nil || pathType.Text == "PathPrefix" {
			return
		}
	}
	for _, filter := range []string{"requestRedirect", "urlRewrite"} {
		var ofBackends []*node
		for _, backend := range rule.List("backendRefs") {
			ofBackends = append(ofBackends, sole(prefixReplacements(backend, filter))...)
		}
		for _, path := range append(sole(prefixReplacements(rule, filter)), sole(ofBackends)...) {
			r.Errorf(path, "ReplacePrefixMatch needs a rule with exactly one match, of type PathPrefix")
		}
	}
}

func prefixReplacements(owner *node, filter string) (paths []*node) {
	for _, f := range owner.List("filters") {
		if path := f.Get(filter).Get("path"); path.Str("type") == "ReplacePrefixMatch" && path.Has("replacePrefixMatch") {
			paths = append(paths, path)
		}
	}
	return paths
}

func sole(nodes []*node) []*node {
	if len(nodes) != 1 {
		return nil
	}
	return nodes
}
