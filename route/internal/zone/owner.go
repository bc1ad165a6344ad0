package zone

// A name belongs to the namespace of the oldest route that has it. Routes of
// other namespaces are guests. They may add their gateways' targets to the name,
// but never a target of their own, and never at the expense of the owner's records.

import (
	"slices"

	"github.com/routekit/routekit/route/api"
)

func (z *Zone) owns(route api.Object, name string) bool {
	return z.owners[name].Namespace == route.Key().Namespace
}

// evictGuests removes the records that only guests ask for, where they cannot
// stand beside one of the owner's.
func (z *Zone) evictGuests() {
	keys := z.sortedKeys()
	owned := map[string][]recordKey{} // by name
	for _, key := range keys {
		if z.records[key].owned && !z.yields(key, true) {
			owned[key.name] = append(owned[key.name], key)
		}
	}
	for _, key := range keys {
		if z.records[key].owned {
			continue
		}
		if i := slices.IndexFunc(owned[key.name], key.excludes); i >= 0 {
			z.evict(key, owned[key.name][i].typ)
		}
	}
}

// evict removes a record of guests in favour of the owner's, of the given type.
func (z *Zone) evict(key recordKey, keptType string) {
	for _, route := range z.records[key].routes {
		z.warn(route, "its %s record for %s is dropped: namespace %s owns that name, and gives it a record of type %s",
			key.typ, key.name, z.owners[key.name].Namespace, keptType)
	}
	delete(z.records, key)
}

// excludes reports whether two records of one name are at odds. A CNAME stands
// beside another record only if each is a set of its own in a routing policy.
func (a recordKey) excludes(b recordKey) bool {
	apart := a.setIdentifier != b.setIdentifier && a.setIdentifier != "" && b.setIdentifier != ""
	return a != b && !apart && (a.typ == "CNAME" || b.typ == "CNAME")
}

// tenantTargets returns o's targets, provided that its namespace owns name.
func (z *Zone) tenantTargets(name string, o api.Object) []string {
	targets := z.annotatedTargets(name, o)
	if owner := z.owners[name]; len(targets) > 0 && owner.Namespace != o.Key().Namespace {
		z.warn(o, "its target is ignored for %s: namespace %s owns that name through the older %s", name, owner.Namespace, owner)
		return nil
	}
	return targets
}
