package match_test

import (
	"bufio"
	"crypto/tls"
	"iter"
	"net/http"
	"net/netip"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/routekit/routekit/match"
)

func readRequest(target, host string, lines ...string) (*http.Request, error) {
	lines = append([]string{"GET " + target + " HTTP/1.1", "Host: " + host}, lines...)
	return http.ReadRequest(bufio.NewReader(strings.NewReader(strings.Join(lines, "\r\n") + "\r\n\r\n")))
}

func mustRead(t testing.TB, target, host string, lines ...string) *http.Request {
	t.Helper()
	r, err := readRequest(target, host, lines...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestFromHTTP(t *testing.T) {
	r := mustRead(t, "/a?b=c", "Shop:8443", "X-A: 1")
	r.RemoteAddr, r.TLS = "192.0.2.7:1", &tls.ConnectionState{ServerName: "shop"}
	want := match.Request{
		Scheme: "https", Method: "GET", Host: "Shop:8443", Path: "/a", Query: "b=c",
		SNI: "shop", RemoteAddr: "192.0.2.7:1", Header: match.HTTPHeader{"X-A": {"1"}},
	}
	if got := match.FromHTTP(r); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := match.FromHTTP(mustRead(t, "https://a/", "a", "X-Forwarded-Proto: https")); got.Scheme != "http" {
		t.Errorf("the client talked the scheme into %q", got.Scheme)
	}
	byHand := &http.Request{URL: &url.URL{Host: "a", Path: "/b c"}}
	if got := match.FromHTTP(byHand); got.Method != http.MethodGet || got.Host != "a" || got.Path != "/b%20c" {
		t.Errorf("a request built by hand: %+v", got)
	}
	if got := match.FromHTTP(&http.Request{}); got.Path != "" {
		t.Errorf("a request without a URL: %+v", got)
	}
}

func TestFromHTTPPath(t *testing.T) {
	for _, tt := range []struct{ target, rewritten, want string }{
		{target: "/a%2Fb|c?q", want: "/a%2Fb|c"},
		{target: "/a%20b?q", want: "/a%20b"},
		{target: "/%25", want: "/%25"},
		{target: "/a%3Fb", want: "/a%3Fb"},
		{target: "//a/b", want: "//a/b"},
		{target: "http://a/b%20c?d/e", want: "/b%20c"},
		{target: "http://a", want: ""},
		{target: "*", want: "*"},
		{target: "mailto:a", want: "a"},
		{target: "/a%2Fb", rewritten: "/c d", want: "/c%20d"},
		{target: "/a/b", rewritten: "/a", want: "/a"},
		{target: "/a?b", rewritten: "/a?b", want: "/a%3Fb"},
		{target: "/a%20b", rewritten: "/a%20b", want: "/a%2520b"},
	} {
		r := mustRead(t, tt.target, "a")
		if tt.rewritten != "" {
			r.URL.Path = tt.rewritten
		}
		if got := match.FromHTTP(r).Path; got != tt.want {
			t.Errorf("%q rewritten to %q: got %q, want %q", tt.target, tt.rewritten, got, tt.want)
		}
	}
}

func FuzzFromHTTP(f *testing.F) {
	for _, tt := range pathTests {
		f.Add(tt.path + "?q=%2F")
	}
	f.Fuzz(func(t *testing.T, target string) {
		r, err := readRequest(target, "a")
		if err != nil || r.RequestURI != target || !strings.HasPrefix(target, "/") {
			return
		}
		path, query, _ := strings.Cut(target, "?")
		if got := match.FromHTTP(r); got.Path != path || got.Query != query {
			t.Fatalf("%q is read as %q and %q", target, got.Path, got.Query)
		}
	})
}

func TestHeaderValue(t *testing.T) {
	header := match.HTTPHeader{"X-One": {"1"}, "X-Many": {"1", "", "3"}, "X-Empty": {""}, "X-None": {}}
	for _, h := range []match.Header{header, foreignHeader{header}} {
		r := match.Request{Host: "Shop:80", Header: h}
		for name, want := range map[string]string{"x-one": "1", "X-MANY": "1,,3", "x-empty": "", "host": "Shop:80", "x-none": "absent", "x-other": "absent"} {
			if got, ok := r.HeaderValue(name); ok != (want != "absent") || ok && got != want {
				t.Errorf("%T: %s = %q, %v, want %q", h, name, got, ok, want)
			}
		}
	}
}

func TestIsGRPC(t *testing.T) {
	for contentType, want := range map[string]bool{"application/grpc": true, "application/grpc+proto": true, "Application/GRPC": true, "application/json": false, "": false} {
		if r := (match.Request{Header: match.HTTPHeader{"Content-Type": {contentType}}}); r.IsGRPC() != want {
			t.Errorf("%q: want %v", contentType, want)
		}
	}
}

func TestSource(t *testing.T) {
	for remote, want := range map[string]string{
		"192.0.2.7:80": "192.0.2.7", "192.0.2.7": "192.0.2.7", "[::ffff:192.0.2.7]:80": "192.0.2.7",
		"[fe80::1%eth0]:80": "fe80::1", "2001:db8::1": "2001:db8::1", "@": "", "": "",
	} {
		wantAddr, _ := netip.ParseAddr(want)
		if r := (match.Request{RemoteAddr: remote}); r.Source() != wantAddr {
			t.Errorf("%q: got %v, want %q", remote, r.Source(), want)
		}
	}
}

// agreeOnPairs checks each way to read a query or the cookies: all pairs, one
// name, and the index of a tree.
func agreeOnPairs(t *testing.T, r *match.Request, all iter.Seq2[string, string], one func(string) (string, bool), want url.Values, on func(match.Field) match.HTTP) {
	got := url.Values{}
	for name, value := range all {
		got.Add(name, value)
	}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	for name := range want {
		if value, ok := one(name); !ok || value != want.Get(name) {
			t.Fatalf("%q is %q, %v, want %q", name, value, ok, want.Get(name))
		}
		matches := []match.HTTP{on(match.Field{Name: name, Value: want.Get(name)})}
		for _, other := range strings.Fields("a b c d e") {
			matches = append(matches, on(match.Field{Name: other, Value: want.Get(other) + "!"}))
		}
		if i, ok := build(t, "", matches...).Match(r); i != 0 || !ok {
			t.Fatalf("the rule on %q loses: %d, %v", name, i, ok)
		}
	}
}

func FuzzQuery(f *testing.F) {
	for _, query := range []string{"", "a=1&a=2", "a+b=c+d%20e", "%61=%zz&a=2", "%=1&=2&&b", "a=1;b=2", "a==&a%3Db=c"} {
		f.Add(query)
	}
	f.Fuzz(func(t *testing.T, query string) {
		r := &match.Request{Query: query}
		agreeOnPairs(t, r, r.QueryParams(), r.QueryValue, bruteQuery(query), func(f match.Field) match.HTTP {
			return match.HTTP{QueryParams: []match.Field{f}}
		})
	})
}

func FuzzCookies(f *testing.F) {
	for _, line := range []string{"", "a=1; a=2;A=3", `a="1"; b="; c=""; d=x"y`, "a; =1;; a=b=c", " a = 1 ;\tb=é", "a b=1"} {
		f.Add(line, "a=last; z=1")
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		lines := []string{first, second}
		r := &match.Request{Header: match.HTTPHeader{"Cookie": lines}}
		agreeOnPairs(t, r, r.Cookies(), r.CookieValue, bruteCookies(lines), func(f match.Field) match.HTTP {
			return match.HTTP{Cookies: []match.Field{f}}
		})
	})
}
