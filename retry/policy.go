package retry

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"
)

// A Policy says which failed attempts are repeated. It is the retry field of
// an HTTPRoute or GRPCRoute rule. A nil Policy retries nothing; the zero
// Policy retries once, when the backend did not take the request.
type Policy struct {
	// Codes are the HTTP status codes to retry, from 400 to 599.
	Codes []int `json:"codes,omitempty"`

	// Reasons are the gRPC statuses to retry: CANCELLED, DEADLINE_EXCEEDED,
	// INTERNAL, RESOURCE_EXHAUSTED or UNAVAILABLE, also spelled like
	// deadline-exceeded. If there are none, UNAVAILABLE is retried.
	Reasons []string `json:"reasons,omitempty"`

	// Attempts is the most retries that follow the first attempt.
	// If nil, it is 1. Zero turns retries off.
	Attempts *int `json:"attempts,omitempty"`

	// Backoff is the shortest wait before a retry. If unset, it is 25ms.
	Backoff Duration `json:"backoff,omitempty"`
}

const (
	defaultBackoff   = 25 * time.Millisecond
	maxBackoffFactor = 10
	jitterFactor     = 1.5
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

// Covers reports whether p retries a response with the given HTTP status and
// grpc-status header, which is empty if the response has none.
func (p *Policy) Covers(status int, grpcStatus string) bool {
	if p == nil {
		return false
	}
	if slices.Contains(p.Codes, status) {
		return true
	}
	if len(p.Reasons) == 0 {
		// Gateway API counts this status as a refusal before any processing.
		return grpcStatus == reasonStatus("UNAVAILABLE")
	}
	if grpcStatus == "" {
		grpcStatus = impliedGRPCStatus(status)
	}
	return grpcStatus != "" && slices.ContainsFunc(p.Reasons, func(reason string) bool {
		return reasonStatus(reason) == grpcStatus
	})
}

// Wait returns the time to wait before the nth retry, counting from 1, or false
// if p allows no such retry. The wait starts at p.Backoff and doubles each
// time. Jitter, a random number from 0 to 1, lengthens it by up to half, and
// it never exceeds ten times p.Backoff.
func (p *Policy) Wait(n int, jitter float64) (time.Duration, bool) {
	if n < 1 || n > p.retries() {
		return 0, false
	}
	// The cap comes before the jitter, so that late retries still spread out.
	factor := min(math.Exp2(float64(n-1)), maxBackoffFactor/jitterFactor)
	factor *= 1 + (jitterFactor-1)*min(max(jitter, 0), 1)
	wait := factor * float64(p.Backoff.or(defaultBackoff))
	if wait >= math.MaxInt64 {
		return math.MaxInt64, true
	}
	return time.Duration(wait), true
}

func (p *Policy) retries() int {
	switch {
	case p == nil:
		return 0
	case p.Attempts == nil:
		return 1
	}
	return *p.Attempts
}

// impliedGRPCStatus returns the retriable status that a gRPC client derives
// from a response that has only an HTTP status, or "".
func impliedGRPCStatus(status int) string {
	switch status {
	case http.StatusBadRequest:
		return reasonStatus("INTERNAL")
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return reasonStatus("UNAVAILABLE")
	}
	return ""
}

// reasonStatus returns the grpc-status that a reason stands for, or "".
func reasonStatus(reason string) string {
	switch reason {
	case "CANCELLED", "cancelled":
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
