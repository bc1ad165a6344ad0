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

// Foreign kinds are skipped in silence, so a slip in apiVersion or kind would
// drop a route unnoticed. This file tells slips from foreign kinds.

type typeMeta struct {
	apiVersion, kind string
}

func typeOf(n *document.Node) typeMeta {
	return typeMeta{n.Str("apiVersion"), n.Str("kind")}
}

func (t typeMeta) groupKind() api.GroupKind {
	group, _, ok := strings.Cut(t.apiVersion, "/")
	if !ok {
		group = ""
	}
	return api.GroupKind{Group: group, Kind: t.kind}
}

func (t typeMeta) version() string {
	return t.apiVersion[strings.IndexByte(t.apiVersion, '/')+1:]
}

// customKind returns the kind of the objects that load as an [api.Custom].
func customKind(t typeMeta) *crd.Kind {
	return &crd.Kind{
		GroupKind: t.groupKind(),
		Versions:  []crd.Version{{Name: t.version()}},
		New:       func() api.Object { return &api.Custom{APIVersion: t.apiVersion, Kind: t.kind} },
	}
}

func isGatewayGroup(group string) bool {
	return group == api.GroupGateway || group == api.GroupExperimental
}

// gatewayKind returns the kind of Gateway API with this name, or nil.
func gatewayKind(name string) *crd.Kind {
	for i, k := range crd.Kinds {
		if isGatewayGroup(k.Group) && strings.EqualFold(k.Kind, name) {
			return &crd.Kinds[i]
		}
	}
	return nil
}

// isKnownKind reports whether any kind that is read has this name.
func isKnownKind(name string) bool {
	return slices.ContainsFunc(crd.Kinds, func(k crd.Kind) bool { return k.Kind == name })
}

// checkType returns the version of the object at the root of r, which is of the
// given kind, or nil if that is foreign or wrong.
func checkType(r *schema.Report, t typeMeta, kind *crd.Kind) *crd.Version {
	if checkHeader(r, t); r.Failed {
		return nil
	}
	if kind == nil {
		checkForeign(r, t)
		return nil
	}
	if kind.Versions[0].Schema == nil { // what is not validated is read in any version
		return &kind.Versions[0]
	}
	at := cmp.Or(r.Root.Get("apiVersion"), r.Root)
	version := kind.Version(t.version())
	switch {
	case version == nil:
		r.Errorf(at, "%s has no version %s; use %s", kind.Kind, document.Quote(t.version()), apiVersionOf(kind))
	case version.Since > schema.Standard:
		r.Needs(version.Since, at, at.Pos, kind.Kind+" "+version.Name)
	}
	return version
}

func apiVersionOf(kind *crd.Kind) string {
	return strings.TrimPrefix(kind.Group+"/"+kind.Versions[0].Name, "/")
}

// checkHeader checks that an object has one apiVersion and one kind.
func checkHeader(r *schema.Report, t typeMeta) {
	if r.Root.Kind != document.Map {
		if r.Sound(r.Root) {
			r.Mismatch(r.Root, document.Map)
		}
		return
	}
	for _, entry := range r.Root.Items {
		if entry.Key != "apiVersion" && entry.Key != "kind" || entry.Kind == document.Null || !r.Sound(entry) {
			continue
		}
		if entry.Kind != document.String {
			r.Mismatch(entry, document.String)
		} else if cause := document.Placeholder(entry.Text); cause != "" {
			r.Errorf(entry, "%s", cause)
		}
	}
	if t.apiVersion == "" && !r.Failed {
		hint := ""
		if kind := gatewayKind(t.kind); kind != nil {
			hint = "; use " + apiVersionOf(kind)
		}
		r.Missing(r.Root, "apiVersion", "this field is required%s", hint)
	}
	if t.kind == "" && (!r.Root.Has("kind") || !r.Failed) {
		hint := ""
		if r.Root.Has("items") { // kubectl writes the kind of a list last
			hint = "; was this list cut short?"
		}
		r.Missing(r.Root, "kind", "this field is required%s", hint)
	}
}

// successors maps the kinds of earlier releases to those that replaced them.
var successors = map[string]string{
	"XListenerSet":    "ListenerSet",
	"ReferencePolicy": "ReferenceGrant",
	"BackendLBPolicy": "XBackendTrafficPolicy",
}

// checkForeign reports a type that is unknown but was surely meant to be ours.
func checkForeign(r *schema.Report, t typeMeta) {
	apiVersion, kindField := cmp.Or(r.Root.Get("apiVersion"), r.Root), cmp.Or(r.Root.Get("kind"), r.Root)
	group := t.groupKind().Group
	var siblings []string
	for _, k := range crd.Kinds {
		if k.Group == group {
			siblings = append(siblings, k.Kind)
		}
	}
	meant, suggestion := gatewayKind(t.kind), schema.DidYouMean(t.kind, siblings)
	switch {
	case group == "networking.x-k8s.io":
		r.Errorf(apiVersion, "the group networking.x-k8s.io is retired; move this object to %s/v1, whose fields differ", api.GroupGateway)
	case meant != nil && meant.Group != group && mistakenFor(meant.Group, group):
		r.Errorf(apiVersion, "%s is not in %s; use %s", meant.Kind, document.Quote(t.apiVersion), apiVersionOf(meant))
	case isGatewayGroup(group) && successors[t.kind] != "":
		r.Errorf(kindField, "%s is now %s, in %s", t.kind, successors[t.kind], apiVersionOf(gatewayKind(successors[t.kind])))
	case isGatewayGroup(group) && suggestion == "" && !strings.Contains(strings.ToLower(t.kind), "route"):
		r.Warnf(kindField, "skipped, because no known version of Gateway API has a resource of kind %s", document.Quote(t.kind))
	case isGatewayGroup(group), slices.ContainsFunc(siblings, func(k string) bool { return strings.EqualFold(k, t.kind) }):
		r.Errorf(kindField, "unknown kind %s%s", document.Quote(t.kind), suggestion)
	case group != "" && !strings.Contains(group, ".") && crd.Find(api.GroupKind{Kind: t.kind}) != nil:
		r.Warnf(apiVersion, "skipped, because %s is not in %s; use v1", t.kind, document.Quote(t.apiVersion))
	}
}

// mistakenFor reports whether group is a slip for one of Gateway API's. Other
// projects have kinds called Gateway and HTTPRoute too.
func mistakenFor(ours, group string) bool {
	return !strings.Contains(group, ".") || strings.HasSuffix(group, "k8s.io") ||
		len(group) < 2*len(ours) && schema.Distance(strings.ToLower(group), ours) <= 3
}
