package retry

import (
	"fmt"
	"strings"
	"time"
)

// A Duration is a length of time as manifests write it (GEP-2257): one to four
// parts, each of one to five digits and a unit of h, m, s or ms, such as
// "250ms" or "1m30s". The empty Duration is unset, which is not always the
// same as "0s".
type Duration string

const (
	maxDurationParts  = 4
	maxDurationDigits = 5
)

// Parse returns the length of d. An unset Duration has length zero.
func (d Duration) Parse() (time.Duration, error) {
	var total time.Duration
	for rest, parts := string(d), 0; rest != ""; parts++ {
		n, digits := leadingNumber(rest, maxDurationDigits)
		unit, letters := leadingUnit(rest[digits:])
		if digits == 0 || letters == 0 || parts == maxDurationParts {
			return 0, fmt.Errorf("invalid duration %q: want up to four parts like 1m30s, each of at most five digits and a unit of h, m, s or ms", string(d))
		}
		total += n * unit
		rest = rest[digits+letters:]
	}
	return total, nil
}

// or returns the length of d, or fallback if d is unset or invalid.
func (d Duration) or(fallback time.Duration) time.Duration {
	if d == "" {
		return fallback
	}
	length, err := d.Parse()
	if err != nil {
		return fallback
	}
	return length
}

// validate is like Parse, with an error that names the field.
func (d Duration) validate(field string) error {
	if _, err := d.Parse(); err != nil {
		return fmt.Errorf("%s: %w", field, err)
	}
	return nil
}

// leadingNumber reads up to limit digits from the start of s.
func leadingNumber(s string, limit int) (n time.Duration, size int) {
	for size < min(len(s), limit) && '0' <= s[size] && s[size] <= '9' {
		n = n*10 + time.Duration(s[size]-'0')
		size++
	}
	return n, size
}

func leadingUnit(s string) (unit time.Duration, size int) {
	switch {
	case strings.HasPrefix(s, "ms"):
		return time.Millisecond, 2
	case strings.HasPrefix(s, "s"):
		return time.Second, 1
	case strings.HasPrefix(s, "m"):
		return time.Minute, 1
	case strings.HasPrefix(s, "h"):
		return time.Hour, 1
	}
	return 0, 0
}
