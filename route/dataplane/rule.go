package dataplane

import "net/netip"

// A Rule is one match of a route's rule, with all that happens to its traffic on one
// listener. A rule that is written with three matches is here three times.
type Rule struct {
	Source Source `json:"source"`
	Match  Match  `json:"match,omitzero"`
	// Guard means that the rule keeps requests from backends. See AmbiguousPath.
	Guard bool `json:"guard,omitempty"`
	// AnswersPreflights means that the rule takes the preflights for its requests.
	AnswersPreflights bool `json:"answersPreflights,omitempty"`
	// Broken says, for logs, why the rule cannot be carried out. Its steps answer 500.
	Broken string `json:"broken,omitempty"`
	Steps  []Step `json:"steps,omitempty"`
	// Targets share the traffic by weight, and the sum of their weights is above zero.
	// There are none if the steps answer all traffic.
	Targets  []Target  `json:"targets,omitempty"`
	Retry    *Retry    `json:"retry,omitempty"`
	Timeouts *Timeouts `json:"timeouts,omitempty"`
	// Policies are the effective ones on this listener, at most one of each kind.
	Policies []Policy `json:"policies,omitempty"`
}

// A Source says where a rule is written.
type Source struct {
	// Route is "Kind/namespace/name".
	Route string `json:"route"`
	// Rule is the index in the route's rules, from 0.
	Rule int `json:"rule"`
	// Name is the rule's name, if it has one.
	Name string `json:"name,omitempty"`
	// Match is the index in the rule's matches, from 0.
	Match int `json:"match"`
}

// A Match holds when all its conditions do, so an empty one takes everything. A header,
// parameter or cookie that is absent meets no condition.
//
// Every regular expression has passed routekit's limits on cost, but only an engine
// that runs in linear time keeps to them. If a data plane gives up on a condition, the
// match does not hold. If that is a guard's match, the request gets 404.
type Match struct {
	// Path is a condition on the normal path. For a gRPC match it stands for GRPC.
	Path   Text   `json:"path,omitzero"`
	Method string `json:"method,omitempty"`
	// Scheme is http or https.
	Scheme string `json:"scheme,omitempty"`
	// Headers have names that ignore letter case. Several lines of one header are
	// joined with ",". The name Host stands for the host as it was sent.
	Headers []Field `json:"headers,omitempty"`
	// Query has decoded names and values. Only "&" separates pairs, "+" is a space,
	// and a pair with a broken escape is skipped. The first with a name counts.
	Query []Field `json:"query,omitempty"`
	// Cookies are read from all Cookie lines, without the double quotes around a
	// value. A pair is skipped if it has no "=", or if its value has a double quote, a
	// backslash or a byte that is not printable ASCII. The first with a name counts.
	Cookies []Field `json:"cookies,omitempty"`
	// Expression is a condition in another language.
	Expression *Expression `json:"expression,omitempty"`
	// GRPC is the service and method as they are written, for a data plane that
	// prefers them to Path. It is set for every match of a GRPCRoute.
	GRPC *GRPCMethod `json:"grpc,omitempty"`
	// Addresses is a condition on a connection.
	Addresses *Addresses `json:"addresses,omitempty"`
}

// A Comparison says how a value is compared.
type Comparison string

// The comparisons.
const (
	Exact  Comparison = "Exact"
	Prefix Comparison = "Prefix"
	Regexp Comparison = "Regexp"
	OneOf  Comparison = "OneOf"
)

// A Text is a condition on a value. Letter case counts.
type Text struct {
	// Type says how to compare. Exact holds for Value itself. Prefix, which only a
	// path has, also holds for Value followed by "/" and anything more. Regexp takes
	// Value as a regular expression in RE2's syntax, which is already anchored at both
	// ends. OneOf holds for any of Values.
	Type   Comparison `json:"type"`
	Value  string     `json:"value,omitempty"`
	Values []string   `json:"values,omitempty"`
}

// A Field is a condition on a header, a query parameter or a cookie.
type Field struct {
	Name string `json:"name"`
	Text
}

// An Expression is a condition that a plugged-in matcher has compiled.
type Expression struct {
	// Language is the matcher's type, such as CEL.
	Language string `json:"language"`
	Source   string `json:"source"`
}

// A GRPCMethod is a condition on a path of the form /service/method. A part that is
// absent holds for all, and if both are absent the path may have any form.
type GRPCMethod struct {
	Service Text `json:"service,omitzero"`
	Method  Text `json:"method,omitzero"`
}

