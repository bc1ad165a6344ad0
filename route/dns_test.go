package route_test

import (
	"encoding/json"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/target"
)

func dnsTable(t testing.TB) *route.Table {
	objects, err := route.Load("testdata/dns.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return route.Compile(objects, route.AssumeMissing())
}

func TestDNSOptions(t *testing.T) {
	const (
		db    = "db.example.com 192.0.2.1"
		dns   = "dns.example.com 192.0.2.1"
		rpc   = "rpc.example.com 192.0.2.1"
		shop  = "shop.example.com cdn.example.net"
		team  = "team.example.org set.example.net"
		vault = "vault.example.com 192.0.2.1"
		wiki  = "wiki.example.com 2001:db8::2"
	)
	tests := []struct {
		name    string
		options route.DNSOptions
		want    []string
	}{
		{"all five kinds, and a ListenerSet", route.DNSOptions{}, []string{db, dns, rpc, shop, team, vault, wiki}},
		{"by namespace", route.DNSOptions{Routes: route.DNSSelector{Namespace: "team"}}, []string{team}},
		{"by name", route.DNSOptions{Routes: route.DNSSelector{Name: "db"}}, []string{db}},
		{"by label", route.DNSOptions{Routes: route.DNSSelector{Labels: "tier in (web, api), !draft"}}, []string{shop}},
		{"by unequal label", route.DNSOptions{Routes: route.DNSSelector{Labels: "tier,tier!=web"}}, []string{rpc}},
		{"by annotation", route.DNSOptions{Routes: route.DNSSelector{Annotations: "external-dns.kubernetes.io/ttl==soon"}}, []string{wiki}},
		{"by Gateway", route.DNSOptions{Gateways: route.DNSSelector{Labels: "zone=inner"}}, []string{wiki}},
		{"forced strategy", route.DNSOptions{Strategy: target.GatewayOnly, Routes: route.DNSSelector{Name: "shop"}}, []string{"shop.example.com 192.0.2.1"}},
		{"forced targets", route.DNSOptions{Targets: []string{"203.0.113.9"}, Routes: route.DNSSelector{Name: "shop"}}, []string{"shop.example.com 203.0.113.9"}},
		{"stored status, for parents still named", route.DNSOptions{UseStatus: true}, []string{"guest.example.com 192.0.2.1"}},
	}
	table := dnsTable(t)
	for _, tt := range tests {
		result, err := table.DNS(tt.options)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, r := range result.Records {
			got = append(got, r.Name+" "+strings.Join(r.Targets, ","))
		}
		if fmt.Sprint(got) != fmt.Sprint(tt.want) {
			t.Errorf("%s:\n got %q\nwant %q", tt.name, got, tt.want)
		}
	}
}

func TestDNSWarningHasItsPlace(t *testing.T) {
	result, err := dnsTable(t).DNS(route.DNSOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if got := result.Warnings.Error(); len(result.Warnings) != 1 || result.Warnings[0].Line == 0 ||
		!strings.Contains(got, "dns.yaml:") || !strings.Contains(got, `HTTPRoute/infra/wiki: ttl "soon"`) {
		t.Errorf("warnings: %s", got)
	}
}

func TestDNSRefusesBadOptions(t *testing.T) {
	options := []route.DNSOptions{
		{Strategy: "both"}, {Targets: []string{"192.0.2.0/24"}}, {Targets: []string{""}}, {Gateways: route.DNSSelector{Annotations: "=x"}},
	}
	for _, selector := range []string{"a,", ",a", "a b", "a in b", "a in (b", "!a=b", "a=b=c", "a>1"} {
		options = append(options, route.DNSOptions{Routes: route.DNSSelector{Labels: selector}})
	}
	table := dnsTable(t)
	for _, o := range options {
		if _, err := table.DNS(o); err == nil {
			t.Errorf("DNS accepts %+v", o)
		}
	}
}

func FuzzDNSSelector(f *testing.F) {
	f.Add("tier in (web, api), !draft")
	f.Add("a/b.c=,d!=e,f notin ()")
	table := dnsTable(f)
	f.Fuzz(func(t *testing.T, selector string) {
		// One more requirement, which nothing meets, must not be lost.
		result, err := table.DNS(route.DNSOptions{Routes: route.DNSSelector{Labels: selector + ",absent"}})
		if err == nil && len(result.Records) > 0 {
			t.Errorf("%q selects %v", selector, result.Records)
		}
	})
}

func TestDNSEndpointsFitTheirCRD(t *testing.T) {
	var result route.DNS
	for _, name := range []string{strings.Repeat("a.", 126) + "a", strings.Repeat("a.", 126) + "b"} {
		for range 1001 {
			result.Records = append(result.Records, target.DNSRecord{Reasons: []target.DNSReason{{Route: "HTTPRoute/ns/" + name}}})
		}
	}
	names := map[string]bool{}
	for _, e := range result.Endpoints() {
		names[e.Metadata.Name] = true
		if len(e.Metadata.Name) > 253 || strings.Contains(e.Metadata.Name, ".-") || len(e.Spec.Endpoints) > 1000 {
			t.Errorf("%s has %d endpoints", e.Metadata.Name, len(e.Spec.Endpoints))
		}
	}
	if len(names) != 4 {
		t.Errorf("%d distinct objects, want 4", len(names))
	}
}

func TestDNSEndpointsKeepAnAddedRecord(t *testing.T) {
	dns := route.DNS{Records: []target.DNSRecord{{Name: "a.test", Type: "A", Targets: []string{"192.0.2.1"}}}}
	if e := dns.Endpoints(); len(e) != 1 || e[0].Metadata.Name != "routekit-dns" || len(e[0].Spec.Endpoints) != 1 {
		t.Errorf("the endpoints are %+v", e)
	}
}

func ExampleTable_DNS() {
	objects, err := route.Load("testdata/dns.yaml")
	if err != nil {
		log.Fatal(err)
	}
	table := route.Compile(objects, route.AssumeMissing())

	dns, err := table.DNS(route.DNSOptions{Routes: route.DNSSelector{Labels: "tier=web"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, endpoint := range dns.Endpoints() {
		data, err := json.MarshalIndent(endpoint, "", "  ")
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s\n", data)
	}
	// Output:
	// {
	//   "apiVersion": "externaldns.k8s.io/v1alpha1",
	//   "kind": "DNSEndpoint",
	//   "metadata": {
	//     "name": "shop-httproute",
	//     "namespace": "infra"
	//   },
	//   "spec": {
	//     "endpoints": [
	//       {
	//         "dnsName": "shop.example.com",
	//         "recordType": "CNAME",
	//         "targets": [
	//           "cdn.example.net"
	//         ],
	//         "recordTTL": 300,
	//         "setIdentifier": "blue",
	//         "providerSpecific": [
	//           {
	//             "name": "aws/weight",
	//             "value": "90"
	//           }
	//         ]
	//       }
	//     ]
	//   }
	// }
}
