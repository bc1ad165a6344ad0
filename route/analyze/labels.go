package analyze

// A selector may mean the labels of a Gateway, a route or a Service, or those of the
// Pods behind one. This file indexes both, so that a selector need not look at every object.

import (
	"maps"
	"slices"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
)

// A labelIndex is built on first use, since most inputs have no selector.
type labelIndex struct {
	objects []api.Object
	byLabel map[label][]labelled
}

// A label with an empty namespace is in any, and one with an empty name is on every object.
type label struct{ namespace, name, value string }

type labelled struct {
	key    api.Key
	labels map[string]string
	ofPods bool
}

// find returns what a selector selects in a namespace, or in all for "". Without a kind,
// the labels of Pods count too.
func (x *labelIndex) find(namespace, kind string, s *api.LabelSelector) (found []policyTarget) {
	if x.byLabel == nil {
		x.build()
	}
	candidates := x.byLabel[label{namespace: namespace}]
	for name, value := range s.MatchLabels {
		if fewer := x.byLabel[label{namespace, name, value}]; len(fewer) < len(candidates) {
			candidates = fewer
		}
	}
	for _, c := range candidates {
		if (kind == "" || kind == c.key.Kind && !c.ofPods) && s.Matches(c.labels) {
			found = append(found, policyTarget{Key: c.key})
		}
	}
	return slices.Compact(found)
}

func (x *labelIndex) build() {
	x.byLabel = map[label][]labelled{}
	for _, o := range x.objects {
		key := o.Key()
		switch o := o.(type) {
		case *api.Gateway:
			pods := map[string]string{"gateway.networking.k8s.io/gateway-name": key.Name, "istio.io/gateway-name": key.Name}
			maps.Copy(pods, o.Spec.Infrastructure.Labels)
			x.add(labelled{key, pods, true})
		case *api.Custom:
			if spec.IsCore(key, "Service") {
				x.add(labelled{key, podsOf(o).Selector, true})
			}
			continue
		}
		if gatewayKind.MatchString(key.Kind) || key.Kind == "Service" || key.Kind == "XBackend" {
			x.add(labelled{key, o.Meta().Labels, false})
		}
	}
}

func (x *labelIndex) add(l labelled) {
	for _, namespace := range slices.Compact([]string{l.key.Namespace, ""}) {
		x.byLabel[label{namespace: namespace}] = append(x.byLabel[label{namespace: namespace}], l)
		for name, value := range l.labels {
			x.byLabel[label{namespace, name, value}] = append(x.byLabel[label{namespace, name, value}], l)
		}
	}
}
