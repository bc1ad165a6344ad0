//go:build cluster

package upstream

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/routekit/routekit/conformance/upstream/internal/cluster"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// TestCarriers applies every proposal in packed form, under the standard channel's
// CRDs. It tries each on the wire, with its carrier and without.
func TestCarriers(t *testing.T) {
	c := cluster.Start(t, "standard")
	install(t, c)
	c.ApplyFile(t, deployDir+"carrier-crds.yaml")
	s := newSite(t, c, "packed")
	s.patch("Gateway/edge", `{"spec": {"listeners": [{"name": "http", "protocol": "HTTP", "port": 80},
		{"name": "db", "protocol": "TCP", "port": 5432}, {"name": "cache", "protocol": "TCP", "port": 6379}]}}`)
	s.startNamedBackend("stable", "10.244.200.1")
	s.startNamedBackend("canary", "10.244.200.2")
	packed, err := route.Pack("testdata/proposals.yaml")
	check(t, err)
	s.apply(string(packed))
	s.start()

	const office, elsewhere = "10.244.201.1", "10.244.202.1"
	probes := []struct {
		probe
		with, without string
	}{
		{probe{url: "http://beta.test/"}, "stable", "stable"},
		{probe{url: "http://beta.test/", header: "Cookie: beta=1"}, "canary", "stable"},
		{probe{url: "http://beta.test/", header: "X-Zone: b"}, "canary", "stable"},
		{probe{url: "http://beta.test/?tier=staff"}, "canary?tier=staff", "stable?tier=staff"},
		{probe{url: "http://beta.test/?try"}, "canary?try", "stable?try"},
		{probe{url: "http://beta.test/plain"}, "canary", "stable"},
		{probe{url: "http://beta.test/", header: "Routekit-Carrier: required"}, "stable", "500"},
		{probe{url: "http://beta.test/admin"}, "stable", "500"},
		{probe{url: "http://beta.test/admin", header: "Cookie: role=guest"}, "302", "500"},
		{probe{url: "http://beta.test/search?q=1&debug=1"}, "stable?q=1&via=gw", "500"},
		{probe{url: "grpc://cart.test/shop.Cart/Get"}, "stable", "stable"},
		{probe{url: "grpc://cart.test/shop.Cart/Get", header: "X-Zone: a"}, "canary", "stable"},
		{probe{url: "grpc://cart.test/shop.Cart/Flaky"}, "stable", "refused"},
		{probe{url: "grpc://cart.test/shop.Cart/Slow"}, "deadline", "refused"},
		{probe{url: "tcp://db.test:5432", source: office}, "canary", "stable"},
		{probe{url: "tcp://db.test:5432", source: elsewhere}, "stable", "stable"},
		{probe{url: "tcp://cache.test:6379", source: office}, "refused", "refused"},
		{probe{url: "tcp://cache.test:6379", source: elsewhere}, "stable", "refused"},
		{probe{url: "udp://dns.test", source: office}, "canary", "stable"},
		{probe{url: "udp://dns.test", source: elsewhere}, "stable", "stable"},
	}
	expect := func(hasCarriers bool) {
		t.Helper()
		for _, ref := range []string{"HTTPRoute/beta", "GRPCRoute/cart", "TCPRoute/db", "TCPRoute/cache", "UDPRoute/dns"} {
			s.await(ref, condition(".parents[*]", "ResolvedRefs"), map[bool]string{true: "True", false: "False"}[hasCarriers])
		}
		cluster.Eventually(t, func() (err error) {
			for _, p := range probes {
				if got, want := p.send(), map[bool]string{true: p.with, false: p.without}[hasCarriers]; got != want {
					err = errors.Join(err, fmt.Errorf("%+v: got %s, want %s", p.probe, got, want))
				}
			}
			return err
		})
	}
	expect(true)

	for _, kind := range []string{"HTTPRuleCarrier", "GRPCRuleCarrier", "QueryCarrier", "AddressCarrier"} {
		all := &unstructured.Unstructured{Object: map[string]any{"apiVersion": api.GroupRoutekit + "/v1", "kind": kind}}
		check(t, s.Client.DeleteAllOf(t.Context(), all, client.InNamespace(s.name)))
	}
	expect(false)

	s.apply(string(packed))
	expect(true)
}

