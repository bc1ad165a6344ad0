package main

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"net/netip"
	"reflect"
	"slices"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// An addressPool gives each Gateway its own IP addresses, so that all of them
// can listen on port 80.
//
// The result depends only on the Gateways and their stored status. So replicas
// agree without talking to each other, and a restart moves nothing.
type addressPool struct {
	prefix     netip.Prefix
	controller string

	classes  map[string]bool // whether each is ours
	gateways map[api.Key]*api.Gateway
	dirty    bool
	assigned map[api.Key]assignment
}

type assignment struct {
	addresses []api.Address
	err       error
}

func newAddressPool(prefix netip.Prefix, controller string) *addressPool {
	return &addressPool{
		prefix:     prefix.Masked(),
		controller: controller,
		classes:    make(map[string]bool),
		gateways:   make(map[api.Key]*api.Gateway),
	}
}

// of answers the compiler.
func (p *addressPool) of(gateway *api.Gateway) ([]api.Address, error) {
	a := p.assigned[gateway.Key()]
	return a.addresses, a.err
}

// observe takes a batch of changes, and returns the Gateways whose addresses change.
func (p *addressPool) observe(changes map[api.Key]api.Object) (moved []api.Key) {
	for key, object := range changes {
		p.update(key, object)
	}
	for _, gateway := range p.assign() {
		moved = append(moved, gateway.Key())
	}
	return moved
}

// update notes a change to an object of any kind. A deleted one is nil.
func (p *addressPool) update(key api.Key, object api.Object) {
	switch o := object.(type) {
	case *api.GatewayClass:
		p.classes[key.Name] = o.Spec.ControllerName == p.controller
	case *api.Gateway:
		p.gateways[key] = o
	case nil:
		if key.Kind == "GatewayClass" {
			delete(p.classes, key.Name)
		}
		delete(p.gateways, key)
	}
	p.dirty = p.dirty || key.Kind == "GatewayClass" || key.Kind == "Gateway"
}

// assign shares out the pool, and returns the Gateways whose part has changed.
func (p *addressPool) assign() (changed []*api.Gateway) {
	if !p.dirty {
		return nil
	}
	gateways := slices.DeleteFunc(slices.Collect(maps.Values(p.gateways)), func(g *api.Gateway) bool {
		return !p.classes[g.Spec.GatewayClassName]
	})
	slices.SortFunc(gateways, func(a, b *api.Gateway) int {
		return cmp.Or(a.Metadata.CreationTimestamp.Compare(b.Metadata.CreationTimestamp), a.Key().Compare(b.Key()))
	})

	// A Gateway that has an address keeps it; then come those that ask for one.
	holders := make(map[netip.Addr]*api.Gateway)
	for _, g := range gateways {
		p.claim(holders, g, g.Status.Addresses)
	}
	for _, g := range gateways {
		p.claim(holders, g, withinScope(g.Spec.Addresses))
	}
	previous := p.assigned
	p.assigned, p.dirty = make(map[api.Key]assignment), false
	for _, g := range gateways {
		addresses, err := p.choose(holders, g)
		p.assigned[g.Key()] = assignment{addresses, err}
		if old := previous[g.Key()]; !reflect.DeepEqual(old.addresses, addresses) || fmt.Sprint(old.err) != fmt.Sprint(err) {
			changed = append(changed, g)
		}
	}
	return changed
}

func (p *addressPool) claim(holders map[netip.Addr]*api.Gateway, g *api.Gateway, addresses []api.Address) {
	for _, ip := range parseIPs(addresses) {
		if p.prefix.Contains(ip) && holders[ip] == nil {
			holders[ip] = g
		}
	}
}

// choose returns an address for each that g asks for, or one if it asks for none.
func (p *addressPool) choose(holders map[netip.Addr]*api.Gateway, g *api.Gateway) ([]api.Address, error) {
	wanted := g.Spec.Addresses
	if len(wanted) == 0 {
		wanted = []api.Address{{}}
	}
	for _, want := range wanted {
		if want.Type != "" && want.Type != "IPAddress" {
			return nil, fmt.Errorf("%w: only type IPAddress is served, not %q", route.ErrUnsupportedAddress, want.Type)
		}
	}
	wanted = withinScope(wanted) // the compiler reports the others
	spare := slices.DeleteFunc(parseIPs(g.Status.Addresses), func(ip netip.Addr) bool {
		return holders[ip] != g || slices.Contains(parseIPs(wanted), ip)
	})
	var chosen []api.Address
	for _, want := range wanted {
		ip, _ := netip.ParseAddr(want.Value) // nobody holds an invalid one
		switch {
		case want.Value != "":
			if holders[ip] != g {
				return nil, fmt.Errorf("%w: %q is not a free address of %s", route.ErrAddressNotUsable, want.Value, p.prefix)
			}
		case len(spare) > 0:
			ip, spare = spare[0], spare[1:]
		default:
			if ip = p.free(holders, g.Key()); !ip.IsValid() {
				return nil, fmt.Errorf("every address of %s is taken", p.prefix)
			}
			holders[ip] = g
		}
		chosen = append(chosen, api.Address{Type: "IPAddress", Value: ip.String(), Routability: want.Routability})
	}
	return chosen, nil
}

// withinScope returns the requests that ask for no routability, or for the one that
// promises nothing. The pool cannot know from where its range is reachable.
func withinScope(requests []api.Address) []api.Address {
	return slices.DeleteFunc(slices.Clone(requests), func(a api.Address) bool {
		return a.Routability != nil && *a.Routability != "" && *a.Routability != "testing.x-k8s.io/sentinel"
	})
}

// free searches from a place that the Gateway's name picks. Counting from the
// start would hand a deleted Gateway's address, and its clients, to the next one.
func (p *addressPool) free(holders map[netip.Addr]*api.Gateway, key api.Key) netip.Addr {
	size := uint32(1) << min(p.prefix.Addr().BitLen()-p.prefix.Bits(), 24)
	start := crc32.ChecksumIEEE([]byte(key.String()))
	for i := range size {
		raw := p.prefix.Addr().AsSlice()
		low := raw[len(raw)-4:]
		binary.BigEndian.PutUint32(low, binary.BigEndian.Uint32(low)+(start+i)%size)
		if ip, _ := netip.AddrFromSlice(raw); holders[ip] == nil {
			return ip
		}
	}
	return netip.Addr{}
}

func parseIPs(addresses []api.Address) []netip.Addr {
	var ips []netip.Addr
	for _, address := range addresses {
		if ip, err := netip.ParseAddr(address.Value); err == nil {
			ips = append(ips, ip)
		}
	}
	return ips
}
