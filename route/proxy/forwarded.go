package proxy

import (
	"iter"
	"net"
	"net/http"
	"strings"
)

// A trustedHeader shows a request's headers with our forwarding headers in
// place of the client's. Matches, filters and auth servers see it, so none of
// them can be told a false address or scheme.
type trustedHeader struct {
	client http.Header
	values [len(forwardingNames)]string // empty if not known
}

var forwardingNames = [...]string{"X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"}

func newTrustedHeader(r *http.Request, scheme string) trustedHeader {
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	return trustedHeader{r.Header, [...]string{address, r.Host, scheme}}
}

func (h *trustedHeader) Line(name string, i int) (string, bool) {
	if !isForwarding(name) {
		if lines := h.client[name]; i < len(lines) {
			return lines[i], true
		}
		return "", false
	}
	for j, ours := range forwardingNames {
		if name == ours && i == 0 {
			return h.values[j], h.values[j] != ""
		}
	}
	return "", false
}

func (h *trustedHeader) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for name, lines := range h.client {
			for _, line := range lines {
				if !isForwarding(name) && !yield(name, line) {
					return
				}
			}
		}
		for i, value := range h.values {
			if value != "" && !yield(forwardingNames[i], value) {
				return
			}
		}
	}
}

// apply makes a copy of the client's headers agree with h.
func (h *trustedHeader) apply(header http.Header) {
	for name := range header {
		if isForwarding(name) {
			delete(header, name)
		}
	}
	values := h.values
	for i, name := range forwardingNames {
		if values[i] != "" {
			header[name] = values[i : i+1 : i+1]
		}
	}
}

// isForwarding reports whether a backend may believe that a proxy set the header.
func isForwarding(name string) bool {
	const prefix = "X-Forwarded-"
	name = hyphenate(name)
	return strings.EqualFold(name[:min(len(name), len(prefix))], prefix) ||
		strings.EqualFold(name, "Forwarded") || strings.EqualFold(name, "X-Real-Ip")
}

// hyphenate returns a header's name as CGI and its heirs read it.
func hyphenate(name string) string { return strings.ReplaceAll(name, "_", "-") }
