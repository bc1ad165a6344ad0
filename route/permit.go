package route

import (
	"maps"
	"slices"

	"github.com/routekit/routekit/route/api"
)

// This file holds the two ways across a namespace's border: references, which
// need a ReferenceGrant, and attachments, which the parent must allow.

// permit checks that one object may refer to another.
func (j *job) permit(from, to api.Key) *fault {
	if from.Namespace == to.Namespace {
		return nil
	}
	grants := fact{namespaceKey(to.Namespace), grantsIn}
	j.read(grants)
	source := api.GrantFrom{Group: from.Group, Kind: from.Kind, Namespace: from.Namespace}
	names := func(t api.GrantTo) bool {
		return t.Group == to.Group && t.Kind == to.Kind && (t.Name == "" || t.Name == to.Name)
	}
	for key := range j.lists[grants] {
		spec := &j.objects.Get(key).(*api.ReferenceGrant).Spec
		if slices.Contains(spec.From, source) && slices.ContainsFunc(spec.To, names) {
			return nil
		}
	}
	return faultf("RefNotPermitted", "no ReferenceGrant in namespace %s lets %ss of namespace %s refer to %s",
		to.Namespace, from.Kind, from.Namespace, to)
}

// allows reports whether a parent in the namespace home lets objects attach from
// the namespace guest.
func (j *job) allows(from string, selector *api.LabelSelector, home, guest string) bool {
	switch from {
	case "All":
		return true
	case "Same":
		return home == guest
	case "Selector":
		labels, ok := j.namespaceLabels(guest)
		return ok && selector.Matches(labels)
	}
	return false
}

func (j *job) namespaceLabels(name string) (labels map[string]string, exists bool) {
	const nameLabel = "kubernetes.io/metadata.name"
	key := namespaceKey(name)
	namespace := j.get(key)
	if namespace == nil {
		return map[string]string{nameLabel: name}, j.assumes(key, "exists, with no label but its name")
	}
	labels = namespace.Meta().Labels
	if labels[nameLabel] != name { // built by hand
		labels = map[string]string{}
		maps.Copy(labels, namespace.Meta().Labels)
		labels[nameLabel] = name
	}
	return labels, true
}
