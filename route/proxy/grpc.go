package proxy

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/route/internal/wire"
)

const (
	grpcStatus  = "Grpc-Status"
	grpcMessage = "Grpc-Message"

	// maxGRPCMessage keeps a message, once escaped, within the 8 KiB that
	// clients allow for all trailers.
	maxGRPCMessage = 1 << 10
)

// isGRPCWeb reports the browsers' variant, which needs neither HTTP/2 nor trailers.
func isGRPCWeb(h http.Header) bool {
	return strings.HasPrefix(strings.ToLower(h.Get("Content-Type")), "application/grpc-web")
}

// answerGRPC sends an answer as a response that is nothing but its status.
func (x *exchange) answerGRPC(a *filter.Answer) {
	h := x.w.Header()
	h.Set("Content-Type", "application/grpc")
	if isGRPCWeb(x.r.Header) {
		h.Set("Content-Type", "application/grpc-web")
	}
	delete(h, "Content-Length")
	delete(h, "Content-Encoding")
	if x.GRPCStatus = h.Get(grpcStatus); x.GRPCStatus == "" { // an auth server may have chosen one
		x.setGRPCStatus("", a)
	}
	x.w.WriteHeader(http.StatusOK)
}

// setGRPCStatus puts an answer in the headers or, with [http.TrailerPrefix], the trailers.
func (x *exchange) setGRPCStatus(prefix string, a *filter.Answer) {
	x.GRPCStatus = strconv.Itoa(a.GRPCStatus())
	message := cmp.Or(a.Body, http.StatusText(a.Status))
	message = strings.TrimSpace(strings.ToValidUTF8(message[:min(len(message), maxGRPCMessage)], ""))
	h := x.w.Header()
	h[prefix+grpcStatus] = []string{x.GRPCStatus}
	h[prefix+grpcMessage] = []string{wire.Escape(message, func(c byte) bool { return c < ' ' || c > '~' || c == '%' })}
}
