//go:build !linux

package proxy

import "net"

// Outside Linux, whatever was written may have arrived.
func unacknowledged(net.Conn) int64 { return 0 }
