package analyze

// Two outcomes differ only if a client or a backend could notice. That another rule
// took the request is no difference. This file names the fields that do differ.

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/routekit/routekit/route"
)

// differences names the fields of two outcomes that a client or a backend can
// tell apart, as their JSON does.
func differences(a, b *route.Outcome) (fields []string) {
	note := func(field string, same bool) {
		if !same {
			fields = append(fields, field)
		}
	}
	note("status", a.Status == b.Status)
	note("grpcStatus", a.GRPCStatus == b.GRPCStatus || a.GRPCStatus != nil && b.GRPCStatus != nil && *a.GRPCStatus == *b.GRPCStatus)
	note("refused", a.Refused == b.Refused)
	note("backend", a.Backend == b.Backend)
	note("split", sameShares(a.Split, b.Split))
	note("mirrors", sameShares(a.Mirrors, b.Mirrors))

	if f, g := a.Forwarded, b.Forwarded; f == nil || g == nil {
		note("forwarded", f == g)
	} else {
		note("forwarded.host", f.Host == g.Host)
		note("forwarded.uri", f.URI == g.URI)
		fields = append(fields, headerDifferences("forwarded.headers.", f.Headers, g.Headers)...)
	}
	var empty route.Response
	r, s := cmp.Or(a.Response, &empty), cmp.Or(b.Response, &empty)
	note("response.body", r.Body == s.Body)
	return append(fields, headerDifferences("response.headers.", r.Headers, s.Headers)...)
}

func sameShares(a, b map[string]float64) bool {
	const rounding = 1e-9
	return maps.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) < rounding })
}

func headerDifferences(prefix string, a, b map[string][]string) (fields []string) {
	for name, values := range a {
		if !slices.Equal(values, b[name]) {
			fields = append(fields, prefix+name)
		}
	}
	for name := range b {
		if a[name] == nil {
			fields = append(fields, prefix+name)
		}
	}
	slices.Sort(fields)
	return fields
}
