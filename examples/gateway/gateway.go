package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"slices"
	"time"

	"github.com/routekit/routekit/filter/grpcauth"
	"github.com/routekit/routekit/match/expr"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/proxy"
)

// A gateway keeps a proxy in step with the manifests.
type gateway struct {
	config
	log   *slog.Logger
	state route.State
	auth  grpcauth.Authorizer
	proxy *proxy.Proxy

	table     *route.Table
	loads     int       // so far
	slices    []api.Key // the EndpointSlices in state
	portsShut bool      // some port of table could not be opened
}

// serve runs a gateway until ctx ends. It calls started once the ports are
// open, and returns an error only if it does not get that far.
func serve(ctx context.Context, c config, log *slog.Logger, started func()) error {
	g := newGateway(c, log)
	defer g.shutdown()
	if err := g.readSessionKeys(); err != nil {
		return err
	}
	w, err := newWatcher(c.paths, log) // before the first load, so that no change is missed
	if err != nil {
		return err
	}
	defer w.close()
	manifests := &folder{watcher: w}
	objects, err := manifests.loadFirst(ctx)
	if errors.Is(err, context.Canceled) {
		return nil
	} else if err != nil {
		return err
	}
	// A port that another Gateway has is a fault of one object, and stops no other.
	if err := g.update(objects); errors.As(err, new(*net.OpError)) {
		return err
	} else if err != nil {
		logError(log, "cannot open a port", err)
	}
	started()

	for tick := time.Tick(c.poll); ctx.Err() == nil; {
		w.wait(ctx, tick)
		if w.changed(ctx) {
			g.reload(manifests)
		} else if g.portsShut && g.proxy.Update(g.table) == nil {
			g.portsShut = false
			log.Info("all ports are open")
		}
	}
	return nil
}

func newGateway(c config, log *slog.Logger) *gateway {
	g := &gateway{config: c, log: log}
	g.proxy = proxy.New(proxy.Config{
		State: &g.state,
		Addresses: func(gw *route.Gateway) []string {
			if !g.serves(gw) {
				return nil
			}
			return c.addresses
		},
		Listen: func(ctx context.Context, network, address string) (net.Listener, error) {
			l, err := c.listen(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return c.trusted.wrap(l), nil
		},
		TrustedProxies: c.routing.TrustedProxies,
		GRPCAuthorizer: &g.auth,
		Observe:        func(e proxy.Event) { logEvent(log, e) },
		ErrorLog:       slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	})
	return g
}

func (g *gateway) serves(gw *route.Gateway) bool {
	return len(g.gateways) == 0 || slices.Contains(g.gateways, gw.Namespace+"/"+gw.Name)
}

func (g *gateway) readSessionKeys() error {
	if g.sessionKeys == "" {
		return nil
	}
	data, err := os.ReadFile(g.sessionKeys)
	if err != nil {
		return err
	}
	if err := g.state.Sessions.SetKeys(bytes.Fields(data)...); err != nil {
		return fmt.Errorf("%s: %w", g.sessionKeys, err)
	}
	return nil
}

func (g *gateway) reload(manifests *folder) {
	objects, err := manifests.load()
	if errors.Is(err, errMoved) {
		return
	}
	if err != nil {
		logError(g.log, "keeping the old table", err)
		return
	}
	if err := g.update(objects); err != nil {
		logError(g.log, "cannot open a port", err)
	}
}

// update puts objects in force. An error is about ports; all others serve.
func (g *gateway) update(objects []api.Object) error {
	g.table = route.Compile(objects, append(g.routing.Options(), route.WithMatcher("CEL", expr.Compile))...)
	for _, p := range g.table.Problems() {
		g.log.Warn("problem", "code", p.Code, "detail", p.String())
	}

	// New endpoints come before the table and old ones go after it, so that
	// neither table ever finds a backend empty. Each load names its slices anew,
	// since a slice may have moved to another Service or port.
	g.loads++
	var current []api.Key
	for _, object := range objects {
		if slice, ok := object.(*api.EndpointSlice); ok {
			renamed := *slice
			renamed.Metadata.Name = fmt.Sprint(slice.Metadata.Name, "#", g.loads)
			g.state.PutEndpoints(&renamed)
			current = append(current, renamed.Key())
		}
	}
	err := g.proxy.Update(g.table)
	for _, key := range g.slices {
		g.state.Endpoints.Delete(key.Namespace, key.Name)
	}
	g.slices, g.portsShut = current, err != nil

	logTable(g.log, slices.DeleteFunc(g.table.Gateways(), func(gw *route.Gateway) bool { return !g.serves(gw) }), len(objects))
	return err
}

func (g *gateway) shutdown() {
	ctx, cancel := context.WithTimeout(context.Background(), g.drain)
	defer cancel()
	if err := g.proxy.Shutdown(ctx); err != nil {
		g.log.Warn("traffic was cut off", "after", g.drain)
	}
	g.auth.Close()
}
