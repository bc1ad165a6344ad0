package retry

import (
	"fmt"
	"time"
)

// A Policy says which failed attempts are repeated. It is the retry field of
// an HTTPRoute or GRPCRoute rule. A nil Policy retries nothing; the zero
// Policy retries once when a connection fails.
type Policy struct {
	// Codes are the HTTP status codes to retry, from 400 to 599.
	Codes []int `json:"codes,omitempty"`

	// Reasons are the gRPC statuses to retry: CANCELLED, DEADLINE_EXCEEDED,
	// INTERNAL, RESOURCE_EXHAUSTED or UNAVAILABLE, also spelled like
	// deadline-exceeded.
	Reasons []string `json:"reasons,omitempty"`

	// Attempts is the most retries that follow the first attempt.
	// If nil, it is 1.
	Attempts *int `json:"attempts,omitempty"`

	// Backoff is the shortest wait before a retry. If unset, it is 25ms.
	Backoff Duration `json:"backoff,omitempty"`
}

const (
	defaultBackoff   = 25 * time.Millisecond
	maxBackoffFactor = 10
)

// Validate reports the first field of p that cannot be carried out.
// A nil Policy is valid.
func (p *Policy) Validate() error {
	if p == nil {
		return nil
	}
	for i, code := range p.Codes {
		if code < 400 || code > 599 {
			return fmt.Errorf("retry.codes[%d]: %d is not from 400 to 599", i, code)
		}
	}
	for i, reason := range p.Reasons {
		if reasonStatus(reason) == "" {
			return fmt.Errorf("retry.reasons[%d]: %q is not CANCELLED, DEADLINE_EXCEEDED, INTERNAL, RESOURCE_EXHAUSTED or UNAVAILABLE", i, reason)
		}
	}
	if p.Attempts != nil && *p.Attempts < 0 {
		return fmt.Errorf("retry.attempts: %d is negative", *p.Attempts)
	}
	return p.Backoff.validate("retry.backoff")
}

// reasonStatus returns the grpc-status that a reason stands for, or "".
func reasonStatus(reason string) string {
	switch reason {
	case "CANCELLED", "cancelled": //nolint:misspell // gRPC's spelling
		return "1"
	case "DEADLINE_EXCEEDED", "deadline-exceeded":
		return "4"
	case "RESOURCE_EXHAUSTED", "resource-exhausted":
		return "8"
	case "INTERNAL", "internal":
		return "13"
	case "UNAVAILABLE", "unavailable":
		return "14"
	}
	return ""
}
