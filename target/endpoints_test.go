package target_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/routekit/routekit/target"
)

var webPort = target.ServicePort{Namespace: "shop", Service: "web"}

// sliceOf returns a slice of ready endpoints on the unnamed port 8080.
func sliceOf(addresses ...string) *target.EndpointSlice {
	s := &target.EndpointSlice{Ports: []target.EndpointPort{{Port: 8080}}}
	for _, a := range addresses {
		s.Endpoints = append(s.Endpoints, target.Endpoint{Addresses: []string{a}})
	}
	return s
}

func TestEndpointsFromSlices(t *testing.T) {
	for _, tt := range []struct {
		name            string
		slices          []string
		port, protocol  string
		ready, draining []string
	}{{
		name: "conditions",
		slices: []string{`{"ports": [{"port": 1}], "endpoints": [
			{"addresses": ["10.0.0.1"]},
			{"addresses": ["10.0.0.2"], "conditions": {"ready": true, "terminating": true}},
			{"addresses": ["10.0.0.3"], "conditions": {"ready": false}},
			{"addresses": ["10.0.0.4"], "conditions": {"ready": false, "serving": true, "terminating": true}},
			{"addresses": ["10.0.0.5"], "conditions": {"ready": false, "serving": false, "terminating": true}}]}`},
		ready: []string{"10.0.0.1:1", "10.0.0.2:1"}, draining: []string{"10.0.0.4:1"},
	}, {
		name: "a named port may have another number in each slice",
		slices: []string{
			`{"ports": [{"name": "http", "port": 1}, {"name": "admin", "port": 9}], "endpoints": [{"addresses": ["10.0.0.1"]}]}`,
			`{"ports": [{"name": "http", "port": 2, "protocol": "TCP"}], "endpoints": [{"addresses": ["10.0.0.2"]}]}`,
		},
		port: "http", ready: []string{"10.0.0.1:1", "10.0.0.2:2"},
	}, {
		name:     "the protocol must agree",
		slices:   []string{`{"ports": [{"port": 1}, {"port": 2, "protocol": "UDP"}], "endpoints": [{"addresses": ["10.0.0.1"]}]}`},
		protocol: "UDP", ready: []string{"10.0.0.1:2"},
	}, {
		name: "an endpoint in two slices counts once",
		slices: []string{
			`{"ports": [{"port": 1}], "endpoints": [{"addresses": ["2001:DB8:0::1"]}, {"addresses": ["::2"], "conditions": {"ready": false, "terminating": true}}]}`,
			`{"ports": [{"port": 1}], "endpoints": [{"addresses": ["2001:db8::1"]}, {"addresses": ["::2"]}]}`,
		},
		ready: []string{"[2001:db8::1]:1", "[::2]:1"},
	}, {
		name:   "only the first address is used",
		slices: []string{`{"ports": [{"port": 1}], "endpoints": [{"addresses": ["10.0.0.1", "10.0.0.2"]}]}`},
		ready:  []string{"10.0.0.1:1"},
	}, {
		name: "names need the type FQDN",
		slices: []string{
			`{"addressType": "FQDN", "ports": [{"port": 1}], "endpoints": [{"addresses": ["DB.example"]}, {"addresses": ["a@b/c"]}]}`,
			`{"addressType": "IPv4", "ports": [{"port": 1}], "endpoints": [{"addresses": ["other.example"]}]}`,
		},
		ready: []string{"db.example:1"},
	}, {
		name: "what cannot be dialled is passed over",
		slices: []string{
			`{"ports": [{"port": 1}], "endpoints": [{}, {"addresses": [""]}]}`,
			`{"ports": [{}, {"port": 65536}], "endpoints": [{"addresses": ["10.0.0.1"]}]}`,
		},
	}} {
		t.Run(tt.name, func(t *testing.T) {
			var e target.Endpoints
			for i, text := range tt.slices {
				var s target.EndpointSlice
				if err := json.Unmarshal([]byte(text), &s); err != nil {
					t.Fatal(err)
				}
				e.Put("shop", fmt.Sprint("web-", i), "web", &s)
			}
			port := target.ServicePort{Namespace: "shop", Service: "web", Name: tt.port, Protocol: tt.protocol}
			if got := e.Ready(port); !slices.Equal(got, tt.ready) {
				t.Errorf("ready: %q, want %q", got, tt.ready)
			}
			serving := slices.Concat(tt.ready, tt.draining)
			for _, address := range append(serving, "10.0.0.3:1", "10.0.0.5:1") {
				if got, want := e.Serves(port, address), slices.Contains(serving, address); got != want {
					t.Errorf("Serves(%s) = %v", address, got)
				}
			}
		})
	}
}

