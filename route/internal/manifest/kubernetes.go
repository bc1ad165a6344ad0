package manifest

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/crd"
	"github.com/routekit/routekit/route/internal/document"
	"github.com/routekit/routekit/route/internal/schema"
)

// FromJSON decodes an object that a cluster has validated, perhaps by a newer
// CRD. It applies defaults and checks only types. The given apiVersion and kind
// stand in for missing ones.
func FromJSON(data []byte, apiVersion, kindName string) (api.Object, error) {
	roots, err := document.Parse(
		document.Chunk{Text: string(data), Start: document.Pos{Line: 1, Column: 1}},
		document.Limits{Bytes: len(data), Depth: len(data)},
	)
	if err != nil || len(roots) != 1 || roots[0].Get("metadata").Str("name") == "" {
		return nil, errors.New("it is not one object with a metadata.name")
	}
	t := typeOf(roots[0])
	t = typeMeta{cmp.Or(t.apiVersion, apiVersion), cmp.Or(t.kind, kindName)}
	if t.apiVersion == "" || t.kind == "" {
		return nil, errors.New("its apiVersion and kind are unknown; set them")
	}
	known := crd.Find(t.groupKind())
	kind := cmp.Or(known, customKind(t))
	if s := cmp.Or(kind.Version(t.version()), &kind.Versions[0]).Schema; s != nil {
		s.SetDefaults(roots[0])
	}
	r := &schema.Report{Root: roots[0]}
	object := build(r, kind)
	if meta := object.Meta(); kind.ClusterScoped {
		meta.Namespace = ""
	} else if known != nil { // the scope of a custom kind is unknown
		meta.Namespace = cmp.Or(meta.Namespace, "default")
	}
	for _, p := range r.Problems {
		if p.Severity == api.SeverityError {
			return nil, fmt.Errorf("%s: %s: %s", object.Key(), p.Field, p.Message)
		}
	}
	return object, nil
}
