package dataplane

// A StepType says what a step does.
type StepType string

// The types of step.
const (
	EditRequestHeaders  StepType = "EditRequestHeaders"
	EditResponseHeaders StepType = "EditResponseHeaders"
	EditQuery           StepType = "EditQuery"
	SetHost             StepType = "SetHost"
	SetPath             StepType = "SetPath"
	AnswerPreflight     StepType = "AnswerPreflight"
	SetCORSHeaders      StepType = "SetCORSHeaders"
	Authorize           StepType = "Authorize"
	SendRedirect        StepType = "SendRedirect"
	SendResponse        StepType = "SendResponse"
	SendCopy            StepType = "SendCopy"
	RunExtension        StepType = "RunExtension"
)

// A Step is one thing to do with a request. Steps run in order, and each sees the
// request as the earlier ones left it.
//
// EditResponseHeaders and SetCORSHeaders take effect on the response, in the order in
// which they ran, whether that is the backend's or an answer. Once a step has answered,
// these two types still run in the rest of its list, and all others are skipped.
type Step struct {
	// Type says which one of the other fields is set. AnswerPreflight needs none: it
	// answers a preflight with 204, and lets every other request pass.
	Type StepType `json:"type"`
	// Edits are for EditRequestHeaders, EditResponseHeaders and EditQuery.
	Edits []Edit `json:"edits,omitempty"`
	// Host is for SetHost, and replaces the request's.
	Host string `json:"host,omitempty"`
	// Path is for SetPath.
	Path *PathChange `json:"path,omitempty"`
	// CORS is for SetCORSHeaders.
	CORS *CORS `json:"cors,omitempty"`
	// Auth is for Authorize.
	Auth *Auth `json:"auth,omitempty"`
	// Redirect is for SendRedirect.
	Redirect *Redirect `json:"redirect,omitempty"`
	// Response is for SendResponse.
	Response *Response `json:"response,omitempty"`
	// Mirror is for SendCopy.
	Mirror *Mirror `json:"mirror,omitempty"`
	// Extension is for RunExtension. It names the object behind a filter of the
	// implementation's own, as "Kind.group/namespace/name". For policies that are merged
	// it names the lowest, and [route.PolicyKind.For] has their value.
	Extension string `json:"extension,omitempty"`
}

// An Operation is what an edit does.
type Operation string

// The operations.
const (
	Set    Operation = "Set"
	Add    Operation = "Add"
	Remove Operation = "Remove"
)

// An Edit changes a header or a query parameter.
//
// On a header, Set replaces all lines with one, Add appends a line, and Remove drops
// all lines. The name ignores letter case. Several lines of User-Agent are sent as
// one, joined with ",".
//
// On a query, names are compared decoded, and other pairs keep their bytes and order.
// Set replaces the first pair with the name and drops the others, but does nothing if
// there is none. Add appends a pair, and Remove drops all with the name.
type Edit struct {
	Op    Operation `json:"op"`
	Name  string    `json:"name"`
	Value string    `json:"value,omitempty"`
	// Pair is the escaped "name=value" that Set or Add writes into a query.
	Pair string `json:"pair,omitempty"`
}

// A PathChange gives a new path. Its texts are already escaped.
type PathChange struct {
	// Full, if it is set, is the new path.
	Full string `json:"full,omitempty"`
	// CutPrefix is otherwise cut from the start of the path, which always has it.
	CutPrefix string `json:"cutPrefix,omitempty"`
	// AddPrefix is then put before the rest. If it is empty, the rest gets exactly
	// one leading slash, and a backslash right after that becomes %5C.
	AddPrefix string `json:"addPrefix,omitempty"`
}

