package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"

	"github.com/gaissmai/bart"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

func enterConns(f *field, objects []api.Object, q quiz[*match.Conn]) error {
	g, err := edge(route.Compile(objects))
	if err != nil {
		return err
	}
	return enter(f, routekit, q, func(c *match.Conn) *route.Rule { return g.MatchConn(443, c) }, ruleNumber)
}

// A sourceDraw returns an address in the i'th prefix, and that prefix's length.
type sourceDraw func(i int, random *rand.Rand) (addr netip.Addr, bits int)

func ipv4(v uint32) netip.Addr {
	return netip.AddrFrom4([4]byte{byte(v >> 24), byte(v >> 16), byte(v >> 8), byte(v)})
}

// scattered draws IPv4 prefixes from /16 to /32, of which some nest.
func scattered(_ int, random *rand.Rand) (netip.Addr, int) {
	return ipv4(random.Uint32()), 16 + random.IntN(17)
}

// adjacent cuts 10.0.0.0/8 into one /28 after another.
func adjacent(i int, random *rand.Rand) (netip.Addr, int) {
	return ipv4(10<<24 + uint32(i<<4+random.IntN(16))), 28
}

// scatteredIPv6 draws prefixes from /48 to /64 in 2001:db8::/32.
func scatteredIPv6(_ int, random *rand.Rand) (netip.Addr, int) {
	addr := [16]byte{0x20, 0x01, 0x0d, 0xb8}
	binary.BigEndian.PutUint64(addr[4:], random.Uint64())
	return netip.AddrFrom16(addr), 48 + random.IntN(17)
}

func (z size) enterSources(f *field, draw sourceDraw) error {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := map[netip.Prefix]int{}
	var hosts []netip.Addr // one in each prefix
	var table bart.Table[int]
	var fast bart.Fast[int]
	objects := []api.Object{gateway(api.Listener{Name: "tcp", Port: 443, Protocol: "TCP"})}
	var r *api.TCPRoute
	for len(hosts) < z.routes {
		i := len(hosts)
		addr, bits := draw(i, random)
		p := netip.PrefixFrom(addr, bits).Masked()
		if _, taken := numbers[p]; taken {
			continue
		}
		numbers[p], hosts = i, append(hosts, addr)
		table.Insert(p, i)
		fast.Insert(p, i)
		if i%rulesInRoute == 0 {
			r = &api.TCPRoute{Metadata: meta(routeName(i / rulesInRoute)), Spec: api.ConnRouteSpec{CommonRouteSpec: onGateway()}}
			objects = append(objects, r, service(i/rulesInRoute))
		}
		r.Spec.Rules = append(r.Spec.Rules, api.ConnRule{
			Matches:     []match.Addresses{{SourceAddresses: []match.Address{{Value: p.String()}}}},
			BackendRefs: backendRefs(i / rulesInRoute),
		})
	}
	var q quiz[*match.Conn]
	for _, i := range random.Perm(len(hosts))[:min(z.requests, len(hosts))] {
		q.questions = append(q.questions, &match.Conn{Protocol: "TCP", Source: hosts[i], Destination: netip.MustParseAddr("192.0.2.1")})
		q.winners = append(q.winners, longestPrefix(numbers, hosts[i]))
	}
	return errors.Join(
		enterConns(f, objects, q),
		enter(f, bartTable, q, func(c *match.Conn) int { i, _ := table.Lookup(c.Source); return i }, itself),
		enter(f, bartFast, q, func(c *match.Conn) int { i, _ := fast.Lookup(c.Source); return i }, itself),
	)
}

func longestPrefix(numbers map[netip.Prefix]int, addr netip.Addr) int {
	for bits := addr.BitLen(); bits >= 0; bits-- {
		if i, ok := numbers[netip.PrefixFrom(addr, bits).Masked()]; ok {
			return i
		}
	}
	return -1
}

func itself(i int) int { return i }

func (z size) enterServerNames(f *field) error {
	name := func(i int) string { return fmt.Sprintf("db%d.example.com", i) }
	numbers := map[string]int{}
	objects := []api.Object{gateway(api.Listener{Name: "tls", Port: 443, Protocol: "TLS", TLS: &api.ListenerTLS{Mode: "Passthrough"}})}
	for i := range z.routes {
		numbers[name(i)] = i
		objects = append(objects, service(i), &api.TLSRoute{Metadata: meta(routeName(i)), Spec: api.TLSRouteSpec{
			CommonRouteSpec: onGateway(), Hostnames: []string{name(i)}, Rules: []api.ConnRule{{BackendRefs: backendRefs(i)}},
		}})
	}
	q := quiz[*match.Conn]{winners: rand.New(rand.NewPCG(1, 2)).Perm(z.routes)[:min(z.requests, z.routes)]}
	for _, i := range q.winners {
		q.questions = append(q.questions, &match.Conn{Protocol: "TLS", SNI: name(i)})
	}
	return errors.Join(
		enterConns(f, objects, q),
		enter(f, goMap, q, func(c *match.Conn) int { return numbers[c.SNI] }, itself),
	)
}
