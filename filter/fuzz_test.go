package filter_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/http/httpguts"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
)

// FuzzQueryModifier compares with the same edits made to url.Values.
func FuzzQueryModifier(f *testing.F) {
	f.Add("z=%7e&lang=de&debug=1&a&lang", "lang", "via", "debug", "a b&c")
	f.Add("a+b=1&%61=2&&=3&%zz", "a", "=", "a b", "\r\n#")
	f.Fuzz(func(t *testing.T, query, set, add, remove, value string) {
		m := &filter.QueryModifier{Set: []filter.Pair{{Name: set, Value: value}}, Add: []filter.Pair{{Name: add, Value: value}}, Remove: []string{remove}}
		x := filter.Exchange{Request: match.Request{Query: query}}
		x.Run(t.Context(), m)
		if (x.Answer != nil) != (m.Validate() != nil) {
			t.Fatalf("answer %v, but Validate says %v", x.Answer, m.Validate())
		}
		if x.Answer != nil {
			return
		}
		got, _ := url.ParseQuery(x.Request.Query)
		if got.Has(remove) {
			t.Fatalf("%q still has %q", x.Request.Query, remove)
		}
		want, err := url.ParseQuery(query)
		if err != nil {
			return
		}
		if want.Has(set) {
			want.Set(set, value)
		}
		want.Add(add, value)
		want.Del(remove)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q became %q:\n%s", query, x.Request.Query, diff)
		}
	})
}

// FuzzRedirect checks that a Location is one line, and stays on the request's host.
func FuzzRedirect(f *testing.F) {
	f.Add("example.com:80", "/a/b", "x=1", "/new?q", true)
	f.Add("[::1]", "//evil.example", "#\r\n", `\@evil.example`, false)
	f.Fuzz(func(t *testing.T, host, path, query, replacement string, full bool) {
		x := filter.Exchange{Request: match.Request{Host: host, Path: path, Query: query}, Port: 80}
		x.Run(t.Context(), &filter.Redirect{Path: pathModifier(replacement, full)})
		location := x.Answer.Header.Get("Location")
		if x.Answer.Status != 302 {
			return
		}
		fragments := 0 // only the route's author can start one
		if full && strings.Contains(replacement, "#") {
			fragments = 1
		}
		if !httpguts.ValidHeaderFieldValue(location) || strings.ContainsAny(location, " \t") || strings.Count(location, "#") != fragments {
			t.Fatalf("Location is %q", location)
		}
		u, err := url.Parse(location)
		if err != nil {
			t.Fatal(err)
		}
		if u.User != nil || u.Host != host && !strings.HasPrefix(host, u.Host+":") {
			t.Errorf("Location %q leaves the host %q", location, host)
		}
	})
}

// FuzzRewrite checks that a path in normal form is rewritten to one.
func FuzzRewrite(f *testing.F) {
	f.Add("/a/b%2Fc", 1, "/x/", false)
	f.Add("/a/.../;b", 2, "%2e%2e/ ?", false)
	f.Add("/", 0, "//a/../b", true)
	f.Fuzz(func(t *testing.T, path string, segments int, replacement string, full bool) {
		path, err := match.Options{}.NormalizePath(path)
		parts := strings.Split(path, "/")
		if err != nil || segments < 0 || segments >= len(parts) {
			return
		}
		r := &filter.Rewrite{Path: pathModifier(replacement, full)}
		x := filter.Exchange{Request: match.Request{Path: path}, Prefix: strings.Join(parts[:segments+1], "/")}
		x.Run(t.Context(), r)
		if (x.Answer != nil) != (r.Validate() != nil) {
			t.Fatalf("answer %v, but Validate says %v", x.Answer, r.Validate())
		}
		got := x.Request.Path
		if again, err := (match.Options{}).NormalizePath(got); err != nil || again != got || slices.Contains(strings.Split(got, "/"), "..") {
			t.Errorf("%q became %q, whose normal form is %q, %v", path, got, again, err)
		}
	})
}

// FuzzOrigin checks that an allowed origin is, to net/url, what was configured.
func FuzzOrigin(f *testing.F) {
	f.Add("https://a.example.com:443")
	f.Add("https://evil.test#.example.com")
	cors := &filter.CORS{AllowOrigins: []string{"https://*.example.com"}}
	f.Fuzz(func(t *testing.T, origin string) {
		x := filter.Exchange{Request: match.Request{Header: match.HTTPHeader{"Origin": {origin}}}}
		x.Run(t.Context(), cors)
		if x.Answer != nil {
			t.Fatalf("answer %v", x.Answer)
		}
		if edited(nil, x.ResponseEdits()).Get("Access-Control-Allow-Origin") == "" {
			return
		}
		u, err := url.Parse(strings.ToLower(origin))
		if err != nil || u.Scheme != "https" || !strings.HasSuffix(u.Hostname(), ".example.com") || !strings.HasSuffix(u.String(), u.Host) {
			t.Errorf("%q is allowed (%v)", origin, err)
		}
	})
}

func pathModifier(replacement string, full bool) *filter.PathModifier {
	if full {
		return &filter.PathModifier{Type: filter.ReplaceFullPath, ReplaceFullPath: &replacement}
	}
	return &filter.PathModifier{Type: filter.ReplacePrefixMatch, ReplacePrefixMatch: &replacement}
}
