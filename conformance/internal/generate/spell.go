package generate

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/routekit/routekit/conformance/internal/reference"
)

// odd reports whether to spell a part of a request in other than its normal form.
func (g *generator) odd() bool { return g.Spellings && g.oneIn(4) }

func (g *generator) spellHost(host string) string {
	if !g.odd() {
		return host
	}
	return pick(g, []string{strings.ToUpper(host), host + ".", strings.ToUpper(host[:1]) + host[1:]})
}

func (g *generator) spellPath(path string) string {
	if !g.odd() {
		return path
	}
	if g.oneIn(6) {
		ending := pick(g, []string{
			"/%zz", "/%2", "/..%2fa", "/a%5C..", "/..;", `/..\a`, "/%2e%2e%2F", // refused
			"/.", "/..", "/...", "/a..%2Fb", ";a", "%2fa", "/%252e%252e", "/%c3%a9",
		})
		return cmp.Or(strings.TrimSuffix(path, "/"), "/a") + ending
	}
	parts := strings.Split(path, "/")
	i := 1 + g.IntN(len(parts)-1)
	if g.oneIn(3) {
		parts[i] = escapeFirst(parts[i])
	} else {
		parts = slices.Insert(parts, i, pick(g, []string{"", ".", "b/..", "..", "a/%2e%2E", "%2E", "a//.."}))
	}
	return strings.Join(parts, "/")
}

// disguises pair a part of a path with a spelling that some backends read alike.
var disguises = [][2]string{
	{"/", "%2F"}, {"/", "%5c"}, {"/", `\`}, {"/", "/%2f"}, {"/", "/.%2F"},
	{"/", ";a/"}, {"/", "%3Ba/"}, {"/", ";a%2Fb/"}, {"/", "/b/..%3B/"}, {"/", "/;/..%3B/"},
	{":", "%3A"}, {"@", "%40"}, {";", "%3b"}, {"%7C", "|"},
}

// disguise respells up to three parts of a path. The first slash stays.
func (g *generator) disguise(path string) string {
	for range g.IntN(4) {
		d, from := pick(g, disguises), 1+g.IntN(len(path))
		if !strings.Contains(path[from:], d[0]) {
			from = 1
		}
		if d[0] == "/" && g.oneIn(4) {
			path = "/" + d[1] + path[1:]
		} else {
			path = path[:from] + strings.Replace(path[from:], d[0], d[1], 1)
		}
	}
	return path
}

func escapeFirst(s string) string {
	if s == "" {
		return s
	}
	return fmt.Sprintf("%%%02x%s", s[0], s[1:])
}

// spellHeaders gives all the lines of a header one spelling of its name,
// because the driver protocol keeps the order of lines only then.
func (g *generator) spellHeaders(fields []reference.Header) []reference.Header {
	spell := pick(g, []func(string) string{strings.ToLower, strings.ToUpper})
	for i := range fields {
		fields[i].Name = spell(fields[i].Name)
	}
	return fields
}

func (g *generator) spellQuery(fields []reference.Header) string {
	var pairs []string
	for _, f := range fields {
		// Not even "a b" has a spelling that the specification says must match.
		if g.Spellings || url.QueryEscape(f.Value) == f.Value {
			pairs = append(pairs, g.spellPair(f)...)
		}
	}
	return strings.Join(pairs, "&")
}

func (g *generator) spellPair(f reference.Header) []string {
	value := url.QueryEscape(f.Value)
	pair := f.Name + "=" + value
	if !g.odd() {
		return []string{pair}
	}
	return pick(g, [][]string{
		{escapeFirst(f.Name) + "=" + value},
		{f.Name + "=" + escapeFirst(value)},
		{strings.ReplaceAll(pair, "+", "%20")},
		{f.Name + "=%zz", pair},
		{f.Name, pair},
		{"", pair},
		{"z=1;" + pair},
	})
}

func (g *generator) spellCookies(fields []reference.Header) (lines []reference.Header) {
	for i, f := range fields {
		pair := f.Name + "=" + f.Value
		if g.oneIn(4) {
			pair = pick(g, []string{f.Name + `="` + f.Value + `"`, "junk; " + pair, "z=" + pair})
		}
		if i == 0 || g.oneIn(3) {
			lines = append(lines, reference.Header{Name: "Cookie", Value: pair})
		} else {
			lines[len(lines)-1].Value += pick(g, []string{"; ", "; ", ";"}) + pair
		}
	}
	return lines
}
