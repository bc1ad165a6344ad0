package target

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
