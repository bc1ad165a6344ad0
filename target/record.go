package target

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strings"
)

// A DNSRecord is the targets of one name and type. Its JSON, Reasons aside,
// is an endpoint of external-dns.
type DNSRecord struct {
	Name          string        `json:"dnsName"`
	Type          string        `json:"recordType"`          // "A", "AAAA" or "CNAME"
	Targets       []string      `json:"targets"`             // sorted
	TTL           int           `json:"recordTTL,omitempty"` // in seconds; 0 leaves it to the provider
	SetIdentifier string        `json:"setIdentifier,omitempty"`
	Properties    []DNSProperty `json:"providerSpecific,omitempty"` // sorted by name
	Reasons       []DNSReason   `json:"reasons,omitempty"`          // oldest route first
}

// A DNSProperty is a setting for one DNS provider, such as "aws/weight".
type DNSProperty struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A DNSReason says how one route, through one parent, added to a record.
type DNSReason struct {
	Route    string      `json:"route"`              // "Kind/namespace/name"
	Parent   string      `json:"parent"`             // the Gateway or ListenerSet, likewise
	Strategy DNSStrategy `json:"strategy,omitempty"` // empty when the operator forces targets
	Source   DNSSource   `json:"source"`
}

type recordKey struct{ name, typ, setIdentifier string }

func (a recordKey) compare(b recordKey) int {
	return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.typ, b.typ), cmp.Compare(a.setIdentifier, b.setIdentifier))
}

// A draft is a record that later routes may still add to.
type draft struct {
	recordSettings
	routes  []DNSObject // one for each reason
	reasons []DNSReason
	targets map[string]bool
}

func recordType(target string) string {
	switch addr, err := netip.ParseAddr(target); {
	case err != nil:
		return "CNAME"
	case addr.Is4():
		return "A"
	}
	return "AAAA"
}

// add gives name one more target, on behalf of route.
func (z *zone) add(name, target string, route DNSObject, s recordSettings, reason DNSReason) {
	key := recordKey{name, recordType(target), s.setIdentifier}
	d := z.records[key]
	if d == nil {
		d = &draft{targets: map[string]bool{}}
		d.properties = map[string]DNSProperty{}
		z.records[key] = d
	}
	if key.typ == "CNAME" && len(d.targets) > 0 && !d.targets[target] {
		z.warn(route, "the CNAME from %s to %s is dropped: a name has only one, and it keeps the first of %s", name, target, d.routes[0])
		return
	}
	d.targets[target] = true
	if n := len(d.reasons); n == 0 || d.reasons[n-1] != reason {
		d.routes, d.reasons = append(d.routes, route), append(d.reasons, reason)
		z.adopt(d, name, route, s)
	}
}

// adopt fills in the settings that older routes of the same namespace left open.
func (z *zone) adopt(d *draft, name string, route DNSObject, s recordSettings) {
	own := route.Namespace == d.routes[0].Namespace
	if own {
		d.ttl = cmp.Or(d.ttl, s.ttl)
	}
	if s.ttl != 0 && s.ttl != d.ttl {
		z.warn(route, "a ttl of %d is ignored for %s: %s came first", s.ttl, name, d.routes[0])
	}
	for _, short := range slices.Sorted(maps.Keys(s.properties)) {
		p := s.properties[short]
		if kept, ok := d.properties[short]; !ok && own {
			d.properties[short] = p
		} else if kept.Value != p.Value {
			z.warn(route, "%q is ignored for %s: %s came first", short+": "+p.Value, name, d.routes[0])
		}
	}
}

// finish returns the records, less the CNAMEs of names that have addresses.
func (z *zone) finish() []DNSRecord {
	var records []DNSRecord
	addressed := map[string]bool{}
	for _, key := range slices.SortedFunc(maps.Keys(z.records), recordKey.compare) {
		d := z.records[key]
		targets := slices.Sorted(maps.Keys(d.targets))
		if key.typ != "CNAME" { // A and AAAA sort first
			addressed[key.name] = true
		} else if addressed[key.name] {
			for _, route := range d.routes {
				z.warn(route, "the CNAME from %s to %s is dropped: that name also has addresses", key.name, targets[0])
			}
			continue
		}
		records = append(records, DNSRecord{
			Name: key.name, Type: key.typ, SetIdentifier: key.setIdentifier,
			Targets: targets, TTL: d.ttl, Reasons: d.reasons,
			Properties: slices.SortedFunc(maps.Values(d.properties), func(a, b DNSProperty) int {
				return strings.Compare(a.Name, b.Name)
			}),
		})
	}
	return records
}
