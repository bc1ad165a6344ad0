//go:build cluster

package upstream

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/routekit/routekit/conformance/upstream/internal/cluster"
)

const deployDir = "../../examples/controller/deploy/"

// install applies the manifests that every installation has.
func install(t *testing.T, c *cluster.Cluster) {
	t.Helper()
	c.ApplyFile(t, deployDir+"rbac.yaml")
	c.ApplyFile(t, deployDir+"deployment.yaml")
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A site is one test's copy of testdata/shop.yaml.
type site struct {
	*cluster.Cluster
	t     *testing.T
	name  string // of its namespace and its GatewayClass
	syncs int
}

// edge is the address of a site's Gateway, unless its test picks another pool.
const edge = "10.245.0.1"

func newSite(t *testing.T, c *cluster.Cluster, name string) *site {
	t.Helper()
	s := &site{Cluster: c, t: t, name: name}
	manifests, err := os.ReadFile("testdata/shop.yaml")
	check(t, err)
	s.apply(string(manifests))
	return s
}

func (s *site) apply(manifests string) {
	s.t.Helper()
	s.Apply(s.t, strings.ReplaceAll(manifests, "$NAME", s.name))
}

// start starts a replica, and in the end checks that its roles sufficed.
func (s *site) start(args ...string) *cluster.Replica {
	s.t.Helper()
	r := s.startUnchecked(args...)
	s.t.Cleanup(func() {
		if forbidden := r.Forbidden(s.t); len(forbidden) > 0 {
			s.t.Errorf("the shipped roles do not allow %v", forbidden)
		}
	})
	cluster.Eventually(s.t, r.Ready)
	return r
}

func (s *site) startUnchecked(args ...string) *cluster.Replica {
	s.t.Helper()
	return s.StartReplica(s.t, append([]string{"-controller-name", "example.com/" + s.name, "-addresses", edge + "/32"}, args...)...)
}

// apiVersions has the kinds that are not of gateway.networking.k8s.io/v1.
var apiVersions = map[string]string{
	"Service":               "v1",
	"Deployment":            "apps/v1",
	"EndpointSlice":         "discovery.k8s.io/v1",
	"DNSEndpoint":           "externaldns.k8s.io/v1alpha1",
	"RateLimitPolicy":       "example.com/v1",
	"Route":                 "serving.knative.dev/v1",
	"XBackendTrafficPolicy": "gateway.networking.x-k8s.io/v1alpha1",
}

// object returns an empty object for a reference such as "Gateway/edge".
func (s *site) object(ref string) *unstructured.Unstructured {
	kind, name, _ := strings.Cut(ref, "/")
	o := new(unstructured.Unstructured)
	o.SetAPIVersion(cmp.Or(apiVersions[kind], "gateway.networking.k8s.io/v1"))
	o.SetKind(kind)
	o.SetNamespace(s.name)
	o.SetName(name)
	return o
}

// read prints an object by a template of kubectl's -o jsonpath. An object that
// does not exist prints as "absent".
func (s *site) read(ref, template string) string {
	s.t.Helper()
	o := s.object(ref)
	err := s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(o), o)
	if apierrors.IsNotFound(err) {
		return "absent"
	}
	var out strings.Builder
	path := jsonpath.New(ref).AllowMissingKeys(true)
	check(s.t, cmp.Or(err, path.Parse(template), path.Execute(&out, o.Object)))
	return out.String()
}

func (s *site) await(ref, template, want string) {
	s.t.Helper()
	cluster.Eventually(s.t, func() error {
		if got := s.read(ref, template); got != want {
			return fmt.Errorf("%s has %s = %q, want %q", ref, template, got, want)
		}
		return nil
	})
}

// condition is the template for the status of the conditions of one type.
func condition(path, conditionType string) string {
	return fmt.Sprintf(`{.status%s.conditions[?(@.type==%q)].status}`, path, conditionType)
}

func (s *site) patch(ref, patch string) {
	s.t.Helper()
	check(s.t, s.Client.Patch(s.t.Context(), s.object(ref), client.RawPatch(types.MergePatchType, []byte(patch))))
}

// sync returns once the leader has worked off what was queued for it. It costs
// one write, to a GatewayClass.
func (s *site) sync() {
	s.t.Helper()
	s.syncs++
	name := fmt.Sprintf("%s-sync-%d", s.name, s.syncs)
	s.apply(`
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: ` + name + `}
spec: {controllerName: example.com/$NAME}`)
	s.await("GatewayClass/"+name, condition("", "Accepted"), "True")
}

// settle waits for all that the leader has to write for a new site.
func (s *site) settle(leader *cluster.Replica) {
	s.t.Helper()
	s.await("GatewayClass/"+s.name, condition("", "Accepted"), "True")
	s.await("Gateway/edge", "{.status.listeners[*].attachedRoutes} {.status.attachedListenerSets}", "1 1")
	s.await("ListenerSet/extra", condition("", "Programmed"), "True")
	s.await("HTTPRoute/shop", condition(".parents[*]", "Accepted"), "True")
	s.await("BackendTLSPolicy/secure", condition(".ancestors[*]", "Accepted"), "False")
	s.await("EndpointSlice/edge-routekit", "{.ports[*].name}", "tcp-80 udp-80")
	s.awaitAnswer(edge, "shop.test/", "v1")
	s.awaitAnswer(edge, "shop.test/new", "v2")
	s.awaitQuiet(leader)
}

// awaitQuiet lets writes end that were already under way.
func (s *site) awaitQuiet(leader *cluster.Replica) {
	s.t.Helper()
	cluster.Eventually(s.t, func() error {
		if writes := s.writesDuring(leader, func() {}); len(writes) > 0 {
			return fmt.Errorf("the leader keeps writing: %v", writes)
		}
		return nil
	})
}

// writesDuring returns the writes that action draws from the leader.
func (s *site) writesDuring(leader *cluster.Replica, action func()) []cluster.Request {
	s.t.Helper()
	before := len(leader.Writes(s.t))
	action()
	s.sync()
	time.Sleep(500 * time.Millisecond) // for the queues that sync does not pass through
	return withoutSyncs(leader.Writes(s.t)[before:])
}

func withoutSyncs(requests []cluster.Request) []cluster.Request {
	var kept []cluster.Request
	for _, r := range requests {
		if !strings.Contains(r.RequestURI, "-sync-") {
			kept = append(kept, r)
		}
	}
	return kept
}

func awaitMetric(t *testing.T, r *cluster.Replica, name string, want float64) {
	t.Helper()
	cluster.Eventually(t, func() error {
		got, err := r.Metric(name)
		if err == nil && got != want {
			err = fmt.Errorf("%s is %v, want %v", name, got, want)
		}
		return err
	})
}
