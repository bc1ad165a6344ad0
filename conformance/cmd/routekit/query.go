package main

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/routekit/routekit/conformance"
)

// describeQuery is a query in one line, with all that may decide where it goes.
func describeQuery(q conformance.Query) string {
	s := q.String()
	add := func(label, value string) {
		if value != "" {
			s += ", " + label + " " + value
		}
	}
	if r := q.Request; r != nil {
		for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
			for _, line := range r.Headers[name] {
				add(name+":", cmp.Or(line, `""`))
			}
		}
		add("from", r.Source)
		add("SNI", r.SNI)
		if r.Port != 0 {
			add("on port", strconv.Itoa(r.Port))
		}
		add("via", r.Via)
	}
	if c := q.Connection; c != nil {
		add("from", c.Source)
		add("to", c.Destination)
		add("SNI", c.SNI)
	}
	return s
}
