package route

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
)

// matches are a route's entries for the trees, as yet without a hostname.
type matches struct {
	requests []match.Entry[*Rule]
	conns    []match.ConnEntry[*Rule]
	borrowed bool // the next route's will overwrite them
}

// keep moves m to memory of its own, if it is not there yet.
func (m *matches) keep() {
	if m.borrowed {
		*m = matches{requests: slices.Clone(m.requests), conns: slices.Clone(m.conns)}
	}
}

func (m *matches) eachRequest(hosts []hostPair, visit func(match.Entry[*Rule])) {
	for _, host := range hosts {
		for _, e := range m.requests {
			e.Host = host.own
			visit(e)
		}
	}
}

func (m *matches) eachConn(hosts []hostPair, visit func(match.ConnEntry[*Rule])) {
	for _, host := range hosts {
		for _, e := range m.conns {
			e.Host = host.own
			visit(e)
		}
	}
}

// addMatches adds all of a rule's matches, or none if one does not compile.
func (b *ruleBuilder) addMatches(all *matches, spec *ruleSpec) {
	before := *all
	b.budget.StartRule(spec.mayGuard())
	for i := range len(spec.http) + len(spec.grpc) + len(spec.addresses) {
		if err := b.addMatch(all, spec, i); err != nil {
			*all = before
			b.invalid, b.badMatch = faultf("UnsupportedValue", "matches[%d].%v", i, err), i+1
			return
		}
	}
}

// mayGuard reports whether a rule has a filter that may keep requests out.
func (s *ruleSpec) mayGuard() bool {
	guards := func(f api.Filter) bool { return f.ExternalAuth != nil || f.ExtensionRef != nil }
	return slices.ContainsFunc(s.filters, guards) ||
		slices.ContainsFunc(s.backends, func(b api.BackendRef) bool { return slices.ContainsFunc(b.Filters, guards) })
}

func (b *ruleBuilder) addMatch(all *matches, spec *ruleSpec, i int) (err error) {
	rule := b.target
	e := match.Entry[*Rule]{Origin: &rule.Route.origin, Rule: rule.Index, Match: i, Value: rule}
	options := b.options.match
	options.Budget = &b.budget
	switch {
	case spec.http != nil:
		e.Pattern, err = options.CompileHTTP(&spec.http[i])
	case spec.grpc != nil:
		e.Pattern, err = options.CompileGRPC(&spec.grpc[i])
	default:
		return b.addAddresses(all, &spec.addresses[i], i)
	}
	all.requests = append(all.requests, e)
	return err
}

func (b *ruleBuilder) addAddresses(all *matches, m *match.Addresses, i int) error {
	sources, err := b.prefixes("sourceAddresses", m.SourceAddresses)
	if err != nil {
		return err
	}
	destinations, err := b.prefixes("destinationAddresses", m.DestinationAddresses)
	if err != nil {
		return err
	}
	rule := b.target
	for _, source := range sources {
		for _, destination := range destinations {
			all.conns = append(all.conns, match.ConnEntry[*Rule]{
				Source: source, Destination: destination, Origin: &rule.Route.origin, Rule: rule.Index, Match: i, Value: rule,
			})
		}
	}
	return nil
}

// prefixes resolves a list of addresses. An empty list gives the zero prefix,
// which holds for all.
func (j *job) prefixes(field string, addresses []match.Address) (all []netip.Prefix, err error) {
	if len(addresses) == 0 {
		return []netip.Prefix{{}}, nil
	}
	for i, a := range addresses {
		values := []string{a.Value}
		switch a.Type {
		case "", match.IPAddress:
		case match.NamedAddress:
			if values = j.lookUpAddress(a.Value); len(values) == 0 {
				return nil, fmt.Errorf("%s[%d].value: no address is named %q", field, i, a.Value)
			}
		default:
			return nil, fmt.Errorf("%s[%d].type: unknown type %q", field, i, a.Type)
		}
		for _, value := range values {
			prefix, err := match.ParsePrefix(value)
			if err != nil {
				return nil, fmt.Errorf("%s[%d].value: %w", field, i, err)
			}
			all = append(all, prefix)
		}
	}
	return all, nil
}

// lookUpAddress resolves a name to text, so that the caller's prefixes are
// checked and normalised like those in a manifest.
func (j *job) lookUpAddress(name string) (values []string) {
	if j.options.namedAddress != nil {
		for _, prefix := range j.options.namedAddress(name) {
			values = append(values, prefix.String())
		}
	}
	local, isLocal := strings.CutSuffix(strings.TrimSuffix(name, "."), ".svc.cluster.local")
	if len(values) > 0 || !isLocal {
		return values
	}
	key := api.Key{Kind: "Service"}
	key.Name, key.Namespace, _ = strings.Cut(local, ".")
	if service, ok := j.get(key).(*api.Service); ok {
		for _, ip := range orDefault(service.Spec.ClusterIPs, []string{service.Spec.ClusterIP}) {
			if ip != "" && ip != "None" {
				values = append(values, ip)
			}
		}
	}
	return values
}
