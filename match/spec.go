package match

// Type says how a value is compared. Its zero value means the default of the
// field that holds it.
type Type string

// The comparisons.
const (
	Exact             Type = "Exact"
	PathPrefix        Type = "PathPrefix"        // whole path segments; paths only
	RegularExpression Type = "RegularExpression" // Go's syntax, against the whole value
	List              Type = "List"              // any of Values; headers, query parameters and cookies only
)

// HTTP is one match of an HTTPRoute rule. It holds when all its conditions do,
// so the zero value matches every request. Of several fields with one name,
// only the first counts.
type HTTP struct {
	Path        Path       `json:"path,omitzero"`
	Method      string     `json:"method,omitempty"`
	Headers     []Field    `json:"headers,omitempty"`
	QueryParams []Field    `json:"queryParams,omitempty"`
	Cookies     []Field    `json:"cookies,omitempty"`
	Scheme      string     `json:"scheme,omitempty"` // "http" or "https"
	Extension   *Extension `json:"extension,omitempty"`
}

// Path is a condition on the request's path. The zero value is the prefix "/".
type Path struct {
	Type  Type   `json:"type,omitempty"` // PathPrefix by default
	Value string `json:"value,omitempty"`
}

// Field is a condition on a header, a query parameter or a cookie. A request
// without that name never meets it.
type Field struct {
	Type   Type     `json:"type,omitempty"` // Exact by default
	Name   string   `json:"name"`
	Value  string   `json:"value,omitempty"`
	Values []string `json:"values,omitempty"` // for List
}

// Extension is a condition in a language that the caller plugs in, such as CEL.
type Extension struct {
	Type  string `json:"type"`
	Value string `json:"value"`
}

// GRPC is one match of a GRPCRoute rule. The zero value matches every call.
type GRPC struct {
	Method  *GRPCMethod `json:"method,omitempty"`
	Headers []Field     `json:"headers,omitempty"`
}

// GRPCMethod is a condition on the service and the method that are called.
// An empty Service or Method holds for all.
type GRPCMethod struct {
	Type    Type   `json:"type,omitempty"` // Exact by default, or RegularExpression
	Service string `json:"service,omitempty"`
	Method  string `json:"method,omitempty"`
}

// Addresses is one match of a TCPRoute or UDPRoute rule. It holds when the
// source is in one list and the destination in the other. An empty list holds
// for all.
type Addresses struct {
	SourceAddresses      []Address `json:"sourceAddresses,omitempty"`
	DestinationAddresses []Address `json:"destinationAddresses,omitempty"`
}

// Address is an IP address or a CIDR, or a name that stands for some.
type Address struct {
	Type  string `json:"type,omitempty"` // IPAddress by default, or NamedAddress
	Value string `json:"value"`
}

// The types of an [Address].
const (
	IPAddress    = "IPAddress"
	NamedAddress = "NamedAddress"
)
