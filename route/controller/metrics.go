package controller

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

var (
	compiles = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "routekit_compiles_total",
		Help: "Tables compiled.",
	}, []string{"controller"})
	leader = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "routekit_leader",
		Help: "1 while this replica is the one that writes.",
	}, []string{"controller"})
)
