package match_test

import (
	"strings"
	"testing"

	"github.com/routekit/routekit/match"
)

var hostTests = map[string]string{
	"":                        "",
	"shop.example.com":        "shop.example.com",
	"Shop.Example.COM.:8443":  "shop.example.com",
	"example.com..":           "example.com.",
	"example.com:":            "example.com",
	"example.com:http":        "example.com:http",
	"192.0.2.7":               "192.0.2.7",
	"192.0.2.7:80":            "192.0.2.7",
	"[2001:DB8::1]":           "[2001:db8::1]",
	"[2001:db8::1]:80":        "[2001:db8::1]",
	"2001:db8::1":             "2001:db8::1",
	"\u212aÄ\xff.Example.com": "\u212aÄ\xff.example.com",
}

func TestNormalizeHost(t *testing.T) {
	for host, want := range hostTests {
		if got := match.NormalizeHost(host); got != want {
			t.Errorf("NormalizeHost(%q) = %q, want %q", host, got, want)
		}
	}
}

func TestIntersectHosts(t *testing.T) {
	const none = "none"
	for _, tt := range [][3]string{
		{"", "", ""},
		{"", "*.example.com", "*.example.com"},
		{"A.example.com", "a.example.com.", "a.example.com"},
		{"a.example.com", "b.example.com", none},
		{"*.example.com", "a.b.example.com", "a.b.example.com"},
		{"*.example.com", "example.com", none},
		{"*.example.com", "badexample.com", none},
		{"*.example.com", "*.example.com", "*.example.com"},
		{"*.example.com", "*.a.example.com", "*.a.example.com"},
		{"*.a.example.com", "*.b.example.com", none},
	} {
		for _, pair := range [][2]string{{tt[0], tt[1]}, {tt[1], tt[0]}} {
			if got, ok := match.IntersectHosts(pair[0], pair[1]); ok != (tt[2] != none) || ok && got != tt[2] {
				t.Errorf("IntersectHosts(%q) = %q, %v, want %q", pair, got, ok, tt[2])
			}
		}
	}
}

func FuzzHosts(f *testing.F) {
	for _, host := range requestHosts {
		for subset := range byte(1 << len(allHostnames)) {
			if subset%9 < 2 {
				f.Add(host, subset)
			}
		}
	}
	f.Fuzz(func(t *testing.T, host string, subset byte) {
		if strings.Contains(host, "]") && !strings.HasPrefix(host, "[") || strings.Contains(host, "\n") {
			return // where the twin's idea of a port is arbitrary
		}
		names, want, best := map[string]string{}, "", -1
		for i, name := range allHostnames {
			if subset>>i&1 != 0 {
				if names[name] = name; hostScore(name, host) > best {
					want, best = name, hostScore(name, host)
				}
			}
		}
		hosts := match.NewHosts(names)
		if got, ok := hosts.Match(host); got != want || ok != (best >= 0) {
			t.Fatalf("%q among %q: got %q, %v, want %q", host, names, got, ok, want)
		}
	})
}
