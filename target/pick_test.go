package target_test

import (
	"slices"
	"testing"

	"github.com/routekit/routekit/target"
)

// Over all possible draws, each item must come up exactly as often as its weight.
func TestPickIsProportional(t *testing.T) {
	for _, weights := range [][]int{{1}, {3, 1}, {0, 5, 0, 2}, {-4, 1, 1}, {70, 30, 0}} {
		want, total := make([]int, len(weights)), 0
		for i, w := range weights {
			want[i] = max(w, 0)
			total += want[i]
		}
		got := make([]int, len(weights))
		for draw := range total {
			got[target.Pick(len(weights), func(i int) int { return weights[i] }, func(n int) int { return draw % n })]++
		}
		if !slices.Equal(got, want) {
			t.Errorf("weights %v were picked %v times", weights, got)
		}
	}
}

func TestPickWithoutWeight(t *testing.T) {
	for _, weights := range [][]int{nil, {0}, {0, 0}, {-1}} {
		if got := target.Pick(len(weights), func(i int) int { return weights[i] }, nil); got != -1 {
			t.Errorf("weights %v give %d, want -1", weights, got)
		}
	}
}

func TestBackendRefString(t *testing.T) {
	for want, ref := range map[string]target.BackendRef{
		"shop/web:80": {Kind: "Service", Namespace: "shop", Name: "web", Port: 80},
		"shop/bucket": {Namespace: "shop", Name: "bucket"},
		"web:80":      {Name: "web", Port: 80},
	} {
		if got := ref.String(); got != want {
			t.Errorf("%#v is %q, want %q", ref, got, want)
		}
	}
}
