package dataplane

import "net/netip"

// The comments on the types in this file, rule.go, step.go and backend.go are also
// the descriptions in schema.json, so they must make sense without Go at hand.

// Version is the version of the format that [Document] describes.
const Version = 1

// A Document is what the command "routekit export" prints.
//
// A field that is absent has its zero value: false, 0, "" or an empty list.
// A later release may add fields to version 1, which a reader can ignore, and new
// values of a type or protocol, whose traffic a reader must refuse.
type Document struct {
	// Version is 1.
	Version int `json:"version"`
	// Gateways are ordered by namespace and name.
	Gateways []*Gateway `json:"gateways,omitempty"`
}

// A Gateway is all that a data plane needs to serve one Gateway, apart from
// private keys and endpoints. A request goes through these stages:
//
//  1. It is prepared as Requests says.
//  2. Its Port gives it a Host, and with that a Listener.
//  3. The listener's Steps run.
//  4. The host gives it a Rule, or else it gets 404.
//  5. The rule's Steps run.
//  6. One of the rule's Targets is drawn, and that target's Steps run.
//  7. It is sent to the target's Backend.
//
// The first stage that answers is the last. A connection that is not read as HTTP
// starts at stage 2, and any answer means that it is closed.
//
// A request whose Content-Type starts with "application/grpc" gets an answer as a gRPC
// status, without a body. 400 becomes 13, 401 becomes 16, 403 becomes 7, 404 becomes 12,
// 413 becomes 8 and 504 becomes 4. 421, 429, 500, 502 and 503 become 14, and all others 2.
type Gateway struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Addresses are those of the Gateway's status.
	Addresses []Address `json:"addresses,omitempty"`
	Requests  Requests  `json:"requests"`
	// Ports are ordered by number and protocol.
	Ports []Port `json:"ports,omitempty"`
	// Backends are those that a target or a step names, ordered by name.
	Backends []*Backend `json:"backends,omitempty"`
	// Certificates are those that a listener or a backend names, ordered by name.
	Certificates []*Certificate `json:"certificates,omitempty"`
	// Authorities are those that a listener or a backend names, ordered by name.
	Authorities []*Authority `json:"authorities,omitempty"`
}

// An Address is one under which clients reach a Gateway.
type Address struct {
	// Type is IPAddress, Hostname, or an implementation's own.
	Type  string `json:"type"`
	Value string `json:"value"`
	// Routability says from where it can be reached, such as Cluster, if that is known.
	Routability string `json:"routability,omitempty"`
}

// Requests says what a data plane must do to every request before it is matched.
//
// The host is compared without its port and one trailing dot, and with ASCII letters
// in lower case. So is a TLS server name. The backend gets the host as it was sent.
//
// The path stays escaped, and is matched and forwarded in one normal form. An empty
// path is "/". Escapes of letters, digits and "-._~" are decoded, and the others get
// upper-case digits. Then repeated slashes are merged, and "." and ".." are resolved
// as in RFC 3986, where ".." at the root is dropped.
//
// The headers Forwarded, X-Real-IP and X-Forwarded-* are removed, also if they are
// spelled with "_" for "-". Then X-Forwarded-For, X-Forwarded-Host and
// X-Forwarded-Proto are set to the client's address, the host and the scheme.
//
// Hop-by-hop headers, and those that Connection names, can be matched but are not
// forwarded. They are dropped before any step's edits, and never the three above.
// "TE: trailers" is kept, and so is an upgrade, unless it is to h2c, h2, HTTP or TLS.
type Requests struct {
	// KeepSlashes means that repeated slashes in a path are not merged.
	KeepSlashes bool `json:"keepSlashes,omitempty"`
	// InvalidPath is a regular expression. A request gets 400 if it finds a match
	// anywhere in the path as that was received.
	InvalidPath string `json:"invalidPath"`
	// AmbiguousPath is a regular expression, or empty if the check is turned off.
	// If it finds a match in the normal path, a backend might read that path as
	// another, such as "/admin%2Fusers" as "/admin/users". If a rule takes such a
	// request, it gets 400 when any other reading would be taken by a rule that has
	// Guard set and another route or index. For a preflight, each reading is tried
	// with the announced method, where only a guard with AnswersPreflights counts,
	// and with OPTIONS.
	//
	// The readings come from these changes, in any number and order: decode %2F;
	// decode the escapes of all of !$&'()*+,;=:@; decode those of all of ?#[]; turn
	// \ into /; turn both \ and %5C into /; cut each segment at its first ";"; escape
	// spaces, bytes outside ASCII and all of "#<>[\]^`{|}. Each result that is no
	// InvalidPath is then normalised, with slashes merged first, and also with ".."
	// resolved first. A path with too many readings to try gets 400.
	//
	// A simpler and stricter way is to answer 400 to every such path on a host that
	// has a guard among its rules or those of its fallbacks.
	AmbiguousPath string `json:"ambiguousPath,omitempty"`
	// TrustedProxies are the peers whose forwarding headers are believed. The last
	// entry of such a peer's X-Forwarded-Proto, if it is http or https, becomes the
	// request's scheme. The request's port is then the one in its host, or else the
	// scheme's usual one. The last X-Forwarded-Host is kept. The peer's address is
	// appended to its X-Forwarded-For after ", ", and the client is the last entry
	// that is not trusted, or else the first.
	TrustedProxies []netip.Prefix `json:"trustedProxies,omitempty"`
}