func withH2C(http1 bool) *http.Protocols {
	protocols := new(http.Protocols)
	protocols.SetHTTP1(http1)
	protocols.SetUnencryptedHTTP2(true)
	return protocols
}

// startNamedBackend serves a Service that answers HTTP, gRPC and UDP with its name.
func (s *site) startNamedBackend(name, ip string) {
	s.apply(fmt.Sprintf(`
apiVersion: v1
kind: Service
metadata: {name: %[1]s, namespace: $NAME}
spec: {ports: [{name: web, port: 80}, {name: dns, port: 53, protocol: UDP}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: %[1]s, namespace: $NAME, labels: {kubernetes.io/service-name: %[1]s}}
addressType: IPv4
ports: [{name: web, port: 9000}, {name: dns, port: 9000, protocol: UDP}]
endpoints: [{addresses: [%[2]s]}]`, name, ip))

	server := &http.Server{Protocols: withH2C(true), Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status, who := "0", strings.TrimSuffix(name+"?"+r.URL.RawQuery, "?")
		if r.URL.Path == "/shop.Cart/Slow" {
			<-r.Context().Done()
			return
		}
		if r.URL.Path == "/shop.Cart/Flaky" && r.Header.Get("Grpc-Previous-Rpc-Attempts") != "2" {
			status, who = "13", "a failing backend"
		}
		w.Header().Set("Content-Type", r.Header.Get("Content-Type"))
		w.Header().Set("Grpc-Status", status)
		w.Header().Set("X-Backend", who)
	})}
	listener, err := net.Listen("tcp", ip+":9000")
	check(s.t, err)
	go func() { _ = server.Serve(listener) }() // until it is closed
	packets, err := net.ListenPacket("udp", ip+":9000")
	check(s.t, err)
	s.t.Cleanup(func() { check(s.t, errors.Join(server.Close(), packets.Close())) })
	go func() {
		for buf := make([]byte, 16); ; {
			_, from, err := packets.ReadFrom(buf)
			if err != nil {
				return
			}
			_, _ = packets.WriteTo([]byte(name), from) // a probe that gets nothing says so
		}
	}()
}

// A probe goes to the Gateway, whatever the host of its URL. One for tcp is an HTTP
// request through that connection.
type probe struct{ url, header, source string }

// send returns the backend that answered, or else what the Gateway did.
func (p probe) send() string {
	protocol, target, _ := strings.Cut(p.url, "://")
	source := net.ParseIP(p.source)
	if protocol == "udp" {
		conn, err := net.DialUDP("udp", &net.UDPAddr{IP: source}, &net.UDPAddr{IP: net.ParseIP(edge), Port: 80})
		if err != nil {
			return err.Error()
		}
		defer conn.Close()
		defer time.AfterFunc(5*time.Second, func() { conn.Close() }).Stop()
		fmt.Fprint(conn, "who")
		buf := make([]byte, 16)
		n, _ := conn.Read(buf)
		return cmp.Or(string(buf[:n]), "no answer")
	}

	request, err := http.NewRequest(http.MethodPost, "http://"+target, nil)
	if err != nil {
		return err.Error()
	}
	request.URL.Host = net.JoinHostPort(edge, cmp.Or(request.URL.Port(), "80"))
	if name, value, ok := strings.Cut(p.header, ": "); ok {
		request.Header.Set(name, value)
	}
	transport := &http.Transport{DialContext: (&net.Dialer{LocalAddr: &net.TCPAddr{IP: source}}).DialContext, ResponseHeaderTimeout: 20 * time.Second}
	defer transport.CloseIdleConnections()
	if protocol == "grpc" {
		transport.Protocols = withH2C(false)
		request.Header.Set("Content-Type", "application/grpc")
	}
	response, err := transport.RoundTrip(request)
	if err != nil && protocol == "tcp" {
		return "refused"
	} else if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	switch backend, status := response.Header.Get("X-Backend"), response.Header.Get("Grpc-Status"); {
	case backend != "":
		return backend
	case status == "4":
		return "deadline"
	case status != "" && status != "0":
		return "refused"
	}
	return fmt.Sprint(response.StatusCode)
}
