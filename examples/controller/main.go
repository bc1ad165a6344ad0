// Controller is a Gateway API implementation. Package route/controller keeps the
// table and the statuses current, and route/proxy serves. This program adds flags,
// and hands out addresses. README.md says how to run it.
package main

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/routekit/routekit/filter/grpcauth"
	"github.com/routekit/routekit/match/expr"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/controller"
	"github.com/routekit/routekit/route/proxy"
)

const drainTime = 20 * time.Second // less than a pod's grace period

func main() {
	o := parseFlags()
	logger := logr.FromSlogHandler(slog.Default().Handler())
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)
	if err := run(ctrl.SetupSignalHandler(), o); err != nil {
		slog.Error("stopped", "error", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o *options) error {
	state := new(route.State)
	if o.sessionKeys != "" {
		keys, err := os.ReadFile(o.sessionKeys)
		if err != nil {
			return err
		}
		if err := state.Sessions.SetKeys(bytes.Fields(keys)...); err != nil {
			return fmt.Errorf("%s: %w", o.sessionKeys, err)
		}
	}
	cluster, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(cluster, ctrl.Options{
		HealthProbeBindAddress: o.healthAddress,
		Metrics:                metrics.Options{BindAddress: o.metricsAddress},
	})
	if err != nil {
		return err
	}
	if err := mgr.AddHealthzCheck("ping", healthz.Ping); err != nil {
		return err
	}

	dataPlane := proxy.New(proxy.Config{
		State:          state,
		Addresses:      localAddresses,
		GRPCAuthorizer: new(grpcauth.Authorizer),
		TrustedProxies: o.compile.TrustedProxies,
	})
	defer drain(dataPlane)

	var c *controller.Controller
	pool := newAddressPool(o.pool, o.compile.Controller)
	config := o.config
	config.Name, config.GatewayServices = o.compile.Controller, true
	config.State, config.Serve = state, dataPlane.Update
	config.Options = append(o.compile.Options(), route.WithAddresses(pool.of), route.WithFeatures(supportedFeatures...),
		route.WithMatcher("CEL", expr.Compile))
	config.Observe = func(changes map[api.Key]api.Object) { c.Recompile(pool.observe(changes)...) }
	if c, err = controller.Add(mgr, config); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func localAddresses(gateway *route.Gateway) []string {
	var ips []string
	for _, address := range gateway.Addresses {
		ips = append(ips, address.Value)
	}
	return ips
}

func drain(dataPlane *proxy.Proxy) {
	ctx, cancel := context.WithTimeout(context.Background(), drainTime)
	defer cancel()
	if err := dataPlane.Shutdown(ctx); err != nil {
		slog.Warn("cut off the remaining connections", "after", drainTime)
	}
}
