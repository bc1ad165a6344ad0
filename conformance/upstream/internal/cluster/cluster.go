//go:build cluster

package cluster

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
)

// patience bounds every wait. Only a failing test uses it up.
const patience = 90 * time.Second

// A Cluster is a fresh API server with Gateway API's CRDs. Its methods fail the
// test on any error.
type Cluster struct {
	Config *rest.Config // an administrator's, which can also read pod logs
	Client client.Client

	dir string
}

// Start starts a cluster with the CRDs of a channel, "standard" or
// "experimental". It stops when the test and its subtests are done.
func Start(t *testing.T, channel string) *Cluster {
	t.Helper()
	check(t, isolate())
	log.SetLogger(logr.Discard())
	c := &Cluster{dir: t.TempDir()}

	env := &envtest.Environment{
		UseExistingCluster:       new(false),
		CRDDirectoryPaths:        []string{filepath.Join(os.Getenv("ROUTEKIT_CRD_DIR"), channel)},
		ErrorIfCRDPathMissing:    true,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: patience},
		ControlPlaneStartTimeout: patience,
		ControlPlaneStopTimeout:  patience,
	}
	env.ControlPlane.GetAPIServer().Configure().
		Set("advertise-address", "127.0.0.1").
		Set("endpoint-reconciler-type", "none").
		Set("service-cluster-ip-range", "10.96.0.0/16").
		Set("enable-admission-plugins", "OwnerReferencesPermissionEnforcement").
		Set("feature-gates", "ClusterTrustBundle=true").
		Set("runtime-config", "certificates.k8s.io/v1beta1=true").
		Set("audit-policy-file", c.writeFile(t, "audit.yaml", []byte(auditPolicy))).
		Set("audit-log-path", c.auditLog())
	t.Cleanup(func() { check(t, env.Stop()) })
	config, err := env.Start()
	check(t, err)

	types := runtime.NewScheme()
	check(t, errors.Join(scheme.AddToScheme(types), apiextensionsv1.AddToScheme(types), gatewayv1.Install(types)))
	c.Config = rest.CopyConfig(config)
	c.Config.Wrap(c.withPodLogs)
	c.Client, err = client.New(c.Config, client.Options{Scheme: types})
	check(t, err)

	c.startControllerManager(t, env.KubeConfig)
	c.startKubelet(t)
	return c
}

// isolate makes sure that nothing the tests send can leave them, and then
// delivers all of 10.244.0.0/15 locally: pods get the lower half, and Gateways
// the upper. EndpointSlices do not take loopback addresses.
func isolate() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	// A new namespace may hold the kernel's fallback tunnels, which are down.
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("interface %s is up: these tests need a network namespace that has only loopback; run make conformance", i.Name)
		}
	}
	namespace, err := os.Readlink("/proc/self/ns/net")
	if outer := os.Getenv("ROUTEKIT_OUTER_NETNS"); err != nil || outer == "" || outer == namespace {
		return errors.New("these tests need a network namespace of their own; run make conformance")
	}
	for _, args := range []string{"link set lo up", "route replace local 10.244.0.0/15 dev lo"} {
		if out, err := exec.Command("ip", strings.Fields(args)...).CombinedOutput(); err != nil {
			return fmt.Errorf("ip %s: %w: %s", args, err, out)
		}
	}
	return nil
}

// program returns the path of a program that run.sh has built.
func program(name string) string {
	return filepath.Join(os.Getenv("ROUTEKIT_BUILD_DIR"), name)
}

// Apply applies YAML documents, as kubectl apply --server-side would. An unknown
// field is an error.
func (c *Cluster) Apply(t *testing.T, manifests string) {
	t.Helper()
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifests))
	for {
		object := new(unstructured.Unstructured)
		err := decoder.Decode(&object.Object)
		if errors.Is(err, io.EOF) {
			return
		}
		check(t, err)
		if len(object.Object) == 0 {
			continue
		}
		Eventually(t, func() error { // its CRD may be new
			kind := object.GroupVersionKind()
			_, err := c.Client.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
			return err
		})
		check(t, c.Client.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(object),
			client.FieldOwner("test"), client.ForceOwnership))
	}
}

// ApplyFile applies the YAML documents in a file.
func (c *Cluster) ApplyFile(t *testing.T, path string) {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	c.Apply(t, string(data))
}

// Eventually waits until try succeeds, and otherwise fails with its last error.
func Eventually(t *testing.T, try func() error) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for err := try(); err != nil; err = try() {
		if time.Now().After(deadline) {
			t.Fatalf("after %v: %v", patience, err)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func (c *Cluster) writeFile(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(c.dir, name)
	check(t, os.WriteFile(path, data, 0o600))
	return path
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
