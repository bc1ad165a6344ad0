package worst

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/match/expr"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

var repeat = strings.Repeat

// join writes format n times, with the numbers from 0 for any %[1]d.
func join(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(format, "%[1]d", fmt.Sprint(i))
	}
	return strings.Join(parts, separator)
}

func words(n int) string {
	random, list := rand.New(rand.NewPCG(1, 2)), make([]string, n)
	for i := range list {
		for range 5 + random.IntN(8) {
			list[i] += string(rune('a' + random.IntN(26)))
		}
	}
	return strings.Join(list, "|")
}

func onPath(pattern string) match.HTTP {
	return match.HTTP{Path: match.Path{Type: match.RegularExpression, Value: pattern}}
}

func condition(source string) match.HTTP {
	return match.HTTP{Extension: &match.Extension{Type: "CEL", Value: source}}
}

// loop runs body about n times.
func loop(n int, body string) match.HTTP {
	list := "[" + join(10, "%[1]d", ",") + "]"
	for ; n > 10; n /= 10 {
		body = list + ".exists(i, " + body + ")"
	}
	return condition("[" + join(n, "%[1]d", ",") + "].exists(i, " + body + ")")
}

func fields(n int, f match.Field) (all []match.Field) {
	for i := range n {
		f.Name = fmt.Sprint("x", i)
		all = append(all, f)
	}
	return all
}

func onAllFields(f match.Field) match.HTTP {
	return match.HTTP{Headers: fields(16, f), QueryParams: fields(16, f), Cookies: fields(16, f)}
}

// Each family has a match that gets costlier with n, and that fails as late as it can.
var families = map[string]func(n int) match.HTTP{
	"counted repeats":    func(n int) match.HTTP { return onPath(repeat("(.*){1000}", n) + `\d`) },
	"many threads":       func(n int) match.HTTP { return onPath(fmt.Sprintf(`.*[a/].{20}(?:.*){%d}\d`, n)) },
	"exponential states": func(n int) match.HTTP { return onPath(fmt.Sprintf(`.*a.{%d}\d`, n)) },
	"unicode threads":    func(n int) match.HTTP { return onPath(fmt.Sprintf(`.*a\pL{%d}\d`, n)) },
	"folded threads":     func(n int) match.HTTP { return onPath(fmt.Sprintf(`(?i).*a.{20}(?:.*θ?){%d}\d`, n)) },
	"word boundaries":    func(n int) match.HTTP { return onPath(fmt.Sprintf(`(?:.*\B){%d}\d`, n)) },
	"optional runs":      func(n int) match.HTTP { return onPath(fmt.Sprintf(`(?:.?){%d}a.{20}\d`, n)) },
	"dead ends":          func(n int) match.HTTP { return onPath(`/(` + words(n) + `)0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ.*`) },
	"word list":          func(n int) match.HTTP { return onPath(`(?i).*\b(` + words(n) + `)\b.*`) },
	"wide states":        func(n int) match.HTTP { return onPath(`[` + `!#%')+/13579;=a`[max(15-n, 0):] + `]*\x00?_?_`) },
	"unicode classes":    func(n int) match.HTTP { return onPath(`(?i)[` + repeat(`\pL\p{Lu}`, n) + `/]*\d`) },
	"folded ranges":      func(n int) match.HTTP { return onPath(`(?i)` + repeat(`[B-\x{1E942}]`, n)) },
	"nested groups":      func(n int) match.HTTP { return onPath(repeat("(", n) + "." + repeat(")*", n) + `\d`) },
	"nested literals": func(n int) match.HTTP {
		list := make([]string, min(n, 64))
		for i := range list {
			list[i] = "(" + repeat("a", i+1) + ")"
		}
		return onPath(".*(" + strings.Join(list, "|") + `).*\d`)
	},
	"long literals": func(n int) match.HTTP { return onPath(repeat(".*"+repeat("a", min(n, 64)), 8) + `\d`) },
	"many patterns": func(n int) match.HTTP {
		m := onAllFields(match.Field{Type: match.RegularExpression, Value: repeat(".*a", min(n, 8)) + ".*"})
		m.Cookies[15].Value += `\d`
		return m
	},
	"many lists": func(n int) match.HTTP {
		m := onAllFields(match.Field{Value: repeat("a", 1024)})
		m.Cookies[15].Value = "b"
		for i := range min(n, 16) {
			m.Headers[i] = match.Field{Type: match.List, Name: m.Headers[i].Name, Values: strings.Split(words(15)+"|"+repeat("a", 1024), "|")}
		}
		return m
	},

	"doubled text": func(n int) match.HTTP { return condition(`[request.path]` + repeat(`.map(x, x+x)`, n) + `[0] == ""`) },
	"doubled list": func(n int) match.HTTP { return condition(`[[1]]` + repeat(`.map(x, x+x)`, n) + `[0].exists(x, x==2)`) },
	"doubled tree": func(n int) match.HTTP { return condition(`[1]` + repeat(`.map(x, [x,x])`, n) + `.exists(x, x != x)`) },
	"doubled type": func(n int) match.HTTP { return condition(`[1]` + repeat(`.map(x, {x:x})`, n) + `.size() == 0`) },
	"deep type": func(n int) match.HTTP {
		return condition(`[1]` + repeat(`.map(x, [[[[x]]]])`, n) + `.exists(x, x != x)`)
	},
	"unknown types":   func(n int) match.HTTP { return condition(join(n, "[]+[] != []", "||")) },
	"sum of lists":    func(n int) match.HTTP { return condition(`(` + join(n, "[1]", "+") + `).exists(x, x==2)`) },
	"brackets":        func(n int) match.HTTP { return condition(repeat("(", n) + "false" + repeat(")", n)) },
	"broken brackets": func(n int) match.HTTP { return condition(repeat("a[(", n) + repeat("?", n)) },
	"signs":           func(n int) match.HTTP { return condition(join(n, "--1 - -1", "-") + "== 0.5") },
	"bad characters":  func(n int) match.HTTP { return condition(repeat("#$ a ", 10*n)) },
	"long condition":  func(n int) match.HTTP { return condition(join(n, `request.headers["x"] == "%[1]d"`, "||")) },
	"long list":       func(n int) match.HTTP { return condition(`request.path in [` + join(4*n, `"%[1]d"`, ",") + `]`) },
	"loops":           func(n int) match.HTTP { return loop(n, "i < 0") },
	"errors":          func(n int) match.HTTP { return loop(n, "1/(i-i) > 0 || dyn(i).a || [i][1] > 0 || {1:i}[2] > 0") },
	"conversions":     func(n int) match.HTTP { return loop(n, "timestamp(request.path) < timestamp(0)") },
	"time zones":      func(n int) match.HTTP { return loop(n, `timestamp(i).getHours("No/Where") < 0`) },
	"messages":        func(n int) match.HTTP { return loop(n, `google.protobuf.ListValue{values: [i]} == []`) },
	"literal patterns": func(n int) match.HTTP {
		return condition(fmt.Sprintf(`request.path.matches("a.{%d}[0-9]")`, n))
	},
	"built patterns": func(n int) match.HTTP { return loop(n, `request.path.matches("(?:.*a){9}" + string(i) + "!")`) },
	"built classes":  func(n int) match.HTTP { return loop(n, `"".matches("(?i)\\pL" + string(i))`) },
	"request loops": func(n int) match.HTTP {
		return condition(join(min(n, 3), "request.query.exists(k%[1]d, ", "") + `k0 == ""` + repeat(")", min(n, 3)))
	},
	"lookups": func(n int) match.HTTP { return condition(join(n, `"z%[1]d" in request.query`, "||")) },
}

