package generate

import (
	"slices"
	"strings"

	"github.com/routekit/routekit/conformance/internal/reference"
)

// match returns a new match, or an earlier one with a condition changed, so
// that the later lines of precedence get to decide too.
func (g *generator) match(kind string) (m reference.Match) {
	conditions := g.conditions(kind)
	if earlier := g.matches[kind]; earlier != nil && g.oneIn(2) {
		m = pick(g, earlier)
		if !g.oneIn(4) {
			pick(g, conditions)(&m)
		}
	} else {
		conditions[0](&m)
		for _, set := range some(g, conditions[1:], g.IntN(3)) {
			set(&m)
		}
	}
	if g.matches == nil {
		g.matches = map[string][]reference.Match{}
	}
	g.matches[kind] = append(g.matches[kind], m)
	return m
}

// A condition sets one part of a match.
type condition = func(*reference.Match)

// conditions returns those that a kind of route can have, the main one first.
func (g *generator) conditions(kind string) []condition {
	switch kind {
	case "GRPCRoute":
		return append([]condition{g.setCall}, when(g.Headers, g.setGRPCHeaders)...)
	case "HTTPRoute":
		return slices.Concat(
			[]condition{g.setPath},
			when(g.Headers, g.setHeaders, g.setHeaders),
			when(g.Methods, func(m *reference.Match) { m.Method = pick(g, methods) }),
			when(g.Query, func(m *reference.Match) { m.QueryParams = g.fields(fieldNames, values, g.Lists) }),
			when(g.Cookies, func(m *reference.Match) { m.Cookies = g.fields(fieldNames, cookieValues, true) }),
			when(g.Schemes, func(m *reference.Match) { m.Scheme = pick(g, []string{"http", "https"}) }),
			when(g.CEL, func(m *reference.Match) { m.Unless = reference.Header{Name: "x-a", Value: pick(g, values)} }),
		)
	}
	return []condition{
		func(m *reference.Match) { m.Sources = g.addresses() },
		func(m *reference.Match) { m.Destinations = g.addresses() },
	}
}

func (g *generator) setPath(m *reference.Match) {
	switch path := g.path(); {
	case g.Regexps && g.oneIn(4):
		m.Path = reference.Field{Type: reference.Regexp, Value: g.pathPattern()}
	case g.oneIn(4):
		m.Path = reference.Field{Type: reference.Exact, Value: path}
	default:
		// Whether a trailing slash makes a prefix longer is a choice,
		// so without choices either all prefixes have one or none does.
		if !g.Choices {
			path = "/" + strings.Trim(path, "/")
		}
		if g.slashed && path != "/" {
			path = strings.TrimSuffix(path, "/") + "/"
		}
		m.Path = reference.Field{Type: reference.Prefix, Value: path}
	}
	if g.Spellings && m.Path.Type != reference.Regexp && g.oneIn(2) {
		m.Path.Value = strings.Replace(m.Path.Value, "~", "%7e", 1)
	}
}

func (g *generator) path() (path string) {
	for range pick(g, []int{0, 1, 1, 1, 2, 2, 3}) {
		path += "/" + pick(g, segments)
		if g.guarded && g.oneIn(4) {
			path += pick(g, reservedEndings)
		}
	}
	if path == "" || g.oneIn(6) {
		path += "/"
	}
	return path
}

func (g *generator) pathPattern() (pattern string) {
	for range 1 + g.IntN(3) {
		pattern += pick(g, segmentPatterns)
	}
	switch g.IntN(10) {
	case 0:
		return "^" + pattern + "$"
	case 1:
		return "(?i)" + pattern
	case 2:
		return pattern + "|" + pick(g, segmentPatterns)
	}
	return pattern
}

func (g *generator) setCall(m *reference.Match) {
	m.Call = reference.Call{Service: pick(g, services), Method: pick(g, calls)}
	if g.Regexps && g.oneIn(4) {
		m.Call = reference.Call{Type: reference.Regexp, Service: pick(g, valuePatterns), Method: pick(g, valuePatterns)}
	}
	switch n := g.IntN(6); {
	case n == 0:
		m.Call = reference.Call{}
	case n == 1 && g.Choices:
		m.Call.Service = ""
	case n <= 3:
		m.Call.Method = ""
	}
}

func (g *generator) setGRPCHeaders(m *reference.Match) {
	m.Headers = g.fields(headerNames, values, false)
}

func (g *generator) setHeaders(m *reference.Match) {
	m.Headers = g.fields(headerNames, values, g.Lists)
	if g.Choices && g.oneIn(6) { // to be ignored, in matching and in rank
		m.Headers = append(m.Headers, reference.Field{Name: swapCase(m.Headers[0].Name), Value: pick(g, values)})
	}
}

func (g *generator) fields(names, values []string, lists bool) (fields []reference.Field) {
	for _, name := range some(g, names, pick(g, []int{1, 1, 1, 2, 2, 3})) {
		f := reference.Field{Name: name, Value: pick(g, values)}
		switch n := g.IntN(6); {
		case n == 0 && g.Regexps:
			f.Type, f.Value = reference.Regexp, pick(g, valuePatterns)
		case n == 1 && lists:
			list := some(g, values, 3)
			slices.Sort(list)
			f = reference.Field{Type: reference.List, Name: name, Values: slices.Compact(list)}
		}
		fields = append(fields, f)
	}
	return fields
}

func (g *generator) addresses() (list []reference.Address) {
	for _, prefix := range some(g, prefixes, pick(g, []int{0, 1, 1, 1, 2, 3})) {
		list = append(list, reference.Address{Value: prefix})
	}
	return list
}

func swapCase(s string) string {
	if upper := strings.ToUpper(s); upper != s {
		return upper
	}
	return strings.ToLower(s)
}
