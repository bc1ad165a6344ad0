package proxy

// Package net/http tidies the messages that it writes, in ways that HTTP allows
// and some peers do not accept. This file undoes that.

import (
	"io"
	"net/http"
	"strings"
)

// spellWebSocket gives the Sec-WebSocket headers the letter case of RFC 6455. It
// must be the last change to h, since [http.Header.Get] no longer finds them.
func spellWebSocket(h http.Header) {
	for name, lines := range h {
		if rest, ok := strings.CutPrefix(name, "Sec-Websocket-"); ok {
			delete(h, name)
			h["Sec-WebSocket-"+rest] = lines
		}
	}
}

// keepEmptyLength returns a request that has "Content-Length: 0" on the wire only if
// out has it among its headers. For a request without a body, net/http goes by
// the method alone. Over HTTP/2 it cannot be made to add the header.
func keepEmptyLength(out *http.Request) *http.Request {
	sent := out.Header["Content-Length"] != nil
	added := out.Method == http.MethodPost || out.Method == http.MethodPut || out.Method == http.MethodPatch
	if out.Body != nil || sent == added {
		return out
	}
	out = out.WithContext(out.Context())
	switch {
	case added: // a body of unknown length that is not sent in chunks gets neither header
		out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("")), nil }
		out.Body, _ = out.GetBody()
		out.TransferEncoding = []string{"identity"}
	case out.Method == http.MethodGet || out.Method == http.MethodHead: // only another spelling gets through
		out.Header = out.Header.Clone()
		out.Header["content-length"] = []string{"0"}
	default:
		out.Body, out.TransferEncoding = http.NoBody, []string{"identity"}
	}
	return out
}
