package target

import (
	"net"
	"net/netip"
	"strconv"
	"strings"
)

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
	// Ready endpoints take new clients. Nil means true.
	Ready *bool `json:"ready,omitempty"`
	// An endpoint that is Serving and Terminating keeps its sessions while it
	// drains. A nil Serving means true.
	Serving     *bool `json:"serving,omitempty"`
	Terminating bool  `json:"terminating,omitempty"`
}

func (c EndpointConditions) ready() bool { return c.Ready == nil || *c.Ready }

func (c EndpointConditions) draining() bool {
	return c.Terminating && (c.Serving == nil || *c.Serving)
}

// An EndpointPort is a port that every endpoint of a slice listens on.
type EndpointPort struct {
	// Name is the name of the Service's port that leads here.
	Name string `json:"name,omitempty"`
	// Protocol is "TCP", the default, "UDP" or "SCTP".
	Protocol string `json:"protocol,omitempty"`
	Port     int    `json:"port,omitempty"`
}

// A member is one usable endpoint on one port.
type member struct {
	port    portKey
	address string // host:port
	ready   bool   // otherwise draining
}

// members lists the slice's usable endpoints, once for each port.
func (s *EndpointSlice) members() []member {
	var members []member
	for _, e := range s.Endpoints {
		host, ok := s.host(e)
		if !ok || !e.Conditions.ready() && !e.Conditions.draining() {
			continue
		}
		for _, p := range s.Ports {
			if p.Port < 1 || p.Port > 65535 {
				continue
			}
			members = append(members, member{
				port:    newPortKey(p.Name, p.Protocol),
				address: net.JoinHostPort(host, strconv.Itoa(p.Port)),
				ready:   e.Conditions.ready(),
			})
		}
	}
	return members
}

// host returns the endpoint's address in one spelling, so that repeats are equal.
func (s *EndpointSlice) host(e Endpoint) (string, bool) {
	if len(e.Addresses) == 0 {
		return "", false
	}
	if ip, err := netip.ParseAddr(e.Addresses[0]); err == nil {
		return ip.Unmap().String(), true
	}
	name := strings.ToLower(e.Addresses[0])
	return name, s.AddressType == "FQDN" && name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-._") == ""
}
