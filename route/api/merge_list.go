package api

import "slices"

// The CRDs' limits on conditions.
const (
	maxStatusConditions = 8
	maxStatusMessage    = 32768 // characters
)

// specConditions are the types that Gateway API and Knative give to an object's
// controller. Any other type belongs to someone else.
var specConditions = []string{
	"Accepted", "AddressesAssigned", "Conflicted", "DefaultGateway", "Detached", "InsecureFrontendValidationMode",
	"OverlappingTLSConfig", "PartiallyInvalid", "Programmed", "Ready", "ResolvedRefs", "Scheduled", "SupportedVersion",
	"AllTrafficAssigned", "CertificateProvisioned", "IngressReady",
}

// listRules says how to merge one kind of list.
type listRules[T any] struct {
	limit int
	ours  func(stored T) bool
	same  func(stored, computed T) bool
	merge func(stored, computed T) T // stored is zero for a new item
}

// mergeList updates or drops our items where they stand, keeps everyone else's,
// and then appends the new ones that fit. The result is never nil.
func mergeList[T any](m *merger, stored, computed []T, rules listRules[T]) []T {
	merged := make([]T, 0, len(computed))
	unplaced := slices.Clone(computed)
	for _, item := range stored {
		if !rules.ours(item) {
			merged = append(merged, item)
			continue
		}
		i := slices.IndexFunc(unplaced, func(c T) bool { return rules.same(item, c) })
		if i < 0 {
			m.changed = true
			continue
		}
		merged = append(merged, rules.merge(item, unplaced[i]))
		unplaced = slices.Delete(unplaced, i, i+1)
	}
	for _, item := range unplaced {
		if len(merged) >= rules.limit {
			break
		}
		var none T
		merged = append(merged, rules.merge(none, item))
		m.changed = true
	}
	return merged
}

func (m *merger) conditions(stored, computed Conditions) Conditions {
	return mergeList(m, stored, computed, listRules[Condition]{
		limit: maxStatusConditions,
		ours: func(c Condition) bool {
			return slices.Contains(specConditions, c.Type) || computed.Get(c.Type).Type != ""
		},
		same:  func(a, b Condition) bool { return a.Type == b.Type },
		merge: m.condition,
	})
}

func (m *merger) condition(stored, computed Condition) Condition {
	m.observe(computed.ObservedGeneration)
	computed.Message = storableMessage(computed.Message)
	computed.LastTransitionTime = stored.LastTransitionTime

	// The CRDs give a new object conditions that are dated 1970.
	if computed.Status != stored.Status || stored.LastTransitionTime.Unix() <= 0 {
		computed.LastTransitionTime = m.now
	}
	m.note(computed != stored)
	return computed
}

// storableMessage returns a message as the API server can hand it back: within
// the limit, and with each invalid byte replaced as JSON replaces it.
func storableMessage(message string) string {
	runes := []rune(message)
	if len(runes) > maxStatusMessage {
		runes = append(runes[:maxStatusMessage-1], '…')
	}
	return string(runes)
}
