package filter

import "github.com/routekit/routekit/target"

// A Pair is the name and value of a header or query parameter.
type Pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A HeaderModifier edits the headers of a request or response.
type HeaderModifier struct {
	Set    []Pair   `json:"set,omitempty"`
	Add    []Pair   `json:"add,omitempty"`
	Remove []string `json:"remove,omitempty"`
}

// A QueryModifier edits the query of a request.
type QueryModifier struct {
	Set    []Pair   `json:"set,omitempty"`
	Add    []Pair   `json:"add,omitempty"`
	Remove []string `json:"remove,omitempty"`
}

// A PathModifier replaces a path, or the prefix of it that matched.
type PathModifier struct {
	Type               string  `json:"type"`
	ReplaceFullPath    *string `json:"replaceFullPath,omitempty"`
	ReplacePrefixMatch *string `json:"replacePrefixMatch,omitempty"`
}

// A Redirect answers with a redirection.
type Redirect struct {
	Scheme     string        `json:"scheme,omitempty"`
	Hostname   string        `json:"hostname,omitempty"`
	Path       *PathModifier `json:"path,omitempty"`
	Port       int           `json:"port,omitempty"`
	StatusCode int           `json:"statusCode,omitempty"`
}

// A Rewrite changes the host or path that the backend sees.
type Rewrite struct {
	Hostname string        `json:"hostname,omitempty"`
	Path     *PathModifier `json:"path,omitempty"`
}

// A Mirror sends a copy of some requests to another backend.
type Mirror struct {
	BackendRef target.BackendRef `json:"backendRef"`
	Percent    *int              `json:"percent,omitempty"`
	Fraction   *Fraction         `json:"fraction,omitempty"`
}

// A Fraction is a share of requests.
type Fraction struct {
	Numerator   int `json:"numerator"`
	Denominator int `json:"denominator,omitempty"`
}

// CORS lets pages from other origins call a route.
type CORS struct {
	AllowOrigins     []string `json:"allowOrigins,omitempty"`
	AllowCredentials bool     `json:"allowCredentials,omitempty"`
	AllowMethods     []string `json:"allowMethods,omitempty"`
	AllowHeaders     []string `json:"allowHeaders,omitempty"`
	ExposeHeaders    []string `json:"exposeHeaders,omitempty"`
	MaxAge           int      `json:"maxAge,omitempty"`
}

// ExternalAuth asks an auth server whether a request may pass.
type ExternalAuth struct {
	Protocol    string            `json:"protocol,omitempty"`
	BackendRef  target.BackendRef `json:"backendRef"`
	GRPC        *GRPCAuth         `json:"grpc,omitempty"`
	HTTP        *HTTPAuth         `json:"http,omitempty"`
	ForwardBody *ForwardBody      `json:"forwardBody,omitempty"`
}

// GRPCAuth holds the settings for an auth server that speaks gRPC.
type GRPCAuth struct {
	AllowedHeaders []string `json:"allowedHeaders,omitempty"`
}

// HTTPAuth holds the settings for an auth server that speaks HTTP.
type HTTPAuth struct {
	Path                   string   `json:"path,omitempty"`
	AllowedHeaders         []string `json:"allowedHeaders,omitempty"`
	AllowedResponseHeaders []string `json:"allowedResponseHeaders,omitempty"`
}

// ForwardBody sends the request's body to the auth server.
type ForwardBody struct {
	MaxSize int `json:"maxSize,omitempty"`
}

// A DirectResponse answers with a fixed status and body.
type DirectResponse struct {
	Status int    `json:"status"`
	Body   string `json:"body,omitempty"`
}
