//go:build cluster

package upstream

import (
	"crypto/rand"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/routekit/routekit/conformance/upstream/internal/cluster"
)

const leaderMetric = "routekit_leader"

func testTwoReplicas(t *testing.T, s *site) {
	keys := filepath.Join(t.TempDir(), "keys")
	check(t, os.WriteFile(keys, []byte(rand.Text()+"\n"), 0o600))
	leader := s.start("-session-keys", keys)
	s.settle(leader)

	// The replicas share one machine, so the second needs an address of its own.
	// If it wrote the Gateway's status, the address there would show it.
	const other = "10.245.0.2"
	follower := s.start("-session-keys", keys, "-addresses", other+"/32")
	s.patch("Deployment/v1", `{"spec": {"replicas": 4}}`)
	s.apply(`
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart, namespace: $NAME}
spec:
  parentRefs: [{name: edge}]
  hostnames: [cart.test]
  rules:
  - backendRefs: [{name: v1, port: 80}]
    sessionPersistence: {cookie: {name: cart}}`)
	for _, address := range []string{edge, other} {
		for target, want := range map[string]string{
			"shop.test/": "v1", "shop.test/new": "v2", "cart.test/": "v1",
			"shop.test/broken": "500", "shop.test/secure": "500", "unknown.test/": "404",
		} {
			s.awaitAnswer(address, target, want)
		}
		s.awaitPods(address, "shop.test/", 4)
	}
	checkSessionMoves(t, s, edge, other)
	checkSessionMoves(t, s, other, edge)

	s.await("HTTPRoute/cart", condition(".parents[*]", "Accepted"), "True")
	s.awaitQuiet(leader)
	if writes := follower.Writes(t); len(writes) > 0 {
		t.Errorf("the follower wrote %v", writes)
	}
	s.await("Gateway/edge", "{.status.addresses[*].value}", edge)

	leader.Stop(t)
	s.await("Gateway/edge", "{.status.addresses[*].value}", other)
}

// checkSessionMoves begins a session at one replica, and goes on at another.
func checkSessionMoves(t *testing.T, s *site, from, to string) {
	t.Helper()
	first := s.awaitAnswer(from, "cart.test/", "v1")
	cookie, _, _ := strings.Cut(first.header.Get("Set-Cookie"), ";")
	for range 20 {
		if got, err := ask(to, "cart.test/", http.Header{"Cookie": {cookie}}); err != nil || got.pod != first.pod {
			t.Fatalf("a session with %s, from %s, reached %q through %s: %v", first.pod, from, got.pod, to, err)
		}
	}
}

func testDeposedLeader(t *testing.T, s *site) {
	r := s.start()
	s.settle(r)

	// Replicas that have stopped gave their Leases up, so one has a holder.
	var leases coordinationv1.LeaseList
	check(t, s.Client.List(t.Context(), &leases, client.InNamespace(cluster.Namespace)))
	var lease *coordinationv1.Lease
	for _, l := range leases.Items {
		if holder := l.Spec.HolderIdentity; holder != nil && *holder != "" {
			lease = &l
		}
	}
	if lease == nil {
		t.Fatalf("no Lease is held: %v", leases.Items)
	}
	usurp := `{"spec": {"holderIdentity": "usurper", "leaseDurationSeconds": 3600}}`
	check(t, s.Client.Patch(t.Context(), lease, client.RawPatch(types.MergePatchType, []byte(usurp))))
	awaitMetric(t, r, leaderMetric, 0)

	before := len(r.Writes(t))
	s.patch("HTTPRoute/shop", `{"spec": {"hostnames": ["store.test"]}}`)
	s.awaitAnswer(edge, "store.test/", "v1")
	if writes := r.Writes(t)[before:]; len(writes) > 0 {
		t.Errorf("the deposed leader wrote %v", writes)
	}

	check(t, s.Client.Delete(t.Context(), lease))
	s.await("HTTPRoute/shop", "{.status.parents[0].conditions[0].observedGeneration}", "2")
}
