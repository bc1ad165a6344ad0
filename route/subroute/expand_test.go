package subroute_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/subroute"
)

func service(name, metadata string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Service, metadata: {name: %s, namespace: ns, %s}, spec: {ports: [{port: 80}]}}\n", name, metadata)
}

func ownedBy(route, uid string) string {
	return fmt.Sprintf("ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Route, name: %s, uid: %s}]", route, uid)
}

func TestReady(t *testing.T) {
	shop := func(targets ...string) string { return knativeRoute("ns/shop", 2021, targets...) }
	network := func(data string) string { return configMap("config-network", data) }
	byConfiguration := strings.Replace(shop(":app:100"), "revisionName", "configurationName", 1)
	configuration := "---\n{apiVersion: serving.knative.dev/v1, kind: Configuration, metadata: {name: app, namespace: ns}, status: {latestReadyRevisionName: '%s'}}\n"
	seventeen := []string{":v0:84"}
	for i := range 16 {
		seventeen = append(seventeen, fmt.Sprintf(":v%d:1", i+1))
	}
	flat := network(`domain-template: "{{.Name}}-{{.Namespace}}.{{.Domain}}"`)

	tests := []struct {
		name, manifests string
		strict          bool
		want            map[string]string // by Route
	}{
		{"percents", shop(":v1:60", ":v2:60"), false, map[string]string{"ns/shop": "False/InvalidTraffic: spec.traffic: the percents sum to 120"}},
		{"a repeated tag", shop("a:v1:100", "a:v2:0"), false, map[string]string{"ns/shop": `False/InvalidTraffic: spec.traffic[1]: tag "a" is repeated`}},
		{"a bad tag", shop("a.b:v1:100"), false, map[string]string{"ns/shop": `False/InvalidTraffic: spec.traffic[0]: tag "a.b" is not a DNS label`}},
		{"a long name", shop(strings.Repeat("a", 59) + ":v1:100"), false, map[string]string{"ns/shop": "False/InvalidName"}},
		{"the longest name", shop(strings.Repeat("a", 58) + ":v1:100"), false, map[string]string{"ns/shop": "True"}},
		{"seventeen revisions", shop(seventeen...), false, map[string]string{"ns/shop": "False/TooManyRevisions: 17 revisions"}},
		{"sixteen, with a repeat", shop(append(seventeen[:16:16], ":v1:1")...), false, map[string]string{"ns/shop": "True"}},
		{"no revision", shop(":v1:100"), true, map[string]string{"ns/shop": "False/RevisionMissing"}},
		{"a placeholder as a revision", shop(":blog:100") + service("blog", ownedBy("blog", "x")), true, map[string]string{"ns/shop": "False/RevisionMissing"}},
		{"no Configuration", byConfiguration, false, map[string]string{"ns/shop": "False/ConfigurationMissing"}},
		{"no ready revision", byConfiguration + fmt.Sprintf(configuration, ""), false, map[string]string{"ns/shop": "False/RevisionMissing"}},
		{"a ready revision", byConfiguration + fmt.Sprintf(configuration, "v7") + service("v7", ""), true, map[string]string{"ns/shop": "True"}},

		{"a foreign Service", shop(":v1:100") + service("shop", ""), false,
			map[string]string{"ns/shop": `False/NotOwned: the main sub-route needs the name "shop", which belongs to Service/ns/shop`}},
		{"a Service of an earlier Route", shop(":v1:100") + service("shop", ownedBy("shop", "old")), false, map[string]string{"ns/shop": "False/NotOwned"}},
		{"a foreign HTTPRoute", shop(":v1:100") + "---\n{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: shop.local, namespace: ns}, spec: {}}",
			false, map[string]string{"ns/shop": "False/NotOwned"}},
		{"an owner reference beats age", shop("a:v1:100") + knativeRoute("ns/a-shop", 2020, ":v2:100") + service("a-shop", ownedBy("shop", "uid-shop")),
			false, map[string]string{"ns/shop": "True", "ns/a-shop": "False/NotOwned"}},
		{"a loser displaces nobody", knativeRoute("ns/a-shop", 2020, ":v1:100") + shop("a:v1:100", "b:v1:0") + knativeRoute("ns/b-shop", 2022, ":v1:100"),
			false, map[string]string{"ns/a-shop": "True", "ns/shop": "False/NotOwned", "ns/b-shop": "True"}},
		{"a mistaken revision displaces nobody", knativeRoute("ns/blog", 2020, ":shop:100") + shop(":v1:100"), false, map[string]string{"ns/shop": "True"}},
		{"one name in two namespaces", shop(":v1:100") + knativeRoute("other/shop", 2020, ":v1:100"), false, map[string]string{"ns/shop": "True", "other/shop": "True"}},
		{"one host in two namespaces", flat + knativeRoute("b-c/a", 2021, ":v1:100") + knativeRoute("c/a-b", 2020, ":v1:100"), false, map[string]string{
			"c/a-b": "True", "b-c/a": `False/NotOwned: the main sub-route needs the host "a-b-c.example.com", which belongs to Route/c/a-b`}},

		{"a bad tag template", network(`tag-template: "{{.Tag"`) + shop("a:v1:100") + knativeRoute("ns/blog", 2020, ":v1:100"), false, map[string]string{
			"ns/blog": "True", "ns/shop": `False/InvalidName: the sub-route of tag "a": config-network has a bad template: tag-template`}},
		{"a template without the tag", network(`tag-template: "{{.Name}}"`) + shop("a:v1:100"), false, map[string]string{"ns/shop": "False/InvalidName"}},
		{"a template without the name", network(`domain-template: "{{.Namespace}}.{{.Domain}}"`) + shop("a:v1:100"), false, map[string]string{"ns/shop": "False/InvalidName"}},
		{"a template that makes a wildcard", network(`domain-template: "*.{{.Domain}}"`) + shop(":v1:100"), false, map[string]string{"ns/shop": "False/InvalidName"}},
		{"hidden, with one gateway for both", configMap("config-gateway", `external-gateways: "- gateway: infra/outer", local-gateways: "- gateway: infra/outer"`) +
			configMap("config-domain", "") + shop(":v1:100"), false, map[string]string{"ns/shop": "False/NoGateway"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			c := newCluster(t, tt.manifests)
			c.strict = tt.strict
			c.settle()
			for name, want := range tt.want {
				c.wantReady(name, want)
			}
		})
	}
}

