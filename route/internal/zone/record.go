package zone

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

type recordKey struct{ name, typ, setIdentifier string }

func (a recordKey) compare(b recordKey) int {
	return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.typ, b.typ), cmp.Compare(a.setIdentifier, b.setIdentifier))
}

// A draft is a record that later routes may still add to.
type draft struct {
	ttl        int
	properties map[string]target.DNSProperty
	targets    map[string]bool
	reasons    []target.DNSReason
	routes     []api.Object // one for each reason
	owned      bool         // one of them is of the namespace that owns the name
}

// add gives name one more target, on behalf of route.
func (z *Zone) add(name, to string, route api.Object, s settings, reason target.DNSReason) {
	key := recordKey{name, recordType(to), s.setIdentifier}
	owner := z.owns(route, name)
	if d := z.records[key]; d != nil && key.typ == "CNAME" && owner && !d.owned && !d.targets[to] {
		z.evict(key, key.typ)
	}
	d := z.records[key]
	switch {
	case d == nil:
		d = &draft{properties: map[string]target.DNSProperty{}, targets: map[string]bool{}}
		z.records[key] = d
	case d.targets[to]:
	case key.typ == "CNAME":
		z.warn(route, "the CNAME from %s to %s is dropped: a name has only one, and it keeps the first of %s", name, to, d.routes[0].Key())
		return
	case len(d.targets) == maxTargets:
		z.warn(route, "some of its targets are dropped for %s: a record takes at most %d", name, maxTargets)
		return
	}
	d.targets[to], d.owned = true, d.owned || owner
	if n := len(d.reasons); n == 0 || d.reasons[n-1] != reason {
		d.routes, d.reasons = append(d.routes, route), append(d.reasons, reason)
		z.adopt(d, name, route, s)
	}
}

// adopt fills in the settings that older routes of the same namespace left open.
func (z *Zone) adopt(d *draft, name string, route api.Object, s settings) {
	first := d.routes[0].Key()
	own := route.Key().Namespace == first.Namespace
	if own {
		d.ttl = cmp.Or(d.ttl, s.ttl)
	}
	if s.ttl != 0 && s.ttl != d.ttl {
		z.warn(route, "a ttl of %d is ignored for %s: %s came first", s.ttl, name, first)
	}
	for _, short := range slices.Sorted(maps.Keys(s.properties)) {
		p := s.properties[short]
		switch kept, ok := d.properties[short]; {
		case ok && kept.Value == p.Value:
		case ok || !own:
			z.warn(route, "%q is ignored for %s: %s came first", short+": "+p.Value, name, first)
		case len(d.properties) == maxProperties:
			z.warn(route, "some of its provider annotations are ignored for %s: a record takes at most %d", name, maxProperties)
		default:
			d.properties[short] = p
		}
	}
}

func (z *Zone) sortedKeys() []recordKey {
	return slices.SortedFunc(maps.Keys(z.records), recordKey.compare)
}

// yields reports whether key is a CNAME that gives way to addresses, or with
// ownerOnly to addresses that the name's owner asks for. As in external-dns,
// only those with the same set identifier count.
func (z *Zone) yields(key recordKey, ownerOnly bool) bool {
	has := func(typ string) bool {
		d := z.records[recordKey{key.name, typ, key.setIdentifier}]
		return d != nil && (d.owned || !ownerOnly)
	}
	return key.typ == "CNAME" && (has("A") || has("AAAA"))
}

// Records returns the records by name, type and set identifier, and a warning
// for all that had no effect. No route may be added afterwards.
func (z *Zone) Records() ([]target.DNSRecord, api.Problems) {
	z.evictGuests()
	z.warnOfUnadmitted()
	records := make([]target.DNSRecord, 0, len(z.records))
	for _, key := range z.sortedKeys() {
		d := z.records[key]
		targets := slices.Sorted(maps.Keys(d.targets))
		if z.yields(key, false) {
			for _, route := range d.routes {
				z.warn(route, "the CNAME from %s to %s is dropped: that name also has addresses", key.name, targets[0])
			}
			continue
		}
		records = append(records, target.DNSRecord{
			Name: key.name, Type: key.typ, SetIdentifier: key.setIdentifier,
			Targets: targets, TTL: d.ttl, Reasons: d.reasons,
			Properties: slices.SortedFunc(maps.Values(d.properties), func(a, b target.DNSProperty) int {
				return strings.Compare(a.Name, b.Name)
			}),
		})
	}
	return records, z.warnings
}
