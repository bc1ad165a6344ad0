package analyze_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze"
)

const benchRoutes = 10_000

// A workload gives the hostname and the matches of each route. Route i has the
// same ones in every table, unless shift moves them.
type workload struct {
	name  string
	host  func(i int) string
	match func(i, rule int) string
	rules int
}

func ownHost(i int) string {
	if i%10 == 0 {
		return fmt.Sprintf("*.h%d.example.com", i)
	}
	return fmt.Sprintf("h%d.example.com", i)
}

func oneHost(int) string { return "example.com" }

var workloads = []workload{
	{"hosts", ownHost, func(i, rule int) string { return fmt.Sprintf("{path: {value: /s%d/r%d}}", i, rule) }, 10},
	{"one-host/paths", oneHost, func(i, rule int) string { return fmt.Sprintf("{path: {value: /s%d/r%d}}", i, rule) }, 10},
	{"one-host/headers", oneHost, func(i, _ int) string { return fmt.Sprintf("{headers: [{name: x-tenant, value: t%d}]}", i) }, 1},
	{"one-host/regexes", oneHost, func(i, _ int) string {
		return fmt.Sprintf("{path: {type: RegularExpression, value: '/[a-z]+/v[0-9]+/svc%d/[a-z0-9]+'}}", i)
	}, 1},
	{"one-host/copies", oneHost, func(int, int) string { return "{path: {value: /same}}" }, 1},
}

// manifests gives every n'th route another backend, or other matches.
func (w workload) manifests(edit string, n int) []byte {
	var b bytes.Buffer
	b.WriteString(gatewayYAML("{name: http, port: 80, protocol: HTTP}"))
	for i := range benchRoutes {
		backend, id := "old", i
		if edit == "backend" && i%n == 0 {
			backend = "new"
		} else if edit == "match" && i%n == 0 {
			id += benchRoutes
		}
		fmt.Fprintf(&b, "---\napiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nmetadata:\n  name: r%d\n", i)
		fmt.Fprintf(&b, "spec:\n  parentRefs:\n  - name: edge\n  hostnames:\n  - %q\n  rules:\n", w.host(i))
		for rule := range w.rules {
			fmt.Fprintf(&b, "  - matches:\n    - %s\n    backendRefs:\n    - name: %s\n      port: 80\n", w.match(id, rule), backend)
		}
	}
	return b.Bytes()
}

// load returns a table, and how long its YAML took to parse and validate.
func load(b *testing.B, manifests []byte) (*route.Table, time.Duration) {
	start := time.Now()
	objects, err := route.Parse("bench.yaml", manifests)
	if err != nil {
		b.Fatal(err)
	}
	elapsed := time.Since(start)
	return route.Compile(objects, route.AssumeMissing()), elapsed
}

// reportRatio reports the time of one iteration as a multiple of loading its input.
func reportRatio(b *testing.B, loading time.Duration) {
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/loading.Seconds(), "x-load")
}

func BenchmarkCheck(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			table, loading := load(b, w.manifests("", 1))
			want := 0
			if w.match(0, 0) == w.match(1, 0) {
				want = benchRoutes - 1
			}
			for b.Loop() {
				if got := len(analyze.Check(table)); got != want {
					b.Fatalf("%d problems, want %d", got, want)
				}
			}
			reportRatio(b, loading)
		})
	}
}

func BenchmarkDiff(b *testing.B) {
	for _, w := range workloads[:4] {
		for _, edit := range []string{"backend", "match"} {
			for _, n := range []int{benchRoutes, 1} {
				b.Run(fmt.Sprintf("%s/%s-of-%d", w.name, edit, benchRoutes/n), func(b *testing.B) {
					before, loadingOld := load(b, w.manifests("", 1))
					after, loadingNew := load(b, w.manifests(edit, n))
					want := benchRoutes / n * w.rules
					if edit == "match" {
						want *= 2 // traffic lost, and traffic gained
					}
					for b.Loop() {
						if got := len(analyze.Diff(before, after).Changes); got != want {
							b.Fatalf("%d changes, want %d", got, want)
						}
					}
					reportRatio(b, loadingOld+loadingNew)
				})
			}
		}
	}
}