func TestEachFaultHasItsCondition(t *testing.T) {
	c := newCluster(t, knativeRoute("ns/shop", 2021, ":v1:100")+service("shop", ""))
	c.strict = true
	var got []string
	for _, condition := range c.status("ns/shop").Conditions {
		got = append(got, condition.Type+"="+condition.Status+"/"+condition.Reason)
	}
	want := []string{"AllTrafficAssigned=False/RevisionMissing", "IngressReady=False/NotOwned", "Ready=False/NotOwned"}
	if !slices.Equal(got, want) {
		t.Errorf("the conditions are %q, want %q", got, want)
	}
}

func TestServedHostStaysWithItsRoute(t *testing.T) {
	c := newCluster(t, configMap("config-network", `domain-template: "{{.Name}}.{{.Domain}}"`)+knativeRoute("new/a-shop", 2022, ":v1:100"))
	c.settle()
	c.apply(knativeRoute("old/shop", 2020, "a:v1:100"))
	c.wantSteps()
	c.wantReady("old/shop", "False/NotOwned")
	c.wantSplit("outer", "a-shop.example.com", "", "new/v1:80:100")
}

func TestTerminatingRouteCreatesNothing(t *testing.T) {
	newCluster(t, strings.Replace(knativeRoute("ns/shop", 2021, ":v1:100"), "creationTimestamp", "deletionTimestamp", 1)).wantSteps()
}

func TestDomainBySelector(t *testing.T) {
	settings := subroute.Settings{
		Scheme:           "https",
		ExternalGateways: []subroute.Gateway{{Namespace: "infra", Name: "outer"}},
		Domains: []subroute.Domain{
			{Name: "z.test", Selector: map[string]string{"a": "1"}},
			{Name: "b.test", Selector: map[string]string{"b": "1"}},
			{Name: "svc.cluster.local", Selector: map[string]string{"a": "1", "c": "1"}},
		},
	}
	for labels, want := range map[string]string{
		"":                           "http://shop.ns.svc.cluster.local",
		"a: '1'":                     "https://shop.ns.z.test",
		"a: '1', b: '1'":             "https://shop.ns.b.test",
		"a: '1', b: '1', c: '1'":     "http://shop.ns.svc.cluster.local",
		"a: '1', " + olderVisibility: "http://shop.ns.svc.cluster.local",
	} {
		c := newCluster(t, strings.Replace(knativeRoute("ns/shop", 2021, ":v1:100"), "uid:", "labels: {"+labels+"}, uid:", 1))
		if got := subroute.Expand(c.list(), settings, subroute.Options{})[0].Status(nil).URL; got != want {
			t.Errorf("with labels {%s} the URL is %s, want %s", labels, got, want)
		}
	}
}

