package proxy

import (
	"net"
	"net/netip"
	"syscall"
)

// A UDP socket that is bound to every address must ask the kernel where each
// datagram was sent, to match on that and to reply from there.

// askForDestinations reports whether conn will now deliver that information.
func askForDestinations(conn *net.UDPConn) bool {
	raw, err := conn.SyscallConn()
	if err != nil {
		return false
	}
	var ok bool
	err = raw.Control(func(fd uintptr) {
		ok = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_IPV6, syscall.IPV6_RECVPKTINFO, 1) == nil ||
			syscall.SetsockoptInt(int(fd), syscall.IPPROTO_IP, syscall.IP_PKTINFO, 1) == nil
	})
	return ok && err == nil
}

// readDestination returns the destination in a datagram's control messages, and
// edits them so that a reply sent with them comes from that address.
func readDestination(control []byte) (netip.Addr, bool) {
	messages, err := syscall.ParseSocketControlMessage(control)
	if err != nil || len(messages) != 1 {
		return netip.Addr{}, false
	}
	// Clearing the interface index leaves the way back to the routing table.
	switch h, data := messages[0].Header, messages[0].Data; {
	case h.Level == syscall.IPPROTO_IPV6 && h.Type == syscall.IPV6_PKTINFO && len(data) >= syscall.SizeofInet6Pktinfo:
		clear(data[16:20]) // in6_pktinfo: destination, interface
		return netip.AddrFromSlice(data[:16])
	case h.Level == syscall.IPPROTO_IP && h.Type == syscall.IP_PKTINFO && len(data) >= syscall.SizeofInet4Pktinfo:
		clear(data[:4]) // in_pktinfo: interface, local address, destination
		return netip.AddrFromSlice(data[8:12])
	}
	return netip.Addr{}, false
}
