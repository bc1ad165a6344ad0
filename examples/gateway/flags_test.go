package main

import (
	"net/http"
	"strings"
	"testing"
)

func TestRoutingFlags(t *testing.T) {
	t.Parallel()
	backend := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte(r.RequestURI + " " + r.Header.Get("X-Forwarded-Proto")))
	})
	manifests := edge("HTTP", 80) + routeOf("HTTPRoute", "{backendRefs: [{name: web, port: 80}]}") + service("web", backend)
	for flags, want := range map[string]string{
		"":                            "200 /a/b http",
		"--keep-slashes":              "200 /a//b http",
		"--trusted-proxy 127.0.0.0/8": "200 /a/b https",
		"--trusted-proxy 10.0.0.0/8 --address office=192.0.2.0/24": "200 /a/b http",
	} {
		r := start(t, manifests, strings.Fields(flags)...)
		req, _ := http.NewRequest(http.MethodGet, "http://"+r.address(80)+"/a//b", nil)
		req.Header.Set("X-Forwarded-Proto", "https")
		if got, _ := fetch(req); got != want {
			t.Errorf("with %q: got %q; want %q", flags, got, want)
		}
	}
}
