package subroute

import (
	"slices"

	"github.com/routekit/routekit/route/api"
)

// Settings are an operator's choices for all Routes.
type Settings struct {
	// TagTemplate names a tag's sub-route from .Tag and the Route's .Name.
	// Empty means "{{.Tag}}-{{.Name}}".
	TagTemplate string

	// DomainTemplate makes a public host from a sub-route's .Name and the
	// Route's .Namespace, .Domain, .Labels and .Annotations.
	// Empty means "{{.Name}}.{{.Namespace}}.{{.Domain}}".
	DomainTemplate string

	// Scheme is that of public URLs. Empty means "http".
	Scheme string

	// Domains offers public domains. A Route takes the one whose selector
	// matches most of its labels, the first by name on a tie. A Route that
	// matches none, or takes "svc.cluster.local", is hidden.
	Domains []Domain

	// ExternalGateways serve public hosts, and LocalGateways the names inside
	// the cluster. A Gateway in both lists never serves a hidden sub-route.
	ExternalGateways, LocalGateways []Gateway

	// TagHeader lets the header Knative-Serving-Tag select a tag on the main host.
	TagHeader bool
}

// A Domain is a public domain for the Routes that have all the labels in Selector.
type Domain struct {
	Name     string
	Selector map[string]string
}

// A Gateway names a Gateway that HTTPRoutes attach to.
type Gateway struct {
	Namespace, Name string

	// Host is the name that placeholders point at, such as that of the
	// Gateway's Service. If it is empty they point at the Gateway's addresses.
	Host string
}

func (g Gateway) key() api.Key {
	return api.Key{Group: api.GroupGateway, Kind: "Gateway", Namespace: g.Namespace, Name: g.Name}
}

const localDomain = "svc.cluster.local"

// domain returns the public domain of a Route with these labels, or "".
func (s *Settings) domain(labels map[string]string) string {
	name, most := "", -1
	for _, d := range s.Domains {
		selector := api.LabelSelector{MatchLabels: d.Selector}
		if n := len(d.Selector); selector.Matches(labels) && (n > most || n == most && d.Name < name) {
			name, most = d.Name, n
		}
	}
	if name == localDomain {
		return ""
	}
	return name
}

func (s *Settings) isExternal(gateway api.Key) bool {
	return slices.ContainsFunc(s.ExternalGateways, func(g Gateway) bool { return g.key() == gateway })
}

// localGateways returns the gateways that serve a sub-route's local names.
// Anyone can send a local name as the Host, so a hidden one needs a gateway
// that is not external too.
func (s *Settings) localGateways(hidden bool) []Gateway {
	if !hidden {
		return s.LocalGateways
	}
	return slices.DeleteFunc(slices.Clone(s.LocalGateways), func(g Gateway) bool { return s.isExternal(g.key()) })
}
