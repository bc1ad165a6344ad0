//go:build cluster

package cluster

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// startControllerManager runs the two controllers of Kubernetes that finish a
// deletion: one empties a namespace, and one removes what has lost its owner.
func (c *Cluster) startControllerManager(t *testing.T, kubeconfig []byte) {
	t.Helper()
	cmd := exec.Command(filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "kube-controller-manager"),
		"--kubeconfig", c.writeFile(t, "admin.kubeconfig", kubeconfig),
		"--controllers", "namespace-controller,garbage-collector-controller",
		"--leader-elect=false",
		"--secure-port=0",
	)
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		if err := cmd.Wait(); cmd.ProcessState.Exited() { // and so was not killed
			t.Errorf("kube-controller-manager ended early: %v\n%s", err, &output)
		}
	})
}
