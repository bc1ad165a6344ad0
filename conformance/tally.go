package conformance

import "fmt"

// A Tally counts results. The zero value has counted none.
type Tally struct {
	Passed, Failed, Skipped int

	// These are the parts of Passed and Failed that were judged by what a real
	// gateway did on the wire, and not by a status or a prediction.
	PassedOnWire, FailedOnWire int
}

// Add counts one result.
func (t *Tally) Add(r Result) {
	onWire := min(max(r.Reply.Observed, 0), 1)
	switch {
	case r.Err != nil:
		t.Failed++
		t.FailedOnWire += onWire
	case r.Skip != "":
		t.Skipped++
	default:
		t.Passed++
		t.PassedOnWire += onWire
	}
}

// String ends with a line like "612 passed, 0 failed, 93 skipped". If any test
// was judged on the wire, two lines before that count those and the others apart.
func (t Tally) String() string {
	total := fmt.Sprintf("%d passed, %d failed, %d skipped", t.Passed, t.Failed, t.Skipped)
	if t.PassedOnWire+t.FailedOnWire == 0 {
		return total
	}
	return fmt.Sprintf("on the wire: %d passed, %d failed\nstatus and the rest: %d passed, %d failed\n%s",
		t.PassedOnWire, t.FailedOnWire, t.Passed-t.PassedOnWire, t.Failed-t.FailedOnWire, total)
}