// nestedHosts all cover host.
var host, nestedHosts = repeat("a.", 16) + "example", func() (all []string) {
	for i := range 16 {
		all = append(all, "*."+repeat("a.", i)+"example")
	}
	return all
}()

// objectsFor returns a gateway with a hostile route, which has one rule for each match,
// and an innocent one that takes what is left.
func objectsFor(tb testing.TB, matches ...match.HTTP) []api.Object {
	objects, err := route.Parse("worst.yaml", []byte(`
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: hostile}, spec: {parentRefs: [{name: edge}]}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: innocent}, spec: {parentRefs: [{name: edge}]}}`))
	if err != nil {
		tb.Fatal(err)
	}
	spec := &objects[0].(*api.HTTPRoute).Spec
	spec.Hostnames, spec.Rules = nestedHosts, nil
	for _, m := range matches {
		spec.Rules = append(spec.Rules, api.HTTPRule{Matches: []match.HTTP{m}})
	}
	return objects
}

func compile(objects []api.Object, options ...route.Option) *route.Table {
	return route.Compile(objects, append(options, route.AssumeMissing(), route.WithMatcher("CEL", expr.Compile))...)
}

// full returns as many copies of m as a route may have.
func full(m match.HTTP) []match.HTTP { return slices.Repeat([]match.HTTP{m}, 128) }

// requestsFor returns requests whose paths have 1 KiB and start with text. The last is a
// preflight, which is matched twice, and its path has many readings.
func requestsFor(text string) (all []match.Request) {
	long := repeat("a", 1024)
	header := match.HTTPHeader{"Cookie": {join(16, "x%[1]d="+long, ";")}}
	for i := range 16 {
		header[fmt.Sprint("X", i)] = []string{long}
	}
	path := func(tail string) string { return ("/" + text + long)[:1024-len(tail)] + tail }
	plain := match.Request{Method: "GET", Host: host, Path: path(""), Header: header, Query: join(16, "x%[1]d="+long, "&")}
	crowded := match.Request{Method: "GET", Host: host, Path: path(""), Query: join(200, "k%[1]d", "&")}
	preflight := crowded
	preflight.Method, preflight.Path = "OPTIONS", path(`%2Fa%40%3F%5Ca;a/a`)
	preflight.Header = match.HTTPHeader{"Origin": {"https://example.com"}, "Access-Control-Request-Method": {"PUT"}}
	return []match.Request{plain, crowded, preflight}
}
