package match_test

import (
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/match"
)

// address returns one of a few addresses with one bit or so flipped, so that prefixes nest.
func (g *generator) address() netip.Addr {
	raw := netip.MustParseAddr(pick(g, "198.51.100.7", "198.51.100.7", "255.255.255.255", "2001:db8::7")).AsSlice()
	for range g.IntN(3) {
		raw[g.IntN(len(raw))] ^= 1 << g.IntN(8)
	}
	addr, _ := netip.AddrFromSlice(raw)
	return addr
}

func (g *generator) prefix() netip.Prefix {
	addr := g.address()
	return pick(g, netip.Prefix{}, netip.PrefixFrom(addr, addr.BitLen()), netip.PrefixFrom(addr, g.IntN(addr.BitLen())), netip.PrefixFrom(addr, g.IntN(14)))
}

// respell returns addr in one of the forms that mean the same.
func (g *generator) respell(addr netip.Addr) netip.Addr {
	if !addr.IsValid() {
		return addr
	}
	return pick(g, addr, netip.AddrFrom16(addr.As16()), addr.WithZone("eth0"))
}

func prefixScore(p netip.Prefix, addr netip.Addr) int {
	return (p.Bits() + 1) * score(p.IsValid(), p.Contains(addr))
}

func (g *generator) agreeOnConns(t *testing.T, tree *match.ConnTree[int], entries []match.ConnEntry[int]) {
	t.Helper()
	all := slices.Collect(tree.All())
	sorted := slices.IsSortedFunc(all, func(a, b match.ConnEntry[int]) int { order, _ := a.Compare(b); return order })
	if len(all) != len(entries) || !sorted {
		t.Fatalf("All yields %d entries (sorted: %v), want %d", len(all), sorted, len(entries))
	}
	for range 50 {
		source, destination := pick(g, g.address(), g.address(), netip.Addr{}), pick(g, g.address(), netip.Addr{})
		c := &match.Conn{Source: g.respell(source), Destination: g.respell(destination), SNI: pick(g, requestHosts...)}
		want, best := 0, ""
		for _, e := range entries {
			scores := []int{hostScore(e.Host, c.SNI), prefixScore(e.Source, source), prefixScore(e.Destination, destination)}
			holds := slices.Min(scores) >= 0
			if m := tree.Check(e, c); (m == nil) != holds {
				t.Fatalf("Check(%+v, %+v) = %v", e, c, m)
			}
			if !holds {
				continue
			}
			if rank := rankText(scores, *e.Origin, e.Rule, e.Match); best == "" || rank < best {
				want, best = e.Value, rank
			}
		}
		got, ok := tree.Match(c)
		if found, _ := tree.Lookup(c); got != want || ok != (want != 0) || found.Value != want {
			t.Fatalf("Match(%+v) = %d, %v and Lookup gives %d, want %d", c, got, ok, found.Value, want)
		}
	}
}

func TestConnTreeAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(20) {
		g := newGenerator(seed)
		var b match.ConnBuilder[int]
		var entries []match.ConnEntry[int]
		var trees []*match.ConnTree[int]
		var contents [][]match.ConnEntry[int]
		for _, size := range []int{5, 150, 100, 120, 0, 20} {
			for len(entries) < size {
				g.lastID++
				e := match.ConnEntry[int]{
					Host: pick(g, g.hosts...), Source: g.prefix(), Destination: g.prefix(),
					Origin: new(g.origin()), Rule: g.IntN(3), Match: g.lastID * 37 % 9973, Value: g.lastID,
				}
				b.Add(e)
				entries = append(entries, e)
			}
			for len(entries) > size {
				i := g.IntN(len(entries))
				b.Delete(entries[i])
				b.Delete(entries[i])
				entries = slices.Delete(entries, i, i+1)
			}
			trees, contents = append(trees, b.Tree()), append(contents, slices.Clone(entries))
		}
		for i, tree := range trees {
			g.agreeOnConns(t, tree, contents[i])
		}
	}
}

var prefixTests = map[string]string{
	"192.0.2.7":               "192.0.2.7/32",
	"192.0.2.7/24":            "192.0.2.0/24",
	"0.0.0.0/0":               "0.0.0.0/0",
	"2001:DB8::0:7":           "2001:db8::7/128",
	"fe80::1%eth0":            "fe80::1/128",
	"fe80::1%eth0/64":         "fe80::/64",
	"::ffff:192.0.2.7":        "192.0.2.7/32",
	"::ffff:198.51.100.0/120": "198.51.100.0/24",
	"::ffff:0:0/96":           "0.0.0.0/0",
	"::ffff:0:0/80":           "::/80",
	"":                        "not an IP address",
	"office":                  "not an IP address",
	"192.0.2.07":              "not an IP address",
	"192.0.2.7:80":            "not an IP address",
	"192.0.2.0/":              "from 0 to 32",
	"192.0.2.0/33":            "from 0 to 32",
	"192.0.2.0/+8":            "from 0 to 32",
	"192.0.2.0/8/8":           "from 0 to 32",
	"::/129":                  "from 0 to 128",
}

func TestParsePrefix(t *testing.T) {
	for text, want := range prefixTests {
		p, err := match.ParsePrefix(text)
		if err == nil && p.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("ParsePrefix(%q) = %v, %v, want %s", text, p, err, want)
		}
	}
}

func FuzzParsePrefix(f *testing.F) {
	for text := range prefixTests {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := match.ParsePrefix(text)
		if err != nil {
			if _, std := netip.ParsePrefix(text); std == nil {
				t.Fatalf("%q is a CIDR, yet: %v", text, err)
			}
			return
		}
		if again, err := match.ParsePrefix(p.String()); again != p || err != nil {
			t.Fatalf("%q is %v, and that is %v, %v", text, p, again, err)
		}
		var b match.ConnBuilder[bool]
		b.Add(match.ConnEntry[bool]{Source: p})
		if _, ok := b.Tree().Match(&match.Conn{Source: p.Addr()}); !ok {
			t.Fatalf("%v does not match its own address", p)
		}
	})
}
