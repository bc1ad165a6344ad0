package crd

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/internal/document"
	"github.com/routekit/routekit/route/internal/schema"
)

var grpcFilters = list(commonFilter, 0, 16).Where(once("RequestHeaderModifier", "ResponseHeaderModifier"))

var httpFilters = list(httpFilter, 0, 16).
	Where(once("RequestHeaderModifier", "ResponseHeaderModifier", "RequestRedirect", "URLRewrite", "CORS"), redirectOrRewrite)

var commonFilterType = enum("RequestHeaderModifier", "ResponseHeaderModifier", "RequestMirror", "ExtensionRef").Required()

var commonFilter = object(fields{
	"type":                   commonFilterType,
	"requestHeaderModifier":  headerModifier,
	"responseHeaderModifier": headerModifier,
	"requestMirror":          mirror,
	"extensionRef":           localRef,
}).Where(schema.Union("type", map[string]string{
	"requestHeaderModifier":  "RequestHeaderModifier",
	"responseHeaderModifier": "ResponseHeaderModifier",
	"requestMirror":          "RequestMirror",
	"extensionRef":           "ExtensionRef",
}))

var httpFilter = commonFilter.With(fields{
	"type": commonFilterType.Or(schema.Standard, "RequestRedirect", "URLRewrite", "CORS").
		Or(experimental, "ExternalAuth").Or(proposed, "QueryParamModifier"),
	"requestRedirect":    redirect,
	"urlRewrite":         rewrite,
	"cors":               cors,
	"externalAuth":       externalAuth.Since(experimental),
	"queryParamModifier": queryModifier.Since(proposed),
}).Where(schema.Union("type", map[string]string{
	"requestRedirect":    "RequestRedirect",
	"urlRewrite":         "URLRewrite",
	"cors":               "CORS",
	"externalAuth":       "ExternalAuth",
	"queryParamModifier": "QueryParamModifier",
}))

var headers = list(object(fields{"name": token.Required(), "value": headerText.Required()}), 0, 16).Where(unique("name"))

var headerModifier = object(fields{"set": headers, "add": headers, "remove": list(anyText, 0, 16).Where(unique())})

var parameters = list(object(fields{"name": text(1, 256).Required(), "value": text(0, 1024).Where(meant).Required()}), 0, 16)

var queryModifier = object(fields{"set": parameters, "add": parameters, "remove": list(text(1, 256), 0, 16)}).
	Where(parametersDiffer)

var mirror = object(fields{
	"backendRef": serviceRef.Required(),
	"percent":    number(0, 100),
	"fraction":   fraction,
}).Where(percentOrFraction)

var fraction = object(fields{
	"numerator":   number(0, maxInt32).Required(),
	"denominator": number(1, maxInt32).Default("100"),
}).Where(atMostOne)

var rewrite = object(fields{
	"hostname": subdomain,
	"path": object(fields{
		"type":               enum("ReplaceFullPath", "ReplacePrefixMatch").Required(),
		"replaceFullPath":    text(0, 1024).Where(meant),
		"replacePrefixMatch": text(0, 1024).Where(meant),
	}).Where(schema.Union("type", map[string]string{"replaceFullPath": "ReplaceFullPath", "replacePrefixMatch": "ReplacePrefixMatch"})),
})

var redirect = rewrite.With(fields{
	"scheme":     scheme,
	"port":       port,
	"statusCode": number(math.MinInt, unlimited).Where(redirectStatus).Default("302"),
})

var cors = object(fields{
	"allowOrigins": list(text(1, 253).Where(format(isOrigin, `"*" or an origin without a path, such as https://*.example.com`)), 0, 64).
		Where(unique(), wildcardAlone),
	"allowMethods":     list(method.Or(schema.Standard, "*"), 0, 9).Where(unique(), wildcardAlone),
	"allowHeaders":     list(token, 0, 64).Where(unique(), wildcardAlone),
	"exposeHeaders":    list(token, 0, 64).Where(unique()),
	"allowCredentials": schema.Bool(),
	"maxAge":           number(1, maxInt32).Default("5"),
})

