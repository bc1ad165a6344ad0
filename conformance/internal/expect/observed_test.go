package expect

import (
	"math"
	"testing"
)

// The twin finds the chance of each count by adding one draw at a time.
func TestPlausibleKeepsToItsRisk(t *testing.T) {
	for _, c := range []struct {
		n int
		p float64
	}{{1, 0.5}, {30, 0.5}, {600, 0.2}, {600, 0.75}, {1000, 0.005}} {
		chances := []float64{1}
		for range c.n {
			chances = append(chances, 0)
			for k := len(chances) - 1; k > 0; k-- {
				chances[k] = chances[k]*(1-c.p) + chances[k-1]*c.p
			}
			chances[0] *= 1 - c.p
		}
		above := make([]float64, c.n+2)
		for k := c.n; k >= 0; k-- {
			above[k] = above[k+1] + chances[k]
		}
		below := 0.0
		for k, chance := range chances {
			below += chance
			if want := math.Min(below, above[k]) >= risk; plausible(k, c.n, c.p) != want {
				t.Errorf("plausible(%d, %d, %v) = %v", k, c.n, c.p, !want)
			}
		}
	}
}

func TestCertainSharesAreExact(t *testing.T) {
	for _, c := range []struct {
		got, want float64
		fits      bool
	}{{0, 0, true}, {0.1, 0, false}, {100, 100, true}, {99.9, 100, false}, {100.1, 100, false}, {200, 200, true}, {148, 150, true}, {100, 150, false}} {
		if sharesFit(map[string]float64{"a": c.got}, map[string]float64{"a": c.want}, 1000) != c.fits {
			t.Errorf("%v percent of 1000 for %v: want fits = %v", c.got, c.want, c.fits)
		}
	}
}
