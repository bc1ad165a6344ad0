package filter

import (
	"context"
	"fmt"
	"net/http"
	"slices"
)

// An Answer is a response that the gateway gives itself.
type Answer struct {
	Status int
	Header http.Header // may be nil; the response edits are not yet applied
	Body   string
	// Err is the fault behind the answer, if any. It is for logs, and must not
	// reach the client.
	Err error
}

// The gRPC status codes that answers map to.
const (
	grpcUnknown           = 2
	grpcDeadlineExceeded  = 4
	grpcPermissionDenied  = 7
	grpcResourceExhausted = 8
	grpcUnimplemented     = 12
	grpcInternal          = 13
	grpcUnavailable       = 14
	grpcUnauthenticated   = 16
)

// GRPCStatus returns the gRPC status code that stands for a.Status.
//
// It is the code that a gRPC client would infer, except that Gateway API makes
// 500 UNAVAILABLE, and that 413, 421 and 504, which a gateway gives for known
// reasons, are RESOURCE_EXHAUSTED, UNAVAILABLE and DEADLINE_EXCEEDED.
// A nil Answer, as for a request that is forwarded, is OK.
func (a *Answer) GRPCStatus() int {
	if a == nil {
		return 0
	}
	switch a.Status {
	case http.StatusBadRequest:
		return grpcInternal
	case http.StatusUnauthorized:
		return grpcUnauthenticated
	case http.StatusForbidden:
		return grpcPermissionDenied
	case http.StatusNotFound:
		return grpcUnimplemented
	case http.StatusRequestEntityTooLarge:
		return grpcResourceExhausted
	case http.StatusGatewayTimeout:
		return grpcDeadlineExceeded
	case http.StatusMisdirectedRequest, http.StatusTooManyRequests,
		http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable:
		return grpcUnavailable
	}
	return grpcUnknown
}

// A DirectResponse answers with a fixed status and body.
type DirectResponse struct {
	Status int `json:"status"`
	// Body is sent as text/plain, unless a response edit gives a Content-Type.
	// It is left out where the status allows none.
	Body string `json:"body,omitempty"`
}

// Validate reports why d cannot be carried out, if it cannot.
func (d *DirectResponse) Validate() error {
	if !isFinalStatus(d.Status) {
		return fmt.Errorf("status: %d is not between 200 and 599", d.Status)
	}
	return nil
}

// Apply implements [Filter].
func (d *DirectResponse) Apply(_ context.Context, x *Exchange) error {
	if err := d.Validate(); err != nil {
		return err
	}
	x.Answer = &Answer{Status: d.Status}
	if d.Body == "" || !allowsBody(d.Status) {
		return nil
	}
	x.Answer.Body = d.Body
	if !slices.ContainsFunc(x.response, func(e Edit) bool { return e.Name == "Content-Type" }) {
		x.Answer.Header = http.Header{"Content-Type": {"text/plain"}}
	}
	return nil
}

func isFinalStatus(status int) bool { return 200 <= status && status <= 599 }

func allowsBody(status int) bool {
	return status != http.StatusNoContent && status != http.StatusResetContent && status != http.StatusNotModified
}
