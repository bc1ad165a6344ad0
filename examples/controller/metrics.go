package main

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

var (
	compiles = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
		Name: "routekit_compiles_total",
		Help: "Tables compiled.",
	})
	leader = promauto.With(metrics.Registry).NewGauge(prometheus.GaugeOpts{
		Name: "routekit_leader",
		Help: "1 while this replica is the one that writes.",
	})
)
