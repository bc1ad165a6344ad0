package policy_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/stagetest"
)

// Colors are the settings of GEP-713's ColorPolicy. As a filter they set a header.
type colors struct {
	Color    string
	Colors   struct{ Dark, Light string }
	Strategy string
	Secret   *api.ObjectRef
}

func (c colors) String() string {
	return cmp.Or(c.Color, "dark:"+c.Colors.Dark+",light:"+c.Colors.Light)
}

func (c colors) Apply(_ context.Context, x *filter.Exchange) error {
	return x.EditRequest(filter.Edit{Op: filter.Add, Name: "Color", Value: c.String()})
}

func (c colors) Describe() filter.Description {
	return filter.Description{Summary: c.String(), Pure: true, Guards: c.Color == "black"}
}

const anywhere = route.TargetGatewayClasses | route.TargetGateways | route.TargetListenerSets | route.TargetListeners |
	route.TargetRoutes | route.TargetRules | route.TargetBackends

type colorKind = route.PolicyKind[colors, colors]

func newColorKind(targets route.PolicyTargets) *colorKind {
	return &colorKind{
		Kind: api.GroupKind{Group: "example.com", Kind: "ColorPolicy"}, Targets: targets, Inherited: true, ClassNamespaces: []string{"ns"},
		Compile: func(r *route.Reader, c *colors) (colors, error) {
			switch {
			case c.Color == "bad":
				return *c, errors.New("no such color")
			case c.Color == "odd":
				return *c, route.WithReason("OddColor", errors.New("it is odd"))
			case c.Secret != nil:
				secret, err := route.Read[*api.Secret](r, *c.Secret)
				if err != nil {
					return *c, err
				}
				c.Color = string(secret.Data["color"])
			}
			return *c, nil
		},
		Merge: func(loser, winner colors) colors {
			winner.Colors.Dark, winner.Colors.Light = cmp.Or(winner.Colors.Dark, loser.Colors.Dark), cmp.Or(winner.Colors.Light, loser.Colors.Light)
			return winner
		},
		Atomic: func(c colors) bool { return c.Strategy != "patch" },
	}
}

// A target is written as @Kind/name, @Kind/name#section or @Kind/namespace/name.
var shortTarget = regexp.MustCompile(`@(\w+)/(?:(\w+)/)?(\w+)(?:#(\w+))?`)

func objects(t testing.TB, text string) []api.Object {
	t.Helper()
	return stagetest.Objects(t, shortTarget.ReplaceAllStringFunc(text, func(short string) string {
		m := shortTarget.FindStringSubmatch(short)
		group := cmp.Or(map[string]string{"Service": "''", "XBackend": api.GroupExperimental}[m[1]], api.GroupGateway)
		return fmt.Sprintf("{group: %s, kind: %s, namespace: %q, name: %s, sectionName: %q}", group, m[1], m[2], m[3], m[4])
	}))
}

// color is a ColorPolicy. Those that are equally old rank by name.
func color(name, targets, settings string) string {
	return fmt.Sprintf("ColorPolicy/ns/%s: {spec: {targetRefs: [%s], %s}}\n", name, targets, settings)
}

func get(target string) *match.Request {
	return new(match.FromHTTP(httptest.NewRequest("", target, nil)))
}

// served returns the color of a request on its way to the backend, or else its status.
func served(table *route.Table, gateway string, port int, target string) string {
	d := table.Gateway("ns", gateway).Decide(context.Background(), port, get(target), route.Env{Rand: func(int) int { return 0 }})
	if d.Answer != nil {
		return fmt.Sprint(d.Answer.Status)
	}
	value, _ := d.Request.HeaderValue("Color")
	return cmp.Or(value, "none")
}

// statusOf lists a ColorPolicy's ancestors, each with the reasons of its conditions
// that say more than that it is accepted.
func statusOf(table *route.Table, name string) string {
	s, _ := table.Status(api.Key{Group: "example.com", Kind: "ColorPolicy", Namespace: "ns", Name: name}).(*api.PolicyStatus)
	if s == nil {
		return "no status"
	}
	var list []string
	for _, a := range s.Ancestors {
		text := a.AncestorRef.Name
		for _, c := range a.Conditions {
			if c.Type == "Programmed" || c.Status != "True" {
				text += fmt.Sprintf(" %s=%s", c.Reason, c.Status)
			}
		}
		list = append(list, text)
	}
	return strings.Join(list, ", ")
}

func want(t testing.TB, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}
