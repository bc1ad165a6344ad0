package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/crd"
	"github.com/routekit/routekit/route/internal/document"
	"github.com/routekit/routekit/route/internal/schema"
)

// isList reports whether t is the kind List, or a list of a kind that is read.
func (d *decoder) isList(t typeMeta) bool {
	kind, ok := strings.CutSuffix(t.kind, "List")
	item := api.GroupKind{Group: t.groupKind().Group, Kind: kind}
	return ok && (kind == "" || crd.Find(item) != nil || slices.Contains(d.Kinds, item))
}

// list decodes the items under a key of the report's root.
func (d *decoder) list(r *schema.Report, key string, t typeMeta) {
	hasItems := r.Root.Has(key)
	for _, entry := range r.Root.Items {
		switch {
		case entry.Repeated:
			r.Sound(entry)
		case entry.Key == key && entry.Kind == document.List:
			d.items(entry, t)
		case entry.Key == key && entry.Kind != document.Null && r.Sound(entry):
			r.Mismatch(entry, document.List)
		case !hasItems && !slices.Contains([]string{"apiVersion", "kind", "metadata", key}, entry.Key):
			r.KeyErrorf(entry, "unknown field; a list has its objects under %q", key)
		}
	}
}

// items decodes the items of a list of the given type. Those of a typed list
// need not repeat their type. Those of a foreign list may be anything.
func (d *decoder) items(items *document.Node, list typeMeta) {
	foreign := !d.isList(list)
	for _, item := range items.Items {
		t := typeOf(item)
		if kind, typed := strings.CutSuffix(list.kind, "List"); typed && kind != "" {
			t = typeMeta{cmp.Or(t.apiVersion, list.apiVersion), cmp.Or(t.kind, kind)}
		}
		if item.Kind != document.Null && (!foreign || item.Has("metadata") && t.kind != "") {
			d.object(item, t)
		}
	}
}

func isTyped(n *document.Node) bool { return n.Has("apiVersion") && n.Has("kind") }