// A Protocol says what a port or a listener speaks.
type Protocol string

// The protocols. A port with HTTPS listeners has the protocol TLS.
const (
	HTTP  Protocol = "HTTP"
	HTTPS Protocol = "HTTPS"
	TLS   Protocol = "TLS"
	TCP   Protocol = "TCP"
	UDP   Protocol = "UDP"
)

// A Port is one socket to listen on.
//
// A hostname is an exact name, a wildcard such as "*.example.com" whose star stands
// for one label or more, or "" for every name. The best of several for a name is the
// exact one, else the longest wildcard, else "". No two hosts of a port have the same
// hostname, even on different listeners, so one table can hold them all.
//
// A request goes to the port's best host for its Host header, and gets 404 if there
// is none. A connection goes to the best host for its server name, which is "" if it
// has none. On a TLS port the handshake is that of the best listener for the server
// name, and a request whose host is on another listener than that one gets 421.
type Port struct {
	Number int `json:"number"`
	// Protocol is HTTP, TLS, TCP or UDP. The listeners of a TLS port are HTTPS or TLS.
	// A TCP or UDP port has one listener with one host.
	Protocol Protocol `json:"protocol"`
	// Listeners are ordered by hostname, with the best first.
	Listeners []*Listener `json:"listeners"`
}

// A Listener takes the traffic of a port for one hostname.
type Listener struct {
	// Parent is the Gateway or ListenerSet that has it, as "Kind/namespace/name".
	Parent string `json:"parent"`
	// Name is unique in the parent.
	Name     string   `json:"name"`
	Protocol Protocol `json:"protocol"`
	Hostname string   `json:"hostname,omitempty"`
	// Closed means that the listener cannot serve, as for want of a certificate. It
	// fails every handshake and has no rules, so that no other listener gets its traffic.
	Closed bool `json:"closed,omitempty"`
	// TLS says how to end TLS. A TLS listener without it passes the bytes through.
	TLS *ListenerTLS `json:"tls,omitempty"`
	// Steps run on every request before it is matched, which then sees their edits.
	// They cannot change its host. A path that they change is normalised again.
	Steps []Step `json:"steps,omitempty"`
	// Hosts are ordered by hostname, with the best first. The last has the listener's own.
	Hosts []*Host `json:"hosts"`
}

// ListenerTLS is the server's side of TLS, from version 1.2 on. An HTTPS listener
// offers the protocols h2 and http/1.1.
type ListenerTLS struct {
	// Certificates names the ones to present. The first that suits the client is used.
	Certificates []string `json:"certificates,omitempty"`
	// ClientAuthority, if set, names the authority that must have signed a
	// certificate of the client's.
	ClientAuthority string `json:"clientAuthority,omitempty"`
	// AllowInsecureClients means that the client is asked for a certificate, but
	// is let in with a bad one or none.
	AllowInsecureClients bool `json:"allowInsecureClients,omitempty"`
}

// A Host is a virtual host. Its own Rules are tried in order, then those of each of
// its Fallbacks, and the first that matches wins.
//
// A preflight is an OPTIONS request with values in Origin and in
// Access-Control-Request-Method. It is first matched as if it had the method that it
// announces there. If the winner has AnswersPreflights set, that is its rule.
// Otherwise it is matched again like any other request.
type Host struct {
	Hostname string `json:"hostname,omitempty"`
	// Hash changes when any other field does. It does not cover what the host only
	// names: the rules of its fallbacks, and backends.
	Hash  string `json:"hash"`
	Rules []Rule `json:"rules,omitempty"`
	// Fallbacks are the hostnames of other hosts on the same listener. The list is
	// complete, so their own fallbacks need not be followed.
	Fallbacks []string `json:"fallbacks,omitempty"`
}
