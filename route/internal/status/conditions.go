package status

import (
	"cmp"

	"github.com/routekit/routekit/route/api"
)

// This file shows every status that routekit can write. First come the types of
// conditions and their reasons, and then one constructor for each kind of object.

// A Type is the type of a condition.
type Type string

// The types of conditions.
const (
	Accepted         Type = "Accepted"
	Programmed       Type = "Programmed"
	ResolvedRefs     Type = "ResolvedRefs"
	PartiallyInvalid Type = "PartiallyInvalid"

	addressesAssigned              Type = "AddressesAssigned"
	conflicted                     Type = "Conflicted"
	overlappingTLSConfig           Type = "OverlappingTLSConfig"
	defaultGateway                 Type = "DefaultGateway"
	insecureFrontendValidationMode Type = "InsecureFrontendValidationMode"
	ready                          Type = "Ready"
	allTrafficAssigned             Type = "AllTrafficAssigned"
	ingressReady                   Type = "IngressReady"
)

// A Reason is upstream's name for why a condition has its status. A condition that
// simply holds has its type as its reason.
type Reason string

// Why a GatewayClass, a Gateway or a ListenerSet is not accepted or not programmed.
const (
	Invalid             Reason = "Invalid" // also for listeners and policies
	InvalidParameters   Reason = "InvalidParameters"
	ListenersNotValid   Reason = "ListenersNotValid"
	UnsupportedAddress  Reason = "UnsupportedAddress"
	AddressNotAssigned  Reason = "AddressNotAssigned"
	AddressNotUsable    Reason = "AddressNotUsable"
	NotAllowed          Reason = "NotAllowed" // also for XBackends
	ParentNotAccepted   Reason = "ParentNotAccepted"
	ParentNotProgrammed Reason = "ParentNotProgrammed"
)

// Why a Gateway lacks some or all of the addresses that it asks for.
const (
	PartiallyAssigned Reason = "PartiallyAssigned"
	NotAssigned       Reason = "NotAssigned"
)

// Why a listener is not accepted, conflicts or overlaps.
const (
	PortUnavailable       Reason = "PortUnavailable"
	UnsupportedProtocol   Reason = "UnsupportedProtocol"  // also for a backend's port
	NoValidCACertificate  Reason = "NoValidCACertificate" // also for policies
	ProtocolConflict      Reason = "ProtocolConflict"
	HostnameConflict      Reason = "HostnameConflict" // also for routes
	OverlappingHostnames  Reason = "OverlappingHostnames"
	InvalidListenerFilter Reason = "InvalidListenerFilter"
)

// Why a route is not accepted, or is partly invalid.
const (
	NoMatchingParent           Reason = "NoMatchingParent"
	NotAllowedByListeners      Reason = "NotAllowedByListeners"
	NoMatchingListenerHostname Reason = "NoMatchingListenerHostname"
	UnsupportedValue           Reason = "UnsupportedValue" // also for listeners
	IncompatibleFilters        Reason = "IncompatibleFilters"
)

// Why a policy is not accepted.
const (
	Conflicted     Reason = "Conflicted"
	TargetNotFound Reason = "TargetNotFound"
	Unsupported    Reason = "Unsupported" // our own, for a whole kind
)

// Why a policy that is accepted is not in force, or not everywhere.
const (
	Overridden          Reason = "Overridden"
	PartiallyProgrammed Reason = "PartiallyProgrammed"
)

// Why the references of an object do not resolve.
const (
	RefNotPermitted             Reason = "RefNotPermitted"
	InvalidKind                 Reason = "InvalidKind"
	BackendNotFound             Reason = "BackendNotFound"
	InvalidRouteKinds           Reason = "InvalidRouteKinds"
	InvalidListenerFilterRef    Reason = "InvalidListenerFilterRef"
	InvalidCertificateRef       Reason = "InvalidCertificateRef"
	InvalidClientCertificateRef Reason = "InvalidClientCertificateRef"
	InvalidCACertificateRef     Reason = "InvalidCACertificateRef"
	InvalidCACertificateKind    Reason = "InvalidCACertificateKind"
	InvalidBackendTLSPolicy     Reason = "InvalidBackendTLSPolicy" // our own
	RefNotFound                 Reason = "RefNotFound"             // our own, for what an extension reads
)