// Addresses holds the networks that the two ends of a connection must be in. One
// that is absent holds for all. An IPv4-mapped address counts as IPv4, and a zone is ignored.
type Addresses struct {
	Source      netip.Prefix `json:"source,omitzero"`
	Destination netip.Prefix `json:"destination,omitzero"`
}

// A Target is one share of a rule's traffic.
type Target struct {
	// Weight is relative to the rule's other targets. One of 0 gets only the
	// requests of its sessions.
	Weight int `json:"weight"`
	// Backend names where the traffic goes, unless a step answers. It is empty
	// if the target is broken.
	Backend string `json:"backend,omitempty"`
	// Broken says, for logs, why this share fails. Its steps answer 500.
	Broken  string   `json:"broken,omitempty"`
	Steps   []Step   `json:"steps,omitempty"`
	Session *Session `json:"session,omitempty"`
	// Policies are those in which this target differs from its rule. Each takes the
	// place of the rule's policy of its kind.
	Policies []Policy `json:"policies,omitempty"`
}

// A Session keeps a client at one endpoint for as long as that serves, whatever the
// weights are. The data plane chooses the form of its token. One of Cookie and Header is set.
type Session struct {
	// Scope identifies the rule. A token is good only in its own scope.
	Scope string `json:"scope"`
	// Cookie is the name of the cookie that carries the token.
	Cookie string `json:"cookie,omitempty"`
	// CookiePath is its Path attribute, if it has one.
	CookiePath string `json:"cookiePath,omitempty"`
	// Permanent means that the cookie has a Max-Age, and so outlives the browser.
	Permanent bool `json:"permanent,omitempty"`
	// Header is the name of the header that carries the token, in both directions.
	Header string `json:"header,omitempty"`
	// FollowsWeights means that the target is drawn by weight all the same, and the
	// session chooses only among its endpoints.
	FollowsWeights bool `json:"followsWeights,omitempty"`
	// Lifetime ends a session that long after it began. 0 sets no limit.
	Lifetime Milliseconds `json:"lifetimeMs,omitempty"`
}

// Milliseconds is a length of time.
type Milliseconds int64

// A Retry says which failed attempts are repeated. One that the backend did not take,
// as when it refused the connection, always is.
type Retry struct {
	// Attempts is the most retries that follow the first attempt, and is at least 1.
	Attempts int `json:"attempts"`
	// Statuses are the HTTP statuses to retry.
	Statuses []int `json:"statuses,omitempty"`
	// GRPCStatuses are the gRPC status codes to retry.
	GRPCStatuses []int `json:"grpcStatuses,omitempty"`
	// Backoff is the wait before the first retry. Later waits may be longer.
	Backoff Milliseconds `json:"backoffMs,omitempty"`
}

// Timeouts limit how long a request may take, and one that passes gives 504.
// 0 sets no limit.
type Timeouts struct {
	// Request limits the whole exchange, with every attempt and the response's body.
	Request Milliseconds `json:"requestMs,omitempty"`
	// Attempt limits each attempt, with the response's body.
	Attempt Milliseconds `json:"attemptMs,omitempty"`
	// Stream limits a gRPC call. If the client sends grpc-timeout, the shorter holds.
	Stream Milliseconds `json:"streamMs,omitempty"`
	// ClientOverridesStream means that a grpc-timeout replaces Stream, even if it is longer.
	ClientOverridesStream bool `json:"clientOverridesStream,omitempty"`
}

// A Policy is what the policies of one kind come to for some traffic. Whatever routekit
// carries out of it is among the steps, or in the backend, already.
type Policy struct {
	// Kind is "Kind.group".
	Kind string `json:"kind"`
	// Summary says for people what the policy does.
	Summary string `json:"summary,omitempty"`
	// Broken says, for logs, why the policy is invalid and its traffic fails.
	Broken string `json:"broken,omitempty"`
	// Sources make it up, from the most general on. Those that lost are left out.
	Sources []PolicySource `json:"sources,omitempty"`
}

// A PolicySource is one policy at one of its targets.
type PolicySource struct {
	// Policy is "Kind/namespace/name".
	Policy string `json:"policy"`
	// Target is the object that it is attached to, in the same form.
	Target string `json:"target"`
	// Section is the listener, rule or port of the target, if the policy names one.
	Section string `json:"section,omitempty"`
	// Overrides means that it beats the sources after it. Otherwise they beat it.
	Overrides bool `json:"overrides,omitempty"`
	// Settings is the text of a JSON object: the policy's spec without its targets.
	Settings string `json:"settings,omitempty"`
}
