package expect

// An outcome that was observed on the wire says less than one that was worked
// out. It has no listener, route or rule, and its shares are counts in a sample.
// This file judges such an outcome by as much as it can show.

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/routekit/routekit/route"
)

// These name the shares of a split that reach no backend. Only an observed
// outcome has Answered, for an answer such as a redirect beside other shares.
const (
	Invalid  = "invalid"
	Answered = "answered"
)

const (
	// risk is the chance that a right gateway's count of one share is taken for
	// too low, and likewise for too high.
	risk = 1e-9

	// maxSample bounds the sample for a very small share, whose absence may then pass.
	maxSample = 20_000
)

// Visible returns the checks that the wire can show, and the fields of the rest.
func Visible(cs Checks[*route.Outcome]) (visible Checks[*route.Outcome], hidden []string) {
	for _, c := range cs {
		if isHidden(c.field) {
			hidden = append(hidden, c.field)
		} else {
			visible = append(visible, c)
		}
	}
	return visible, hidden
}

// isHidden includes the forwarding headers, and so the set of all headers. An
// outcome leaves out those that a gateway writes itself, and the wire cannot.
func isHidden(field string) bool {
	return strings.HasPrefix(field, "forwarded.headers.x-forwarded-") || slices.Contains([]string{
		"listener", "route", "rule", "assumed",
		"forwarded.headers", "forwarded.headers.forwarded", "forwarded.headers.x-real-ip",
	}, field)
}

// Sample returns how many probes it takes to judge the shares that cs state, or
// 0 if they state none. It is at least floor, and enough to miss the smallest share.
func Sample(cs Checks[*route.Outcome], floor int) (size int, mirrors bool) {
	for _, c := range cs {
		if c.shares == nil {
			continue
		}
		size, mirrors = max(size, floor), mirrors || c.field == "mirrors"
		for _, percent := range c.shares {
			if percent > 0 && percent < 100 {
				size = max(size, int(min(math.Log(risk)/math.Log1p(-percent/100)+1, maxSample)))
			}
		}
	}
	return size, mirrors
}

// FollowsBackend reports whether cs state something that can differ between the
// backends of a split.
func FollowsBackend(cs Checks[*route.Outcome]) bool {
	return slices.ContainsFunc(cs, func(c check[*route.Outcome]) bool {
		return strings.HasPrefix(c.field, "forwarded.") || strings.HasPrefix(c.field, "response.")
	})
}

// Contenders returns the backends that, for all that n probes show, may have the
// largest weight. It returns none if only one may.
func Contenders(o *route.Outcome, n int) (backends []string) {
	if o == nil {
		return nil
	}
	counts, most := map[string]int{}, 0
	for name, percent := range o.Split {
		if name != Invalid && name != Answered {
			counts[name] = countOf(percent, n)
			most = max(most, counts[name])
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return !plausible(count, count+most, 0.5) })
	if len(counts) < 2 {
		return nil
	}
	return slices.Sorted(maps.Keys(counts))
}

// DiffObserved is like [Checks.Diff] for the outcome of n probes.
func DiffObserved(cs Checks[*route.Outcome], o *route.Outcome, n int) (lines []string) {
	for _, c := range cs {
		got, want, ok := c.compare(o)
		switch c.field {
		case "split":
			ok, got = splitFits(o.Split, c.shares, n), fmt.Sprintf("%s in a sample of %d", got, n)
		case "mirrors":
			forwarded := n - countOf(o.Split[Invalid]+o.Split[Answered], n)
			ok, got = sharesFit(o.Mirrors, c.shares, forwarded), fmt.Sprintf("%s in a sample of %d", got, forwarded)
		}
		if !ok {
			lines = append(lines, fmt.Sprintf("%s: got %s, want %s", c.field, got, want))
		}
	}
	return lines
}

// splitFits takes a rule that fails all traffic for one without a split, since
// the wire shows only that the gateway answered.
func splitFits(got, want map[string]float64, n int) bool {
	if len(got) == 0 && want[Invalid] == 100 {
		return true
	}
	return sharesFit(got, want, n)
}

func sharesFit(got, want map[string]float64, n int) bool {
	names := slices.AppendSeq(slices.Collect(maps.Keys(got)), maps.Keys(want))
	return !slices.ContainsFunc(names, func(name string) bool {
		// A backend that several filters mirror to can get more than 100 percent.
		certain, chance := math.Modf(want[name] / 100)
		return !plausible(countOf(got[name], n)-int(certain)*n, n, chance)
	})
}

func countOf(percent float64, n int) int { return int(math.Round(percent * float64(n) / 100)) }

// plausible is the exact binomial test. It reports whether k hits in n draws,
// each with the chance p, lie outside both tails of weight risk.
func plausible(k, n int, p float64) bool {
	if p <= 0 || k < 0 || k > n {
		return k == 0
	}
	from, to := 0, k
	if float64(k) > p*float64(n) {
		from, to = k, n
	}
	tail := 0.0
	for i := from; i <= to; i++ {
		tail += math.Exp(logFactorial(n) - logFactorial(i) - logFactorial(n-i) + float64(i)*math.Log(p) + float64(n-i)*math.Log1p(-p))
	}
	return tail >= risk
}

func logFactorial(n int) float64 {
	result, _ := math.Lgamma(float64(n) + 1)
	return result
}