// What a route that is not ready waits for. These are our own.
const (
	AwaitingAcceptance Reason = "AwaitingAcceptance"
	AwaitingReferences Reason = "AwaitingReferences"
	AwaitingValidRules Reason = "AwaitingValidRules"
	AwaitingReplicas   Reason = "AwaitingReplicas"
	AwaitingEndpoints  Reason = "AwaitingEndpoints"
)

// Why a Knative Route is not ready.
const (
	Terminating          Reason = "Terminating"
	InvalidTraffic       Reason = "InvalidTraffic"
	ConfigurationMissing Reason = "ConfigurationMissing"
	RevisionMissing      Reason = "RevisionMissing"
	TooManyRevisions     Reason = "TooManyRevisions"
	InvalidName          Reason = "InvalidName"
	NotOwned             Reason = "NotOwned"
	NoGateway            Reason = "NoGateway"
	NotAccepted          Reason = "NotAccepted"
	Pending              Reason = "Pending" // the one reason that leaves Ready Unknown
)

// The reasons that only the constructors below give.
const (
	noConflicts          Reason = "NoConflicts"
	listenersNotResolved Reason = "ListenersNotResolved"
	configurationChanged Reason = "ConfigurationChanged"
)

// GatewayClass returns the status of a class that supports the named features.
func GatewayClass(generation int64, notAccepted *Fault, features []string) *api.GatewayClassStatus {
	c := conditions{generation: generation}
	c.trueUnless(Accepted, notAccepted)
	s := &api.GatewayClassStatus{Conditions: c.list}
	for _, name := range features {
		s.SupportedFeatures = append(s.SupportedFeatures, api.Feature{Name: name})
	}
	return s
}

// A Listener is what is known of one listener.
type Listener struct {
	Name           string
	Kinds          []string // the route kinds that it admits
	AttachedRoutes int

	NotAccepted, NotProgrammed, Unresolved *Fault
	Conflict, Overlap                      *Fault
}

func (l *Listener) status(generation int64) api.ListenerStatus {
	c := conditions{generation: generation}
	c.trueUnless(Accepted, l.NotAccepted)
	c.trueUnless(Programmed, l.NotProgrammed)
	c.trueUnless(ResolvedRefs, l.Unresolved)
	if c.trueFor(conflicted, l.Conflict); l.Conflict == nil {
		c.add(conflicted, False, &Fault{Reason: noConflicts})
	}
	c.trueFor(overlappingTLSConfig, l.Overlap)

	kinds := []api.RouteKind{}
	for _, kind := range l.Kinds {
		kinds = append(kinds, api.RouteKind{Group: new(api.GroupGateway), Kind: kind})
	}
	return api.ListenerStatus{Name: l.Name, SupportedKinds: kinds, AttachedRoutes: l.AttachedRoutes, Conditions: c.list}
}

// A Parent is what is known of a Gateway or a ListenerSet and its listeners.
type Parent struct {
	Generation int64
	Listeners  []Listener

	NotAccepted, NotProgrammed *Fault
	// RejectedListeners leave the parent accepted, and show in that condition.
	RejectedListeners *Fault
}

func (p *Parent) status() (conditions, []api.ListenerStatus) {
	c := conditions{generation: p.Generation}
	if p.NotAccepted == nil && p.RejectedListeners != nil {
		c.trueFor(Accepted, p.RejectedListeners)
	} else {
		c.trueUnless(Accepted, p.NotAccepted)
	}
	c.trueUnless(Programmed, p.NotProgrammed)

	var listeners []api.ListenerStatus
	for i := range p.Listeners {
		listeners = append(listeners, p.Listeners[i].status(p.Generation))
	}
	return c, listeners
}

// ListenerSet returns the status of a ListenerSet.
func ListenerSet(p Parent) *api.ListenerSetStatus {
	c, listeners := p.status()
	return &api.ListenerSetStatus{Conditions: c.list, Listeners: listeners}
}

// An Assignment is the outcome of assigning a Gateway's addresses.
type Assignment struct {
	Unmet *Fault
}

// GatewayOnly is what a Gateway has to report beyond what a ListenerSet has.
type GatewayOnly struct {
	Addresses            []api.Address
	Assignment           *Assignment // nil if none was tried
	AttachedListenerSets int
	IsDefault            bool
	AllowsInsecure       bool // clients without a valid certificate

	Unresolved, UnresolvedListeners *Fault
}

