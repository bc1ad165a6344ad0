package route

import (
	"slices"
	"testing"

	"github.com/routekit/routekit/route/api"
)

func TestListenersShareATreeUntilARouteTakesSome(t *testing.T) {
	c := NewCompiler()
	c.Put(&api.Gateway{Metadata: api.ObjectMeta{Namespace: "default", Name: "edge"}, Spec: api.GatewaySpec{
		GatewayClassName: "example",
		Listeners: []api.Listener{
			{Name: "a", Port: 80, Protocol: "HTTP"},
			{Name: "b", Port: 81, Protocol: "HTTP"},
			{Name: "c", Port: 82, Protocol: "HTTP"},
			{Name: "d", Port: 83, Protocol: "HTTP"},
			{Name: "e", Port: 80, Protocol: "HTTP", Hostname: "*.example.com"},
		},
	}})
	for _, step := range []struct {
		route    string
		sections []string
		want     string // for each listener, the first that has its tree
	}{
		{"everywhere", []string{""}, "aaaae"},
		{"everywhere", []string{"d", "c", "b", "a"}, "aaaae"},
		{"two", []string{"b", "d"}, "ababe"},
		{"across", []string{"a", "c", "d"}, "abade"},
		{"everywhere", []string{""}, "abade"},
	} {
		r := &api.HTTPRoute{Metadata: api.ObjectMeta{Namespace: "default", Name: step.route}}
		r.Spec.Rules = []api.HTTPRule{{}}
		for _, section := range step.sections {
			r.Spec.ParentRefs = append(r.Spec.ParentRefs, api.ParentRef{Name: "edge", SectionName: section})
		}
		c.Put(r)
		table, _ := c.Compile()
		listeners, got := table.Gateway("default", "edge").Listeners(), ""
		for _, l := range listeners {
			got += listeners[slices.IndexFunc(listeners, func(m *Listener) bool { return m.requests == l.requests })].Name
		}
		if got != step.want {
			t.Fatalf("after %s on %q the trees are %s, want %s", step.route, step.sections, got, step.want)
		}
	}
}
