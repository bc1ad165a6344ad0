package target

// An EndpointSlice holds what routing needs of the Kubernetes object of that
// name: the fields beside its metadata.
type EndpointSlice struct {
	// AddressType is "IPv4", "IPv6" or "FQDN".
	AddressType string         `json:"addressType,omitempty"`
	Endpoints   []Endpoint     `json:"endpoints,omitempty"`
	Ports       []EndpointPort `json:"ports,omitempty"`
}

// An Endpoint is one instance of a backend, usually a Pod.
type Endpoint struct {
	// Addresses all reach the same instance, so only the first is used.
	Addresses  []string           `json:"addresses,omitempty"`
	Conditions EndpointConditions `json:"conditions,omitzero"`
}

// EndpointConditions say whether an endpoint can take traffic.
type EndpointConditions struct {
	Ready       *bool `json:"ready,omitempty"`   // nil means true
	Serving     *bool `json:"serving,omitempty"` // nil means the same as Ready
	Terminating bool  `json:"terminating,omitempty"`
}

// An EndpointPort is a port that every endpoint of a slice listens on.
type EndpointPort struct {
	// Name is the name of the Service's port that leads here.
	Name string `json:"name,omitempty"`
	// Protocol is "TCP", the default, "UDP" or "SCTP".
	Protocol    string `json:"protocol,omitempty"`
	Port        int    `json:"port,omitempty"`
	AppProtocol string `json:"appProtocol,omitempty"`
}