// Gateway returns the status of a Gateway.
func Gateway(p Parent, g GatewayOnly) *api.GatewayStatus {
	c, listeners := p.status()
	c.trueUnless(ResolvedRefs, cmp.Or(g.Unresolved, g.UnresolvedListeners.WithReason(listenersNotResolved)))
	if g.Assignment != nil {
		c.trueUnless(addressesAssigned, g.Assignment.Unmet)
	}
	if g.IsDefault {
		c.trueFor(defaultGateway, &Fault{Reason(defaultGateway), "the default scope is All"})
	}
	if g.AllowsInsecure {
		c.trueFor(insecureFrontendValidationMode, &Fault{configurationChanged, "clients need no valid certificate"})
	}
	return &api.GatewayStatus{Addresses: g.Addresses, Conditions: c.list, Listeners: listeners, AttachedListenerSets: &g.AttachedListenerSets}
}

// RouteParent returns the conditions of a route on one parent. Invalid rules show
// only while the route is accepted.
func RouteParent(generation int64, notAccepted, unresolved, invalidRules *Fault) api.Conditions {
	c := conditions{generation: generation}
	c.trueUnless(Accepted, notAccepted)
	c.trueUnless(ResolvedRefs, unresolved)
	if notAccepted == nil && invalidRules != nil {
		// Upstream requires this start of the message.
		c.trueFor(PartiallyInvalid, &Fault{invalidRules.Reason, "Dropped Rule: " + invalidRules.Message})
	}
	return c.list
}

// RouteReady returns the condition that a controller may add to [RouteParent]'s.
func RouteReady(generation int64, awaited *Fault) api.Condition {
	c := conditions{generation: generation}
	c.trueUnless(ready, awaited)
	return c.list[0]
}

// KnativeRoute returns the conditions of a Knative Route. Unassigned is a fault in its
// traffic, and unserved one in its names, hosts or HTTPRoutes.
func KnativeRoute(generation int64, unassigned, unserved *Fault) api.Conditions {
	c := conditions{generation: generation}
	c.trueUnless(allTrafficAssigned, unassigned)
	switch {
	case unserved != nil && unserved.Reason == Pending:
		c.add(ingressReady, Unknown, unserved)
		c.add(ready, Unknown, unserved)
	case unserved == nil && unassigned != nil:
		c.add(ingressReady, Unknown, unassigned)
		c.add(ready, False, unassigned)
	default:
		c.trueUnless(ingressReady, unserved)
		c.trueUnless(ready, unserved)
	}
	return c.list
}

// PolicyAncestor returns the conditions of a policy on one ancestor.
func PolicyAncestor(generation int64, notAccepted, unresolved *Fault) api.Conditions {
	c := conditions{generation: generation}
	c.trueUnless(Accepted, notAccepted)
	c.trueUnless(ResolvedRefs, unresolved)
	return c.list
}

// An Enforcement says how far a policy is in force. Without a fault, it is in full.
type Enforcement struct {
	Partly, Not *Fault
}

// PolicyProgrammed returns the condition that an accepted policy adds to
// [PolicyAncestor]'s. There is none for nil, as when no traffic passes its target.
func PolicyProgrammed(generation int64, e *Enforcement) api.Conditions {
	c := conditions{generation: generation}
	switch {
	case e == nil:
	case e.Partly != nil:
		c.trueFor(Programmed, e.Partly)
	default:
		c.trueUnless(Programmed, e.Not)
	}
	return c.list
}

// OnAncestors returns the status of an object that fares alike on all its ancestors.
func OnAncestors(generation int64, controller string, ancestors []api.Key, notAccepted, unresolved *Fault) *api.PolicyStatus {
	s := new(api.PolicyStatus)
	for _, key := range ancestors {
		s.Ancestors = append(s.Ancestors, api.AncestorStatus{
			AncestorRef:    api.ParentRef{Group: new(key.Group), Kind: key.Kind, Namespace: key.Namespace, Name: key.Name},
			ControllerName: controller,
			Conditions:     PolicyAncestor(generation, notAccepted, unresolved),
		})
	}
	return s
}
