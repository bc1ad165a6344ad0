package store

import (
	"maps"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/incr"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
)

// There are two ways across the border of a namespace. A reference needs a
// ReferenceGrant in the namespace that it leads to. An attachment needs a parent
// that allows the namespace that it comes from.

// A grant is one pair from the two lists of a ReferenceGrant.
type grant struct {
	from api.GrantFrom
	to   api.Key // without a name for all objects of the kind
}

func fileGrant(object api.Object, add func(grant)) {
	g, ok := object.(*api.ReferenceGrant)
	if !ok {
		return
	}
	for _, from := range g.Spec.From {
		for _, to := range g.Spec.To {
			add(grant{from, api.Key{Group: to.Group, Kind: to.Kind, Namespace: g.Metadata.Namespace, Name: to.Name}})
		}
	}
}

// CheckReferenceGrant checks that one object may refer to another.
func (r *Reader) CheckReferenceGrant(from, to api.Key) *status.Fault {
	if from.Namespace == to.Namespace {
		return nil
	}
	named := grant{api.GrantFrom{Group: from.Group, Kind: from.Kind, Namespace: from.Namespace}, to}
	wholeKind := named
	wholeKind.to.Name = ""
	if r.store.grants.Has(r.Task, named) || r.store.grants.Has(r.Task, wholeKind) {
		return nil
	}
	return status.Faultf(status.RefNotPermitted, "no ReferenceGrant in namespace %s lets %ss of namespace %s refer to %s",
		to.Namespace, from.Kind, from.Namespace, to)
}

// NamespaceAllowed reports whether a parent in the namespace home lets objects
// attach from the namespace guest.
func (r *Reader) NamespaceAllowed(allowed api.AllowedNamespaces, home, guest string) bool {
	switch allowed.From {
	case "All":
		return true
	case "Same":
		return home == guest
	case "Selector":
		s := r.store.selections.Get(r.Task, selection{allowed.Selector, guest})
		return (s.exists || r.Assume(spec.NamespaceKey(guest), "exists, with no label but its name")) && s.matches
	}
	return false
}

// A selection asks whether a selector matches a namespace. The answer is shared, so
// that a label that leaves it alone recompiles none of the namespace's routes.
type selection struct {
	selector  *api.LabelSelector
	namespace string
}

type selected struct {
	exists, matches bool
}

func (s *Store) selectNamespace(t *incr.Task, q selection) selected {
	labels := map[string]string{}
	namespace := s.Objects.Get(t, spec.NamespaceKey(q.namespace))
	if namespace != nil {
		maps.Copy(labels, namespace.Meta().Labels)
	}
	labels["kubernetes.io/metadata.name"] = q.namespace // as a cluster sets it
	return selected{namespace != nil, q.selector.Matches(labels)}
}
