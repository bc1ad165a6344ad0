package route

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/routekit/routekit/match"
)

// forwarded returns the request of a decision as its backend gets it. The
// client's headers are cut down first, so that what a filter sets always arrives.
func forwarded(d *Decision, client match.Header) *Forwarded {
	header := endToEnd(client)
	d.RequestEdits.Apply(header)
	f := &Forwarded{Host: d.Request.Host, URI: d.Request.Path, Headers: lowerCased(header)}
	if d.Request.Query != "" {
		f.URI += "?" + d.Request.Query
	}
	return f
}

// notForwarded are the headers about one hop, and those that a proxy writes itself.
var notForwarded = []string{
	"Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization", "Proxy-Connection",
	"Te", "Trailer", "Transfer-Encoding", "Upgrade", "Forwarded", "X-Real-Ip",
}

// endToEnd returns those of a client's headers that a proxy passes on.
func endToEnd(client match.Header) http.Header {
	sent := http.Header{}
	if client != nil {
		for name, value := range client.All() {
			sent.Add(name, value)
		}
	}
	kept := maps.Clone(sent)
	maps.DeleteFunc(kept, func(name string, _ []string) bool {
		return slices.Contains(notForwarded, name) || strings.HasPrefix(name, "X-Forwarded-") ||
			httpguts.HeaderValuesContainsToken(sent["Connection"], name)
	})
	if httpguts.HeaderValuesContainsToken(sent["Te"], "trailers") {
		kept.Set("Te", "trailers")
	}
	if protocol := sent.Get("Upgrade"); protocol != "" && httpguts.HeaderValuesContainsToken(sent["Connection"], "Upgrade") {
		kept.Set("Connection", "Upgrade")
		kept.Set("Upgrade", protocol)
	}
	return kept
}
