package main

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

// BenchmarkFlux checks a repository of 200 Kustomizations, and in turn only renders
// their folders, with as many runs of Kustomize at once. The ratio should stay below 1.5.
func BenchmarkFlux(b *testing.B) {
	tool := need(b, "kustomize", "kubectl")
	subcommand := map[string]string{"kustomize": "build", "kubectl": "kustomize"}[filepath.Base(tool)]
	b.Chdir(b.TempDir())
	folders := writeFluxRepository(b, 200)
	var checking, rendering time.Duration
	for b.Loop() {
		start := time.Now()
		var out strings.Builder
		if run([]string{"check", "--flux", "cluster"}, nil, &out, io.Discard); !strings.HasPrefix(out.String(), "No problems in 200 routes.") {
			b.Fatal(out.String())
		}
		checking += time.Since(start)

		start = time.Now()
		var workers sync.WaitGroup
		slots := make(chan struct{}, runtime.GOMAXPROCS(0))
		for _, folder := range folders {
			slots <- struct{}{}
			workers.Go(func() {
				if _, err := exec.Command(tool, subcommand, folder).Output(); err != nil {
					b.Error(err)
				}
				<-slots
			})
		}
		workers.Wait()
		rendering += time.Since(start)
	}
	b.ReportMetric(checking.Seconds()/float64(b.N), "s/check")
	b.ReportMetric(rendering.Seconds()/float64(b.N), "s/render")
	b.ReportMetric(float64(checking)/float64(rendering), "ratio")
}

func writeFluxRepository(b *testing.B, apps int) (folders []string) {
	cluster := `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: flux-system}, data: {DOMAIN: example.com}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge, namespace: network},
 spec: {gatewayClassName: any, listeners: [{name: http, protocol: HTTP, port: 80, allowedRoutes: {namespaces: {from: All}}}]}}
`
	for i := range apps {
		name := fmt.Sprint("app", i)
		cluster += strings.ReplaceAll(`---
{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: NAME, namespace: flux-system},
 spec: {path: ./apps/NAME, targetNamespace: NAME, sourceRef: {kind: GitRepository, name: flux-system},
  postBuild: {substitute: {APP: NAME}, substituteFrom: [{kind: ConfigMap, name: settings}]}}}
`, "NAME", name)
		folders = append(folders, "apps/"+name)
		write(b, "apps/"+name+"/kustomization.yaml", "resources: [app.yaml]\n")
		write(b, "apps/"+name+"/app.yaml", `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web},
 spec: {template: {spec: {containers: [{name: web, image: "example.com/${APP}:1"}]}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web},
 spec: {parentRefs: [{name: edge, namespace: network}], hostnames: ["${APP}.${DOMAIN}"],
  rules: [{matches: [{path: {value: /api}}], backendRefs: [{name: web, port: 80}]}, {backendRefs: [{name: web, port: 80}]}]}}
`)
	}
	write(b, "cluster/kustomization.yaml", "resources: [cluster.yaml]\n")
	write(b, "cluster/cluster.yaml", cluster)
	return append(folders, "cluster")
}
