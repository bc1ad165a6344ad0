//go:build !linux

package proxy

import (
	"net"
	"net/netip"
)

// Outside Linux, a datagram's destination is the address its socket is bound to.

func askForDestinations(*net.UDPConn) bool { return false }

func readDestination([]byte) (netip.Addr, bool) { return netip.Addr{}, false }
