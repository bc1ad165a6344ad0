package zone_test

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/zone"
	"github.com/routekit/routekit/target"
)

// metadata takes "namespace/name" and annotations as "key=value". A key
// without a slash gets the alpha prefix.
func metadata(name string, annotations []string) api.ObjectMeta {
	m := api.ObjectMeta{Annotations: map[string]string{}}
	m.Namespace, m.Name, _ = strings.Cut(name, "/")
	for _, a := range annotations {
		key, value, _ := strings.Cut(a, "=")
		if !strings.Contains(key, "/") {
			key = "external-dns.alpha.kubernetes.io/" + key
		}
		m.Annotations[key] = value
	}
	return m
}

func edge(annotations ...string) zone.Parent {
	return zone.Parent{
		Gateway:   &api.Gateway{Metadata: metadata("infra/edge", annotations)},
		Addresses: []string{"192.0.2.1"},
		Listeners: []string{"*.test"},
	}
}

func through(p zone.Parent, listenerSet string, annotations ...string) zone.Parent {
	p.ListenerSet = &api.ListenerSet{Metadata: metadata(listenerSet, annotations)}
	return p
}

type attachedRoute struct {
	object    api.Object
	hostnames []string
	parent    zone.Parent
}

// route returns a route for a.test.
func route(name string, p zone.Parent, annotations ...string) attachedRoute {
	return attachedRoute{&api.HTTPRoute{Metadata: metadata(name, annotations)}, []string{"a.test"}, p}
}

func withHostnames(r attachedRoute, hostnames ...string) attachedRoute {
	r.hostnames = hostnames
	return r
}

