package target_test

import (
	"fmt"
	"log"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/target"
)

// dnsObject takes "namespace/name" and annotations as "key=value". A key
// without a slash gets the alpha prefix.
func dnsObject(kind, name string, annotations ...string) target.DNSObject {
	o := target.DNSObject{Kind: kind, Annotations: map[string]string{}}
	o.Namespace, o.Name, _ = strings.Cut(name, "/")
	for _, a := range annotations {
		key, value, _ := strings.Cut(a, "=")
		if !strings.Contains(key, "/") {
			key = "external-dns.alpha.kubernetes.io/" + key
		}
		o.Annotations[key] = value
	}
	return o
}

func edge(annotations ...string) target.DNSParent {
	return target.DNSParent{
		Gateway:   dnsObject("Gateway", "infra/edge", annotations...),
		Addresses: []string{"192.0.2.1"},
		Listeners: []string{"*.test"},
	}
}

func through(p target.DNSParent, listenerSet string, annotations ...string) target.DNSParent {
	p.ListenerSet = dnsObject("ListenerSet", listenerSet, annotations...)
	return p
}

// dnsRoute returns a route for a.test.
func dnsRoute(name string, p target.DNSParent, annotations ...string) target.DNSRoute {
	return target.DNSRoute{DNSObject: dnsObject("HTTPRoute", name, annotations...), Hostnames: []string{"a.test"}, Parents: []target.DNSParent{p}}
}

func withHostnames(r target.DNSRoute, hostnames ...string) target.DNSRoute {
	r.Hostnames = hostnames
	return r
}

func inYear(year int, r target.DNSRoute) target.DNSRoute {
	r.Created = time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)
	return r
}

func recordLine(r target.DNSRecord) string {
	line := fmt.Sprintf("%s %s %s", r.Name, r.Type, strings.Join(r.Targets, ","))
	if r.TTL != 0 {
		line += fmt.Sprint(" ttl=", r.TTL)
	}
	if r.SetIdentifier != "" {
		line += " set=" + r.SetIdentifier
	}
	for _, p := range r.Properties {
		line += " " + p.Name + "=" + p.Value
	}
	return line
}

