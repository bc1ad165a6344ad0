package dataplane_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/dataplane"
)

const taggedManifests = `
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: app}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: plain, port: 80}, {name: own, port: 80}]}]
---
{apiVersion: v1, kind: Service, metadata: {name: plain}, spec: {ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: own}, spec: {ports: [{port: 80}]}}
---
apiVersion: example.com/v1
kind: TagPolicy
metadata: {name: all}
spec: {targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge, sectionName: http}], tag: %s}
---
apiVersion: example.com/v1
kind: TagPolicy
metadata: {name: one}
spec: {targetRefs: [{group: "", kind: Service, name: own}], tag: %s}
`

func TestPoliciesAreExportedAndKeptCurrent(t *testing.T) {
	type tag struct{ Tag string }
	option := route.WithPolicyKind(&route.PolicyKind[tag, string]{
		Kind: api.GroupKind{Group: "example.com", Kind: "TagPolicy"}, Targets: route.TargetListeners | route.TargetBackends, Inherited: true,
		Compile: func(_ *route.Reader, s *tag) (string, error) { return s.Tag, nil },
	})
	policy := func(name, target, section, tag string) []dataplane.Policy {
		settings := fmt.Sprintf(`{"tag":%q}`, tag)
		source := dataplane.PolicySource{Policy: "TagPolicy/default/" + name, Target: target, Section: section, Settings: settings}
		return []dataplane.Policy{{Kind: "TagPolicy.example.com", Summary: settings, Sources: []dataplane.PolicySource{source}}}
	}
	var exporter dataplane.Exporter
	compiler, hashes := route.NewCompiler(option), map[string]bool{}
	for i, tags := range [][2]string{{"a", "b"}, {"c", "b"}, {"c", "d"}} {
		objects, err := route.Loader{Kinds: route.KindsOf(option)}.Parse("tagged", fmt.Appendf(nil, taggedManifests, tags[0], tags[1]))
		if err != nil {
			t.Fatal(err)
		}
		if i > 0 { // only the policy that changes
			objects = objects[3+i : 4+i]
		}
		compiler.Put(objects...)
		table, _ := compiler.Compile()
		host := exporter.Export(table.Gateway("default", "edge")).Ports[0].Listeners[0].Hosts[0]
		rule := host.Rules[0]
		got := [][]dataplane.Policy{rule.Policies, rule.Targets[0].Policies, rule.Targets[1].Policies}
		want := [][]dataplane.Policy{policy("all", "Gateway/default/edge", "http", tags[0]), nil, policy("one", "Service/default/own", "", tags[1])}
		if !reflect.DeepEqual(got, want) || hashes[host.Hash] {
			t.Errorf("%v: got %+v, want %+v, and a hash other than %v", tags, got, want, hashes)
		}
		hashes[host.Hash] = true
	}
}
