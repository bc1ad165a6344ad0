package route_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// addresses reads fields of the form value@routability, in which either part may be missing.
func addresses(fields string) (list []api.Address) {
	for field := range strings.FieldsSeq(fields) {
		value, scope, _ := strings.Cut(field, "@")
		if list = append(list, api.Address{Value: value}); scope != "" {
			list[len(list)-1].Routability = &scope
		}
	}
	return list
}

func TestAddressRequests(t *testing.T) {
	const all, some, none = "True/AddressesAssigned True/Programmed", "False/PartiallyAssigned True/Programmed", "False/NotAssigned False/AddressNotAssigned"
	for _, tt := range []struct{ name, asked, offered, want, message string }{
		{"no request", "", "192.0.2.1 192.0.2.2@Cluster", all + " 192.0.2.1@ 192.0.2.2@Cluster", ""},
		{"no request and no offer", "", "", none, "no address yet"},
		{"an offer that nobody asked for", "192.0.2.2", "192.0.2.1 192.0.2.2", all + " 192.0.2.2@", ""},
		{"a loose request leaves others their address", "@ @Cluster 192.0.2.1", "192.0.2.1@Cluster 192.0.2.2@Cluster 192.0.2.3", all + " 192.0.2.1@Cluster 192.0.2.2@Cluster 192.0.2.3@", ""},
		{"one address meets one request", "@ @", "192.0.2.1 192.0.2.1", some + " 192.0.2.1@", "IPAddress"},
		{"one scope is missing", "@ @example.com/vpn", "192.0.2.1 192.0.2.2", some + " 192.0.2.1@", "example.com/vpn"},
		{"no scope stands in for another", "192.0.2.1@Cluster", "192.0.2.1@example.com/vpn", none, "192.0.2.1 with routability Cluster"},
		{"the sentinel", "@testing.x-k8s.io/sentinel", "192.0.2.1@testing.x-k8s.io/sentinel", all + " 192.0.2.1@testing.x-k8s.io/sentinel", ""},
		{"a reserved scope", "@testing.x-k8s.io/other", "192.0.2.1@testing.x-k8s.io/other", none, "testing.x-k8s.io/other"},
		{"another spelling", "2001:DB8:0::1", "2001:db8::1", all + " 2001:db8::1@", ""},
	} {
		gateway := edge(t, plainListener).(*api.Gateway)
		gateway.Spec.Addresses = addresses(tt.asked)
		status := route.Compile([]api.Object{gateway}, route.WithFeatures("GatewayAddressRoutability"),
			route.WithAddresses(func(*api.Gateway) ([]api.Address, error) { return addresses(tt.offered), nil })).Status(gateway.Key()).(*api.GatewayStatus)
		got := brief(status.Conditions, "AddressesAssigned") + " " + brief(status.Conditions, "Programmed")
		for _, a := range status.Addresses {
			got += fmt.Sprintf(" %s@%s", a.Value, *a.Routability)
		}
		if message := status.Conditions.Get("AddressesAssigned").Message; got != tt.want || !strings.Contains(message, tt.message) {
			t.Errorf("%s: got %s (%s), want %s (%s)", tt.name, got, message, tt.want, tt.message)
		}
	}
}

func TestAddressesAssignedNeedsAnAssignment(t *testing.T) {
	gateway := edge(t, plainListener).(*api.Gateway)
	gateway.Status.Addresses = addresses("192.0.2.1@Cluster")
	status := route.Compile([]api.Object{gateway}).Status(gateway.Key()).(*api.GatewayStatus)
	if status.Conditions.Get("AddressesAssigned").Status != "" || *status.Addresses[0].Routability != "Cluster" {
		t.Errorf("the status is %+v", status)
	}
}
