package api

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"time"
)

// The CRDs' limits on the lists that controllers share.
const (
	maxStatusParents    = 32
	maxStatusAncestors  = 16
	maxBackendAncestors = 32
)

// MergeStatus lays what the named controller computed for an object over the
// status that the object has in the cluster. It returns the status to store, and
// whether that differs from the stored one and so needs a write.
//
//   - Other controllers' parents and ancestors stay as they are, and so do
//     conditions of types that the specification does not define.
//   - The controller's own entries and conditions go once they are no longer
//     computed. A nil status thus withdraws it from a route, a policy or an
//     XBackend. An object of another kind has one controller, and nil leaves it
//     alone.
//   - A condition keeps its transition time until its status changes, and then
//     gets now.
//   - Nothing is reordered. New items go last, and are left out of a full list.
//   - A status computed for an earlier generation of the object changes nothing.
//
// MergeStatus modifies neither argument, but its result may share memory with
// them. The result is nil for a kind that has no [Status]. A [Custom] counts as a
// policy if it has ancestors, or if computed is a [PolicyStatus].
func MergeStatus(object Object, computed Status, controller string, now time.Time) (merged Status, changed bool) {
	stored := storedStatus(object)
	if custom, ok := object.(*Custom); ok {
		stored = custom.policyStatus(computed)
	}
	m := merger{
		meta:       object.Meta(),
		controller: controller,
		now:        now.UTC().Truncate(time.Second), // as Kubernetes stores it
	}
	switch stored := stored.(type) {
	case *GatewayClassStatus:
		merged = mergeKind(stored, computed, m.class)
	case *GatewayStatus:
		merged = mergeKind(stored, computed, m.gateway)
	case *ListenerSetStatus:
		merged = mergeKind(stored, computed, m.listenerSet)
	case *KnativeRouteStatus:
		merged = mergeKind(stored, computed, m.knativeRoute)
	case *RouteStatus:
		merged = mergeKind(stored, orEmpty(computed, new(RouteStatus)), m.route)
	case *PolicyStatus:
		merge := m.ancestors(maxStatusAncestors)
		if _, ok := object.(*XBackend); ok {
			merge = m.ancestors(maxBackendAncestors)
		}
		merged = mergeKind(stored, orEmpty(computed, new(PolicyStatus)), merge)
	}
	if m.outdated || !m.changed {
		return stored, false
	}
	return merged, true
}

func storedStatus(object Object) Status {
	switch o := object.(type) {
	case *GatewayClass:
		return &o.Status
	case *Gateway:
		return &o.Status
	case *ListenerSet:
		return &o.Status
	case *HTTPRoute:
		return &o.Status
	case *GRPCRoute:
		return &o.Status
	case *TLSRoute:
		return &o.Status
	case *TCPRoute:
		return &o.Status
	case *UDPRoute:
		return &o.Status
	case *BackendTLSPolicy:
		return &o.Status
	case *XBackendTrafficPolicy:
		return &o.Status
	case *XBackend:
		return &o.Status
	case *XTelemetryPolicy:
		return &o.Status
	case *KnativeRoute:
		return &o.Status
	}
	return nil
}

// policyStatus returns the stored status if c is a policy, and otherwise nil.
func (c *Custom) policyStatus(computed Status) Status {
	stored := new(PolicyStatus)
	if len(c.Status) > 0 && json.Unmarshal(c.Status, stored) != nil {
		return nil // a write would lose what it holds
	}
	if computed, _ := computed.(*PolicyStatus); computed == nil && len(stored.Ancestors) == 0 {
		return nil
	}
	return stored
}

// orEmpty returns empty in place of a nil status, be it a nil pointer.
func orEmpty(status, empty Status) Status {
	if status == nil || reflect.ValueOf(status).IsNil() {
		return empty
	}
	return status
}

// mergeKind calls merge if computed is a status of stored's kind.
func mergeKind[S any](stored *S, computed Status, merge func(stored, computed *S) *S) *S {
	if computed, _ := any(computed).(*S); computed != nil {
		return merge(stored, computed)
	}
	return stored
}

// A merger builds one merged status, and notes where it departs from the stored
// one. Comparing the two afterwards would take an omitted default, or an empty
// list for a nil one, for a change that no write can ever settle.
type merger struct {
	meta       *ObjectMeta
	controller string
	now        time.Time

	changed  bool
	outdated bool // the computed status describes an earlier generation
}

func (m *merger) note(changed bool) { m.changed = m.changed || changed }

func (m *merger) observe(generation int64) {
	m.outdated = m.outdated || 0 < generation && generation < m.meta.Generation
}

