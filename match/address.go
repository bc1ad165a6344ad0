package match

import (
	"fmt"
	"net/netip"
	"strings"
)

// ParsePrefix parses an IP address or a CIDR. It drops a zone and the bits past
// the length, and reads IPv4-mapped IPv6 as IPv4.
func ParsePrefix(s string) (netip.Prefix, error) {
	text, length, isCIDR := strings.Cut(s, "/")
	addr, err := netip.ParseAddr(text)
	if err != nil {
		return netip.Prefix{}, fmt.Errorf("%q is not an IP address or a CIDR", s)
	}
	p := netip.PrefixFrom(addr, addr.BitLen())
	if isCIDR {
		if p, err = netip.ParsePrefix(p.Addr().String() + "/" + length); err != nil {
			return netip.Prefix{}, fmt.Errorf("%q is not a CIDR: the length must be from 0 to %d", s, addr.BitLen())
		}
	}
	return normalPrefix(p), nil
}

func normalPrefix(p netip.Prefix) netip.Prefix {
	const mappedBits = 96
	if p = p.Masked(); p.Addr().Is4In6() {
		return netip.PrefixFrom(p.Addr().Unmap(), p.Bits()-mappedBits)
	}
	return p
}
