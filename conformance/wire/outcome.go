package wire

// This file sums up the probes of a query in the words of route.Outcome. Where
// that says "all traffic", here it is all probes.

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/routekit/routekit/conformance"
	"github.com/routekit/routekit/conformance/internal/expect"
	"github.com/routekit/routekit/route"
)

const grpcUnavailable = 14

// share names the part of a split that r belongs to.
func (r *result) share() string {
	switch {
	case r.backend != "":
		return r.backend
	case r.status == 0, r.status >= 500, r.grpcStatus != nil && *r.grpcStatus == grpcUnavailable:
		return expect.Invalid
	}
	return expect.Answered
}

// sameAnswer reports whether the gateway itself gave both probes one status, or
// refused both.
func sameAnswer(a, b result) bool {
	if a.backend != "" || b.backend != "" || (a.grpcStatus == nil) != (b.grpcStatus == nil) {
		return false
	}
	return a.status == b.status && (a.grpcStatus == nil || *a.grpcStatus == *b.grpcStatus)
}

// outcomeOf says where the probes went.
func outcomeOf(results []result) *route.Outcome {
	o, first := new(route.Outcome), results[0]
	if !slices.ContainsFunc(results, func(r result) bool { return !sameAnswer(first, r) }) {
		if o.GRPCStatus = first.grpcStatus; o.GRPCStatus == nil {
			o.Status = first.status
		}
		o.Refused = first.status == 0
		return o
	}
	counts := map[string]int{}
	for _, r := range results {
		counts[r.share()]++
	}
	if o.Split = percents(counts, len(results)); len(counts) == 1 {
		o.Backend = first.backend
	}
	return o
}

func percents(counts map[string]int, total int) map[string]float64 {
	shares := map[string]float64{}
	for name, n := range counts {
		shares[name] = 100 * float64(n) / float64(total)
	}
	return shares
}

func (t *trial) reply(results []result, o *route.Outcome) conformance.Reply {
	if t.lacksCertificate.Load() && o.Backend == "" {
		return conformance.Reply{Unsupported: "no echo server has a certificate that the system's authorities signed"}
	}
	return conformance.Reply{Outcome: o, Observed: len(results)}
}

// addMessages adds the request as a backend got it, its copies, and the response.
func (t *trial) addMessages(o *route.Outcome, sent *request, results []result, via string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if via == "" {
		via = busiest(o.Split)
	}
	copies, forwarded := map[string]int{}, 0
	for _, r := range results {
		arrivals := t.arrivals[r.probe]
		original := slices.IndexFunc(arrivals, func(a arrival) bool { return a.backend == r.backend })
		if original >= 0 {
			forwarded++
		} else if r.backend != "" {
			return fmt.Errorf("the response names %s, which never got the request", r.backend)
		}
		for i, a := range arrivals {
			switch {
			case a.exposed:
				return fmt.Errorf("%s got the request in plain text, although a BackendTLSPolicy targets it", a.backend)
			case i != original:
				copies[a.backend]++
			case a.backend == via && o.Forwarded == nil:
				o.Forwarded, o.Response = sent.forwarded(a), sent.response(r)
			}
		}
	}
	if o.Split == nil {
		o.Response = sent.response(results[0])
	}
	if forwarded == 0 { // then any copy is a fault, and must still show
		forwarded = len(results)
	}
	if t.sample.Mirrors && len(copies) > 0 {
		o.Mirrors = percents(copies, forwarded)
	}
	return nil
}

// busiest returns the backend with the largest share.
func busiest(split map[string]float64) (backend string) {
	for _, name := range slices.Sorted(maps.Keys(split)) {
		if name != expect.Invalid && name != expect.Answered && split[name] > split[backend] {
			backend = name
		}
	}
	return backend
}

// forwarded leaves out the headers that the query did not ask for and that
// only serve to carry it.
func (r *request) forwarded(a arrival) *route.Forwarded {
	omit := []string{probeHeader}
	for _, name := range []string{"Content-Length", "Te"} {
		if r.header[name] == nil {
			omit = append(omit, name)
		}
	}
	return &route.Forwarded{Host: a.host, URI: a.target, Headers: lowerCased(a.header, omit)}
}

// response leaves out what the echo server or any HTTP server would have said.
func (r *request) response(got result) *route.Response {
	omit := []string{backendHeader, "Date", "Connection", "Content-Length"}
	if r.IsGRPC() {
		omit, got.body = append(omit, "Content-Type", "Grpc-Status", "Grpc-Message"), ""
	}
	headers := lowerCased(got.header, omit)
	if headers == nil && got.body == "" {
		return nil
	}
	return &route.Response{Headers: headers, Body: got.body}
}

func lowerCased(h http.Header, omit []string) (lines map[string][]string) {
	for name, values := range h {
		if slices.Contains(omit, name) {
			continue
		}
		if lines == nil {
			lines = map[string][]string{}
		}
		lines[strings.ToLower(name)] = values
	}
	return lines
}
