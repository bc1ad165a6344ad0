package subroute_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

func TestLifeOfARoute(t *testing.T) {
	c := newCluster(t, knativeRoute("ns/shop", 2021, ":v1:100"))
	wantURLs := func(want string) {
		t.Helper()
		status := c.status("ns/shop")
		got := status.URL
		for _, target := range status.Traffic {
			if target.URL != "" {
				got += " " + target.Tag + "=" + target.URL
			}
		}
		if got != want {
			t.Errorf("URLs are %q, want %q", got, want)
		}
	}
	const mainURL = "http://shop.ns.example.com"

	t.Log("create")
	c.wantReady("ns/shop", "Unknown/Pending")
	c.wantSteps(
		"Reserve: Create Service/ns/shop",
		"Program: Create HTTPRoute/ns/shop.external",
		"Program: Create HTTPRoute/ns/shop.local",
		"Point: Update Service/ns/shop",
	)
	c.wantReady("ns/shop", "True")
	wantURLs(mainURL)

	t.Log("add a tag")
	c.apply(knativeRoute("ns/shop", 2021, ":v1:100", "beta:v2:0"))
	c.wantSteps(
		"Reserve: Create Service/ns/beta-shop",
		"Program: Create HTTPRoute/ns/beta-shop.external",
		"Program: Create HTTPRoute/ns/beta-shop.local",
		"Point: Update Service/ns/beta-shop",
	)
	wantURLs(mainURL + " beta=http://beta-shop.ns.example.com")
	c.wantSplit("outer", "beta-shop.ns.example.com", "", "ns/v2:80:100")

	t.Log("hide it")
	c.hide("beta-shop")
	c.wantSteps("Prune: Delete HTTPRoute/ns/beta-shop.external")
	wantURLs(mainURL + " beta=http://beta-shop.ns.svc.cluster.local")
	c.wantSplit("outer", "beta-shop.ns.example.com", "", "")
	c.wantSplit("inner", "beta-shop.ns.svc", "", "ns/v2:80:100")

	t.Log("change percents and order, and move the gateway")
	c.apply(knativeRoute("ns/shop", 2021, "beta:v2:20", ":v1:70", ":v2:10") + gateway("inner", "{type: Hostname, value: moved.test}"))
	c.wantSteps(
		"Program: Update HTTPRoute/ns/shop.external",
		"Program: Update HTTPRoute/ns/shop.local",
		"Point: Update Service/ns/shop",
		"Point: Update Service/ns/beta-shop",
	)
	wantURLs(mainURL + " beta=http://beta-shop.ns.svc.cluster.local")
	c.wantSplit("outer", "shop.ns.example.com", "", "ns/v1:80:70 ns/v2:80:30")
	if s := c.service("beta-shop"); s.Spec.ExternalName != "moved.test" || s.Metadata.Labels["networking.knative.dev/visibility"] != "cluster-local" {
		t.Errorf("the placeholder is %+v", s)
	}

	t.Log("remove the tag")
	c.apply(knativeRoute("ns/shop", 2021, ":v2:30", ":v1:70"))
	c.wantSteps("Prune: Delete HTTPRoute/ns/beta-shop.local", "Prune: Delete Service/ns/beta-shop")
	wantURLs(mainURL)

	t.Log("lose the name to an older Route")
	c.apply(knativeRoute("ns/beta-shop", 2020, ":other:100") + knativeRoute("ns/shop", 2021, ":v1:100", "beta:v2:0"))
	c.settle()
	c.wantReady("ns/beta-shop", "True")
	c.wantReady("ns/shop", `False/NotOwned: the sub-route of tag "beta" needs the name "beta-shop", which belongs to Route/ns/beta-shop`)
	wantURLs("")
	c.wantSplit("outer", "shop.ns.example.com", "", "")
	c.wantSplit("outer", "beta-shop.ns.example.com", "", "ns/other:80:100")

	t.Log("give it up")
	c.apply(knativeRoute("ns/shop", 2021, ":v1:100"))
	c.wantSteps("Program: Create HTTPRoute/ns/shop.external", "Program: Create HTTPRoute/ns/shop.local")
	wantURLs(mainURL)
}

