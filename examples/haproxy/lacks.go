package main

import (
	"maps"
	"slices"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/feature"
)

// lacks says what HAProxy 2.6 cannot do without Lua or an agent beside it.
var lacks = map[feature.Name]string{
	feature.UDPRoute:                      "HAProxy does not forward UDP",
	feature.HTTPRouteRequestMirror:        "HAProxy cannot send a copy of a request",
	feature.HTTPRouteExternalAuth:         "HAProxy cannot ask an auth server",
	feature.GatewayListenerFilters:        "HAProxy can neither ask an auth server nor run Go filters for a listener",
	feature.ExtensionFilters:              "HAProxy cannot run Go filters",
	feature.ExpressionMatching:            "HAProxy cannot evaluate CEL",
	feature.BackendTLSPolicySANValidation: "HAProxy checks a backend's certificate only for the name that it sends",
	feature.RetryBackoff:                  "HAProxy cannot wait between retries",
	feature.RetryBudget:                   "HAProxy has no retry budgets",
	feature.GRPCRetryReasons:              "HAProxy cannot retry by gRPC status",
	feature.GRPCStreamTimeout:             "HAProxy has no deadline for a whole gRPC call",
}

// withinHAProxy makes all that needs one of those fail closed, and say so in its status.
var withinHAProxy = route.WithoutFeatures(slices.Sorted(maps.Keys(lacks))...)
