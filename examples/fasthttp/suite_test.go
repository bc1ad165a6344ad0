package main

import (
	"context"
	"log/slog"
	"net"
	"testing"
	"time"

	"github.com/routekit/routekit/conformance"
	"github.com/routekit/routekit/conformance/wire"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/routeflag"
)

// unclaimed are the features of the suite that the gateway lacks.
var unclaimed = conformance.WithoutFeatures("grpc", "tls", "tls-terminate", "tcp", "udp", "external-auth", "listener-filter")

func TestSpec(t *testing.T) {
	files, err := conformance.Suite()
	if err == nil {
		files, err = conformance.Select(files, conformance.Levels(conformance.Spec), unclaimed)
	}
	if err != nil {
		t.Fatal(err)
	}
	d := new(driver)
	defer d.close()
	var tally conformance.Tally
	for _, f := range files {
		for r := range f.Run(t.Context(), d) {
			if r.Test.Query.Request == nil { // statuses are the library's own
				continue
			}
			tally.Add(r)
			if r.Err != nil {
				t.Errorf("%s:%d: %s\n%v", f.Name, r.Test.Line, r.Test.Name, r.Err)
			} else if r.Skip != "" {
				t.Logf("%s:%d: skipped: %s", f.Name, r.Test.Line, r.Skip)
			}
		}
	}
	if t.Log("\n", tally); tally.PassedOnWire < 9*tally.Skipped {
		t.Error("over a tenth of the cases were skipped")
	}
}

// These depend on how the gateway reads a request out of fasthttp.
func TestChoicesAboutRequests(t *testing.T) {
	d := new(driver)
	defer d.close()
	conformance.Run(t, d, conformance.Levels(conformance.Choice, conformance.Proposal), conformance.Features("header", "query", "cookie", "cel", "path"))
}

// A driver runs the gateway with a free port in place of each listener's.
type driver struct {
	prober wire.Prober
	proxy  *proxy
	table  *route.Table
}

func (d *driver) Ask(ctx context.Context, q conformance.Query) conformance.Reply {
	switch {
	case q.Load != nil && !q.Load.Strict:
		return conformance.Reply{Unsupported: "a real gateway assumes nothing"}
	case q.Load != nil:
		if err := d.load(q.Load); err != nil {
			return conformance.Reply{Error: err.Error()}
		}
		return conformance.Reply{}
	case q.Request == nil || isGRPC(q.Request) || d.needsHTTP2(q.Request):
		return conformance.Reply{Unsupported: "the gateway speaks only HTTP/1.1"}
	}
	return d.prober.Ask(ctx, q)
}

func isGRPC(r *conformance.Request) bool {
	req, _, _ := r.Parse() // the prober reports a bad one
	return req.IsGRPC()
}

// needsHTTP2 reports whether a request goes to an XBackend that speaks nothing else.
func (d *driver) needsHTTP2(r *conformance.Request) bool {
	req, port, _ := r.Parse() // the prober reports a bad one
	for _, g := range d.table.Gateways() {
		if rule := g.Match(port, &req); rule != nil && len(rule.Backends) == 1 {
			if b := &rule.Backends[0]; b.Ref().Kind == "XBackend" && b.HTTPVersion() == 2 {
				return true
			}
		}
	}
	return false
}

func (d *driver) load(l *conformance.Load) error {
	d.close()
	objects, err := l.Objects(route.Loader{})
	if err != nil {
		return err
	}
	endpoints, err := d.prober.StartBackends(objects)
	if err != nil {
		return err
	}
	for _, slice := range endpoints {
		objects = append(objects, slice)
	}
	d.table = route.Compile(objects)
	var addresses map[gatewayPort]string
	d.proxy, addresses, err = startOnFreePorts(objects)
	d.prober.Locate = func(_ context.Context, gateway api.Key, _ string, port int) (string, error) {
		return addresses[gatewayPort{gateway, port}], nil
	}
	return err
}

func (d *driver) close() {
	if d.proxy != nil {
		d.proxy.shutdown(time.Millisecond)
	}
	d.proxy = nil
	d.prober.Close()
}

type gatewayPort struct {
	gateway api.Key
	port    int
}

func startOnFreePorts(objects []api.Object) (*proxy, map[gatewayPort]string, error) {
	p, addresses := newProxy(routeflag.Flags{}, slog.New(slog.DiscardHandler)), map[gatewayPort]string{}
	return p, addresses, p.start(objects, func(g *route.Gateway, port int) (net.Listener, error) {
		socket, err := net.Listen("tcp", "127.0.0.1:0")
		if err == nil {
			addresses[gatewayPort{g.Key, port}] = socket.Addr().String()
		}
		return socket, err
	})
}
