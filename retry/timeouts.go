package retry

import (
	"cmp"
	"fmt"
	"time"
)

// Timeouts limit how long a request may take. They are the timeouts field of
// an HTTPRoute or GRPCRoute rule. A field that is unset or "0s" sets no limit,
// and neither does a nil *Timeouts.
type Timeouts struct {
	// Request limits the whole exchange: every attempt, the waits between
	// them, and the response body.
	Request Duration `json:"request,omitempty"`

	// BackendRequest limits one attempt, its response body included.
	BackendRequest Duration `json:"backendRequest,omitempty"`

	// MaxStreamDuration limits a gRPC call.
	MaxStreamDuration Duration `json:"maxStreamDuration,omitempty"`

	// StrictEnforcement says what a gRPC client's own grpc-timeout does.
	// With "Allow", the default, the shorter of it and MaxStreamDuration
	// holds. With "Deny" it replaces MaxStreamDuration.
	StrictEnforcement string `json:"strictEnforcement,omitempty"`
}

// Validate reports the first field of t that cannot be carried out.
// A nil *Timeouts is valid.
func (t *Timeouts) Validate() error {
	if t == nil {
		return nil
	}
	if s := t.StrictEnforcement; s != "" && s != "Allow" && s != "Deny" {
		return fmt.Errorf("timeouts.strictEnforcement: %q is not Allow or Deny", s)
	}
	return cmp.Or(
		t.Request.validate("timeouts.request"),
		t.BackendRequest.validate("timeouts.backendRequest"),
		t.MaxStreamDuration.validate("timeouts.maxStreamDuration"),
	)
}

// ForGRPC returns the time allowed for a gRPC call that came with the given
// grpc-timeout header, or false if there is no limit. A header that is empty
// or malformed counts as absent. Request, if set, limits gRPC calls too.
func (t *Timeouts) ForGRPC(grpcTimeout string) (time.Duration, bool) {
	limit, limited := parseGRPCTimeout(grpcTimeout)
	if t == nil {
		return limit, limited
	}
	shorten := func(d Duration) {
		if ours := d.or(0); ours > 0 && (!limited || ours < limit) {
			limit, limited = ours, true
		}
	}
	if !limited || t.StrictEnforcement != "Deny" {
		shorten(t.MaxStreamDuration)
	}
	shorten(t.Request)
	return limit, limited
}

func (t *Timeouts) perRequest() (time.Duration, bool) {
	if t == nil {
		return 0, false
	}
	limit := t.Request.or(0)
	return limit, limit > 0
}

func (t *Timeouts) perAttempt() (time.Duration, bool) {
	if t == nil {
		return 0, false
	}
	limit := t.BackendRequest.or(0)
	return limit, limit > 0
}
