package generate

import (
	"fmt"
	"slices"
	"time"

	"github.com/routekit/routekit/conformance/internal/reference"
)

const gatewayAPI = "gateway.networking.k8s.io/v1"

// An Object is a Kubernetes object, to be encoded as JSON.
type Object struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Metadata   metadata `json:"metadata"`
	Spec       fields   `json:"spec,omitempty"`
}

type metadata struct {
	Name      string    `json:"name"`
	Namespace string    `json:"namespace,omitempty"`
	Created   time.Time `json:"creationTimestamp,omitzero"`
}

type fields map[string]any

// with sets a field only if it is present, since no schema takes an empty one.
func (f fields) with(name string, value any, present bool) fields {
	if present {
		f[name] = value
	}
	return f
}

// Objects returns g and all that it refers to, except for the Secret
// default/cert, which HTTPS listeners need.
func Objects(g *reference.Gateway) []Object {
	var listeners []fields
	for _, l := range g.Listeners {
		listeners = append(listeners, listenerFields(l))
	}
	objects := []Object{
		{gatewayAPI, "GatewayClass", metadata{Name: "example"}, fields{"controllerName": "example.com/gateway"}},
		{gatewayAPI, "Gateway", metadata{Name: "edge", Namespace: "default"}, fields{"gatewayClassName": "example", "listeners": listeners}},
	}
	namespaces := []string{"default"}
	for _, r := range g.Routes {
		objects = append(objects, routeObject(r), serviceObject(r))
		namespaces = append(namespaces, r.Namespace)
	}
	slices.Sort(namespaces)
	for _, name := range slices.Compact(namespaces) {
		objects = append(objects, Object{"v1", "Namespace", metadata{Name: name}, nil})
	}
	return objects
}

func listenerFields(l reference.Listener) fields {
	return fields{"name": l.Name, "port": l.Port, "protocol": l.Protocol}.
		with("hostname", l.Hostname, l.Hostname != "").
		with("allowedRoutes", fields{"namespaces": fields{"from": "All"}}, l.AllNamespaces).
		with("tls", fields{"certificateRefs": []fields{{"name": "cert"}}}, l.Protocol == "HTTPS").
		with("tls", fields{"mode": "Passthrough"}, l.Protocol == "TLS")
}

func routeObject(r reference.Route) Object {
	var rules []fields
	for _, rule := range r.Rules {
		var matches []match
		for _, m := range rule.Matches {
			matches = append(matches, newMatch(m))
		}
		// The rule's backend doubles as its auth server, which spares a Service.
		auth := fields{"type": "ExternalAuth", "externalAuth": fields{"protocol": "HTTP", "backendRef": rule.Backend, "http": fields{}}}
		rules = append(rules, fields{"backendRefs": []reference.Backend{rule.Backend}}.
			with("matches", matches, matches != nil).
			with("filters", []fields{auth}, rule.Guarded))
	}
	parent := fields{"name": "edge"}.
		with("namespace", "default", r.Namespace != "default").
		with("sectionName", r.Section, r.Section != "")
	spec := fields{"parentRefs": []fields{parent}, "rules": rules}.with("hostnames", r.Hostnames, len(r.Hostnames) > 0)
	return Object{gatewayAPI, r.Kind, metadata{r.Name, r.Namespace, r.Created}, spec}
}

// A match adds the fields that manifests spell differently from the reference router.
type match struct {
	reference.Match
	Method    any    `json:"method,omitempty"` // a string in an HTTPRoute, an object in a GRPCRoute
	Extension fields `json:"extension,omitempty"`
}

func newMatch(m reference.Match) match {
	out := match{Match: m}
	if m.Method != "" {
		out.Method = m.Method
	} else if m.Call != (reference.Call{}) {
		out.Method = m.Call
	}
	if m.Unless.Name != "" {
		out.Extension = fields{"type": "CEL", "value": fmt.Sprintf("request.headers[%q] != %q", m.Unless.Name, m.Unless.Value)}
	}
	return out
}

// serviceObject returns the backend of r: a port for each rule, so that the
// backend alone tells which rule won.
func serviceObject(r reference.Route) Object {
	var ports []fields
	for _, rule := range r.Rules {
		port := fields{"name": fmt.Sprint("port-", rule.Backend.Port), "port": rule.Backend.Port}
		ports = append(ports, port.with("protocol", "UDP", r.Kind == "UDPRoute"))
	}
	return Object{"v1", "Service", metadata{Name: r.Name, Namespace: r.Namespace}, fields{"ports": ports}}
}
