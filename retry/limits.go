package retry

import "time"

// Limits returns what c allows, with its defaults filled in: a percent of the requests
// in an interval, and at least minCount retries in minInterval. A nil Constraint is
// taken for the zero one, and an invalid one allows no retry.
func (c *Constraint) Limits() (percent int, interval time.Duration, minCount int, minInterval time.Duration) {
	if c == nil {
		c = new(Constraint)
	}
	l := c.limits()
	return l.percent, l.interval, l.minCount, l.minInterval
}
