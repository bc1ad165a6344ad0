package dataplane_test

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/dataplane"
)

const certificates = "../../conformance/suite/certificates.yaml"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func asJSON(g *dataplane.Gateway) string { return string(must(json.MarshalIndent(g, "", "  "))) + "\n" }

// settings exports what an outcome does not show: TLS, retries, timeouts and sessions.
func settings() *dataplane.Gateway {
	table := route.Compile(must(route.Load(certificates, "testdata/settings.yaml")), route.AllowExternalNames())
	return dataplane.Export(table.Gateway("default", "edge"))
}

func TestSettings(t *testing.T) {
	const golden = "testdata/settings.json"
	got := asJSON(settings())
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(must(os.ReadFile(golden))), got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestKeysComeOnlyThroughACall(t *testing.T) {
	g := settings()
	c := g.Certificates[0]
	key := must(c.PrivateKey())
	if _, err := tls.X509KeyPair([]byte(c.Chain), key); err != nil {
		t.Error(err)
	}
	if text := asJSON(g); strings.Contains(text, "PRIVATE") || strings.Contains(text, strings.Split(string(key), "\n")[1]) {
		t.Error("the JSON holds a key")
	}
	if _, err := new(dataplane.Certificate).PrivateKey(); err == nil {
		t.Error("a zero Certificate has a key")
	}
}

func TestAuthorityLeavesOutAKeyBesideIt(t *testing.T) {
	objects := must(route.Load(certificates, "testdata/settings.yaml"))
	key := must(settings().Certificates[0].PrivateKey())
	for _, object := range objects {
		if m, ok := object.(*api.ConfigMap); ok {
			m.Data["ca.crt"] += "\n" + string(key)
		}
	}
	got := dataplane.Export(route.Compile(objects).Gateway("default", "edge")).Authorities
	if diff := cmp.Diff(settings().Authorities, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestReady(t *testing.T) {
	var state route.State
	state.PutEndpoints(must(route.Parse("slice.yaml", []byte(`{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4,
		metadata: {name: web-1, labels: {kubernetes.io/service-name: web}}, ports: [{name: secure, port: 8443}], endpoints: [{addresses: [10.0.0.1]}]}`)))[0].(*api.EndpointSlice))
	got := map[string][]string{}
	for _, b := range settings().Backends {
		if ready := b.Ready(&state); len(ready) > 0 {
			got[b.Name] = ready
		}
	}
	want := map[string][]string{
		"Service/default/web:443/http": {"10.0.0.1:8443"}, "Service/default/web:443/passthrough": {"10.0.0.1:8443"},
		"XBackend.gateway.networking.x-k8s.io/default/outside/http": {"api.example.net:443"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestNilGateway(t *testing.T) {
	if g := dataplane.Export(nil); len(g.Ports) > 0 {
		t.Errorf("got %+v", g)
	}
}

// randomObject returns one of a few objects, with settings that differ from call to call.
func randomObject(rng *rand.Rand) api.Object {
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	hostname := func() string { return pick("a.x.com", "b.x.com", "a.y.x.com", `"*.x.com"`, `"*.y.x.com"`, `"*.com"`) }
	backend := fmt.Sprintf("{name: s%d, port: 80}", rng.IntN(3))
	head := func(kind string, count int) string {
		return fmt.Sprintf("apiVersion: gateway.networking.k8s.io/v1\nkind: %s\nmetadata: {name: o%d, annotations: {%s}}\nspec: ",
			kind, rng.IntN(count), pick("", "", `ingress.kubernetes.io/force-ssl-redirect: "true"`))
	}
	var text string
	switch rng.IntN(12) {
	case 0:
		text = head("Gateway", 1) + `{gatewayClassName: c, allowedListeners: {namespaces: {from: Same}}, tls: {` +
			pick("", "backend: {clientCertificateRef: {name: cert}}", "backend: {clientCertificateRef: {name: none}}") + `}, listeners: [
			{name: web, protocol: HTTP, port: ` + pick("80", "81") + pick("", ", hostname: "+hostname()) + `},
			{name: tls, protocol: TLS, port: 443, tls: ` + pick("{mode: Passthrough}", "{mode: Terminate, certificateRefs: [{name: cert}]}") + "}]}"
	case 1, 2:
		text = head("ListenerSet", 2) + "{parentRef: {name: o0}, listeners: [{name: web, protocol: HTTP, port: 80, hostname: " + hostname() +
			pick("", ", filters: {requests: [{type: ExternalAuth, externalAuth: {protocol: HTTP, http: {}, backendRef: "+backend+"}}]}") + "}]}"
	case 3:
		text = fmt.Sprintf("{apiVersion: v1, kind: Service, metadata: {name: s%d}, spec: {ports: [{port: 80, appProtocol: %s}]}}", rng.IntN(3), pick("http", "h2c"))
	case 4:
		text = head("BackendTLSPolicy", 1) + `{targetRefs: [{group: "", kind: Service, name: ` + pick("s0", "s1") + `}], validation: {hostname: ` +
			pick("a", "b") + `, caCertificateRefs: [{group: "", kind: ConfigMap, name: ` + pick("ca", "ca", "none") + "}]}}"
	case 5:
		text = head("TLSRoute", 2) + "{parentRefs: [{name: o0}], hostnames: [" + hostname() + "], rules: [{backendRefs: [" + backend + "]}]}"
	default:
		text = head("HTTPRoute", 6) + "{parentRefs: [{name: o0}" + pick("", ", {kind: ListenerSet, name: o0}", ", {kind: ListenerSet, name: o1}") +
			"], hostnames: [" + pick("", hostname(), hostname()+", c.com") + "], rules: [{matches: [{path: {value: " + pick("/", "/a") + "}}], " +
			pick("backendRefs: ["+backend+"]", "backendRefs: ["+backend+"]", "filters: [{type: RequestRedirect, requestRedirect: {}}]") + "}]}"
	}
	return must(route.Parse("random.yaml", []byte(strings.ReplaceAll(text, "\t", " "))))[0]
}

func TestExporterEqualsAFreshExport(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var compiler route.Compiler
	var exporter dataplane.Exporter
	compiler.Put(must(route.Load(certificates))...)
	last, lastJSON := new(dataplane.Gateway), asJSON(new(dataplane.Gateway))
	for step := range 800 {
		for range 1 + rng.IntN(2) {
			if object := randomObject(rng); rng.IntN(5) == 0 {
				compiler.Delete(object.Key())
			} else {
				compiler.Put(object)
			}
		}
		table, _ := compiler.Compile()
		g := table.Gateway("default", "o0")
		got := exporter.Export(g)
		gotJSON := asJSON(got)
		if want := asJSON(dataplane.Export(g)); gotJSON != want {
			t.Fatalf("step %d: -fresh +kept:\n%s", step, cmp.Diff(want, gotJSON))
		}
		if asJSON(last) != lastJSON {
			t.Fatalf("step %d changed the export before it", step)
		}
		last, lastJSON = got, gotJSON
	}
}

func TestFallbacksAreHeldOnce(t *testing.T) {
	objects := fleet(200, 2)
	objects = append(objects, fleetRoute("wide", "*.example.com", 16, 0))
	var compiler route.Compiler
	var exporter dataplane.Exporter
	export := func(changed ...api.Object) *dataplane.Listener {
		compiler.Put(changed...)
		table, _ := compiler.Compile()
		return exporter.Export(table.Gateway("default", "edge")).Ports[0].Listeners[0]
	}
	before, held := export(objects...), 0
	for _, h := range before.Hosts {
		held += len(h.Rules)
	}
	if tried := slices.Collect(before.Rules(before.Hosts[0])); held != 200*2+16 || len(tried) != 2+16 || tried[2].Source.Route != "HTTPRoute/default/wide" {
		t.Errorf("%d rules are held, and %d are tried for a host", held, len(tried))
	}
	after := export(fleetRoute("wide", "*.example.com", 15, 0))
	for i, h := range after.Hosts {
		if isWide := h.Hostname == "*.example.com"; (h != before.Hosts[i]) != isWide || (h.Hash != before.Hosts[i].Hash) != isWide {
			t.Errorf("a change to the wildcard: host %q had hash %s, and has %s", h.Hostname, before.Hosts[i].Hash, h.Hash)
		}
	}
}