func TestDNSRecords(t *testing.T) {
	const newer = "external-dns.kubernetes.io/"
	type routes = []target.DNSRoute
	tests := []struct {
		name     string
		routes   routes
		override target.DNSOverride
		want     string   // records, set off by "; "
		warnings []string // how each starts
	}{{
		name:   "targets are cleaned, typed, sorted and merged",
		routes: routes{dnsRoute("a/r", edge(), "target= 203.0.113.9., ,2001:DB8:0::1,::ffff:203.0.113.2,203.0.113.9,")},
		want:   "a.test A 203.0.113.2,203.0.113.9; a.test AAAA 2001:db8::1",
	}, {
		name:   "the newer prefix wins unless it is empty",
		routes: routes{dnsRoute("a/r", edge(), "target=old.example", newer+"target=New.Example.", "ttl=5", newer+"ttl=")},
		want:   "a.test CNAME new.example ttl=5",
	}, {
		name:   "a ListenerSet's target beats its Gateway's",
		routes: routes{dnsRoute("a/r", through(edge("target=gw.example"), "a/set", "target=set.example"))},
		want:   "a.test CNAME set.example",
	}, {
		name:   "a ListenerSet without a target has its Gateway's",
		routes: routes{dnsRoute("a/r", through(edge("target=gw.example"), "a/set"))},
		want:   "a.test CNAME gw.example",
	}, {
		name:   "names are narrowed to the listener",
		routes: routes{withHostnames(dnsRoute("a/r", edge(), "hostname=B.test., c.other"), "a.test", "*.w.test", "x.other")},
		want:   "*.w.test A 192.0.2.1; a.test A 192.0.2.1; b.test A 192.0.2.1",
	}, {
		name:   "a route without hostnames has its listener's",
		routes: routes{withHostnames(dnsRoute("a/r", edge(), "hostname=b.test"))},
		want:   "*.test A 192.0.2.1; b.test A 192.0.2.1",
	}, {
		name:   "annotation-only",
		routes: routes{dnsRoute("a/r", edge(), "hostname=b.test", "gateway-hostname-source=annotation-only")},
		want:   "b.test A 192.0.2.1",
	}, {
		name: "defined-hosts-only",
		routes: routes{
			dnsRoute("a/r", edge(), "hostname=b.test", "gateway-hostname-source=defined-hosts-only"),
			withHostnames(dnsRoute("a/s", edge(), "hostname=c.test", "gateway-hostname-source=defined-hosts-only")),
		},
		want: "a.test A 192.0.2.1",
	}, {
		name: "another controller's objects are hidden",
		routes: routes{
			dnsRoute("a/route", edge(), "controller=other"),
			dnsRoute("a/gateway", edge("controller=other")),
			dnsRoute("a/set", through(edge(), "a/set", "controller=other")),
			dnsRoute("b/ours", edge(), "controller=dns-controller", "target=203.0.113.1"),
		},
		want: "a.test A 203.0.113.1",
	}, {
		name: "settings come from the route, then the ListenerSet, then the Gateway",
		routes: routes{dnsRoute("a/r",
			through(edge("ttl=1h", "aws-weight=1", "aws-region=eu", "set-identifier=blue", "cloudflare-proxied=true"), "a/set", "ttl=90", "aws-weight=2"),
			"aws-weight=3", newer+"cloudflare-proxied=false")},
		want: "a.test A 192.0.2.1 ttl=90 set=blue aws/region=eu aws/weight=3 external-dns.kubernetes.io/cloudflare-proxied=false",
	}, {
		name:   "provider annotations get external-dns's names",
		routes: routes{dnsRoute("a/r", edge(), "alias=true", "scw-priority=1", "webhook-a-b=2", "coredns-group=3", "azure-tags=4", "access=public", "other.io/aws-x=5")},
		want:   "a.test A 192.0.2.1 alias=true azure/tags=4 coredns/group=3 scw/priority=1 webhook/a-b=2",
	}, {
		name: "set identifiers keep records apart",
		routes: routes{
			dnsRoute("a/r", edge(), "set-identifier=blue", "target=blue.example"),
			dnsRoute("a/s", edge(), "set-identifier=green", "target=green.example"),
		},
		want: "a.test CNAME blue.example set=blue; a.test CNAME green.example set=green",
	}, {
		name:     "addresses beat a CNAME",
		routes:   routes{inYear(2020, dnsRoute("a/old", edge(), "target=cdn.example")), dnsRoute("a/new", edge())},
		want:     "a.test A 192.0.2.1",
		warnings: []string{"HTTPRoute/a/old: the CNAME from a.test to cdn.example is dropped"},
	}, {
		name: "the oldest route's first CNAME stays",
		routes: routes{
			inYear(2020, dnsRoute("a/z", edge(), "target=m.example,b.example")),
			inYear(2021, dnsRoute("a/b", edge(), "target=a.example")),
			dnsRoute("a/a", edge(), "target=m.example"),
		},
		want:     "a.test CNAME m.example",
		warnings: []string{"HTTPRoute/a/z: the CNAME from a.test to b.example", "HTTPRoute/a/b: the CNAME from a.test to a.example"},
	}, {
		name: "another namespace cannot redirect a name",
		routes: routes{
			inYear(2020, dnsRoute("z/owner", edge())),
			withHostnames(dnsRoute("a/guest", edge(), "target=203.0.113.6", "ttl=9", "aws-weight=0"), "a.test", "own.test"),
			dnsRoute("b/guest", through(edge(), "b/set", "target=203.0.113.7")),
		},
		want: "a.test A 192.0.2.1; own.test A 203.0.113.6 ttl=9 aws/weight=0",
		warnings: []string{
			"HTTPRoute/a/guest: its target is ignored for a.test: namespace z owns",
			"HTTPRoute/a/guest: a ttl of 9 is ignored for a.test",
			`HTTPRoute/a/guest: "aws-weight: 0" is ignored for a.test`,
			"ListenerSet/b/set: its target is ignored for a.test",
		},
	}, {
		name:   "routes of the owning namespace add up",
		routes: routes{dnsRoute("a/r", edge(), "target=203.0.113.2"), dnsRoute("a/s", edge(), "target=203.0.113.1", "ttl=1m")},
		want:   "a.test A 203.0.113.1,203.0.113.2 ttl=60",
	}, {
		name:     "a forced strategy",
		routes:   routes{dnsRoute("a/r", edge("target=gw.example"), "target=own.example", "target-strategy=route-only")},
		override: target.DNSOverride{Strategy: target.GatewayOnly},
		want:     "a.test CNAME gw.example",
	}, {
		name:     "forced targets",
		routes:   routes{dnsRoute("a/r", edge("target=gw.example"), "target=own.example", "ttl=30")},
		override: target.DNSOverride{Targets: []string{"New.Example."}},
		want:     "a.test CNAME new.example ttl=30",
	}, {
		name: "bad annotations cost nothing else",
		routes: routes{
			dnsRoute("a/r", edge("ttl=300"), "ttl=soon", "target=https://cdn.example,300.1.1.1,a.test",
				"hostname=b c.test", "target-strategy=both", "gateway-hostname-source=all"),
			withHostnames(dnsRoute("a/s", edge("ttl=-1")), "s.test"),
			withHostnames(dnsRoute("a/t", edge("ttl=-1"), "ttl=500ms"), "t.test"),
		},
		want: "a.test A 192.0.2.1 ttl=300; s.test A 192.0.2.1; t.test A 192.0.2.1",
		warnings: []string{
			`HTTPRoute/a/r: ttl "soon" is ignored`,
			`HTTPRoute/a/r: unknown gateway-hostname-source "all"`,
			`HTTPRoute/a/r: hostname "b c.test" is not a DNS name`,
			`HTTPRoute/a/r: unknown target-strategy "both"`,
			`HTTPRoute/a/r: target "https://cdn.example" is neither`,
			`HTTPRoute/a/r: target "300.1.1.1" is neither`,
			`HTTPRoute/a/r: target "a.test" is ignored for that same name`,
			`Gateway/infra/edge: ttl "-1" is ignored`,
			`HTTPRoute/a/t: ttl "500ms" is ignored`,
		},
	}}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			for range 2 {
				records, warnings, err := target.DNSRecords(tt.routes, tt.override)
				if err != nil {
					t.Fatal(err)
				}
				var lines, messages []string
				for _, r := range records {
					lines = append(lines, recordLine(r))
				}
				if got := strings.Join(lines, "; "); got != tt.want {
					t.Errorf("records:\n got %s\nwant %s", got, tt.want)
				}
				for _, w := range warnings {
					messages = append(messages, w.Object.String()+": "+w.Message)
				}
				if !slices.EqualFunc(messages, tt.warnings, strings.HasPrefix) {
					t.Errorf("warnings (-want +got):\n%s", cmp.Diff(tt.warnings, messages))
				}
				slices.Reverse(tt.routes) // order must not matter
			}
		})
	}
}

