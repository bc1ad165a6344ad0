// Minimal is a whole Gateway API implementation. It serves every Gateway on all of
// the host's addresses, so no two Gateways can have the same port.
package main

import (
	"log"
	"log/slog"

	"github.com/go-logr/logr"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/controller"
	"github.com/routekit/routekit/route/proxy"
)

func main() {
	ctrl.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	mgr, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{})
	if err != nil {
		log.Fatal(err)
	}
	state := new(route.State)
	dataPlane := proxy.New(proxy.Config{
		State:     state,
		Addresses: func(*route.Gateway) []string { return []string{""} },
	})
	_, err = controller.Add(mgr, controller.Config{
		Name:           "example.com/minimal",
		LeaseNamespace: "routekit-system",
		State:          state,
		Serve:          dataPlane.Update,
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := mgr.Start(ctrl.SetupSignalHandler()); err != nil {
		log.Fatal(err)
	}
}