const olderVisibility = "serving.knative.dev/visibility: cluster-local"

func TestReadSettings(t *testing.T) {
	c := newCluster(t, tagHeaders+
		configMap("config-network", `tagTemplate: "{{.Name}}-{{.Tag}}", domain-template: "{{.Name}}.{{.Namespace}}.{{.Domain}}\n", default-external-scheme: HTTPS`)+
		configMap("config-domain", `_example: "# text", a.test: "", b.test: "selector:\n  app: shop\n"`)+
		configMap("config-gateway", `local-gateways: "- {name: inner, namespace: infra, service: inner.test}"`))
	got, problems := subroute.ReadSettings(c.list(), yaml.Unmarshal)
	want := subroute.Settings{
		TagTemplate: "{{.Name}}-{{.Tag}}", Scheme: "https", TagHeader: true,
		Domains:          []subroute.Domain{{Name: "a.test"}, {Name: "b.test", Selector: map[string]string{"app": "shop"}}},
		ExternalGateways: []subroute.Gateway{{Namespace: "istio-system", Name: "knative-gateway"}},
		LocalGateways:    []subroute.Gateway{{Namespace: "infra", Name: "inner", Host: "inner.test"}},
	}
	if diff := cmp.Diff(want, got); diff != "" || problems != nil {
		t.Errorf("problems: %v\nsettings (-want +got):\n%s", problems, diff)
	}
}

func TestReadSettingsReportsBadValues(t *testing.T) {
	c := newCluster(t, configMap("config-network", `tag-template: "{{", default-external-scheme: ftp`)+
		configMap("config-domain", `a.test: "", b.test: "selectors: {a: b}", svc.cluster.local: "selector: [a]"`)+
		configMap("config-gateway", `external-gateways: "[{gateway: infra/outer}, {gateway: outer}]", local-gateways: "inner"`))
	settings, problems := subroute.ReadSettings(c.list(), yaml.Unmarshal)
	want := []string{
		"config-network: data.tag-template: template:",
		`config-network: data.default-external-scheme: "ftp"`,
		`config-domain: data.b.test: no Route gets this domain: unknown field "selectors"`,
		"config-domain: data.svc.cluster.local: every Route is hidden",
		`config-gateway: data.external-gateways[1]: gateway "outer" is not of the form`,
		"config-gateway: data.local-gateways: the value must be a YAML list",
	}
	if !slices.EqualFunc(strings.Split(problems.Error(), "\n"), want, strings.Contains) {
		t.Errorf("problems:\n%v", problems)
	}
	if settings.Domains != nil || settings.ExternalGateways != nil || settings.LocalGateways != nil {
		t.Errorf("bad values left %+v", settings)
	}
}

func FuzzReadSettings(f *testing.F) {
	f.Add("- {gateway: a/b, service: a/c}", "selector: {a: b}", "{{.Name}}.{{.Domain}}")
	f.Add("[{name: b, namespace: a}]", "", `{{index .Labels "x"}}`)
	f.Fuzz(func(t *testing.T, gateways, domain, template string) {
		objects := []api.Object{&api.KnativeRoute{
			Metadata: api.ObjectMeta{Namespace: "ns", Name: "shop"},
			Spec:     api.KnativeRouteSpec{Traffic: []api.TrafficTarget{{Tag: "a", RevisionName: "v1", Percent: new(100)}}},
		}}
		for name, data := range map[string]map[string]string{
			"config-gateway": {"external-gateways": gateways},
			"config-domain":  {"a.test": domain},
			"config-network": {"domain-template": template},
		} {
			objects = append(objects, &api.ConfigMap{Metadata: api.ObjectMeta{Namespace: subroute.SettingsNamespace, Name: name}, Data: data})
		}
		c := newCluster(t, "")
		for _, o := range objects {
			c.objects[o.Key()] = o
		}
		c.settle() // whatever the settings, all that is written is valid
	})
}
