package retry

import (
	"cmp"
	"fmt"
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
