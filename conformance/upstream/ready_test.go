//go:build cluster

package upstream

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/routekit/routekit/conformance/upstream/internal/cluster"
)

const readyReason = `{.status.parents[0].conditions[?(@.type=="Ready")].reason}`

// The replicas share one machine, so each needs an address and a name of its own.
var replicaAddresses = []string{edge, "10.245.0.2", "10.245.0.3"}

// startThree returns three replicas, of which the first leads.
func (s *site) startThree(args ...string) (replicas []*cluster.Replica) {
	for i, address := range replicaAddresses {
		replicas = append(replicas, s.start(append([]string{"-ready", "-ready-name", address, "-addresses", address + "/32"}, args...)...))
		if i == 0 {
			s.settle(replicas[0])
		}
	}
	return replicas
}

// awaitReady waits for a route, and then gives each address one try.
func (s *site) awaitReady(name string, addresses ...string) {
	s.t.Helper()
	s.await("HTTPRoute/"+name, readyReason, "Ready")
	for _, address := range addresses {
		if got, err := ask(address, name+".test/", nil); err != nil || got.pod == "" {
			s.t.Errorf("%s is Ready, and %s answers %v, %v", name, address, got, err)
		}
	}
}

// staysUnready checks that a route waits for replicas, and goes on waiting.
func (s *site) staysUnready(name string) {
	s.t.Helper()
	s.await("HTTPRoute/"+name, readyReason, "AwaitingReplicas")
	version := s.read("HTTPRoute/"+name, "{.metadata.resourceVersion}")
	s.sync()
	time.Sleep(time.Second)
	if got := s.read("HTTPRoute/"+name, "{.metadata.resourceVersion} "+condition(".parents[0]", "Ready")); got != version+" False" {
		s.t.Errorf("version %s of %s was not Ready, and now it is %s", version, name, got)
	}
}

func testReadyEverywhere(t *testing.T, s *site) {
	replicas := s.startThree()
	leader := replicas[0]
	s.await("HTTPRoute/shop", readyReason, "AwaitingReferences")

	s.patch("Deployment/v2", `{"spec": {"replicas": 0}}`)
	s.apply(routeTo("late", "v2"))
	s.await("HTTPRoute/late", readyReason, "AwaitingEndpoints")
	s.patch("Deployment/v2", `{"spec": {"replicas": 1}}`)
	s.awaitReady("late", replicaAddresses...)

	const routes = 30
	resume := replicas[2].Stall(t)
	for i := range routes {
		s.apply(routeTo(fmt.Sprint("bulk", i), "v1"))
	}
	s.staysUnready(fmt.Sprint("bulk", routes-1))
	s.await("HTTPRoute/late", readyReason, "Ready")
	before := len(replicas[2].Reports(t))
	resume()
	for i := range routes {
		s.awaitReady(fmt.Sprint("bulk", i), replicaAddresses...)
	}
	if reports := len(replicas[2].Reports(t)) - before; reports == 0 || reports > routes/2 {
		t.Errorf("the replica took %d writes to acknowledge %d routes", reports, routes)
	}
	writes := 0
	for _, w := range leader.Writes(t) {
		if strings.Contains(w.RequestURI, "/bulk") {
			writes++
		}
	}
	if writes > 2*routes {
		t.Errorf("%d routes took %d writes, and each has had only two statuses", routes, writes)
	}

	// A port that only a follower cannot open holds its routes back too.
	busy, err := net.Listen("tcp", replicaAddresses[1]+":81")
	check(t, err)
	s.patch("Gateway/edge", `{"spec": {"listeners": [{"name": "http", "protocol": "HTTP", "port": 80}, {"name": "more", "protocol": "HTTP", "port": 81}]}}`)
	s.apply(routeTo("port", "v1"))
	s.staysUnready("port")
	check(t, busy.Close())
	s.awaitReady("port", replicaAddresses[1]+":81")

	// Nobody waits for a replica that has shut down, even if it led.
	leader.Stop(t)
	s.apply(routeTo("after", "v1"))
	s.awaitReady("after", replicaAddresses[1:]...)
}

func testReadyThreshold(t *testing.T, s *site) {
	replicas := s.startThree("-ready-replicas", "all-but-1")
	replicas[2].Stall(t)
	s.apply(routeTo("first", "v1"))
	s.awaitReady("first", replicaAddresses[:2]...)

	resume := replicas[1].Stall(t)
	s.apply(routeTo("second", "v1"))
	s.staysUnready("second")
	resume()
	s.awaitReady("second", replicaAddresses[:2]...)
}

func testSilentReplica(t *testing.T, s *site) {
	replicas := s.startThree("-ready-timeout", "5s")
	resume := replicas[2].Stall(t)
	s.apply(routeTo("cart", "v1"))
	s.awaitReady("cart", edge)
	s.awaitMembers(replicaAddresses[:2])
	resume()
	s.awaitMembers(replicaAddresses)
}

// awaitMembers waits until just the named replicas have a Lease of their own.
func (s *site) awaitMembers(want []string) {
	s.t.Helper()
	cluster.Eventually(s.t, func() error {
		var leases coordinationv1.LeaseList
		check(s.t, s.Client.List(s.t.Context(), &leases, client.HasLabels{"routekit/replica-of"}))
		var got []string
		for _, lease := range leases.Items {
			got = append(got, *lease.Spec.HolderIdentity)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			return fmt.Errorf("the replicas are %v, want %v", got, want)
		}
		return nil
	})
}
