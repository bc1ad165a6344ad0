package policy_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/route"
)

// These are the examples of upstream's GEP-713. Each path is "gateway route backend".
func TestExamplesOfTheSpecification(t *testing.T) {
	const (
		enforced    = " Programmed=True"
		partly      = " PartiallyProgrammed=True"
		notEnforced = " Overridden=False"
	)
	for _, tt := range []struct {
		name     string
		targets  route.PolicyTargets
		policies string
		colors   map[string]string // by path
		affected map[string]string // by backend
		statuses map[string]string // by policy
	}{{
		name: "the abstract process", targets: anywhere,
		policies: color("p1", "@Gateway/a1", "colors: {dark: brown, light: red}, strategy: patch") + color("p2", "@HTTPRoute/b2", "colors: {light: blue}"),
		colors:   map[string]string{"a1 b1 c1": "dark:brown,light:red", "a1 b2 c1": "dark:brown,light:blue", "a1 b2 c2": "dark:brown,light:blue"},
		affected: map[string]string{"c1": "p1 p2", "c2": "p1 p2"},
	}, {
		name: "a direct policy", targets: route.TargetBackends,
		policies: `ColorPolicy/ns/p1: {metadata: {creationTimestamp: "2026-01-01T00:00:00Z"}, spec: {targetRefs: [@Service/b1], color: red}}
			ColorPolicy/ns/p2: {metadata: {creationTimestamp: "2026-01-02T00:00:00Z"}, spec: {targetRefs: [@Service/b1], color: blue}}`,
		colors:   map[string]string{"g1 r1 b1": "red", "g1 r2 b2": "none"},
		affected: map[string]string{"b1": "p1", "b2": ""},
		statuses: map[string]string{"p1": "g1" + enforced, "p2": "g1 Conflicted=False"},
	}, {
		name: "defaults and overrides", targets: route.TargetGateways | route.TargetRoutes,
		policies: color("p1", "@Gateway/g1", "color: red") + color("p2", "@HTTPRoute/r1", "color: blue") +
			color("p3", "@Gateway/g2", "overrides: {color: yellow}") + color("p4", "@HTTPRoute/r4", "color: green"),
		colors:   map[string]string{"g1 r1 b1": "blue", "g1 r2 b1": "red", "g2 r3 b1": "yellow", "g2 r4 b2": "yellow"},
		affected: map[string]string{"b1": "p1 p2 p3", "b2": "p3"},
		statuses: map[string]string{"p1": "g1" + partly, "p2": "g1" + enforced, "p3": "g2" + enforced, "p4": "g2" + notEnforced},
	}, {
		name: "merged specs", targets: route.TargetGateways | route.TargetRoutes,
		policies: color("p1", "@Gateway/g1", "colors: {dark: brown, light: red}, strategy: atomic") + color("p2", "@HTTPRoute/r1", "colors: {light: blue}") +
			color("p3", "@Gateway/g2", "overrides: {colors: {light: yellow}, strategy: patch}") + color("p4", "@HTTPRoute/r4", "colors: {dark: olive, light: green}"),
		colors: map[string]string{
			"g1 r1 b1": "dark:,light:blue", "g1 r2 b1": "dark:brown,light:red", "g2 r3 b1": "dark:,light:yellow", "g2 r4 b2": "dark:olive,light:yellow",
		},
		affected: map[string]string{"b1": "p1 p2 p3", "b2": "p3 p4"},
		statuses: map[string]string{"p1": "g1" + partly, "p2": "g1" + enforced, "p3": "g2" + enforced, "p4": "g2" + partly},
	}} {
		t.Run(tt.name, func(t *testing.T) {
			kind := newColorKind(tt.targets)
			table := route.Compile(objects(t, topology(slices.Collect(maps.Keys(tt.colors)))+tt.policies), route.WithPolicyKind(kind))
			affected := map[string][]string{}
			for path, expected := range tt.colors {
				names := strings.Fields(path)
				target, g := "http://a.test/"+names[1]+"/"+names[2], table.Gateway("ns", names[0])
				want(t, path, served(table, names[0], 80, target), expected)

				l, rule := g.Listener(80, ""), g.Match(80, get(target))
				if value, ok := kind.For(l, rule, &rule.Backends[0]); ok != (expected != "none") || ok && value.String() != expected {
					t.Errorf("%s: For gives %v, %t", path, value, ok)
				}
				for _, p := range l.Policies(rule, &rule.Backends[0]) {
					for _, source := range p.Sources {
						affected[names[2]] = append(affected[names[2]], source.Policy.Name)
					}
				}
			}
			for backend, expected := range tt.affected {
				slices.Sort(affected[backend])
				want(t, "policies on "+backend, strings.Join(slices.Compact(affected[backend]), " "), expected)
			}
			for name, expected := range tt.statuses {
				want(t, name, statusOf(table, name), expected)
			}
		})
	}
}

// topology gives each path a rule for /route/backend.
func topology(paths []string) (text string) {
	rules := map[string]string{}
	for _, path := range paths {
		names := strings.Fields(path)
		g, r, b := names[0], names[1], names[2]
		rules[r] += fmt.Sprintf("{matches: [{path: {value: /%s/%s}}], backendRefs: [{name: %[2]s, port: 80}]}, ", r, b)
		text += fmt.Sprintf(`Gateway/ns/%s: {spec: {gatewayClassName: c, listeners: [{name: http, port: 80, protocol: HTTP}]}}
			HTTPRoute/ns/%s: {spec: {parentRefs: [{name: %[1]s}], rules: [%[3]s]}}
			Service/ns/%s: {spec: {ports: [{port: 80}]}}`+"\n", g, r, rules[r], b)
	}
	return text
}
