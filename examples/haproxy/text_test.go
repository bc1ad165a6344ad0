package main

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/routekit/routekit/route/dataplane"
)

// awkward holds text that means something to HAProxy. The rig sets $SECRET.
var awkward = []string{
	`"`, `'`, `a" if { always_false } #`, `a' 'b`, `%[env(SECRET)]`, `%ci %%`, `$SECRET`, `"${SECRET}"`, `\`, `a\`, `\x41\n\1`,
	`# comment`, `}`, `-m`, `if`, `a),lower,concat(b`, `a|b`, `]`, strings.Repeat(`"$\`, 1000),
}

// unloadable holds text that no header in a manifest may have. Some of it would be a
// line of the configuration or of a map.
var unloadable = []string{"a\n  http-request return status 418\n#", "a\r\n0| 1\n0|/free 1\n#", "a\x00b", "a  b", "é"}

// oddName has every character but letters and digits that a header's name may have.
const oddName = "x!#$%&'*+-.^_`|~$SECRET"

func TestTextOfManifestsStaysText(t *testing.T) {
	var routes strings.Builder
	for i, text := range awkward {
		routes.WriteString(httpRoute(fmt.Sprint("r", i), fmt.Sprintf(`rules: [
			{matches: [{path: {value: /%[1]d/header}, headers: [{name: %[2]q, value: %[3]q}]},
			           {path: {value: /%[1]d/query}, queryParams: [{name: %[2]q, value: %[4]q}]},
			           {path: {value: /%[1]d/pattern}, headers: [{name: %[2]q, type: RegularExpression, value: %[5]q}]}],
			 filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: %[2]q, value: %[3]q}], add: [{name: Sent, value: %[3]q}]}},
			           {type: ResponseHeaderModifier, responseHeaderModifier: {set: [{name: Returned, value: %[3]q}]}}],
			 backendRefs: [{name: a, port: 80}]}]`, i, oddName, text, short(text), regexp.QuoteMeta(short(text))+"x?")))
	}
	routes.WriteString(httpRoute("path", `rules: [{matches: [{path: {value: "/$SECRET'(a),b"}}], backendRefs: [{name: a, port: 80}],
		filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/$SECRET'%5Bsrc"}}}]}]`))
	r := serve(t, export(t, strings.ReplaceAll(routes.String(), "\t", " ")), nil)

	for i, text := range awkward {
		for kind, value := range map[string]string{"header": text, "query": short(text), "pattern": short(text)} {
			send := func(value string) *http.Response {
				target, headers := fmt.Sprintf("/%d/%s", i, kind), []string{oddName, value}
				if kind == "query" {
					target, headers = target+"?"+url.Values{oddName: {value}}.Encode(), nil
				}
				resp, _ := r.get(t, target, headers...)
				return resp
			}
			resp := send(value)
			for _, name := range []string{oddName, "Sent", "Returned"} {
				if got := resp.Header.Get(name); got != text {
					t.Errorf("%s %.40q: status %d with %s: %.40q", kind, text, resp.StatusCode, name, got)
				}
			}
			if got := send(value + "y").StatusCode; got != 404 {
				t.Errorf("%s %.40q: another value got %d, want 404", kind, text, got)
			}
		}
	}
	if resp, _ := r.get(t, "/$SECRET'(a),b/c"); resp.Header.Get("Target") != "/$SECRET'%5Bsrc/c" {
		t.Errorf("status %d, and the backend got %q", resp.StatusCode, resp.Header.Get("Target"))
	}
}

func short(text string) string { return text[:min(len(text), 60)] }

