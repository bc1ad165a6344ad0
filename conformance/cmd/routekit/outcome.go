package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/routekit/routekit/route"
)

// A fact is one line of what an outcome means for the client or the backend.
type fact struct{ label, value string }

const requestHeader = "header"

func factsOf(o *route.Outcome) (facts []fact) {
	add := func(label, format string, args ...any) {
		facts = append(facts, fact{label, fmt.Sprintf(format, args...)})
	}
	addHeaders := func(label string, header map[string][]string) {
		for _, name := range slices.Sorted(maps.Keys(header)) {
			add(label, "%s: %s", name, strings.Join(header[name], ","))
		}
	}
	if answer := answerOf(o); answer != "" {
		add("answer", "%s", answer)
	}
	for _, name := range heaviestFirst(o.Split) {
		switch {
		case len(o.Split) > 1:
			add("backend", "%s %s", name, percent(o.Split[name]))
		case name != "invalid":
			add("backend", "%s", name)
		}
	}
	if f := o.Forwarded; f != nil {
		add("sent as", "%s%s", f.Host, f.URI)
		addHeaders(requestHeader, f.Headers)
	}
	for _, name := range heaviestFirst(o.Mirrors) {
		add("mirror", "%s %s", name, percent(o.Mirrors[name]))
	}
	if r := o.Response; r != nil {
		addHeaders("response", r.Headers)
		if r.Body != "" {
			add("body", "%q", r.Body)
		}
	}
	return facts
}

var grpcCodes = map[int]string{2: "UNKNOWN", 7: "PERMISSION_DENIED", 12: "UNIMPLEMENTED", 13: "INTERNAL", 14: "UNAVAILABLE", 16: "UNAUTHENTICATED"}

// answerOf returns what the gateway itself says, if anything.
func answerOf(o *route.Outcome) string {
	switch {
	case o.Refused:
		return "refused"
	case o.GRPCStatus != nil:
		return strings.TrimSpace(fmt.Sprintf("gRPC status %d %s", *o.GRPCStatus, grpcCodes[*o.GRPCStatus]))
	case o.Status != 0:
		return strings.TrimSpace(fmt.Sprintf("%d %s", o.Status, http.StatusText(o.Status)))
	}
	return ""
}

func heaviestFirst(shares map[string]float64) []string {
	return slices.SortedFunc(maps.Keys(shares), func(a, b string) int {
		return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b))
	})
}

func percent(share float64) string {
	if rounded := math.Round(share*100) / 100; rounded > 0 {
		share = rounded
	}
	return strconv.FormatFloat(share, 'g', 4, 64) + "%"
}
