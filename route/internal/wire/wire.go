package wire

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/routekit/routekit/filter"
)

// EscapesRouting reports whether an Upgrade header asks for a protocol in which
// the client could send the backend further requests that no rule has seen.
func EscapesRouting(upgrade string) bool {
	for protocol := range strings.SplitSeq(upgrade, ",") {
		name, _, _ := strings.Cut(strings.TrimSpace(protocol), "/")
		switch strings.ToLower(name) {
		case "h2c", "h2", "http", "tls":
			return true
		}
	}
	return false
}

// EditRequest applies the filters' edits to a request's headers.
func EditRequest(h http.Header, edits filter.Edits) {
	edit(h, edits)
	if agents := h["User-Agent"]; len(agents) > 1 { // net/http would send only the first
		h.Set("User-Agent", strings.Join(agents, ","))
	}
}

// EditResponse applies the filters' edits to a response's headers.
func EditResponse(h http.Header, edits filter.Edits) { edit(h, edits) }

// edit makes all edits but those that would move the end of the message.
func edit(h http.Header, edits filter.Edits) {
	for i, e := range edits {
		if e.Op == filter.Remove || e.Name != "Content-Length" && e.Name != "Transfer-Encoding" {
			edits[i : i+1].Apply(h)
		}
	}
}

// Path returns an escaped path as a request line spells it.
func Path(path string) string {
	if strings.HasPrefix(path, "//") { // net/url cannot be made to leave such a path alone
		return Escape(path, func(c byte) bool { return endsTarget(c) || c > '~' || strings.IndexByte("\"#<>?\\^`{|}", c) >= 0 })
	}
	return Escape(path, func(c byte) bool { return endsTarget(c) || c == '#' || c == '?' })
}

// Query returns an escaped query as a request line spells it.
func Query(query string) string { return Escape(query, endsTarget) }

// endsTarget reports whether a byte would cut a request line short.
// HTTP/2 lets a space through.
func endsTarget(c byte) bool { return c <= ' ' || c == 0x7f }

// Escape percent-encodes the unsafe bytes of s.
func Escape(s string, unsafe func(byte) bool) string {
	var escaped []byte
	done := 0
	for i := range len(s) {
		if unsafe(s[i]) {
			escaped = fmt.Appendf(escaped, "%s%%%02X", s[done:i], s[i])
			done = i + 1
		}
	}
	if escaped == nil {
		return s
	}
	return string(escaped) + s[done:]
}
