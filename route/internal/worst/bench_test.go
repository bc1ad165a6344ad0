//go:build unix

package worst

import (
	"maps"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
)

const (
	maxCompile = 100 * time.Millisecond
	maxRequest = 5 * time.Millisecond
)

// processorTime is used in place of the clock, so that a busy machine matters less.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for other arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// mean returns the time that f takes, with its part of the garbage collector's.
func mean(runs int, f func()) time.Duration {
	runtime.GC() // of what others left
	start := processorTime()
	for range runs {
		f()
	}
	return (processorTime() - start) / time.Duration(runs)
}

// measure returns the time to compile a route, and the most that it adds to a request.
func measure(tb testing.TB, matches []match.HTTP, text string) (compiling, request time.Duration) {
	objects := objectsFor(tb, matches...)
	var gateway *route.Gateway
	compiling = mean(1, func() { gateway = compile(objects).Gateway("default", "edge") })
	without := compile(objects[1:]).Gateway("default", "edge")
	for _, r := range requestsFor(text) {
		request = max(request, mean(4, func() { gateway.Match(80, &r) })-mean(4, func() { without.Match(80, &r) }))
	}
	return compiling, request
}

// BenchmarkWorst grows each family's match until it is far past the budget. At each size
// it fills a route with copies, and it reports the worst times of all the sizes.
func BenchmarkWorst(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(families)) {
		b.Run(name, func(b *testing.B) {
			var compiling, request time.Duration
			for b.Loop() {
				for _, n := range []int{1, 4, 12, 40, 100, 1000} {
					c, r := measure(b, full(families[name](n)), "")
					compiling, request = max(compiling, c), max(request, r)
				}
			}
			b.ReportMetric(compiling.Seconds()*1e3, "compile-ms")
			b.ReportMetric(request.Seconds()*1e3, "request-ms")
			b.ReportMetric(0, "ns/op")
			if compiling > maxCompile || request > maxRequest {
				b.Errorf("%v to compile and %v for a request, want at most %v and %v", compiling, request, maxCompile, maxRequest)
			}
		})
	}
}
