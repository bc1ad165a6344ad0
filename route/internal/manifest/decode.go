package manifest

import (
	"cmp"
	"errors"
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/crd"
	"github.com/routekit/routekit/route/internal/document"
	"github.com/routekit/routekit/route/internal/schema"
)

// A decoder finds the objects in one chunk.
type decoder struct {
	*Options
	file *file

	objects   []api.Object
	kept      []Manifest
	unread    []*api.Custom
	problems  api.Problems
	errors    int
	strays    []stray
	manifests bool         // some value is a manifest, if only of a foreign kind
	last      document.Pos // where the last document starts
}

func (d *decoder) chunk(c document.Chunk) {
	for doc := range c.Documents() {
		d.last = doc.Start
		roots, err := d.parse(doc)
		if syntax, ok := errors.AsType[*document.Error](err); ok && !d.isToolSettings(doc, syntax) {
			d.problems = append(d.problems, invalid(d.file, syntax.Pos, syntax.Message))
			d.errors++
		}
		for _, root := range roots {
			if doc.List == nil {
				d.value(root)
			} else {
				d.manifests = true
				d.items(root, typeOf(doc.List))
			}
		}
	}
}

func (d *decoder) parse(doc document.Chunk) ([]*document.Node, error) {
	if d.Vars != nil {
		var err error
		if doc, err = doc.Expand(d.Vars, d.Limits.Bytes); err != nil {
			return nil, err
		}
	}
	return document.Parse(doc, d.Limits)
}

// value decodes a value at the top of a document, which may be anything.
func (d *decoder) value(n *document.Node) {
	t := typeOf(n)
	d.checkKustomization(n)
	switch {
	case n.Kind == document.Null, n.Kind == document.Map && len(n.Items) == 0:
	case n.Kind == document.List:
		for _, item := range n.Items {
			d.value(item)
		}
	case t == typeMeta{} && !d.file.found && n.Has("objects"): // a test file
		d.manifests = true
		d.report(n, "", func(r *schema.Report) { d.list(r, "objects", typeMeta{kind: "List"}) })
	case isManifest(n, t) || slices.ContainsFunc(n.List("items"), isTyped):
		d.manifests = true
		d.object(n, t)
	default:
		d.stray(n)
	}
}

// report runs check on n and keeps the problems that it finds.
func (d *decoder) report(n *document.Node, object string, check func(*schema.Report)) {
	r := &schema.Report{Root: n, Channel: d.Channel, WarnProposed: d.WarnProposed}
	check(r)
	for _, p := range r.Problems {
		p.File, p.Object = d.file.name, object
		if p.Field != "" {
			p.Message = p.Field + ": " + p.Message
		}
		d.problems = append(d.problems, p)
		if p.Severity == api.SeverityError {
			d.errors++
		}
	}
}

// object decodes a value that is meant to be an object or a list.
func (d *decoder) object(n *document.Node, t typeMeta) {
	if d.errors >= maxErrors {
		return
	}
	if d.isList(t) {
		d.report(n, "", func(r *schema.Report) { d.list(r, "items", t) })
		return
	}
	kind, keptBefore := d.kindOf(t), len(d.kept)
	if kind == nil && n.List("items") != nil { // kubectl takes any kind for a list
		d.items(n.Get("items"), t)
	}
	key := d.keyOf(n, t, kind)
	d.keepUnread(n, t, key, kind)
	name := ""
	if key.Name != "" && key.Kind != "" {
		name = key.String()
	}
	var loaded api.Object
	d.report(n, name, func(r *schema.Report) {
		version := checkType(r, t, kind)
		if version == nil {
			return
		}
		if object := d.decodeObject(r, kind, version); object != nil && !r.Failed {
			object.Meta().Namespace, object.Meta().Source = key.Namespace, sourceOf(d.file.name, n)
			d.objects, loaded = append(d.objects, object), object
		}
	})
	if len(d.kept) == keptBefore { // or else it is a list, whose items are kept
		d.keep(n, t, name, loaded)
	}
}

// kindOf returns the kind that objects of type t are read as, or nil.
func (d *decoder) kindOf(t typeMeta) *crd.Kind {
	kind := crd.Find(t.groupKind())
	switch {
	case !slices.Contains(d.Kinds, t.groupKind()):
	case kind == nil:
		return customKind(t)
	case kind.OnceCustom:
		untyped := *kind
		untyped.New = customKind(t).New
		return &untyped
	}
	return kind
}

func (d *decoder) keyOf(n *document.Node, t typeMeta, kind *crd.Kind) api.Key {
	metadata := n.Get("metadata")
	key := api.Key{Kind: t.kind, Name: metadata.Str("name")}
	if kind == nil || !kind.ClusterScoped {
		key.Namespace = cmp.Or(metadata.Str("namespace"), d.Namespace)
	}
	return key
}

// decodeObject returns the object at the root of r, unless it is invalid.
func (d *decoder) decodeObject(r *schema.Report, kind *crd.Kind, version *crd.Version) api.Object {
	if version.Schema != nil {
		if version.Schema.Check(r, d.Release); r.Failed {
			return nil
		}
	}
	object := build(r, kind)
	if r.Failed && wasSkipped(object) {
		forgive(r)
		return nil
	}
	if object.Meta().Name == "" && !r.Failed {
		r.Warnf(r.Root, "skipped, because it has no metadata.name that a route could refer to")
		return nil
	}
	if version.Schema == nil {
		for _, field := range []string{"name", "namespace"} {
			if n := r.Root.Get("metadata").Get(field); n != nil {
				schema.Meant(r, n)
			}
		}
	}
	return object
}

func sourceOf(file string, root *document.Node) api.Source {
	spec := root.Get("spec")
	source := api.Source{
		File:       file,
		Line:       int(root.Pos.Line),
		Column:     int(root.Pos.Column),
		ParentRefs: lines(spec.List("parentRefs")),
		Listeners:  lines(spec.List("listeners")),
		Rules:      lines(spec.List("rules")),
	}
	if source.Rules != nil {
		source.Matches = make([][]int, len(source.Rules))
		for i, rule := range spec.List("rules") {
			source.Matches[i] = lines(rule.List("matches"))
		}
	}
	return source
}

// lines returns the line of each item, or nil for a default list.
func lines(items []*document.Node) []int {
	if len(items) == 0 || items[0].Pos.Line == 0 {
		return nil
	}
	lines := make([]int, len(items))
	for i, item := range items {
		lines[i] = int(item.Pos.Line)
	}
	return lines
}
