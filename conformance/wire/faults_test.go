package wire_test

import (
	"context"
	"encoding/json"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/conformance"
	"github.com/routekit/routekit/conformance/wire"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// suiteCase returns a file of the suite with only the first test that pick takes.
func suiteCase(t *testing.T, name string, pick func(conformance.Test) bool) *conformance.File {
	t.Helper()
	f, err := conformance.ReadFile("../suite/" + name + ".test.yaml")
	if err != nil {
		t.Fatal(err)
	}
	i := slices.IndexFunc(f.Tests, pick)
	if i < 0 {
		t.Fatalf("%s has no such test", f.Name)
	}
	f.Tests = f.Tests[i : i+1]
	return f
}

// A fault is planted by giving the gateway other manifests than the test's.
func TestFaultsAreCaught(t *testing.T) {
	for _, c := range []struct{ file, query, old, new, want string }{
		{"backend-weights", "/uneven", "weight: 70", "weight: 30", "split: got"},
		{"backend-weights", "/drained", "weight: 0", "weight: 1", "split: got"},
		{"filter-mirrors", "/percent", "percent: 25", "percent: 50", "mirrors: got"},
		{"filter-mirrors", "/zero", "percent: 0", "percent: 2", "mirrors: got"},
		{"filter-mirrors", "/fraction", "numerator: 5", "numerator: 0", "mirrors: got none"},
		{"tcp-routes", "port 7004", "weight: 7", "weight: 1", "split: got"},
		{"udp-routes", "port 7004", "weight: 7", "weight: 1", "split: got"},
	} {
		t.Run(c.file+" "+c.new, func(t *testing.T) {
			t.Parallel()
			f := suiteCase(t, c.file, func(test conformance.Test) bool { return strings.HasSuffix(test.Query.String(), c.query) })
			f.Load.Manifests = strings.ReplaceAll(f.Load.Manifests, c.old, c.new)
			d := new(proxyDriver)
			defer d.close()
			for r := range f.Run(t.Context(), overJSON(t, d)) {
				if r.Err == nil || !strings.Contains(r.Err.Error(), c.want) {
					t.Errorf("got %v, want a failure with %q", r.Err, c.want)
				}
			}
		})
	}
}

// overJSON sends each query and reply through its line of the driver protocol.
func overJSON(t *testing.T, d conformance.Driver) conformance.Driver {
	return conformance.DriverFunc(func(ctx context.Context, q conformance.Query) (reply conformance.Reply) {
		var out strings.Builder
		line, _ := json.Marshal(q)
		if err := conformance.Serve(ctx, d, strings.NewReader(string(line)+"\n"), &out); err != nil {
			t.Error(err)
		}
		if err := json.Unmarshal([]byte(out.String()), &reply); err != nil {
			t.Error(err)
		}
		return reply
	})
}

// The gateway here is none at all: the client is sent straight to the backend.
func TestPlainTextToABackendWithAPolicyIsAnError(t *testing.T) {
	f := suiteCase(t, "backend-tls", func(test conformance.Test) bool { return strings.HasSuffix(test.Query.String(), ".com/good") })
	objects, err := f.Load.Objects(route.Loader{})
	if err != nil {
		t.Fatal(err)
	}
	var p wire.Prober
	defer p.Close()
	endpoints, err := p.StartBackends(objects)
	if err != nil {
		t.Fatal(err)
	}
	good := endpoints[slices.IndexFunc(endpoints, func(s *api.EndpointSlice) bool { return s.Metadata.Name == "good-echo" })]
	p.Locate = func(context.Context, api.Key, string, int) (string, error) {
		return (&net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: good.Ports[0].Port}).String(), nil
	}
	if reply := p.Ask(t.Context(), f.Tests[0].Query); !strings.Contains(reply.Error, "default/good:80 got the request in plain text") {
		t.Errorf("got %+v", reply)
	}
}

func TestZeroProberSaysWhatItLacks(t *testing.T) {
	var p wire.Prober
	defer p.Close()
	q := conformance.Query{Request: &conformance.Request{URL: "http://example.com/"}}
	if reply := p.Ask(t.Context(), q); !strings.Contains(reply.Error, "Locate") {
		t.Errorf("without Locate: got %+v", reply)
	}
	p.Locate = func(context.Context, api.Key, string, int) (string, error) { return "", nil }
	if reply := p.Ask(t.Context(), q); !strings.Contains(reply.Error, "StartBackends") {
		t.Errorf("without backends: got %+v", reply)
	}
}
