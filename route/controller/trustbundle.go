package controller

// Many clusters do not serve ClusterTrustBundles, and an upgrade can change that
// while we run. Statuses say which is the case, so they have to follow.

import (
	"slices"

	"github.com/routekit/routekit/route/api"
)

var (
	trustBundleKind = api.GroupKind{Group: api.GroupCertificates, Kind: "ClusterTrustBundle"}
	// trustBundleUsers can refer to a bundle, or list the feature.
	trustBundleUsers = slices.Concat(
		kinds(api.GroupGateway, "GatewayClass", "Gateway", "ListenerSet", "BackendTLSPolicy"),
		kinds(api.GroupExperimental, "XBackend"),
	)
)

// noteServed takes what discovery has found, and wakes the server if that is news.
func (c *Controller) noteServed(kind api.GroupKind, served bool) {
	if kind == trustBundleKind && c.servesTrustBundles.Swap(served) != served {
		c.inbox.edit(func(*batch) {})
	}
}

// followTrustBundles has the objects compiled again whose status the news can change.
func (s *server) followTrustBundles() {
	if served := s.servesTrustBundles.Load(); served != s.hasTrustBundles {
		s.hasTrustBundles = served
		for _, kind := range trustBundleUsers {
			for _, o := range s.store.list(kind) {
				s.Recompile(o.Key())
			}
		}
	}
}
