package api

import "time"

// A Status is one of [*GatewayClassStatus], [*GatewayStatus],
// [*ListenerSetStatus], [*RouteStatus], [*PolicyStatus] and
// [*KnativeRouteStatus].
type Status interface {
	isStatus()
}

func (*GatewayClassStatus) isStatus() {}
func (*GatewayStatus) isStatus()      {}
func (*ListenerSetStatus) isStatus()  {}
func (*RouteStatus) isStatus()        {}
func (*PolicyStatus) isStatus()       {}
func (*KnativeRouteStatus) isStatus() {}

// A Condition is one aspect of a status. Types and reasons are upstream's.
type Condition struct {
	Type               string    `json:"type"`
	Status             string    `json:"status"` // "True", "False" or "Unknown"
	ObservedGeneration int64     `json:"observedGeneration,omitempty"`
	LastTransitionTime time.Time `json:"lastTransitionTime,omitzero"`
	Reason             string    `json:"reason"`
	Message            string    `json:"message"`
}

// Conditions holds at most one condition of each type.
type Conditions []Condition

// Get returns the condition of the given type, or the zero Condition.
func (cs Conditions) Get(conditionType string) Condition {
	for _, c := range cs {
		if c.Type == conditionType {
			return c
		}
	}
	return Condition{}
}

// GatewayClassStatus is the status of a [GatewayClass].
type GatewayClassStatus struct {
	Conditions        Conditions `json:"conditions,omitempty"`
	SupportedFeatures []Feature  `json:"supportedFeatures,omitempty"` // sorted by name
}

// A Feature names a part of Gateway API that an implementation supports.
type Feature struct {
	Name string `json:"name"`
}

// GatewayStatus is the status of a [Gateway].
type GatewayStatus struct {
	Addresses            []Address        `json:"addresses,omitempty"`
	Conditions           Conditions       `json:"conditions,omitempty"`
	Listeners            []ListenerStatus `json:"listeners,omitempty"`
	AttachedListenerSets *int             `json:"attachedListenerSets,omitempty"`
}

// ListenerSetStatus is the status of a [ListenerSet].
type ListenerSetStatus struct {
	Conditions Conditions       `json:"conditions,omitempty"`
	Listeners  []ListenerStatus `json:"listeners,omitempty"`
}

// ListenerStatus is the status of one [Listener].
type ListenerStatus struct {
	Name           string      `json:"name"`
	SupportedKinds []RouteKind `json:"supportedKinds,omitzero"`
	AttachedRoutes int         `json:"attachedRoutes"`
	Conditions     Conditions  `json:"conditions"`
}

// RouteStatus is the status of a route of any kind. Kubernetes requires Parents
// to be a list, so it must not be nil in a status that is written.
type RouteStatus struct {
	Parents []ParentStatus `json:"parents"`
}

// ParentStatus is what one controller says of a route on one parent.
type ParentStatus struct {
	ParentRef      ParentRef  `json:"parentRef"`
	ControllerName string     `json:"controllerName"`
	Conditions     Conditions `json:"conditions"`
}

// PolicyStatus is the status of a policy of any kind, and of an [XBackend]. Like
// a route's parents, Ancestors must not be nil in a status that is written.
type PolicyStatus struct {
	Ancestors []AncestorStatus `json:"ancestors"`
}

// AncestorStatus is what one controller says of a policy or an [XBackend] on one
// Gateway.
type AncestorStatus struct {
	AncestorRef    ParentRef  `json:"ancestorRef"`
	ControllerName string     `json:"controllerName"`
	Conditions     Conditions `json:"conditions"`
}