func (m *merger) class(stored, computed *GatewayClassStatus) *GatewayClassStatus {
	m.note(!slices.Equal(stored.SupportedFeatures, computed.SupportedFeatures))
	merged := *computed
	merged.Conditions = m.conditions(stored.Conditions, computed.Conditions)
	return &merged
}

func (m *merger) gateway(stored, computed *GatewayStatus) *GatewayStatus {
	m.note(!slices.EqualFunc(stored.Addresses, computed.Addresses, sameAddress))
	m.note(!reflect.DeepEqual(stored.AttachedListenerSets, computed.AttachedListenerSets))
	merged := *computed
	merged.Conditions = m.conditions(stored.Conditions, computed.Conditions)
	merged.Listeners = m.listeners(stored.Listeners, computed.Listeners)
	return &merged
}

func (m *merger) listenerSet(stored, computed *ListenerSetStatus) *ListenerSetStatus {
	return &ListenerSetStatus{
		Conditions: m.conditions(stored.Conditions, computed.Conditions),
		Listeners:  m.listeners(stored.Listeners, computed.Listeners),
	}
}

func (m *merger) listeners(stored, computed []ListenerStatus) []ListenerStatus {
	return mergeList(m, stored, computed, listRules[ListenerStatus]{
		limit: len(computed),
		ours:  func(ListenerStatus) bool { return true },
		same:  func(a, b ListenerStatus) bool { return a.Name == b.Name },
		merge: func(stored, computed ListenerStatus) ListenerStatus {
			m.note(stored.AttachedRoutes != computed.AttachedRoutes)
			m.note(!slices.EqualFunc(stored.SupportedKinds, computed.SupportedKinds, sameRouteKind))
			computed.Conditions = m.conditions(stored.Conditions, computed.Conditions)
			return computed
		},
	})
}

func (m *merger) route(stored, computed *RouteStatus) *RouteStatus {
	return &RouteStatus{mergeList(m, stored.Parents, computed.Parents, listRules[ParentStatus]{
		limit: maxStatusParents,
		ours:  func(p ParentStatus) bool { return p.ControllerName == m.controller },
		same:  func(a, b ParentStatus) bool { return m.sameParent(a.ParentRef, b.ParentRef) },
		merge: func(stored, computed ParentStatus) ParentStatus {
			return ParentStatus{computed.ParentRef, m.controller, m.conditions(stored.Conditions, computed.Conditions)}
		},
	})}
}

func (m *merger) ancestors(limit int) func(stored, computed *PolicyStatus) *PolicyStatus {
	return func(stored, computed *PolicyStatus) *PolicyStatus {
		return &PolicyStatus{mergeList(m, stored.Ancestors, computed.Ancestors, listRules[AncestorStatus]{
			limit: limit,
			ours:  func(a AncestorStatus) bool { return a.ControllerName == m.controller },
			same:  func(a, b AncestorStatus) bool { return m.sameParent(a.AncestorRef, b.AncestorRef) },
			merge: func(stored, computed AncestorStatus) AncestorStatus {
				return AncestorStatus{computed.AncestorRef, m.controller, m.conditions(stored.Conditions, computed.Conditions)}
			},
		})}
	}
}

func (m *merger) knativeRoute(stored, computed *KnativeRouteStatus) *KnativeRouteStatus {
	m.observe(computed.ObservedGeneration)
	m.note(stored.ObservedGeneration != computed.ObservedGeneration)
	m.note(stored.URL != computed.URL || stored.Address != computed.Address)
	m.note(!slices.EqualFunc(stored.Traffic, computed.Traffic, func(a, b TrafficTarget) bool {
		return reflect.DeepEqual(a, b)
	}))

	// Knative's conditions have no generation, so the API server would drop it.
	conditions := slices.Clone(computed.Conditions)
	for i := range conditions {
		conditions[i].ObservedGeneration = 0
	}
	merged := *computed
	merged.Conditions = m.conditions(stored.Conditions, conditions)
	return &merged
}

func (m *merger) sameParent(a, b ParentRef) bool {
	return a.Key(m.meta.Namespace) == b.Key(m.meta.Namespace) && a.SectionName == b.SectionName && a.Port == b.Port
}

// sameAddress takes an empty routability for an absent one, because a cluster
// whose CRD has no such field drops it from every write.
func sameAddress(a, b Address) bool {
	unset := ""
	return a.Value == b.Value && cmp.Or(a.Type, "IPAddress") == cmp.Or(b.Type, "IPAddress") &&
		*cmp.Or(a.Routability, &unset) == *cmp.Or(b.Routability, &unset)
}

func sameRouteKind(a, b RouteKind) bool {
	group := GroupGateway
	return a.Kind == b.Kind && *cmp.Or(a.Group, &group) == *cmp.Or(b.Group, &group)
}