// records takes the routes oldest first.
func records(t *testing.T, strategy target.DNSStrategy, targets []string, routes ...attachedRoute) ([]target.DNSRecord, api.Problems) {
	t.Helper()
	z, err := zone.New(strategy, targets)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range routes {
		z.Add(r.object, r.hostnames, r.parent)
	}
	return z.Records()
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

func TestRecords(t *testing.T) {
	const newer = "external-dns.kubernetes.io/"
	type routes = []attachedRoute
	twoNames, other := withHostnames(route("a/r", edge(), "hostname=b.test,b.other")), edge()
	other.Listeners = []string{"*.other"}
	tests := []struct {
		name     string
		routes   routes
		strategy target.DNSStrategy
		targets  []string
		want     string   // records, set off by "; "
		warnings []string // how each starts
	}{{
		name:   "targets are cleaned, typed, sorted and merged",
		routes: routes{route("a/r", edge(), "target= 203.0.113.9., ,2001:DB8:0::1,::ffff:203.0.113.2,203.0.113.9,")},
		want:   "a.test A 203.0.113.2,203.0.113.9; a.test AAAA 2001:db8::1",
	}, {
		name:   "the newer prefix wins unless it is empty",
		routes: routes{route("a/r", edge(), "target=old.example", newer+"target=New.Example.", "ttl=5", newer+"ttl=")},
		want:   "a.test CNAME new.example ttl=5",
	}, {
		name:   "a ListenerSet's target beats its Gateway's",
		routes: routes{route("a/r", through(edge("target=gw.example"), "a/set", "target=set.example"))},
		want:   "a.test CNAME set.example",
	}, {
		name:   "a ListenerSet without a target has its Gateway's",
		routes: routes{route("a/r", through(edge("target=gw.example"), "a/set"))},
		want:   "a.test CNAME gw.example",
	}, {
		name:     "names are narrowed to the listener",
		routes:   routes{withHostnames(route("a/r", edge(), "hostname=B.test., c.other"), "a.test", "*.w.test", "x.other")},
		want:     "*.w.test A 192.0.2.1; a.test A 192.0.2.1; b.test A 192.0.2.1",
		warnings: []string{`HTTPRoute/a/r: hostname "c.other" gets no record: no listener`},
	}, {
		name:   "a route without hostnames has its listener's",
		routes: routes{withHostnames(route("a/r", edge()))},
		want:   "*.test A 192.0.2.1",
	}, {
		name:   "an annotated name takes the place of the listener's",
		routes: routes{withHostnames(route("a/r", edge(), "hostname=b.test"))},
		want:   "b.test A 192.0.2.1",
	}, {
		name:     "so does one that is of no use",
		routes:   routes{withHostnames(route("a/r", edge(), "hostname=b test")), withHostnames(route("a/s", edge(), "hostname=b.other"))},
		warnings: []string{`HTTPRoute/a/r: hostname "b test" is not a DNS name`, `HTTPRoute/a/s: hostname "b.other" gets no record`},
	}, {
		name:   "one parent that admits an annotated name is enough",
		routes: routes{twoNames, {twoNames.object, nil, other}},
		want:   "b.other A 192.0.2.1; b.test A 192.0.2.1",
	}, {
		name:   "annotation-only",
		routes: routes{route("a/r", edge(), "hostname=b.test", "gateway-hostname-source=annotation-only")},
		want:   "b.test A 192.0.2.1",
	}, {
		name: "defined-hosts-only",
		routes: routes{
			route("a/r", edge(), "hostname=b.test", "gateway-hostname-source=defined-hosts-only"),
			withHostnames(route("a/s", edge(), "hostname=c.test", "gateway-hostname-source=defined-hosts-only")),
		},
		want: "a.test A 192.0.2.1",
	}, {
		name: "another controller's objects are hidden",
		routes: routes{
			route("a/route", edge(), "controller=other"),
			route("a/gateway", edge("controller=other")),
			route("a/set", through(edge(), "a/set", "controller=other")),
			route("b/ours", edge(), "controller=dns-controller", "target=203.0.113.1"),
		},
		want: "a.test A 203.0.113.1",
	}, {
		name: "settings come from the route, then the ListenerSet, then the Gateway",
		routes: routes{route("a/r",
			through(edge("ttl=1h", "aws-weight=1", "aws-region=eu", "set-identifier=blue", "cloudflare-proxied=true"), "a/set", "ttl=90", "aws-weight=2"),
			"aws-weight=3", newer+"cloudflare-proxied=false")},
		want: "a.test A 192.0.2.1 ttl=90 set=blue aws/region=eu aws/weight=3 external-dns.kubernetes.io/cloudflare-proxied=false",
	}, {
		name:   "provider annotations get external-dns's names",
		routes: routes{route("a/r", edge(), "alias=true", "scw-priority=1", "webhook-a-b=2", "coredns-group=3", "azure-tags=4", "access=public", "other.io/aws-x=5")},
		want:   "a.test A 192.0.2.1 alias=true azure/tags=4 coredns/group=3 scw/priority=1 webhook/a-b=2",
	}, {
		name:   "an alias that is not true only undoes the Gateway's",
		routes: routes{route("a/r", edge("alias=true"), "alias=false"), withHostnames(route("a/s", edge("alias=true")), "s.test")},
		want:   "a.test A 192.0.2.1; s.test A 192.0.2.1 alias=true",
	}, {
		name: "set identifiers keep records apart",
		routes: routes{
			route("a/r", edge(), "set-identifier=blue", "target=blue.example"),
			route("a/s", edge(), "set-identifier=green", "target=green.example"),
		},
		want: "a.test CNAME blue.example set=blue; a.test CNAME green.example set=green",
	}, {
		name:   "addresses leave the CNAME of another set alone",
		routes: routes{route("a/r", edge(), "set-identifier=old"), route("a/s", edge(), "set-identifier=new", "target=lb.example")},
		want:   "a.test A 192.0.2.1 set=old; a.test CNAME lb.example set=new",
	}, {
		name: "a guest's addresses do not displace the owner's CNAME, in whatever set",
		routes: routes{
			route("z/owner", edge(), "target=cdn.example"),
			route("a/guest", edge()),
			route("b/guest", edge(), "set-identifier=mine"),
		},
		want:     "a.test CNAME cdn.example",
		warnings: []string{"HTTPRoute/a/guest: its A record for a.test is dropped: namespace z owns", "HTTPRoute/b/guest: its A record"},
	}, {
		name: "a guest's CNAME gives way to the owner's younger one",
		routes: routes{
			route("z/owner", edge(), "set-identifier=blue"),
			route("a/guest", edge("target=gw.example"), "set-identifier=green"),
			route("z/young", edge(), "set-identifier=green", "target=cdn.example"),
		},
		want:     "a.test A 192.0.2.1 set=blue; a.test CNAME cdn.example set=green",
		warnings: []string{"HTTPRoute/a/guest: its CNAME record for a.test is dropped"},
	}, {
		name:   "a guest may add a set to the owner's sets",
		routes: routes{route("z/owner", edge(), "set-identifier=blue", "target=cdn.example"), route("a/guest", edge(), "set-identifier=green")},
		want:   "a.test A 192.0.2.1 set=green; a.test CNAME cdn.example set=blue",
	}, {
		name:     "a guest adds to the addresses that the owner's CNAME gave way to",
		routes:   routes{route("z/cdn", edge(), "target=cdn.example"), route("a/guest", edge("target=2001:db8::1")), route("z/plain", edge())},
		want:     "a.test A 192.0.2.1; a.test AAAA 2001:db8::1",
		warnings: []string{"HTTPRoute/z/cdn: the CNAME from a.test to cdn.example is dropped"},
	}, {
		name:     "addresses beat a CNAME",
		routes:   routes{route("a/old", edge(), "target=cdn.example"), route("a/new", edge())},
		want:     "a.test A 192.0.2.1",
		warnings: []string{"HTTPRoute/a/old: the CNAME from a.test to cdn.example is dropped"},
	}, {
		name: "the oldest route's first CNAME stays",
		routes: routes{
			route("a/z", edge(), "target=m.example,b.example"),
			route("a/b", edge(), "target=a.example"),
			route("a/a", edge(), "target=m.example"),
		},
		want:     "a.test CNAME m.example",
		warnings: []string{"HTTPRoute/a/z: the CNAME from a.test to b.example", "HTTPRoute/a/b: the CNAME from a.test to a.example"},
	}, {
		name: "another namespace cannot redirect a name",
		routes: routes{
			route("z/owner", edge()),
			withHostnames(route("a/guest", edge(), "target=203.0.113.6", "ttl=9", "aws-weight=0"), "a.test", "own.test"),
			route("b/guest", through(edge(), "b/set", "target=203.0.113.7")),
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
		routes: routes{route("a/r", edge(), "target=203.0.113.2"), route("a/s", edge(), "target=203.0.113.1", "ttl=1m")},
		want:   "a.test A 203.0.113.1,203.0.113.2 ttl=60",
	}, {
		name:     "a forced strategy",
		routes:   routes{route("a/r", edge("target=gw.example"), "target=own.example", "target-strategy=route-only")},
		strategy: target.GatewayOnly,
		want:     "a.test CNAME gw.example",
	}, {
		name:    "forced targets",
		routes:  routes{route("a/r", edge("target=gw.example"), "target=own.example", "ttl=30")},
		targets: []string{"New.Example."},
		want:    "a.test CNAME new.example ttl=30",
	}, {
		name:     "a forced target is no CNAME of itself",
		routes:   routes{withHostnames(route("a/r", edge()), "a.test", "b.test")},
		targets:  []string{"a.test"},
		want:     "b.test CNAME a.test",
		warnings: []string{`HTTPRoute/a/r: forced target "a.test" is ignored for that same name`},
	}, {
		name: "what a DNSEndpoint cannot hold is left out",
		routes: routes{withHostnames(
			route("a/r", edge(), "set-identifier="+strings.Repeat("x", 256), "aws-x="+strings.Repeat("x", 4097)),
			"a.test", strings.Repeat("x", 64)+".test")},
		want:     "a.test A 192.0.2.1",
		warnings: []string{"HTTPRoute/a/r: set-identifier is ignored", "HTTPRoute/a/r: aws-x is ignored", `HTTPRoute/a/r: hostname "xxx`},
	}, {
		name: "bad annotations cost nothing else",
		routes: routes{
			route("a/r", edge("ttl=300"), "ttl=soon", "target=https://cdn.example,300.1.1.1,a.test",
				"hostname=b c.test", "target-strategy=both", "gateway-hostname-source=all"),
			withHostnames(route("a/s", edge("ttl=-1")), "s.test"),
			withHostnames(route("a/t", edge("ttl=-1"), "ttl=500ms"), "t.test"),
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
			got, warnings := records(t, tt.strategy, tt.targets, tt.routes...)
			var lines, messages []string
			for _, r := range got {
				lines = append(lines, recordLine(r))
			}
			if got := strings.Join(lines, "; "); got != tt.want {
				t.Errorf("records:\n got %s\nwant %s", got, tt.want)
			}
			for _, w := range warnings {
				messages = append(messages, w.String())
			}
			if !slices.EqualFunc(messages, tt.warnings, strings.HasPrefix) {
				t.Errorf("warnings (-want +got):\n%s", cmp.Diff(tt.warnings, messages))
			}
		})
	}
}

func TestNewerRouteCannotOverfillARecord(t *testing.T) {
	var addresses, annotations []string
	for i := range 1000 {
		addresses = append(addresses, fmt.Sprintf("10.0.%d.%d", i/256, i%256))
		annotations = append(annotations, fmt.Sprintf("aws-p%d=v", i))
	}
	got, warnings := records(t, "", nil,
		route("a/old", edge(), "aws-weight=1"),
		route("a/new", edge(), append(annotations, "target="+strings.Join(addresses, ","))...))
	r := got[0]
	if len(r.Targets) != 1000 || len(r.Properties) != 100 || len(warnings) != 2 {
		t.Errorf("%d targets and %d properties, with the warnings:\n%v", len(r.Targets), len(r.Properties), warnings)
	}
	if !slices.Contains(r.Targets, "192.0.2.1") || !slices.Contains(r.Properties, target.DNSProperty{Name: "aws/weight", Value: "1"}) {
		t.Error("the older route lost its target or its weight")
	}
}

func FuzzDNSAnnotations(f *testing.F) {
	f.Add("203.0.113.1, cdn.example.", "b.test,*.c.test", "1m")
	f.Add("fe80::1%eth0,,.", "*.*.test", "99999999999999999999")
	f.Fuzz(func(t *testing.T, targets, hostnames, ttl string) {
		got, _ := records(t, "", nil, route("a/r", edge(), "target="+targets, "hostname="+hostnames, "ttl="+ttl))
		if !slices.ContainsFunc(got, func(r target.DNSRecord) bool { return r.Name == "a.test" }) {
			t.Fatalf("a.test lost its records: %v", got)
		}
		for _, r := range got {
			for _, value := range r.Targets {
				_, err := netip.ParseAddr(value)
				if (err != nil) != (r.Type == "CNAME") || r.TTL < 0 || strings.ContainsAny(r.Name+value, " ,/%\n") {
					t.Errorf("bad record %q", recordLine(r))
				}
			}
		}
	})
}
