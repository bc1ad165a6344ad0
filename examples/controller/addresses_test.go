package main

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// A claim is a Gateway's addresses, as fields: "any" asks for one of the pool's.
type claim struct{ class, spec, status string }

func fields(list string) []api.Address {
	var addresses []api.Address
	for field := range strings.FieldsSeq(list) {
		switch field {
		case "any":
			addresses = append(addresses, api.Address{Type: "IPAddress"})
		case "Cluster", "testing.x-k8s.io/sentinel":
			addresses = append(addresses, api.Address{Routability: &field})
		case "example.com":
			addresses = append(addresses, api.Address{Type: "Hostname", Value: field})
		default:
			addresses = append(addresses, api.Address{Type: "IPAddress", Value: field})
		}
	}
	return addresses
}

// newPool returns a pool that knows a Gateway for each claim, oldest first.
func newPool(prefix string, claims ...claim) (*addressPool, []*api.Gateway) {
	pool := newAddressPool(netip.MustParsePrefix(prefix), "us")
	class := &api.GatewayClass{Spec: api.GatewayClassSpec{ControllerName: "us"}}
	pool.update(class.Key(), class)
	var gateways []*api.Gateway
	for i, c := range claims {
		g := &api.Gateway{
			Metadata: api.ObjectMeta{Name: fmt.Sprint(1000 - i), CreationTimestamp: time.Unix(int64(i), 0)},
			Spec:     api.GatewaySpec{GatewayClassName: c.class, Addresses: fields(c.spec)},
			Status:   api.GatewayStatus{Addresses: fields(c.status)},
		}
		pool.update(g.Key(), g)
		gateways = append(gateways, g)
	}
	pool.assign()
	return pool, gateways
}

func describe(addresses []api.Address, err error) string {
	switch {
	case errors.Is(err, route.ErrUnsupportedAddress):
		return "unsupported"
	case errors.Is(err, route.ErrAddressNotUsable):
		return "unusable"
	case err != nil:
		return "unassigned"
	}
	return strings.Trim(fmt.Sprint(parseIPs(addresses)), "[]")
}

func TestAddressPool(t *testing.T) {
	const one, two = "192.0.2.0/32", "192.0.2.0/31"
	for _, test := range []struct {
		name, prefix string
		claims       []claim
		want         []string
	}{
		{"the oldest takes the last address", one, []claim{{}, {}}, []string{"192.0.2.0", "unassigned"}},
		{"a holder beats an older Gateway", one, []claim{{}, {status: "192.0.2.0"}}, []string{"unassigned", "192.0.2.0"}},
		{"a holder beats a request", one, []claim{{spec: "192.0.2.0"}, {status: "192.0.2.0"}}, []string{"unusable", "192.0.2.0"}},
		{"a request beats no request", two, []claim{{}, {spec: "192.0.2.1"}}, []string{"192.0.2.0", "192.0.2.1"}},
		{"two holders", two, []claim{{status: "192.0.2.1"}, {status: "192.0.2.1"}}, []string{"192.0.2.1", "192.0.2.0"}},
		{"a request moves a holder", two, []claim{{spec: "192.0.2.1", status: "192.0.2.0"}}, []string{"192.0.2.1"}},
		{"one asked for and one more", two, []claim{{spec: "any 192.0.2.0", status: "192.0.2.0"}}, []string{"192.0.2.1 192.0.2.0"}},
		{"a holder outside the pool", one, []claim{{status: "198.51.100.1"}}, []string{"192.0.2.0"}},
		{"a request outside the pool", one, []claim{{spec: "198.51.100.1 192.0.2.0"}}, []string{"unusable"}},
		{"a request that is no address", one, []claim{{spec: "soon"}}, []string{"unusable"}},
		{"another type", one, []claim{{spec: "198.51.100.1 example.com"}}, []string{"unsupported"}},
		{"another class takes nothing", one, []claim{{class: "theirs"}, {}}, []string{"", "192.0.2.0"}},
		{"a routability that is not served takes nothing", one, []claim{{spec: "Cluster"}, {spec: "Cluster testing.x-k8s.io/sentinel"}}, []string{"", "192.0.2.0"}},
		{"IPv6", "2001:db8::5/128", []claim{{}}, []string{"2001:db8::5"}},
	} {
		pool, gateways := newPool(test.prefix, test.claims...)
		var got []string
		for _, g := range gateways {
			got = append(got, describe(pool.of(g)))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAddressesStayPut(t *testing.T) {
	pool, gateways := newPool("192.0.2.64/26", make([]claim, 65)...)
	distinct := make(map[api.Address]bool)
	for _, g := range gateways[:64] {
		stored := *g
		stored.Status.Addresses, _ = pool.of(g)
		distinct[stored.Status.Addresses[0]] = true
		pool.update(g.Key(), &stored)
	}
	if changed := pool.assign(); len(distinct) != 64 || len(changed) > 0 {
		t.Fatalf("%d addresses were given, and storing them moved %d; want 64 and 0", len(distinct), len(changed))
	}

	freed := describe(pool.of(gateways[0]))
	pool.update(gateways[0].Key(), nil)
	if changed := pool.assign(); !slices.Equal(changed, gateways[64:]) || describe(pool.of(gateways[64])) != freed {
		t.Errorf("a deletion moved %d Gateways, want only the waiting one to get %s", len(changed), freed)
	}
}
