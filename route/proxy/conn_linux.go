package proxy

import (
	"net"
	"syscall"
	"unsafe"
)

// unacknowledged returns how many of the bytes written to conn its peer is known
// not to have confirmed.
func unacknowledged(conn net.Conn) int64 {
	socket, ok := conn.(syscall.Conn)
	if !ok {
		return 0
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return 0
	}
	var n int32 // stays zero if a call fails
	_ = raw.Control(func(fd uintptr) {
		_, _, _ = syscall.Syscall(syscall.SYS_IOCTL, fd, syscall.TIOCOUTQ, uintptr(unsafe.Pointer(&n))) // SIOCOUTQ in tcp(7)
	})
	return int64(n)
}
