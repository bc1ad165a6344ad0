package manifest

import (
	"reflect"
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/crd"
	"github.com/routekit/routekit/route/internal/document"
	"github.com/routekit/routekit/route/internal/schema"
)

// A tool that compares manifests also needs what routing does not read. This file keeps
// that as it is written. Nobody asked for it to be valid, so it reports no problem.

var standardFields = []string{"apiVersion", "kind", "metadata", "status"}

// keepUnread keeps an object of a foreign kind, or a Service.
func (d *decoder) keepUnread(n *document.Node, t typeMeta, key api.Key, kind *crd.Kind) {
	isService := t.groupKind() == api.GroupKind{Kind: "Service"}
	// A mistyped apiVersion must not turn a Secret into something that may be printed.
	if d.Unread == nil || key.Name == "" || t.apiVersion == "" || t.kind == "" || t.kind == "Secret" || kind != nil && !isService {
		return
	}
	object := &api.Custom{APIVersion: t.apiVersion, Kind: t.kind}
	binder{Report: &schema.Report{Root: n}}.bind(reflect.ValueOf(&object.Metadata).Elem(), n.Get("metadata"))
	object.Metadata.Name, object.Metadata.Namespace = key.Name, key.Namespace
	object.Metadata.Source = api.Source{File: d.file.name, Line: int(n.Pos.Line), Column: int(n.Pos.Column)}
	delete(object.Metadata.Annotations, lastApplied)

	spec := n.Get("spec")
	if spec == nil {
		isStandard := func(field *document.Node) bool { return slices.Contains(standardFields, field.Key) }
		spec = &document.Node{Kind: document.Map, Items: slices.DeleteFunc(slices.Clone(n.Items), isStandard)}
	}
	object.Spec, _ = spec.MarshalJSON() // a cluster would reject a number that JSON cannot express
	d.unread = append(d.unread, object)
}
