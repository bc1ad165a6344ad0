package resolve

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
)

// A rule gets all of its matches or none. With only some, it would take other
// traffic than its author meant, and nothing would tell them which.

// A ConnMatch is one pair of a source and a destination from a match on addresses.
// A zero prefix holds for every address.
type ConnMatch struct {
	Index               int // of the match in its rule
	Source, Destination netip.Prefix
}

func (r *resolver) compileMatches(written *spec.Rule) {
	r.budget.StartRule(written.MayGuard() || r.rule.Policies.Guards() != "")
	for i := range len(written.HTTP) + len(written.GRPC) + len(written.Addresses) {
		if err := r.compileMatch(written, i); err != nil {
			r.rule.Requests, r.rule.Conns, r.rule.BadMatch = nil, nil, i+1
			r.invalid(status.Faultf(status.UnsupportedValue, "matches[%d].%v", i, err))
			return
		}
	}
	r.standInForAddresses(written)
}

func (r *resolver) compileMatch(written *spec.Rule, i int) (err error) {
	options := r.options.Match
	options.Budget = &r.budget
	var pattern match.Pattern
	switch {
	case written.HTTP != nil:
		pattern, err = options.CompileHTTP(&written.HTTP[i])
	case written.GRPC != nil:
		pattern, err = options.CompileGRPC(r.callsOnly(&written.GRPC[i]))
	default:
		return r.compileAddresses(&written.Addresses[i], i)
	}
	r.rule.Requests = append(r.rule.Requests, pattern)
	return err
}

// isCall is [match.Request.IsGRPC] as a condition.
var isCall = match.Field{Type: match.RegularExpression, Name: "Content-Type", Value: "(?i)^application/grpc.*"}

// callsOnly narrows a match that names no service and no method, where hostnames are
// shared. It outranks every path prefix, and would leave an HTTPRoute nothing.
func (r *resolver) callsOnly(m *match.GRPC) *match.GRPC {
	if !r.options.ShareHostnames || m.Method != nil && m.Method.Service+m.Method.Method != "" {
		return m
	}
	// Of two conditions on one header only the first counts, so the match's own stays.
	return &match.GRPC{Method: m.Method, Headers: append(slices.Clip(m.Headers), isCall)}
}

func (r *resolver) compileAddresses(m *match.Addresses, i int) error {
	sources, err := r.prefixes("sourceAddresses", m.SourceAddresses)
	if err != nil {
		return err
	}
	destinations, err := r.prefixes("destinationAddresses", m.DestinationAddresses)
	if err != nil {
		return err
	}
	for _, source := range sources {
		for _, destination := range destinations {
			r.rule.Conns = append(r.rule.Conns, ConnMatch{i, source, destination})
		}
	}
	return nil
}

// prefixes resolves a list of addresses. An empty list gives the zero prefix,
// which holds for all.
func (r *resolver) prefixes(field string, addresses []match.Address) (all []netip.Prefix, err error) {
	if len(addresses) == 0 {
		return []netip.Prefix{{}}, nil
	}
	for i, a := range addresses {
		values := []string{a.Value}
		switch a.Type {
		case "", match.IPAddress:
		case match.NamedAddress:
			if values = r.lookUpAddress(a.Value); len(values) == 0 {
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
func (r *resolver) lookUpAddress(name string) (values []string) {
	if r.options.NamedAddress != nil {
		for _, prefix := range r.options.NamedAddress(name) {
			values = append(values, prefix.String())
		}
	}
	local, isLocal := strings.CutSuffix(strings.TrimSuffix(name, "."), ".svc.cluster.local")
	if len(values) > 0 || !isLocal {
		return values
	}
	key := api.Key{Kind: "Service"}
	key.Name, key.Namespace, _ = strings.Cut(local, ".")
	if service := r.Service(key); service != nil {
		for _, ip := range spec.OrDefault(service.ClusterIPs, []string{service.ClusterIP}) {
			if ip != "" && ip != "None" {
				values = append(values, ip)
			}
		}
	}
	return values
}
