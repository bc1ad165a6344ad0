// Controller is a Gateway API implementation made of routekit and
// controller-runtime.
//
//	informers -> model: route.Compiler -> route/proxy        on every replica
//	               |
//	               +--> status, Services, Knative's steps    on the leader
//
// It only moves objects between Kubernetes and the library, and hands out
// addresses. README.md says how to run it.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net/netip"
	"os"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/routekit/routekit/route"
)

type options struct {
	controllerName string
	pool           netip.Prefix
	namespace      string
	knative        bool
	sessionKeys    string
	healthAddress  string
	metricsAddress string
}

func main() {
	var o options
	flag.StringVar(&o.controllerName, "controller-name", "github.com/routekit/routekit", "serve the GatewayClasses with this controllerName")
	flag.TextVar(&o.pool, "addresses", netip.Prefix{}, "give Gateways addresses from this `CIDR`, which must be local on every replica (required)")
	flag.StringVar(&o.namespace, "namespace", "routekit-system", "keep the leader's Lease in this namespace")
	flag.BoolVar(&o.knative, "knative", false, "reconcile Knative Routes")
	flag.StringVar(&o.sessionKeys, "session-keys", "", "share sessions between replicas with the keys in this `file`, one a line; the first seals")
	flag.StringVar(&o.healthAddress, "health-address", "127.0.0.1:19001", "serve /healthz and /readyz here")
	flag.StringVar(&o.metricsAddress, "metrics-address", "127.0.0.1:19000", "serve /metrics here")
	flag.Parse()
	if !o.pool.IsValid() || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "controller needs -addresses, and takes only flags")
		flag.Usage()
		os.Exit(2)
	}

	logger := logr.FromSlogHandler(slog.Default().Handler())
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)
	if err := run(ctrl.SetupSignalHandler(), o); err != nil {
		slog.Error("stopped", "error", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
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
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(config, ctrl.Options{
		Cache:                  cache.Options{DefaultTransform: cache.TransformStripManagedFields()},
		HealthProbeBindAddress: o.healthAddress,
		Metrics:                metrics.Options{BindAddress: o.metricsAddress},
	})
	if err != nil {
		return err
	}

	m := newModel(o, state)
	w := &writer{client: mgr.GetClient(), model: m, options: o}
	err = errors.Join(
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("serving", m.checkReady),
		mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			if err := watch(ctx, mgr, watchedKinds(o.knative), m.enqueue); err != nil || ctx.Err() != nil {
				return err
			}
			// A table made of some of the objects could open a route
			// that the rest would close, so nothing starts before here.
			m.run(ctx)
			return nil
		})),
		mgr.Add(manager.RunnableFunc(func(ctx context.Context) error {
			return campaign(ctx, config, w)
		})),
	)
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}
