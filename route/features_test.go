package route_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/match/expr"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/feature"
	"gopkg.in/yaml.v3"
)

// A need is a manifest that needs exactly the given features.
type need struct {
	Features []feature.Name
	Kind     string
	Rule     string // of a route
	Listener string
	Gateway  string // more of its spec
	More     string // other objects
}

func (n need) compile(t *testing.T, lacking ...feature.Name) *route.Table {
	t.Helper()
	var text strings.Builder
	for _, name := range []string{"../conformance/suite/certificates.yaml", "testdata/features/objects.yaml"} {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&text, "%s\n---\n", data)
	}
	listener := n.Listener
	if listener == "" {
		listener = "protocol: HTTP"
	}
	const head = "{apiVersion: gateway.networking.k8s.io/v1, metadata: {name: it}, kind: "
	fmt.Fprintf(&text, head+"Gateway, spec: {gatewayClassName: it, listeners: [{name: it, port: 80, %s}], %s}}\n---\n%s\n---\n", listener, n.Gateway, n.More)
	if n.Rule != "" {
		fmt.Fprintf(&text, head+"%s, spec: {parentRefs: [{name: it}], rules: [{%s}]}}\n", n.Kind, n.Rule)
	}
	objects, err := route.Parse("needs.yaml", []byte(text.String()))
	if err != nil {
		t.Fatal(err)
	}
	opaque := func(api.Key, api.Object) (filter.Filter, error) { return struct{ filter.Filter }{}, nil }
	return route.Compile(objects, route.WithoutFeatures(lacking...), route.WithMatcher("CEL", expr.Compile),
		route.AllowExternalNames(), route.WithFilter(api.GroupKind{Group: "example.com", Kind: "Own"}, opaque))
}

// faults returns the reason and message of each condition that reports a fault.
func faults(table *route.Table) (all []string) {
	for _, p := range table.Problems() {
		all = append(all, string(p.Code)+" "+p.Message)
	}
	return all
}

func TestLackingFeatures(t *testing.T) {
	data, err := os.ReadFile("testdata/features/needs.yaml")
	var needs []need
	if err == nil {
		err = yaml.Unmarshal(data, &needs)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, n := range needs {
		if n.Kind == "" {
			n.Kind = "HTTPRoute"
		}
		t.Run(fmt.Sprint(n.Features), func(t *testing.T) {
			others := slices.DeleteFunc(feature.All(), func(name feature.Name) bool {
				return slices.Contains(n.Features, name) || string(name) == n.Kind
			})
			if found := faults(n.compile(t, others...)); strings.Contains(fmt.Sprint(found), "lacks") {
				t.Errorf("without all other features: %q", found)
			}
			for _, name := range n.Features {
				table := n.compile(t, name)
				if found := fmt.Sprint(faults(table)); !strings.Contains(found, "lacks the feature "+string(name)) {
					t.Errorf("without %s: the problems are %s", name, found)
				}
				g := table.Gateway("default", "it")
				d := g.Decide(t.Context(), 80, &match.Request{Method: "GET", Path: "/"}, route.Env{})
				if d.Backend != nil || d.Answer.Status != 404 && d.Answer.Status != 500 {
					t.Errorf("without %s: the request is not refused: %+v", name, d)
				}
			}
		})
	}
}

func TestLackingRuleFailsAlone(t *testing.T) {
	n := need{Kind: "HTTPRoute", Rule: `backendRefs: [{name: web, port: 80}]},
		{matches: [{path: {value: /slow}}], timeouts: {request: 1s}, backendRefs: [{name: web, port: 80}]},
		{matches: [{method: GET}], backendRefs: [{name: web, port: 80}]`}
	table := n.compile(t, feature.HTTPRouteRequestTimeout, feature.HTTPRouteMethodMatching)
	g := table.Gateway("default", "it")
	if o, _ := g.Outcome(80, &match.Request{Method: "GET", Path: "/"}, ""); o.Backend == "" || *o.Rule != 0 {
		t.Errorf("beside a lacking match: %+v, want rule 0", o)
	}
	if o, _ := g.Outcome(80, &match.Request{Method: "GET", Path: "/slow"}, ""); o.Status != 500 {
		t.Errorf("a lacking timeout gives %+v, want 500", o)
	}
	conditions := table.Status(table.Routes()[0].Key).(*api.RouteStatus).Parents[0].Conditions
	if !slices.ContainsFunc(conditions, func(c api.Condition) bool { return c.Type == "PartiallyInvalid" && c.Reason == "UnsupportedValue" }) {
		t.Errorf("conditions: %+v", conditions)
	}
}

func TestClassListsWhatIsNotLacking(t *testing.T) {
	class := &api.GatewayClass{Metadata: api.ObjectMeta{Name: "it"}}
	listed := func(options ...route.Option) (names []feature.Name) {
		for _, f := range route.Compile([]api.Object{class}, options...).Status(class.Key()).(*api.GatewayClassStatus).SupportedFeatures {
			names = append(names, feature.Name(f.Name))
		}
		return names
	}
	got := listed(route.WithoutFeatures(feature.UDPRoute), route.WithoutFeatures(feature.HTTPRouteCORS))
	if want := feature.Supported(feature.UDPRoute, feature.HTTPRouteCORS); !slices.Equal(got, want) || len(got) != len(feature.Supported())-2 {
		t.Errorf("got %v, want %v", got, want)
	}
	got = listed(route.WithoutFeatures(feature.UDPRoute), route.WithFeatures("UDPRoute", "Gateway"))
	if !slices.Equal(got, []feature.Name{feature.Gateway}) {
		t.Errorf("beside WithFeatures: %v", got)
	}
}
