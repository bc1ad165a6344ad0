package analyze

// The search treats an extension, such as a CEL expression, as a yes or no that it
// may choose freely. A witness has to satisfy the real expression, though. This file
// guesses such a request from the expression's text: for request.headers["x"] == "1"
// it tries the header X with the value 1. Every guess is checked on the real table.

import (
	"cmp"
	"math/rand/v2"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze/internal/value"
	"github.com/routekit/routekit/route/api"
)

// maxGuesses is how many requests are tried on the extensions of one search.
const maxGuesses = 64

// guessForExtensions looks for a replacement for p, which the search found but the
// real tables give to another rule, as when an extension comes out against it. It
// returns an assignment for which reaches is true, or else p and false.
//
// The extension's language is unknown here, but each clause of an
// expression tends to spell out a name and the values that it looks for.
func (s *search) guessForExtensions(p assignment, rules []*route.Rule, reaches func(assignment) bool) (assignment, bool) {
	var clues []clue
	for _, text := range extensionTexts(rules) {
		for _, clause := range connective.Split(text, -1) {
			for _, a := range mentionedAttributes(clause) {
				clues = append(clues, clue{a, s.candidateValues(a, p, clause)})
			}
		}
	}
	preferred := s.preferred
	defer func() { s.preferred = preferred }()
	random := rand.New(rand.NewPCG(1, 1))
	var tried []assignment
	for range maxGuesses {
		g := guess(clues, random)
		if slices.ContainsFunc(tried, func(earlier assignment) bool { return slices.Equal(earlier, g) }) {
			continue
		}
		tried, s.preferred = append(tried, g), slices.Concat(g, preferred)
		if q, verdict := s.run(); verdict == value.Found && reaches(q) {
			return q, true
		}
	}
	return p, false
}

// A clue is an attribute that a clause mentions, and values that may satisfy it.
type clue struct {
	attribute
	values []string
}

// guess gives most of the attributes one of their values.
func guess(clues []clue, random *rand.Rand) (p assignment) {
	for _, c := range clues {
		if len(c.values) > 0 && random.IntN(4) > 0 {
			p = append(p, attributeValue{c.attribute, c.values[random.IntN(len(c.values))]})
		}
	}
	return p
}

func extensionTexts(rules []*route.Rule) (texts []string) {
	for _, rule := range rules {
		if rule == nil {
			continue
		}
		if r, ok := rule.Route.Object.(*api.HTTPRoute); ok && len(r.Spec.Rules) > 0 {
			for _, m := range r.Spec.Rules[rule.Index].Matches {
				if m.Extension != nil {
					texts = append(texts, m.Extension.Value)
				}
			}
		}
	}
	return texts
}

var (
	connective = regexp.MustCompile(`&&|\|\|`)
	literal    = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|\b(\d{1,9})\b`)
	field      = regexp.MustCompile(`(headers|query|cookies)(?:\[\??["']([\w.-]+)["']\]|\.\??(\w+))|["']([\w.-]+)["']\s+in\s+\w+\.(headers|query|cookies)`)
	plainPart  = regexp.MustCompile(`\.(method|path|host|address)\b`)

	plainParts = map[string]attribute{"method": method, "path": path, "host": hostHeader, "address": source}
)

func mentionedAttributes(clause string) (attributes []attribute) {
	for _, m := range field.FindAllStringSubmatch(clause, -1) {
		switch name := m[2] + m[3] + m[4]; m[1] + m[5] {
		case "headers":
			attributes = append(attributes, header(http.CanonicalHeaderKey(name)))
		case "query":
			attributes = append(attributes, attribute{inQuery, name})
		default:
			attributes = append(attributes, attribute{inCookie, name})
		}
	}
	for _, m := range plainPart.FindAllStringSubmatch(clause, -1) {
		attributes = append(attributes, plainParts[m[1]])
	}
	return attributes
}

// literals returns what a clause compares with: its strings, its numbers and
// their neighbours, and a match of each string that may be a regular expression.
func literals(clause string) (values []string) {
	for _, m := range literal.FindAllStringSubmatch(field.ReplaceAllString(clause, ""), -1) {
		text := strings.ReplaceAll(m[1]+m[2]+m[3], `\\`, `\`)
		if strings.Contains(clause, "matches") {
			text = value.Regexp(text).Sample()
		}
		values = append(values, text)
		if n, err := strconv.Atoi(m[3]); err == nil {
			values = append(values, strconv.Itoa(n-1), strconv.Itoa(n+1))
		}
	}
	return values
}

// candidateValues returns values that a can hold: those that are, start with or end
// with a literal of the clause, and one that has to do with none.
func (s *search) candidateValues(a attribute, p assignment, clause string) (values []string) {
	base, _ := p.get(path)
	base = strings.TrimSuffix(base, "/")
	for _, v := range append(literals(clause), "") {
		switch a {
		case method:
			values = append(values, v, http.MethodPost)
		case path:
			values = append(values, v, base+v, base+"/x"+v)
		case hostHeader:
			values = append(values, v, v+s.host, "any"+v)
		case source:
			values = append(values, v, v+"1", v+"0.1", v+"0.0.1", v+"192.0.2.1")
		default:
			values = append(values, cmp.Or(v, "any"))
		}
	}
	slices.Sort(values)
	return slices.DeleteFunc(slices.Compact(values), func(v string) bool { return !s.canHold(a, v) })
}

func (s *search) canHold(a attribute, v string) bool {
	switch a {
	case method:
		return slices.Contains(methods, v)
	case source:
		_, err := netip.ParseAddr(v)
		return err == nil
	case hostHeader:
		return hostsOf(s.hostname).Has(v)
	}
	return s.domains[a.part].HasPlain(v)
}
