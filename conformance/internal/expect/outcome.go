package expect

import (
	"cmp"
	"maps"
	"slices"

	"github.com/routekit/routekit/conformance/internal/strictyaml"
	"github.com/routekit/routekit/route"
)

// Outcome reads what is expected of a request or a connection.
func Outcome(v strictyaml.Value) Checks[*route.Outcome] {
	type O = *route.Outcome
	forwarded := func(o O) *route.Forwarded { return cmp.Or(o.Forwarded, &route.Forwarded{}) }
	response := func(o O) *route.Response { return cmp.Or(o.Response, &route.Response{}) }
	cs := new(Checks[O])
	v.Struct(strictyaml.Fields{
		"listener":   field(cs, "listener", text, func(o O) string { return o.Listener }),
		"route":      field(cs, "route", text, func(o O) string { return o.Route }),
		"rule":       field(cs, "rule", index, func(o O) *int { return o.Rule }),
		"split":      field(cs, "split", shares, func(o O) map[string]float64 { return o.Split }),
		"backend":    field(cs, "backend", text, func(o O) string { return o.Backend }),
		"mirrors":    field(cs, "mirrors", shares, func(o O) map[string]float64 { return o.Mirrors }),
		"status":     field(cs, "status", number, func(o O) int { return o.Status }),
		"grpcStatus": field(cs, "grpcStatus", index, func(o O) *int { return o.GRPCStatus }),
		"refused":    field(cs, "refused", truth, func(o O) bool { return o.Refused }),
		"assumed":    field(cs, "assumed", set, func(o O) []string { return o.Assumed }),
		"forwarded": nested(strictyaml.Fields{
			"host":    field(cs, "forwarded.host", text, func(o O) string { return forwarded(o).Host }),
			"uri":     field(cs, "forwarded.uri", text, func(o O) string { return forwarded(o).URI }),
			"headers": headers(cs, "forwarded.headers", func(o O) map[string][]string { return forwarded(o).Headers }),
		}),
		"response": nested(strictyaml.Fields{
			"body":    field(cs, "response.body", text, func(o O) string { return response(o).Body }),
			"headers": headers(cs, "response.headers", func(o O) map[string][]string { return response(o).Headers }),
		}),
	})
	return *cs
}

// nested returns the reader of a struct. Null stands for null in each of its fields.
func nested(fields strictyaml.Fields) func(strictyaml.Value) {
	return func(v strictyaml.Value) {
		if v.IsNull() {
			for _, name := range slices.Sorted(maps.Keys(fields)) {
				fields[name](v)
			}
		}
		v.Struct(fields)
	}
}

// A Name is what DNS says of a hostname.
type Name struct {
	Records map[string][]string
	TTL     int
}

// DNS reads what is expected of a hostname.
func DNS(v strictyaml.Value) Checks[Name] {
	cs := new(Checks[Name])
	v.Struct(strictyaml.Fields{
		"records": field(cs, "records", mapping(set), func(n Name) map[string][]string { return n.Records }),
		"ttl":     field(cs, "ttl", number, func(n Name) int { return n.TTL }),
	})
	return *cs
}