func TestDNSRecordsRefusesBadOverride(t *testing.T) {
	for _, o := range []target.DNSOverride{{Strategy: "both"}, {Targets: []string{"192.0.2.0/24"}}, {Targets: []string{""}}} {
		if _, _, err := target.DNSRecords(nil, o); err == nil {
			t.Errorf("DNSRecords accepts %+v", o)
		}
	}
}

func FuzzDNSAnnotations(f *testing.F) {
	f.Add("203.0.113.1, cdn.example.", "b.test,*.c.test", "1m")
	f.Add("fe80::1%eth0,,.", "*.*.test", "99999999999999999999")
	f.Fuzz(func(t *testing.T, targets, hostnames, ttl string) {
		r := dnsRoute("a/r", edge(), "target="+targets, "hostname="+hostnames, "ttl="+ttl)
		records, _, err := target.DNSRecords([]target.DNSRoute{r}, target.DNSOverride{})
		if err != nil || !slices.ContainsFunc(records, func(r target.DNSRecord) bool { return r.Name == "a.test" }) {
			t.Fatalf("a.test lost its records: %v, %v", records, err)
		}
		for _, r := range records {
			for _, value := range r.Targets {
				_, err := netip.ParseAddr(value)
				if (err != nil) != (r.Type == "CNAME") || r.TTL < 0 || strings.ContainsAny(r.Name+value, " ,/%\n") {
					t.Errorf("bad record %q", recordLine(r))
				}
			}
		}
	})
}

func ExampleDNSRecords() {
	shop := target.DNSRoute{
		DNSObject: target.DNSObject{Kind: "HTTPRoute", Namespace: "default", Name: "shop", Annotations: map[string]string{
			"external-dns.kubernetes.io/target": "shop.cdn.example.net",
			"external-dns.kubernetes.io/ttl":    "5m",
		}},
		Hostnames: []string{"shop.example.com"},
		Parents: []target.DNSParent{{
			Gateway:   target.DNSObject{Kind: "Gateway", Namespace: "infra", Name: "edge"},
			Addresses: []string{"192.0.2.1"},
			Listeners: []string{"*.example.com"},
		}},
	}
	records, _, err := target.DNSRecords([]target.DNSRoute{shop}, target.DNSOverride{})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range records {
		fmt.Println(r.Name, r.TTL, r.Type, r.Targets, "from the", r.Reasons[0].Source)
	}
	// Output: shop.example.com 300 CNAME [shop.cdn.example.net] from the route
}