func TestPlaceholderFollowsItsGateway(t *testing.T) {
	c := newCluster(t, gateway("inner", "")+knativeRoute("ns/shop", 2021, ":v1:100"))
	if steps := c.settle(); len(steps) != 3 || c.service("shop").Spec.ClusterIP != "None" {
		t.Fatalf("without an address, the steps are %q", steps)
	}
	c.wantReady("ns/shop", "True")

	c.apply(gateway("inner", "{value: '2001:db8::1'}, {value: 10.0.0.1}"))
	c.wantSteps("Point: Create EndpointSlice/ns/shop.ipv4", "Point: Create EndpointSlice/ns/shop.ipv6")
	c.apply(gateway("inner", "{value: 10.0.0.2}"))
	c.wantSteps("Point: Update EndpointSlice/ns/shop.ipv4", "Point: Delete EndpointSlice/ns/shop.ipv6")
	slice := c.objects[api.Key{Group: api.GroupDiscovery, Kind: "EndpointSlice", Namespace: "ns", Name: "shop.ipv4"}].(*api.EndpointSlice)
	if got := slice.Endpoints[0].Addresses[0]; got != "10.0.0.2" || slice.Metadata.Labels["kubernetes.io/service-name"] != "shop" {
		t.Errorf("the slice is %+v", slice)
	}

	c.apply(configMap("config-gateway", `external-gateways: "- gateway: infra/outer", local-gateways: "- {gateway: infra/inner, service: infra/proxy}"`))
	c.wantSteps("Point: Update Service/ns/shop", "Point: Delete EndpointSlice/ns/shop.ipv4")
	if got := c.service("shop").Spec.ExternalName; got != "proxy.infra.svc.cluster.local" {
		t.Errorf("the placeholder points at %q", got)
	}
}

func TestPlaceholderWaitsForAcceptance(t *testing.T) {
	closed := strings.Replace(gateway("inner", "{value: 10.0.0.1}"), "from: All", "from: Same", 1)
	c := newCluster(t, closed+knativeRoute("ns/shop", 2021, ":v1:100"))
	c.wantSteps("Reserve: Create Service/ns/shop", "Program: Create HTTPRoute/ns/shop.external", "Program: Create HTTPRoute/ns/shop.local")
	c.wantReady("ns/shop", "False/NotAccepted: Gateway/infra/inner does not accept HTTPRoute/ns/shop.local (NotAllowedByListeners)")
}

func TestStoredStatusCountsOnlyWhileCurrent(t *testing.T) {
	c := newCluster(t, knativeRoute("ns/shop", 2021, ":v1:100"))
	c.settle()
	ready := func() string { return c.plans()[0].Status(nil).Conditions.Get("Ready").Status }
	var last *api.HTTPRoute
	for _, last = range c.plans()[0].HTTPRoutes {
		last.Metadata.Generation = 1
		last.Status = *c.table().Status(last.Key()).(*api.RouteStatus)
	}
	if got := ready(); got != "True" {
		t.Errorf("with accepted HTTPRoutes, Ready is %s", got)
	}
	if last.Metadata.Generation++; ready() != "Unknown" {
		t.Errorf("with an outdated status, Ready is %s", ready())
	}
}

func TestFailingRouteKeepsServingAndCanStillHide(t *testing.T) {
	for name, broken := range map[string]string{
		"percents": knativeRoute("ns/shop", 2021, ":v1:99", "beta:v2:0"),
		"revision": knativeRoute("ns/shop", 2021, ":Typo:100", "beta:v2:0"),
		"template": configMap("config-network", `domain-template: "{{.Name"`),
		"gateways": configMap("config-gateway", `external-gateways: "outer", local-gateways: "- gateway: infra/inner"`),
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, tagHeaders+knativeRoute("ns/shop", 2021, ":v1:100", "beta:v2:0"))
			c.settle()
			c.apply(broken)
			c.wantSteps()
			c.wantReady("ns/shop", "False")
			c.wantSplit("outer", "shop.ns.example.com", "beta", "ns/v2:80:100")

			c.hide("beta-shop")
			c.wantSteps("Prune: Delete HTTPRoute/ns/beta-shop.external", "Prune: Delete HTTPRoute/ns/beta-shop.external-header")
			c.wantSplit("outer", "shop.ns.example.com", "beta", "ns/v1:80:100")
		})
	}
}

