package api

// A GatewayClass names the controller that serves its Gateways.
type GatewayClass struct {
	Metadata ObjectMeta         `json:"metadata"`
	Spec     GatewayClassSpec   `json:"spec"`
	Status   GatewayClassStatus `json:"status,omitzero"`
}

// GatewayClassSpec is the spec of a [GatewayClass].
type GatewayClassSpec struct {
	ControllerName string     `json:"controllerName"`
	ParametersRef  *ObjectRef `json:"parametersRef,omitempty"`
	Description    string     `json:"description,omitempty"`
}

// A Gateway is a set of listeners that routes attach to.
type Gateway struct {
	Metadata ObjectMeta    `json:"metadata"`
	Spec     GatewaySpec   `json:"spec"`
	Status   GatewayStatus `json:"status,omitzero"`
}

// GatewaySpec is the spec of a [Gateway].
type GatewaySpec struct {
	GatewayClassName string           `json:"gatewayClassName"`
	Listeners        []Listener       `json:"listeners"`
	Addresses        []Address        `json:"addresses,omitempty"`
	Infrastructure   Infrastructure   `json:"infrastructure,omitzero"`
	AllowedListeners AllowedListeners `json:"allowedListeners,omitzero"`
	TLS              GatewayTLS       `json:"tls,omitzero"`

	// DefaultScope "All" offers the Gateway to routes that use default Gateways.
	DefaultScope string `json:"defaultScope,omitempty"`
}

// A ListenerSet adds listeners to a Gateway.
type ListenerSet struct {
	Metadata ObjectMeta        `json:"metadata"`
	Spec     ListenerSetSpec   `json:"spec"`
	Status   ListenerSetStatus `json:"status,omitzero"`
}

// ListenerSetSpec is the spec of a [ListenerSet].
type ListenerSetSpec struct {
	ParentRef ParentRef  `json:"parentRef"` // without SectionName and Port
	Listeners []Listener `json:"listeners"`
}

// A Listener takes traffic of one protocol on one port.
type Listener struct {
	Name          string        `json:"name"`
	Hostname      string        `json:"hostname,omitempty"`
	Port          int           `json:"port"`
	Protocol      string        `json:"protocol"` // HTTP, HTTPS, TLS, TCP or UDP
	TLS           *ListenerTLS  `json:"tls,omitempty"`
	AllowedRoutes AllowedRoutes `json:"allowedRoutes,omitzero"`

	Filters ListenerFilters `json:"filters,omitzero"` // for HTTP and HTTPS
}

// ListenerFilters holds the filters that a listener runs before it matches routes.
type ListenerFilters struct {
	// Requests run in order on every request. They are of the types ExternalAuth
	// and ExtensionRef.
	Requests []Filter `json:"requests,omitempty"`
}

// ListenerTLS says how a listener treats TLS.
type ListenerTLS struct {
	Mode            string            `json:"mode,omitempty"` // Terminate (the default) or Passthrough
	CertificateRefs []ObjectRef       `json:"certificateRefs,omitempty"`
	Options         map[string]string `json:"options,omitempty"`
}

// AllowedRoutes says which routes may attach to a listener: by default those of
// its own namespace, and of the kinds that suit its protocol.
type AllowedRoutes struct {
	Namespaces AllowedNamespaces `json:"namespaces,omitzero"`
	Kinds      []RouteKind       `json:"kinds,omitempty"`
}

// AllowedListeners says which ListenerSets may attach to a Gateway: by default
// none.
type AllowedListeners struct {
	Namespaces AllowedNamespaces `json:"namespaces,omitzero"`
}

// AllowedNamespaces selects the namespaces that objects may attach from.
type AllowedNamespaces struct {
	From     string         `json:"from,omitempty"` // All, Same, Selector or, for ListenerSets, None
	Selector *LabelSelector `json:"selector,omitempty"`
}

// A RouteKind names a kind of route.
type RouteKind struct {
	Group *string `json:"group,omitempty"` // nil means GroupGateway
	Kind  string  `json:"kind"`
}

// An Address is where a Gateway is, or asks to be, reachable.
type Address struct {
	Type  string `json:"type,omitempty"` // IPAddress (the default), Hostname, or an implementation's own
	Value string `json:"value,omitempty"`

	// Routability says from where the address can be reached: "Cluster", a name
	// with a domain such as "example.com/vpn", or "" for no promise. Nil means the
	// same as "", but an implementation that supports routability must report "".
	Routability *string `json:"routability,omitempty"`
}

// Infrastructure configures the objects that a controller makes for a Gateway.
type Infrastructure struct {
	Labels        map[string]string `json:"labels,omitempty"`
	Annotations   map[string]string `json:"annotations,omitempty"`
	ParametersRef *LocalRef         `json:"parametersRef,omitempty"`
}

// GatewayTLS configures client certificates, on both sides of a Gateway.
type GatewayTLS struct {
	Backend  BackendTLS   `json:"backend,omitzero"`
	Frontend *FrontendTLS `json:"frontend,omitempty"`
}

// BackendTLS holds the certificate that a Gateway presents to backends.
type BackendTLS struct {
	ClientCertificateRef *ObjectRef `json:"clientCertificateRef,omitempty"`
}

// FrontendTLS says how HTTPS listeners check their clients.
type FrontendTLS struct {
	Default ClientTLS `json:"default"`
	PerPort []PortTLS `json:"perPort,omitempty"`
}

// PortTLS replaces the default of a [FrontendTLS] on one port.
type PortTLS struct {
	Port int       `json:"port"`
	TLS  ClientTLS `json:"tls"`
}

// ClientTLS asks clients for a certificate, if Validation is set.
type ClientTLS struct {
	Validation *ClientValidation `json:"validation,omitempty"`
}

// ClientValidation names the authorities that sign clients' certificates.
type ClientValidation struct {
	CACertificateRefs []ObjectRef `json:"caCertificateRefs"`
	Mode              string      `json:"mode,omitempty"` // AllowValidOnly (the default) or AllowInsecureFallback
}
