package manifest

// Loading drops each tree, and passes over foreign kinds. A caller that writes the
// manifests out again needs both, and this file keeps them.

import (
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/document"
)

// A Manifest is one object of any kind, as it was written.
type Manifest struct {
	File             string
	APIVersion, Kind string         // which an item of a list may leave out
	Name             string         // for messages
	Root             *document.Node // with the defaults, until it is reset
	Object           api.Object     // nil for a kind that is not read
}

// keep notes a manifest. A kustomization is none, since no cluster takes it.
func (d *decoder) keep(n *document.Node, t typeMeta, name string, object api.Object) {
	if d.Keep && t.groupKind().Group != "kustomize.config.k8s.io" {
		d.kept = append(d.kept, Manifest{d.file.name, t.apiVersion, t.kind, name, n, object})
	}
}