// The cluster validates every object that it is given.
func TestHundredTags(t *testing.T) {
	targets := []string{":v0:100"}
	for i := 1; i <= 100; i++ {
		targets = append(targets, fmt.Sprintf("t%d:v%d:0", i, i))
	}
	c := newCluster(t, tagHeaders+knativeRoute("ns/shop", 2021, targets...))
	c.settle()
	c.wantReady("ns/shop", "True")
	table := c.table()
	for i := 1; i <= 100; i++ {
		tag, backend := fmt.Sprint("t", i), fmt.Sprintf("ns/v%d:80", i)
		if split(table, "outer", "shop.ns.example.com", tag)[backend] != 100 || split(table, "inner", tag+"-shop.ns", "")[backend] != 100 {
			t.Errorf("tag %s does not reach %s", tag, backend)
		}
	}
}

// Revisions are named "rev-<route>-<tag>", and tags get no share of the main host.
func TestHiddenTagIsNeverReachedFromOutside(t *testing.T) {
	tags, names := []string{"a", "b", "c"}, []string{"shop", "a-shop", "blog"}
	settings := []string{
		tagHeaders, configMap("config-features", ""), installation,
		configMap("config-gateway", `external-gateways: "- gateway: infra/outer", local-gateways: "- gateway: infra/outer"`),
		configMap("config-gateway", `external-gateways: "- gateway: infra/outer", local-gateways: "[{gateway: infra/outer}, {gateway: infra/inner}]"`),
		configMap("config-network", `domain-template: "{{.Name}}.{{.Domain}}"`),
		configMap("config-network", `domain-template: "{{.Nope}}"`),
		configMap("config-network", ""),
	}
	hiddenSeen, publicReached := 0, 0
	for seed := range uint64(25) {
		r := rand.New(rand.NewPCG(seed, 0))
		c := newCluster(t, tagHeaders)
		for range 10 {
			switch name := names[r.IntN(len(names))]; r.IntN(4) {
			case 0:
				c.apply(settings[r.IntN(len(settings))])
			case 1:
				for _, p := range c.plans() {
					if n := len(p.Placeholders); n > 0 {
						c.hide(p.Placeholders[r.IntN(n)].Metadata.Name)
					}
				}
			default:
				targets := []string{":main:" + []string{"100", "100", "100", "99"}[r.IntN(4)]}
				for _, i := range r.Perm(len(tags))[r.IntN(2):] {
					targets = append(targets, fmt.Sprintf("%s:rev-%s-%[1]s:0", tags[i], name))
				}
				c.apply(knativeRoute("ns/"+name, 2020+r.IntN(3), targets...))
			}
			hidden := hiddenBackends(c)
			unreconciled := route.Compile(c.list(), route.AssumeMissing())
			c.settle()
			hiddenSeen += len(hidden)
			for _, table := range []*route.Table{unreconciled, c.table()} {
				for _, backend := range reachedFromOutside(table, names, tags) {
					if slices.Contains(hidden, backend) {
						t.Fatalf("seed %d: %s is hidden, yet reached from outside", seed, backend)
					}
					publicReached++
				}
			}
		}
	}
	if hiddenSeen < 50 || publicReached < 50 {
		t.Errorf("too little was tried: %d hidden tags, %d backends reached", hiddenSeen, publicReached)
	}
}

func hiddenBackends(c *cluster) (backends []string) {
	for _, o := range c.objects {
		if m := o.Meta(); m.Labels["networking.knative.dev/visibility"] != "" {
			owner := m.OwnerReferences[0].Name
			if tag, ok := strings.CutSuffix(m.Name, "-"+owner); ok {
				backends = append(backends, fmt.Sprintf("ns/rev-%s-%s:80", owner, tag))
			}
		}
	}
	return backends
}

func reachedFromOutside(table *route.Table, names, tags []string) (backends []string) {
	tags = append([]string{""}, tags...)
	for _, name := range names {
		for _, hostTag := range tags {
			for _, suffix := range []string{".ns.example.com", ".example.com", ".ns", ".ns.svc", ".ns.svc.cluster.local"} {
				for _, headerTag := range tags {
					for backend := range split(table, "outer", strings.TrimPrefix(hostTag+"-"+name, "-")+suffix, headerTag) {
						backends = append(backends, backend)
					}
				}
			}
		}
	}
	return backends
}
