package route

// An Outcome is everything that may happen to a request or a connection,
// with shares where a [Decision] has one draw. Finding it does no I/O.
// Its JSON is the vocabulary of test files and drivers.
type Outcome struct {
	// Listener is the name of the listener that took the traffic, even if
	// none of its rules did. Route is "Kind/namespace/name".
	Listener string `json:"listener,omitempty"`
	Route    string `json:"route,omitempty"`
	Rule     *int   `json:"rule,omitempty"`

	// Split is the percent of traffic by "namespace/name:port". The share
	// that fails is under "invalid": all of it for a rule that is broken or
	// has nowhere to send traffic. A rule whose own filters answer has no split.
	Split map[string]float64 `json:"split,omitempty"`
	// Backend is set when one valid backend takes all traffic.
	Backend   string     `json:"backend,omitempty"`
	Forwarded *Forwarded `json:"forwarded,omitempty"`
	// Mirrors is the percent of forwarded requests that is copied, by backend.
	Mirrors map[string]float64 `json:"mirrors,omitempty"`

	// Status is set when the gateway itself answers all such requests.
	// A gRPC request gets GRPCStatus in its place.
	Status     int  `json:"status,omitempty"`
	GRPCStatus *int `json:"grpcStatus,omitempty"`
	// Response is that answer or, for a forwarded request, the headers that
	// the gateway adds to an empty 200.
	Response *Response `json:"response,omitempty"`

	// Refused reports a connection that reaches no backend.
	Refused bool `json:"refused,omitempty"`
	// Assumed lists what this outcome takes for granted.
	Assumed []string `json:"assumed,omitempty"`
}

// Forwarded is a request as its backend gets it, without forwarding headers
// such as X-Forwarded-For, unless a filter sets them. Header names are lower case.
type Forwarded struct {
	Host    string              `json:"host,omitempty"`
	URI     string              `json:"uri,omitempty"`
	Headers map[string][]string `json:"headers,omitempty"`
}

// Response is the gateway's part of a response. Header names are lower case.
type Response struct {
	Headers map[string][]string `json:"headers,omitempty"`
	Body    string              `json:"body,omitempty"`
}
