package route

import (
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

// DNSOptions are an operator's choices for [Table.DNS].
type DNSOptions struct {
	// Strategy replaces the target-strategy of every route.
	Strategy target.DNSStrategy
	// Targets replace all other targets, as during a migration.
	Targets []string

	// Only the selected routes get records, through the selected Gateways.
	Routes, Gateways DNSSelector

	// UseStatus lets the status that a route was loaded with say which parents
	// accept it, for routes that another implementation serves.
	UseStatus bool
}

// DNS returns the records that the table's routes ask for through the
// annotations of external-dns, by the rules of [target.DNSRecords].
// Bad annotations give warnings; only bad options are an error.
func (t *Table) DNS(options DNSOptions) (*DNS, error) {
	selectsRoute, err := options.Routes.compile()
	if err != nil {
		return nil, err
	}
	selectsGateway, err := options.Gateways.compile()
	if err != nil {
		return nil, err
	}
	var routes []target.DNSRoute
	for r := range t.routes.Values() {
		if selectsRoute(r.Object.Meta()) {
			routes = append(routes, t.dnsRoute(r, options.UseStatus, selectsGateway))
		}
	}
	records, warnings, err := target.DNSRecords(routes, target.DNSOverride{Strategy: options.Strategy, Targets: options.Targets})
	if err != nil {
		return nil, err
	}

	dns := &DNS{Records: append([]target.DNSRecord{}, records...)} // a list in JSON, even if empty
	for _, w := range warnings {
		key := api.Key{Group: api.GroupGateway, Kind: w.Object.Kind, Namespace: w.Object.Namespace, Name: w.Object.Name}
		p := problemAt(t.dnsSource(key), noRule)
		p.Severity, p.Code, p.Message = api.SeverityWarning, api.CodeIgnored, w.Message
		dns.Warnings = append(dns.Warnings, p)
	}
	return dns, nil
}

// dnsSource returns a route, Gateway or ListenerSet that is in the table.
func (t *Table) dnsSource(key api.Key) api.Object {
	if r := t.routes.Get(key); r != nil {
		return r.Object
	}
	if g := t.gateways.Get(key); g != nil {
		return g.Object
	}
	return t.reports.Get(key).object
}

func dnsObject(o api.Object) target.DNSObject {
	key := o.Key()
	return target.DNSObject{Kind: key.Kind, Namespace: key.Namespace, Name: key.Name, Annotations: o.Meta().Annotations}
}

func (t *Table) dnsRoute(r *Route, useStatus bool, selectsGateway func(*api.ObjectMeta) bool) target.DNSRoute {
	spec, _ := specOf(r.Object)
	route := target.DNSRoute{DNSObject: dnsObject(r.Object), Created: r.Object.Meta().CreationTimestamp, Hostnames: spec.hostnames}
	for _, p := range r.Parents() {
		if useStatus {
			p.Accepted = acceptedIn(spec.status, p.Ref, r.Namespace)
		}
		gateway := t.gateways.Get(p.Gateway)
		if !p.Accepted || gateway == nil || !selectsGateway(gateway.Object.Meta()) {
			continue
		}
		parent := target.DNSParent{Gateway: dnsObject(gateway.Object), Listeners: p.ListenerHostnames}
		listeners := gateway.Object.Spec.Listeners
		if set, ok := t.dnsSource(p.Ref.Key(r.Namespace)).(*api.ListenerSet); ok {
			parent.ListenerSet, listeners = dnsObject(set), set.Spec.Listeners
		}
		if len(parent.Listeners) == 0 { // only the stored status accepts the route
			parent.Listeners = referencedHostnames(listeners, p.Ref, r.Kind)
		}
		for _, a := range gateway.Addresses {
			if a.Type == "IPAddress" || a.Type == "Hostname" {
				parent.Addresses = append(parent.Addresses, a.Value)
			}
		}
		route.Parents = append(route.Parents, parent)
	}
	return route
}

// acceptedIn ignores the observed generation, or records would vanish for a
// moment with each edit of a route.
func acceptedIn(status *api.RouteStatus, ref api.ParentRef, namespace string) bool {
	return slices.ContainsFunc(status.Parents, func(p api.ParentStatus) bool {
		return p.ParentRef.Key(namespace) == ref.Key(namespace) &&
			p.ParentRef.SectionName == ref.SectionName && p.ParentRef.Port == ref.Port &&
			p.Conditions.Get(accepted).Status == "True"
	})
}

func referencedHostnames(listeners []api.Listener, ref api.ParentRef, kind string) []string {
	var hostnames []string
	for _, l := range listeners {
		named := (ref.SectionName == "" || ref.SectionName == l.Name) && (ref.Port == 0 || ref.Port == l.Port)
		if named && slices.Contains(kindsByProtocol[l.Protocol], kind) {
			hostnames = append(hostnames, l.Hostname)
		}
	}
	return hostnames
}
