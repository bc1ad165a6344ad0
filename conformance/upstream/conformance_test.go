//go:build cluster

package upstream

import (
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	"sigs.k8s.io/gateway-api/conformance"
	reportv1 "sigs.k8s.io/gateway-api/conformance/apis/v1"
	"sigs.k8s.io/gateway-api/conformance/tests"
	"sigs.k8s.io/gateway-api/conformance/utils/config"
	"sigs.k8s.io/gateway-api/conformance/utils/suite"
	"sigs.k8s.io/gateway-api/pkg/features"
	"sigs.k8s.io/yaml"

	"github.com/routekit/routekit/conformance/upstream/internal/cluster"
)

// officialTests is how many tests the suite has outside the mesh profile. The
// README and docs/conformance.md give this figure.
const officialTests = 147

// TestConformance runs every official test outside the mesh profile. The suite
// learns the supported features from the GatewayClass's status, and a test that
// it skips for lack of one is a failure here.
func TestConformance(t *testing.T) {
	c := cluster.Start(t, "experimental")
	install(t, c)
	replica := c.StartReplica(t, "-addresses", "10.245.0.0/24")
	s := &site{Cluster: c, t: t}
	s.await("GatewayClass/routekit", condition("", "Accepted"), "True")

	var ran, passed atomic.Int32
	options := suiteOptions(t, c)
	options.Hook = func(test *testing.T, _ suite.ConformanceTest, _ *suite.ConformanceTestSuite) {
		ran.Add(1)
		if !test.Failed() && !test.Skipped() {
			passed.Add(1)
		}
	}
	official, err := suite.NewConformanceTestSuite(options)
	check(t, err)
	gatewayTests := slices.DeleteFunc(slices.Clone(tests.ConformanceTests), func(test suite.ConformanceTest) bool {
		return slices.Contains(test.Features, features.SupportMesh)
	})
	if len(gatewayTests) != officialTests {
		t.Errorf("the suite has %d tests outside the mesh profile, want %d", len(gatewayTests), officialTests)
	}

	// The report is written even if the suite's setup fails.
	t.Cleanup(func() {
		writeReport(t, official)
		t.Logf("%d of %d official tests passed", passed.Load(), len(gatewayTests))
		if n := ran.Load() - passed.Load(); n > 0 {
			t.Errorf("%d tests failed or were skipped", n)
		}
		if forbidden := replica.Forbidden(t); len(forbidden) > 0 {
			t.Errorf("the shipped roles do not allow %v", forbidden)
		}
	})
	official.Setup(t, gatewayTests)
	check(t, official.Run(t, gatewayTests))
}

func suiteOptions(t *testing.T, c *cluster.Cluster) suite.ConformanceOptions {
	const project = "https://github.com/routekit/routekit"
	clientset, err := kubernetes.NewForConfig(c.Config)
	check(t, err)
	address := func(ip string) []gatewayv1.GatewaySpecAddress {
		return []gatewayv1.GatewaySpecAddress{{Type: new(gatewayv1.IPAddressType), Value: ip}}
	}

	return suite.ConformanceOptions{
		Client:        c.Client,
		ClientOptions: client.Options{Scheme: c.Client.Scheme(), Mapper: c.Client.RESTMapper()},
		Clientset:     clientset,
		RestConfig:    c.Config,
		ManifestFS:    []fs.FS{&conformance.Manifests},
		ConfigurableOptions: suite.ConfigurableOptions{
			GatewayClassName:         "routekit",
			CleanupTestResources:     true,
			TimeoutConfig:            config.DefaultTimeoutConfig(),
			UsableNetworkAddresses:   address("10.245.0.254"),
			UnusableNetworkAddresses: address("10.245.255.1"), // outside the controller's pool

			// The tests that upstream marks as parallel share objects. While
			// ListenerSetReferenceGrant runs, its grant allows the very Secret that
			// GatewaySecretInvalidReferenceGrant expects to be refused.
			DisableParallelTests: true,

			ConformanceProfiles: []suite.ConformanceProfileName{
				suite.GatewayHTTPConformanceProfileName,
				suite.GatewayGRPCConformanceProfileName,
				suite.GatewayTLSConformanceProfileName,
				suite.GatewayTCPConformanceProfileName,
				suite.GatewayUDPConformanceProfileName,
			},
			Implementation: reportv1.Implementation{
				Organization: "routekit",
				Project:      "routekit",
				URL:          project,
				Version:      version(),
				Contact:      []string{project + "/issues"},
			},
		},
	}
}

func version() string {
	description, err := exec.Command("git", "describe", "--tags", "--always", "--dirty").Output()
	if err != nil {
		return "unknown"
	}
	return strings.TrimSpace(string(description))
}

func writeReport(t *testing.T, official *suite.ConformanceTestSuite) {
	report, err := official.Report()
	check(t, err)
	data, err := yaml.Marshal(report)
	check(t, err)
	path := os.Getenv("ROUTEKIT_REPORT")
	check(t, os.WriteFile(path, data, 0o644))
	t.Logf("%s:\n%s", path, data)
}
