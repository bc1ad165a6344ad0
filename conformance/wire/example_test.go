package wire_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"

	"github.com/routekit/routekit/conformance"
	"github.com/routekit/routekit/conformance/wire"
	"github.com/routekit/routekit/match/expr"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/proxy"
)

// A proxyDriver tests package proxy as a black box. A driver for another
// gateway differs only in how it starts that gateway and finds its ports.
type proxyDriver struct {
	config    proxy.Config
	prober    wire.Prober
	proxies   []*proxy.Proxy
	addresses map[socket]string
}

type socket struct {
	gateway       api.Key
	network, port string
}

func (d *proxyDriver) Ask(ctx context.Context, q conformance.Query) conformance.Reply {
	switch {
	case q.Load == nil:
		return d.prober.Ask(ctx, q)
	case !q.Load.Strict:
		return conformance.Reply{Unsupported: "a real gateway assumes nothing"}
	}
	if err := d.load(q.Load); err != nil {
		return conformance.Reply{Error: err.Error()}
	}
	return conformance.Reply{}
}

func (d *proxyDriver) load(l *conformance.Load) error {
	d.close()
	objects, err := l.Objects(route.Loader{})
	if err != nil {
		return err
	}
	endpoints, err := d.prober.StartBackends(objects)
	if err != nil {
		return err
	}
	d.prober.Locate = func(_ context.Context, gateway api.Key, network string, port int) (string, error) {
		return d.addresses[socket{gateway, network, fmt.Sprint(port)}], nil
	}

	d.config.State, d.addresses = new(route.State), map[socket]string{}
	for _, slice := range endpoints {
		d.config.State.PutEndpoints(slice)
	}
	table := route.Compile(objects, route.WithMatcher("CEL", expr.Compile))
	for _, gateway := range table.Gateways() {
		p := proxy.New(d.configFor(gateway))
		d.proxies = append(d.proxies, p)
		if err := p.Update(table); err != nil {
			return err
		}
	}
	return nil
}

// configFor serves one Gateway, with a free port in place of each listener's.
func (d *proxyDriver) configFor(gateway *route.Gateway) proxy.Config {
	note := func(network, asked string, got net.Addr) {
		_, port, _ := net.SplitHostPort(asked)
		d.addresses[socket{gateway.Key, network, port}] = got.String()
	}
	config := d.config
	config.ErrorLog = log.New(io.Discard, "", 0)
	config.Addresses = func(g *route.Gateway) []string {
		if g != gateway {
			return nil
		}
		return []string{"127.0.0.1"}
	}
	config.Listen = func(_ context.Context, network, address string) (net.Listener, error) {
		l, err := net.Listen(network, "127.0.0.1:0")
		if err == nil {
			note(network, address, l.Addr())
		}
		return l, err
	}
	config.ListenPacket = func(_ context.Context, network, address string) (net.PacketConn, error) {
		conn, err := net.ListenPacket(network, "127.0.0.1:0")
		if err == nil {
			note(network, address, conn.LocalAddr())
		}
		return conn, err
	}
	return config
}

func (d *proxyDriver) close() {
	now, cancel := context.WithCancel(context.Background())
	cancel()
	for _, p := range d.proxies {
		_ = p.Shutdown(now)
	}
	d.proxies = nil
	d.prober.Close()
}

func Example() {
	file, err := conformance.ReadFile("testdata/shop.test.yaml")
	if err != nil {
		log.Fatal(err)
	}
	driver := new(proxyDriver)
	defer driver.close()

	var tally conformance.Tally
	for result := range file.Run(context.Background(), driver) {
		tally.Add(result)
		if result.Skip != "" {
			fmt.Printf("%s: %s\n", result.Test.Name, result.Skip)
		}
	}
	fmt.Println(tally)
	// Output:
	// the second rule takes the rest: the wire does not show rule
	// on the wire: 2 passed, 0 failed
	// status and the rest: 0 passed, 0 failed
	// 2 passed, 0 failed, 1 skipped
}
