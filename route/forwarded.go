package route

import (
	"maps"
	"net/http"
	"slices"

	"golang.org/x/net/http/httpguts"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/internal/wire"
)

// forwarded returns the request of a decision as its backend gets it. The
// client's headers are cut down first, so that what a filter sets always arrives.
func forwarded(d *Decision, client match.Header) *Forwarded {
	header := endToEnd(client)
	wire.EditRequest(header, d.RequestEdits)
	return &Forwarded{Host: d.Request.Host, URI: d.Target(), Headers: lowerCased(header)}
}

// hopByHop are the headers about one connection.
var hopByHop = []string{
	"Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization", "Proxy-Connection",
	"Te", "Trailer", "Transfer-Encoding", "Upgrade",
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
		return slices.Contains(hopByHop, name) || IsForwardingHeader(name) ||
			httpguts.HeaderValuesContainsToken(sent["Connection"], name)
	})
	if httpguts.HeaderValuesContainsToken(sent["Te"], "trailers") {
		kept.Set("Te", "trailers")
	}
	protocol := sent.Get("Upgrade")
	if protocol != "" && !wire.EscapesRouting(protocol) && httpguts.HeaderValuesContainsToken(sent["Connection"], "Upgrade") {
		kept.Set("Connection", "Upgrade")
		kept.Set("Upgrade", protocol)
	}
	return kept
}