var headerNames = list(anyText, 0, 64).Where(unique())

var externalAuth = object(fields{
	"protocol":   enum("HTTP", "GRPC").Required(),
	"backendRef": serviceRef.Required(),
	"grpc":       object(fields{"allowedHeaders": headerNames}),
	"http": object(fields{
		"path":                   text(0, 1024).Where(format(isEscapedPath, "a path as it is written in a URL")),
		"allowedHeaders":         headerNames,
		"allowedResponseHeaders": headerNames.Becomes(v17, list(token.Where(notControlHeader), 0, 64).Where(unique())),
	}),
	"forwardBody": object(fields{"maxSize": number(math.MinInt, unlimited).Becomes(v17, number(0, maxInt32))}),
}).Where(schema.Union("protocol", map[string]string{"http": "HTTP", "grpc": "GRPC"}))

var listenerFilter = object(fields{
	"type":         enum("ExternalAuth", "ExtensionRef").Required(),
	"externalAuth": externalAuth,
	"extensionRef": localRef,
}).Where(schema.Union("type", map[string]string{"externalAuth": "ExternalAuth", "extensionRef": "ExtensionRef"}))

var controlHeaders = []string{
	"authority", "connection", "content-length", "expect", "host", "http2-settings", "keep-alive", "proxy-authenticate",
	"proxy-authorization", "proxy-connection", "te", "trailer", "transfer-encoding", "upgrade",
}

// notControlHeader follows the admission policy that is installed with the CRDs.
func notControlHeader(r *report, name *node) {
	if slices.Contains(controlHeaders, strings.ToLower(name.Text)) {
		r.Errorf(name, "%s steers the request, so it may not be copied from an authorization server", name.Text)
	}
}

// once returns the rule that a list has at most one filter of each given type.
func once(types ...string) schema.Rule {
	return func(r *report, filters *node) {
		for i, filter := range filters.Items {
			if t := filter.Str("type"); slices.Contains(types, t) && hasType(filters.Items[:i], t) {
				r.Errorf(filter, "only one %s filter is allowed here; merge them", t)
			}
		}
	}
}

func hasType(filters []*node, filterType string) bool {
	return slices.ContainsFunc(filters, func(filter *node) bool { return filter.Str("type") == filterType })
}

func redirectOrRewrite(r *report, filters *node) {
	if hasType(filters.Items, "RequestRedirect") && hasType(filters.Items, "URLRewrite") {
		r.Errorf(filters, "cannot hold both RequestRedirect and URLRewrite; a redirect can change the path itself")
	}
}

func parametersDiffer(r *report, modifier *node) {
	seen := make(map[string]bool)
	for _, item := range slices.Concat(modifier.List("set"), modifier.List("add"), modifier.List("remove")) {
		name := cmp.Or(item.Str("name"), item.Text)
		if seen[name] && name != "" {
			r.Errorf(item, "%s may appear only once in set, add and remove together", document.Quote(name))
		}
		seen[name] = true
	}
}

func atMostOne(r *report, fraction *node) {
	numerator, _ := valid(fraction, "numerator").Int()
	if denominator, ok := valid(fraction, "denominator").Int(); ok && numerator > denominator {
		r.Errorf(fraction.Get("numerator"), "must not be greater than the denominator, %d", denominator)
	}
}

func percentOrFraction(r *report, mirror *node) {
	if mirror.Has("percent") && mirror.Has("fraction") {
		r.Errorf(mirror.Get("fraction"), "is not allowed beside percent; keep one of them")
	}
}

func redirectStatus(r *report, n *node) {
	if code, _ := n.Int(); !slices.Contains([]int64{301, 302, 303, 307, 308}, code) {
		r.Errorf(n, "%d is not one of 301, 302, 303, 307, 308", code)
	}
}

func wildcardAlone(r *report, n *node) {
	for _, item := range n.Items {
		if item.Text == "*" && len(n.Items) > 1 {
			r.Errorf(item, `"*" allows everything, so it must be the only item`)
		}
	}
}
