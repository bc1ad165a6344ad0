package subroute_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/subroute"
)

func gateway(name, addresses string) string {
	return fmt.Sprintf(`---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: %s, namespace: infra}
spec:
  gatewayClassName: example
  listeners: [{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}]
status: {addresses: [%s]}
`, name, addresses)
}

func configMap(name, data string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: knative-serving}, data: {%s}}\n", name, data)
}

// knativeRoute takes "namespace/name", and targets as "tag:revision:percent".
func knativeRoute(name string, year int, targets ...string) string {
	namespace, name, _ := strings.Cut(name, "/")
	var traffic []string
	for _, t := range targets {
		f := strings.Split(t, ":")
		traffic = append(traffic, fmt.Sprintf("{tag: %q, revisionName: %q, percent: %s}", f[0], f[1], f[2]))
	}
	return fmt.Sprintf(`---
apiVersion: serving.knative.dev/v1
kind: Route
metadata: {name: %s, namespace: %s, uid: uid-%[1]s, creationTimestamp: "%[3]d-01-01T00:00:00Z"}
spec: {traffic: [%s]}
`, name, namespace, year, strings.Join(traffic, ", "))
}

var (
	installation = gateway("outer", "{value: 192.0.2.1}") + gateway("inner", "{type: Hostname, value: inner.test}") +
		configMap("config-gateway", `external-gateways: "- gateway: infra/outer", local-gateways: "- gateway: infra/inner"`) +
		configMap("config-domain", `example.com: ""`)
	tagHeaders = configMap("config-features", "tag-header-based-routing: Enabled")
)

// A cluster stores objects as an API server of the standard channel would:
// validated, and with their defaults.
type cluster struct {
	*testing.T
	objects map[api.Key]api.Object
	strict  bool // revisions need their Services
}

func newCluster(t *testing.T, manifests string) *cluster {
	c := &cluster{T: t, objects: map[api.Key]api.Object{}}
	c.apply(installation)
	c.apply(manifests)
	return c
}

func (c *cluster) apply(manifests string) {
	c.Helper()
	loader := route.Loader{Channel: route.Standard}
	objects, err := loader.Parse("in.yaml", []byte(manifests))
	if err != nil {
		c.Fatal(err)
	}
	for _, o := range objects {
		c.objects[o.Key()] = o
	}
}

func (c *cluster) list() []api.Object { return slices.Collect(maps.Values(c.objects)) }

func (c *cluster) plans() []*subroute.Plan {
	settings, _ := subroute.ReadSettings(c.list(), yaml.Unmarshal)
	return subroute.Expand(c.list(), settings, subroute.Options{AssumeRevisions: !c.strict})
}

// table is what an implementation that knows nothing of Knative serves.
func (c *cluster) table() *route.Table {
	plain := slices.DeleteFunc(c.list(), func(o api.Object) bool { return o.Key().Group == api.GroupKnative })
	return route.Compile(plain, route.AssumeMissing())
}

// reconcile carries out one round of steps, and returns them.
func (c *cluster) reconcile() (done []string) {
	c.Helper()
	observed := c.table().Status
	for _, p := range c.plans() {
		for _, step := range p.Steps(observed) {
			if _, exists := c.objects[step.Object.Key()]; exists == (step.Op == subroute.Create) {
				c.Fatalf("%s: it exists: %t", step, exists)
			}
			if done = append(done, step.String()); step.Op == subroute.Delete {
				delete(c.objects, step.Object.Key())
				continue
			}
			data, err := json.Marshal(step.Object)
			if err != nil {
				c.Fatal(err)
			}
			c.apply(string(data))
		}
	}
	return done
}

// settle reconciles until nothing is left to do, and returns all the steps.
func (c *cluster) settle() (done []string) {
	c.Helper()
	for range 4 {
		steps := c.reconcile()
		if steps == nil {
			return done
		}
		done = append(done, steps...)
	}
	c.Fatalf("the cluster does not settle: %q", done)
	return nil
}

func (c *cluster) wantSteps(want ...string) {
	c.Helper()
	if diff := cmp.Diff(want, c.settle()); diff != "" {
		c.Fatalf("steps (-want +got):\n%s", diff)
	}
}

func (c *cluster) status(name string) *api.KnativeRouteStatus {
	c.Helper()
	for _, p := range c.plans() {
		if m := p.Route.Metadata; m.Namespace+"/"+m.Name == name {
			return p.Status(c.table().Status)
		}
	}
	c.Fatalf("no Route %s", name)
	return nil
}

// wantReady takes "True", or how "False/Reason: message" starts.
func (c *cluster) wantReady(name, want string) {
	c.Helper()
	ready := c.status(name).Conditions.Get("Ready")
	if got := ready.Status + "/" + ready.Reason + ": " + ready.Message; !strings.HasPrefix(got, want) {
		c.Errorf("%s is Ready=%s\nwant %s", name, got, want)
	}
}

func (c *cluster) service(name string) *api.Service {
	return c.objects[api.Key{Kind: "Service", Namespace: "ns", Name: name}].(*api.Service)
}

func (c *cluster) hide(placeholder string) {
	c.service(placeholder).Metadata.Labels["networking.knative.dev/visibility"] = "cluster-local"
}

func split(table *route.Table, gateway, host, tag string) map[string]float64 {
	req := match.Request{Scheme: "http", Method: "GET", Host: host, Path: "/"}
	if tag != "" {
		req.Header = match.HTTPHeader{"Knative-Serving-Tag": {tag}}
	}
	o, _ := table.Gateway("infra", gateway).Outcome(80, &req, "")
	return o.Split
}

// wantSplit takes text such as "ns/v1:80:100", or "" for no route.
func (c *cluster) wantSplit(gateway, host, tag, want string) {
	c.Helper()
	// Files must give the same answer as the cluster that they were dumped from.
	for name, table := range map[string]*route.Table{"live": c.table(), "from files": route.Compile(c.list(), route.AssumeMissing())} {
		if got := fmt.Sprint(split(table, gateway, host, tag)); got != "map["+want+"]" {
			c.Errorf("%s, %s with tag %q on %s: split is %s, want [%s]", name, host, tag, gateway, got, want)
		}
	}
}
