package main

import (
	"strings"
	"testing"
)

var once = meter{rounds: 1}

// Each race checks its contenders' answers, so this test holds routekit to the
// same winners as its peers. It says nothing about speed.
func TestRaces(t *testing.T) {
	all := races(size{routes: 100, requests: 8})
	var table strings.Builder
	if _, err := reportRaces(&table, once, all); err != nil {
		t.Fatal(err)
	}
	for _, r := range all {
		if !strings.Contains(table.String(), "| "+r.name+" ") {
			t.Errorf("no row for %s in:\n%s", r.name, &table)
		}
	}
}

func TestGrowth(t *testing.T) {
	var table strings.Builder
	if _, err := reportGrowth(&table, once, shapes(), []int{10}); err != nil {
		t.Fatal(err)
	}
	if got, want := strings.Count(table.String(), "\n"), 4+len(shapes()); got != want {
		t.Errorf("%d lines, want %d:\n%s", got, want, &table)
	}
}

func TestEachChangeTakesEffect(t *testing.T) {
	var table strings.Builder
	if _, err := reportChanges(&table, once, shapes(), 20); err != nil {
		t.Fatal(err)
	}
	for _, kind := range []string{"GatewayClass", "Gateway", "ListenerSet", "ReferenceGrant", "Secret", "Namespace", "BackendTLSPolicy"} {
		if !strings.Contains(table.String(), "| "+kind+" ") {
			t.Errorf("no row for %s in:\n%s", kind, &table)
		}
	}
}

func TestWrongWinnerIsRefused(t *testing.T) {
	var f field
	err := enter(&f, "liar", newQuiz([]int{0, 1}, []int{0, 0}), itself, itself)
	if err == nil || len(f.contenders) > 0 {
		t.Errorf("got %v and %d contenders", err, len(f.contenders))
	}
}

func TestMissedTargetIsReported(t *testing.T) {
	r := race{name: "fixed", targets: []target{{"peer", 1.5, 10}, {"peer", 3, 0}}, enter: func(f *field) error {
		f.addSampler(routekit, func() float64 { return 10 })
		f.addSampler("peer", func() float64 { return 20 })
		return nil
	}}
	var table strings.Builder
	missed, err := reportRaces(&table, once, []race{r})
	if missed != 1 || err != nil || !strings.Contains(table.String(), "1.50× met") || !strings.Contains(table.String(), "3.00× MISSED") {
		t.Errorf("%d missed, %v:\n%s", missed, err, &table)
	}
}

func BenchmarkPeers(b *testing.B) {
	for _, r := range races(fullSize) {
		b.Run(r.name, func(b *testing.B) {
			var f field
			defer f.release()
			if err := r.enter(&f); err != nil {
				b.Fatal(err)
			}
			for _, c := range f.contenders {
				b.Run(c.name, func(b *testing.B) {
					if b.ReportAllocs(); c.run != nil {
						c.run(b.N)
						return
					}
					for range b.N {
						b.ReportMetric(c.sample(), "sample")
					}
				})
			}
		})
	}
}
