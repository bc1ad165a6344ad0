package analyze

// Every match comes down to a list of conditions of one form: an attribute of the
// request is present, and its value is in a set. The prefix "/cart" with the method
// POST is two such conditions. This file translates matches into that form, so that
// the search need not know the kinds of match.

import (
	"regexp"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/analyze/internal/value"
)

// An attribute is one value of a request or connection. The search takes
// attributes to be independent. That admits a few requests that cannot exist,
// which can spoil a witness but never a proof.
type attribute struct {
	part part
	name string // of a header, parameter or cookie; the text of an extension
}

type part uint8

const (
	inPath part = iota
	inMethod
	inScheme
	inHeader
	inQuery
	inCookie
	inExtension // present if it holds
	inSource
	inDestination
)

var (
	path        = attribute{part: inPath}
	method      = attribute{part: inMethod}
	scheme      = attribute{part: inScheme}
	source      = attribute{part: inSource}
	destination = attribute{part: inDestination}
	hostHeader  = header("Host")
	protoHeader = header("X-Forwarded-Proto")
)

func header(canonicalName string) attribute { return attribute{inHeader, canonicalName} }

func extension(e *match.Extension) attribute { return attribute{inExtension, e.Type + " " + e.Value} }

// A condition holds if its attribute is present and in its set.
type condition struct {
	attribute
	set *value.Set
}

// newDomains returns what the parts that take regular expressions can hold.
func newDomains() map[part]*value.Domain {
	const (
		escape   = `%(2[0-9A-CF]|3[A-F]|40|5[B-E]|60|7[B-D]|[89A-F][0-9A-F])` // those that normalising keeps
		notDot   = `([\w~!$&'()*+,;=:@-]|` + escape + `)`
		segment  = `\.*` + notDot + `(\.|` + notDot + `)*`
		nonBlank = `[^\x00-\x20\x7f]`
	)
	return map[part]*value.Domain{
		inPath:   value.NewDomain(`/|(/`+segment+`)+/?`, `/[^\x00-\x1f\x7f]*`),
		inHeader: value.NewDomain(`(`+nonBlank+`([^\x00-\x1f\x7f]*`+nonBlank+`)?)?`, `[^\x00\r\n]*`),
		inQuery:  value.NewDomain(`(?s).*`, `(?s).*`),
		inCookie: value.NewDomain(`[!#-:<-\[\]-~]*`, `[ !#-:<-\[\]-~]*`),
	}
}

func patternConditions(p match.Pattern) []condition {
	if m, ok := p.GRPC(); ok {
		return append(callConditions(m.Method), fieldConditions(inHeader, m.Headers)...)
	}
	m, _ := p.HTTP()
	var all []condition
	switch {
	case m.Path.Type == match.Exact:
		all = append(all, condition{path, value.OneOf(m.Path.Value)})
	case m.Path.Type == match.RegularExpression:
		all = append(all, condition{path, value.Regexp(m.Path.Value)})
	case m.Path.Value != "/":
		all = append(all, condition{path, value.PathPrefix(m.Path.Value)})
	}
	if m.Method != "" {
		all = append(all, condition{method, value.OneOf(m.Method)})
	}
	if m.Scheme != "" {
		all = append(all, condition{scheme, value.OneOf(m.Scheme)})
	}
	all = append(all, fieldConditions(inHeader, m.Headers)...)
	all = append(all, fieldConditions(inQuery, m.QueryParams)...)
	all = append(all, fieldConditions(inCookie, m.Cookies)...)
	if m.Extension != nil {
		all = append(all, condition{extension(m.Extension), value.OneOf("")})
	}
	return all
}

func fieldConditions(in part, fields []match.Field) []condition {
	var all []condition
	for _, f := range fields {
		c := condition{attribute: attribute{in, f.Name}}
		switch f.Type {
		case match.RegularExpression:
			c.set = value.Regexp(f.Value)
		case match.List:
			c.set = value.OneOf(f.Values...)
		default:
			c.set = value.OneOf(f.Value)
		}
		all = append(all, c)
	}
	return all
}

// callConditions puts a gRPC method in terms of the path, so that it compares
// with the matches of HTTPRoutes.
func callConditions(m *match.GRPCMethod) []condition {
	if m == nil {
		return nil
	}
	if m.Type != match.RegularExpression {
		if m.Service != "" && m.Method != "" {
			return []condition{{path, value.OneOf("/" + m.Service + "/" + m.Method)}}
		}
		return []condition{{path, value.Regexp("/" + exactSegment(m.Service) + "/" + exactSegment(m.Method))}}
	}
	all := []condition{{path, value.Regexp(`/[^/]+/[^/]+`)}}
	for i, expr := range []string{m.Service, m.Method} {
		if expr != "" {
			all = append(all, condition{path, value.Segment(i+1, expr)})
		}
	}
	return all
}

func exactSegment(name string) string {
	if name == "" {
		return `[^/]+`
	}
	return regexp.QuoteMeta(name)
}
