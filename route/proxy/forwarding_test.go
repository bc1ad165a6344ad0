package proxy_test

import (
	"net/netip"
	"testing"

	"github.com/routekit/routekit/route/proxy"
)

func TestBehindALoadBalancerThatEndsTLS(t *testing.T) {
	rules := `{matches: [{scheme: http}], filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]},
		{matches: [{scheme: https, path: {value: /old}}], filters: [{type: RequestRedirect, requestRedirect: {path: {type: ReplaceFullPath, replaceFullPath: /new}}}]},
		{` + to("web") + `}`
	start := func(trusted string) *rig {
		r := newRig(t, proxy.Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix(trusted)}})
		r.backend("web", echo)
		r.loadRules(rules)
		return r
	}
	reported := []string{"X-Forwarded-Proto: https", "X-Forwarded-Host: www.test", "X-Forwarded-For: 10.0.0.1, 192.0.2.7", "X-Real-Ip: 10.0.0.1"}

	r := start("127.0.0.0/8")
	r.get("/", reported...).want(t, "200 GET shop.test /", "Got-X-Forwarded-Proto: https", "Got-X-Forwarded-Host: www.test",
		"Got-X-Forwarded-For: 10.0.0.1, 192.0.2.7, 127.0.0.1", "Got-X-Real-Ip: ")
	if got := r.event(nil).Source.String(); got != "192.0.2.7" {
		t.Errorf("the event's source is %s", got)
	}
	r.get("/old", reported...).want(t, "302", "Location: https://shop.test/new")
	r.raw("GET /old HTTP/1.1\r\nHost: shop.test:8443\r\nX-Forwarded-Proto: https\r\n\r\n").want(t, "302", "Location: https://shop.test:8443/new")
	r.get("/", "X-Forwarded-Proto: http").want(t, "302", "Location: https://shop.test/")

	start("10.0.0.0/8").get("/", reported...).want(t, "302", "Location: https://shop.test/")
}
