package manifest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/document"
)

// Manifests are kept among other YAML and JSON. This file says when that passes
// in silence, when it earns a warning, and when it is an error.

// isManifest reports whether n is meant to be a Kubernetes object, even if it
// lacks apiVersion or kind. A Chart.yaml or a values.yaml is not.
func isManifest(n *document.Node, t typeMeta) bool {
	switch {
	case t.apiVersion != "" && t.kind != "", t.kind == "List" && n.Has("items"):
	case gatewayKind(t.kind) != nil, isGatewayGroup(t.groupKind().Group):
	case n.Get("metadata").Has("name") && n.Has("spec"), n.Has("metadata") && isKnownKind(t.kind):
	case n.Kind == document.Faulty: // there is no telling
	default:
		return slices.ContainsFunc(n.Items, func(entry *document.Node) bool { // under a mistyped key
			return strings.HasPrefix(entry.Text, api.GroupGateway+"/v") && strings.Contains(strings.ToLower(entry.Key), "version")
		})
	}
	return true
}

// A stray is a value that is not a manifest.
type stray struct {
	at       document.Pos
	fragment bool // it looks like a piece of one
	text     bool // it is not even a mapping
}

var fragmentKeys = []string{"spec", "listeners", "parentRefs", "hostnames", "rules", "matches", "filters", "backendRefs"}

// maxStrays bounds the warnings for each chunk of a file of other data.
const maxStrays = 10

func (d *decoder) stray(n *document.Node) {
	s := stray{n.Pos, slices.ContainsFunc(fragmentKeys, n.Has), n.Kind != document.Map}
	if s.fragment || len(d.strays) < maxStrays {
		d.strays = append(d.strays, s)
	}
}

// strayProblems judges the strays of a file. Other YAML is normal in a folder,
// and odd beside manifests or in a file that was asked for by name.
func strayProblems(f *file, strays []stray, besideManifests bool) (problems api.Problems) {
	const message = "this is not a Kubernetes object, which needs apiVersion and kind"
	if !besideManifests && len(strays) > 0 {
		if f.found {
			return nil
		}
		strays = strays[:1]
	}
	for _, s := range strays {
		switch {
		case s.fragment && besideManifests: // one of them has lost it
			problems = append(problems, invalid(f, s.at, message+`; does a stray "---" cut it off from one?`))
		case s.text && !besideManifests:
			problems = append(problems, invalid(f, s.at, message))
		default:
			problems = append(problems, ignored(f, s.at, message))
		}
	}
	return problems
}

// isToolSettings reports whether a document that failed to parse is the likes of
// a tsconfig.json, which may have comments.
func (d *decoder) isToolSettings(doc document.Chunk, err *document.Error) bool {
	return d.file.found && err.Message == document.CommentMessage && !strings.Contains(doc.Text, "apiVersion")
}

// kustomizeEdits are the fields of a kustomization that are likely to change routing.
var kustomizeEdits = []string{
	"namespace", "namePrefix", "nameSuffix", "patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "transformers",
}

// checkKustomization warns if the cluster will get other objects than the files hold.
func (d *decoder) checkKustomization(n *document.Node) {
	if !strings.HasPrefix(filepath.Base(d.file.name), "kustomization.") {
		return
	}
	if i := slices.IndexFunc(kustomizeEdits, n.Has); i >= 0 {
		message := fmt.Sprintf("%s: Kustomize's edits are not applied; load the output of kustomize build instead", kustomizeEdits[i])
		d.problems = append(d.problems, ignored(d.file, n.Get(kustomizeEdits[i]).KeyPos, message))
	}
}
