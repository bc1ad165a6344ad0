package controller_test

import (
	"log"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/controller"
)

// Routes become Ready when all replicas but one serve them, and half of each
// backend's endpoints are ready. Their names are published through external-dns.
func ExampleAdd() {
	mgr, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{})
	if err != nil {
		log.Fatal(err)
	}
	_, err = controller.Add(mgr, controller.Config{
		Name:           "example.com/gateway",
		LeaseNamespace: "gateway-system",
		Serve: func(table *route.Table) error {
			log.Printf("serving %d Gateways", len(table.Gateways()))
			return nil
		},
		Ready: &controller.ReadyConfig{
			Replicas:  route.WhenAllBut(1),
			Endpoints: route.WhenPercent(50),
			Timeout:   time.Minute,
		},
		DNS: &route.DNSOptions{},
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := mgr.Start(ctrl.SetupSignalHandler()); err != nil {
		log.Fatal(err)
	}
}
