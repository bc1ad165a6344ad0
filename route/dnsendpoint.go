package route

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

// A DNSEndpoint is the object from which external-dns, run with --source=crd,
// publishes records.
type DNSEndpoint struct {
	APIVersion string         `json:"apiVersion"`
	Kind       string         `json:"kind"`
	Metadata   api.ObjectMeta `json:"metadata"`
	Spec       struct {
		Endpoints []target.DNSRecord `json:"endpoints"` // without their reasons
	} `json:"spec"`
}

// maxDNSEndpointRecords is the limit in external-dns's CRD.
const maxDNSEndpointRecords = 1000

// Endpoints returns the records as one object for each route, such as
// "shop-httproute" in the route's namespace. A record that routes share goes
// with the oldest of them, and one without a reason into "routekit-dns".
func (d *DNS) Endpoints() []DNSEndpoint {
	if d == nil {
		return nil
	}
	byRoute := map[string][]target.DNSRecord{}
	for _, r := range d.Records {
		route := "DNS//routekit" // for a record that the caller added
		if len(r.Reasons) > 0 {
			route = r.Reasons[0].Route
		}
		r.Reasons = nil
		byRoute[route] = append(byRoute[route], r)
	}
	var endpoints []DNSEndpoint
	for _, route := range slices.Sorted(maps.Keys(byRoute)) {
		kind, rest, _ := strings.Cut(route, "/")
		namespace, name, _ := strings.Cut(rest, "/")
		for i, records := range slices.Collect(slices.Chunk(byRoute[route], maxDNSEndpointRecords)) {
			e := DNSEndpoint{APIVersion: "externaldns.k8s.io/v1alpha1", Kind: "DNSEndpoint"}
			e.Metadata.Namespace, e.Metadata.Name, e.Spec.Endpoints = namespace, dnsEndpointName(kind, name, i), records
			endpoints = append(endpoints, e)
		}
	}
	return endpoints
}

func dnsEndpointName(kind, route string, part int) string {
	const maxName = 253
	suffix := "-" + strings.ToLower(kind)
	if part > 0 {
		suffix += "-" + strconv.Itoa(part+1)
	}
	if len(route)+len(suffix) > maxName {
		sum := sha256.Sum256([]byte(route))
		suffix = fmt.Sprintf("-%x%s", sum[:8], suffix)
		route = strings.TrimRight(route[:maxName-len(suffix)], ".-")
	}
	return route + suffix
}
