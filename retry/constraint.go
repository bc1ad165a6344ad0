package retry

import (
	"cmp"
	"fmt"
	"time"
)

// A Constraint bounds the retries that one backend receives. It is the
// retryConstraint field of an XBackendTrafficPolicy, and a [Budget] enforces
// it. The zero Constraint allows 20% over 10s, and at least 10 retries a second.
type Constraint struct {
	// Budget allows retries in proportion to recent requests.
	Budget Share `json:"budget,omitzero"`

	// MinRetryRate allows some retries however few requests there were.
	MinRetryRate Rate `json:"minRetryRate,omitzero"`
}

// A Share is a part of the requests of a recent interval.
type Share struct {
	Percent  *int     `json:"percent,omitempty"`  // 0 to 100; if nil, 20
	Interval Duration `json:"interval,omitempty"` // if unset, 10s
}

// A Rate is a number of retries in an interval.
type Rate struct {
	Count    int      `json:"count,omitempty"`    // if zero, 10
	Interval Duration `json:"interval,omitempty"` // if unset, 1s
}

// Validate reports the first field of c that cannot be carried out.
// A nil Constraint is valid.
func (c *Constraint) Validate() error {
	if c == nil {
		return nil
	}
	if p := c.Budget.Percent; p != nil && (*p < 0 || *p > 100) {
		return fmt.Errorf("retryConstraint.budget.percent: %d is not from 0 to 100", *p)
	}
	if n := c.MinRetryRate.Count; n < 0 {
		return fmt.Errorf("retryConstraint.minRetryRate.count: %d is negative", n)
	}
	return cmp.Or(
		validateInterval(c.Budget.Interval, "retryConstraint.budget.interval"),
		validateInterval(c.MinRetryRate.Interval, "retryConstraint.minRetryRate.interval"),
	)
}

func validateInterval(d Duration, field string) error {
	if d.or(time.Second) == 0 {
		return fmt.Errorf("%s: %q is not longer than zero", field, string(d))
	}
	return d.validate(field)
}

// limits is a Constraint with its defaults filled in.
type limits struct {
	percent, minCount     int
	interval, minInterval time.Duration
}

// limits returns what c allows. An invalid Constraint allows no retry.
func (c *Constraint) limits() limits {
	if c.Validate() != nil {
		return limits{interval: time.Second, minInterval: time.Second}
	}
	l := limits{
		percent:     20,
		interval:    c.Budget.Interval.or(10 * time.Second),
		minCount:    cmp.Or(c.MinRetryRate.Count, 10),
		minInterval: c.MinRetryRate.Interval.or(time.Second),
	}
	if c.Budget.Percent != nil {
		l.percent = *c.Budget.Percent
	}
	return l
}