// CORS sets a response's headers for requests from other origins.
//
// It removes Access-Control-Allow-Origin, -Allow-Credentials, -Expose-Headers,
// -Allow-Methods, -Allow-Headers and -Max-Age, and adds "Vary: Origin". If the request
// has one Origin line and that is allowed, -Allow-Origin repeats it, and the others
// are set as the fields say. A header whose value would be empty is not set.
type CORS struct {
	// Origins is a regular expression in RE2's syntax, anchored at both ends, that
	// matches the allowed values of Origin once their ASCII letters are in lower
	// case. If it is empty, none is allowed.
	Origins string `json:"origins,omitempty"`
	// Credentials sets -Allow-Credentials to "true".
	Credentials bool `json:"credentials,omitempty"`
	// ExposeHeaders is the value of -Expose-Headers.
	ExposeHeaders string `json:"exposeHeaders,omitempty"`
	// AllowMethods is the value of -Allow-Methods, for a preflight only. "*" stands
	// for the lines of its Access-Control-Request-Method, joined with ", ".
	AllowMethods string `json:"allowMethods,omitempty"`
	// AllowHeaders is the value of -Allow-Headers, for a preflight only. "*" stands
	// for the lines of its Access-Control-Request-Headers, joined with ", ".
	AllowHeaders string `json:"allowHeaders,omitempty"`
	// MaxAge is the value of -Max-Age, for a preflight only.
	MaxAge int `json:"maxAge"`
}

// Auth asks a server whether a request may pass. A denial is the answer, and if the
// server cannot be asked the answer is 503.
type Auth struct {
	Backend string `json:"backend"`
	// GRPC means that the server speaks version 3 of Envoy's ext_authz. Otherwise
	// it gets a copy of the request over HTTP, and consents with 200.
	GRPC bool `json:"grpc,omitempty"`
	// PathPrefix goes before the path of that copy.
	PathPrefix string `json:"pathPrefix,omitempty"`
	// SendHeaders are the request's headers that the server sees. Empty means all.
	SendHeaders []string `json:"sendHeaders,omitempty"`
	// CopyHeaders go from an HTTP server's consent into the request. The client's own
	// are removed even if the server sets none, also if they have "_" for "-" or the reverse.
	CopyHeaders []string `json:"copyHeaders,omitempty"`
	// MaxBody, if above 0, sends the request's body along. One with more bytes gets 413.
	MaxBody int `json:"maxBody,omitempty"`
}

// A Redirect answers with a Location of scheme, "://", host, port, path, query and
// fragment. The port is left out if it is 80 for http or 443 for https.
//
// A data plane without TrustedProxies can ignore the three fields about them.
type Redirect struct {
	Status int `json:"status"`
	// Scheme is http or https.
	Scheme string `json:"scheme"`
	// Hostname, if it is empty, is the request's host without its port. The answer is
	// then 400 unless that is an IPv6 address in brackets, or is made of letters,
	// digits and "-._~".
	Hostname string `json:"hostname,omitempty"`
	Port     int    `json:"port"`
	// Path, if it is absent, leaves the request's path. In the result, spaces and
	// each of ?#\ are escaped.
	Path *PathChange `json:"path,omitempty"`
	// DropQuery leaves out the request's query. Otherwise it follows after "?" if it
	// is not empty, with spaces, control characters and "#" escaped.
	DropQuery bool `json:"dropQuery,omitempty"`
	// Suffix ends the Location. It is the redirect's own "?query", "#fragment" or both.
	Suffix string `json:"suffix,omitempty"`

	// UnlessHTTPS skips the step if a trusted proxy says that the scheme is https.
	UnlessHTTPS bool `json:"unlessHTTPS,omitempty"`
	// ProxyScheme means that the scheme which a trusted proxy gives replaces Scheme.
	ProxyScheme bool `json:"proxyScheme,omitempty"`
	// ProxyPort means that the port which a trusted proxy gives replaces Port.
	ProxyPort bool `json:"proxyPort,omitempty"`
}

// A Response is a fixed answer.
type Response struct {
	Status int `json:"status"`
	// ContentType, if set, is the value of that header before any edits.
	ContentType string `json:"contentType,omitempty"`
	Body        string `json:"body,omitempty"`
}

// A Mirror sends a copy of Numerator in every Denominator requests to a backend, and
// ignores its responses. The copy is of the request as it is forwarded in the end,
// after all steps. A request that is answered is not copied.
type Mirror struct {
	Backend     string `json:"backend"`
	Numerator   int    `json:"numerator"`
	Denominator int    `json:"denominator"`
}