// The compiler refuses most of this text. The translator must not depend on that.
func TestTextOfAnyExportStaysText(t *testing.T) {
	g := export(t, httpRoute("site", `rules: [{backendRefs: [{name: a, port: 80}]}]`))
	l := g.Ports[0].Listeners[0]
	host, targets := l.Hosts[0], l.Hosts[0].Rules[0].Targets
	host.Rules = nil
	add := func(path string, m dataplane.Match, steps ...dataplane.Step) *dataplane.Rule {
		m.Path = dataplane.Text{Type: dataplane.Exact, Value: path}
		host.Rules = append(host.Rules, dataplane.Rule{Source: dataplane.Source{Route: unloadable[0]}, Match: m, Steps: steps, Targets: targets})
		return &host.Rules[len(host.Rules)-1]
	}
	texts := slices.Concat(unloadable, awkward)
	for i, text := range texts {
		n, name := "/"+strconv.Itoa(i), strings.ReplaceAll(short(text), "\x00", "")
		field := []dataplane.Field{{Name: name, Text: dataplane.Text{Type: dataplane.OneOf, Values: []string{text, "other"}}}}
		add(n+"/query", dataplane.Match{Query: field})
		add(n+"/body", dataplane.Match{}, dataplane.Step{Type: dataplane.SendResponse, Response: &dataplane.Response{Status: 200, Body: text}})
		add(n+"/value", dataplane.Match{}, dataplane.Step{Type: dataplane.EditResponseHeaders, Edits: []dataplane.Edit{{Op: dataplane.Set, Name: "Returned", Value: text}}})
		add(n+"/redirect", dataplane.Match{}, dataplane.Step{Type: dataplane.SendRedirect, Redirect: &dataplane.Redirect{Status: 302, Scheme: "http", Hostname: "h", Port: 80, Suffix: text}})
		add(n+"/unmet", dataplane.Match{Method: name, Headers: field, Cookies: field})
		add(n+"/"+text, dataplane.Match{})
		add(n+"/session", dataplane.Match{}).Targets = []dataplane.Target{
			{Weight: 1, Backend: targets[0].Backend, Session: &dataplane.Session{Scope: text, Cookie: name, CookiePath: text}},
			{Weight: 0, Backend: targets[0].Backend},
		}
		l.Hosts = append([]*dataplane.Host{{Hostname: name}}, l.Hosts...)
	}
	r := serve(t, g, nil)

	// HAProxy escapes the control characters of a header.
	escape := strings.NewReplacer("\n", "%0A", "\r", "%0D").Replace
	for i, text := range texts {
		n, name := "/"+strconv.Itoa(i), strings.ReplaceAll(short(text), "\x00", "")
		if _, body := r.get(t, n+"/body"); body != text {
			t.Errorf("the body %.40q came as %.40q", text, body)
		}
		if strings.Contains(text, "\x00") {
			continue
		}
		if resp, _ := r.get(t, n+"/query?"+url.Values{name: {text}}.Encode()); resp.StatusCode != http.StatusOK {
			t.Errorf("the parameter %.40q got %d", text, resp.StatusCode)
		}
		for path, want := range map[string][2]string{
			"/value": {"Returned", text}, "/redirect": {"Location", "http://h" + n + "/redirect" + text}, "/session": {"Set-Cookie", "; Path=" + text},
		} {
			if resp, _ := r.get(t, n+path); !strings.HasSuffix(resp.Header.Get(want[0]), escape(want[1])) {
				t.Errorf("%.40q: status %d with %s: %.80q", text, resp.StatusCode, want[0], resp.Header.Get(want[0]))
			}
		}
	}
	for _, path := range []string{"/", "/free", "/0/unmet", "/0/query"} {
		if resp, _ := r.get(t, path); resp.StatusCode != http.StatusNotFound {
			t.Errorf("%s got %d, want 404", path, resp.StatusCode)
		}
	}
}

func TestPatternsMatchAsInGo(t *testing.T) {
	patterns := []string{
		`a|b+`, `(?i)straSSe|k`, `[^/]+`, `\pL{3,4}`, `\d{2,}`, `(ab)*c?`, `[a-c][]x]?`, `(?:[ab][bc])+`, `\Qa.b\E`, `a\b.*`,
		`\x{e9}+`, `[[:^alpha:]]`, `(?P<n>a)(?s:.)`, `[^\x00-\x{10FFFF}]|k`, `(?U)a+b*`, `a{,2}`, `(?:a+)?`, `(a*)+b`,
	}
	values := []string{"a", "b", "bb", "ab", "abab", "ababc", "abbc", "a]", "a.b", "axb", "a b", "STRASSE", "K", "k", "/", "12", "1", "aaaa", "a{,2}", "éé"}
	var routes strings.Builder
	for i, pattern := range patterns {
		routes.WriteString(httpRoute(fmt.Sprint("r", i), fmt.Sprintf(`rules: [{matches: [{path: {value: /%d}, headers: [{name: V, type: RegularExpression, value: %q}]}], backendRefs: [{name: a, port: 80}]}]`, i, pattern)))
	}
	r := serve(t, export(t, routes.String()), nil)
	for i, pattern := range patterns {
		re := regexp.MustCompile(`^(?:` + pattern + `)$`)
		for _, value := range values {
			if resp, _ := r.get(t, fmt.Sprint("/", i), "V", value); (resp.StatusCode == http.StatusOK) != re.MatchString(value) {
				t.Errorf("%s on %q: status %d, but Go says %v", pattern, value, resp.StatusCode, re.MatchString(value))
			}
		}
	}
}
