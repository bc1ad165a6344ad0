package filter

import (
	"fmt"
	"net/netip"
	"strings"
)

// splitHost splits "host" or "host:port". It accepts only what keeps its
// meaning inside a URL: a name, or an IPv6 address, which keeps its brackets.
func splitHost(authority string) (host, port string, ok bool) {
	host = authority
	if i := strings.LastIndexByte(authority, ':'); i > strings.LastIndexByte(authority, ']') {
		host, port = authority[:i], authority[i+1:]
	}
	return host, port, isHostname(host) && strings.Trim(port, "0123456789") == ""
}

func isHostname(host string) bool {
	if inner, ok := strings.CutPrefix(host, "["); ok {
		inner, closed := strings.CutSuffix(inner, "]")
		ip, err := netip.ParseAddr(inner)
		return closed && err == nil && ip.Is6() && ip.Zone() == ""
	}
	for i := range len(host) {
		if !isUnreserved(host[i]) {
			return false
		}
	}
	return host != ""
}

func checkHost(authority string) error {
	if _, _, ok := splitHost(authority); !ok {
		return fmt.Errorf("%q is not a valid host", authority)
	}
	return nil
}

// checkHostname checks the optional hostname field of a redirect or rewrite.
func checkHostname(name string) error {
	if name != "" && !isHostname(name) {
		return fmt.Errorf("hostname: %q is not a valid host name", name)
	}
	return nil
}

// defaultPort returns the port that a URL with the given scheme leaves out.
func defaultPort(scheme string) int {
	switch scheme {
	case "http":
		return 80
	case "https":
		return 443
	}
	return 0
}

// escapePath escapes the bytes that RFC 3986 does not allow in a path.
func escapePath(s string) string {
	return escape(s, func(i int) bool { return inPath(s, i) })
}

// escapeQuery escapes the bytes that RFC 3986 does not allow in a query or a fragment.
func escapeQuery(s string) string {
	return escape(s, func(i int) bool { return s[i] == '?' || inPath(s, i) })
}

// escapeBreaks escapes as little as it can of a client's path or query: only
// spaces, control characters and the given delimiters.
func escapeBreaks(s, delimiters string) string {
	return escape(s, func(i int) bool { return s[i] > ' ' && s[i] != 0x7f && strings.IndexByte(delimiters, s[i]) < 0 })
}

// escape percent-encodes each byte of s at an index that keep rejects.
func escape(s string, keep func(i int) bool) string {
	const hex = "0123456789ABCDEF"
	var b []byte
	copied := 0
	for i := range len(s) {
		if !keep(i) {
			b = append(append(b, s[copied:i]...), '%', hex[s[i]>>4], hex[s[i]&15])
			copied = i + 1
		}
	}
	if copied == 0 {
		return s
	}
	return string(b) + s[copied:]
}

// inPath reports whether s[i] may stand in a path. A "%" must start an escape.
func inPath(s string, i int) bool {
	if s[i] == '%' {
		return i+2 < len(s) && isHex(s[i+1]) && isHex(s[i+2])
	}
	return isUnreserved(s[i]) || strings.IndexByte("/:@!$&'()*+,;=", s[i]) >= 0
}

func isUnreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' ||
		c == '-' || c == '.' || c == '_' || c == '~'
}

func isHex(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F'
}