func TestEndpointsFollowChanges(t *testing.T) {
	var e target.Endpoints
	want := func(when string, port target.ServicePort, ready ...string) {
		t.Helper()
		if got := e.Ready(port); !slices.Equal(got, ready) {
			t.Errorf("%s: %s has %q, want %q", when, port.Service, got, ready)
		}
	}
	e.Delete("shop", "absent")
	e.Put("shop", "a", "web", sliceOf("10.0.0.1"))
	e.Put("shop", "b", "web", sliceOf("10.0.0.2"))
	e.Put("other", "a", "web", sliceOf("10.9.9.9"))
	want("added", webPort, "10.0.0.1:8080", "10.0.0.2:8080")

	held := e.Ready(webPort)
	e.Put("shop", "a", "web", sliceOf("10.0.0.3"))
	want("replaced", webPort, "10.0.0.2:8080", "10.0.0.3:8080")
	if held[0] != "10.0.0.1:8080" {
		t.Errorf("an earlier result changed to %q", held)
	}

	e.Put("shop", "a", "api", sliceOf("10.0.0.3"))
	want("relabelled", webPort, "10.0.0.2:8080")
	want("relabelled", target.ServicePort{Namespace: "shop", Service: "api"}, "10.0.0.3:8080")

	e.Delete("shop", "b")
	want("deleted", webPort)
	if address, ok := e.Pick(webPort, nil, nil); ok {
		t.Errorf("picked %q from nothing", address)
	}
}

func TestEndpointsPickAvoidsTried(t *testing.T) {
	var e target.Endpoints
	e.Put("shop", "a", "web", sliceOf("10.0.0.1", "10.0.0.2", "10.0.0.3"))
	all := e.Ready(webPort)
	for _, tt := range []struct{ tried, want []string }{
		{nil, all},
		{all[:1], all[1:]},
		{all[1:], all[:1]},
		{all, all},
		{[]string{"10.9.9.9:1"}, all},
	} {
		var got []string
		for draw := range tt.want {
			address, _ := e.Pick(webPort, tt.tried, func(n int) int { return draw % n })
			got = append(got, address)
		}
		if !slices.Equal(got, tt.want) {
			t.Errorf("after %q the draws give %q, want %q", tt.tried, got, tt.want)
		}
	}
}

func TestPicksDoNotAllocate(t *testing.T) {
	var e target.Endpoints
	e.Put("shop", "a", "web", sliceOf("10.0.0.1", "10.0.0.2"))
	weights := []int{1, 2}
	allocs := testing.AllocsPerRun(100, func() {
		target.Pick(len(weights), func(i int) int { return weights[i] }, nil)
		first, _ := e.Pick(webPort, nil, nil)
		e.Pick(webPort, []string{first}, nil)
		e.Serves(webPort, first)
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

// Replacing a slice must never show a Service without endpoints.
func TestEndpointsUnderChurn(t *testing.T) {
	var e target.Endpoints
	e.Put("shop", "a", "web", sliceOf("10.0.0.1"))
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for i := range 500 {
				e.Put("shop", "a", "web", sliceOf(fmt.Sprint("10.0.0.", i%250)))
				if _, ok := e.Pick(webPort, nil, nil); !ok {
					t.Error("no endpoint")
					return
				}
			}
		})
	}
	wg.Wait()
}
