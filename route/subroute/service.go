package subroute

// People seldom write a Knative Route. They write a Knative Service, and Knative
// makes a Route and a Configuration of the same name from it. Where those two
// are not among the objects, this file lets the Service stand for them.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/routekit/routekit/route/api"
)

// knativeService returns the Knative Service of that name, or nil.
func (x *expansion) knativeService(namespace, name string) *api.KnativeService {
	s, _ := x.objects[api.Key{Group: api.GroupKnative, Kind: "Service", Namespace: namespace, Name: name}].(*api.KnativeService)
	return s
}

// routeOf returns the Route that Knative makes from s. It has no UID.
func routeOf(s *api.KnativeService) *api.KnativeRoute {
	r := &api.KnativeRoute{Metadata: s.Metadata}
	m := &r.Metadata
	m.UID, m.ResourceVersion = "", ""
	m.OwnerReferences = []api.OwnerRef{controllerRef("Service", &s.Metadata)}
	m.Labels = map[string]string{}
	maps.Copy(m.Labels, s.Metadata.Labels)
	m.Labels["serving.knative.dev/service"] = m.Name

	r.Spec.Traffic = slices.Clone(s.Spec.Traffic)
	if len(r.Spec.Traffic) == 0 {
		r.Spec.Traffic = []api.TrafficTarget{{Percent: new(100)}}
	}
	for i := range r.Spec.Traffic {
		if t := &r.Spec.Traffic[i]; t.RevisionName == "" {
			t.ConfigurationName = m.Name
		}
	}
	return r
}

// checkServiceTraffic holds a Service to the rules that Knative's webhook has
// for it beyond those for a Route.
func checkServiceTraffic(traffic []api.TrafficTarget) error {
	for i, t := range traffic {
		switch {
		case t.ConfigurationName != "":
			return fmt.Errorf("spec.traffic[%d]: a Service has its own Configuration, so give latestRevision: true in place of configurationName", i)
		case t.LatestRevision != nil && *t.LatestRevision == (t.RevisionName != ""):
			return fmt.Errorf("spec.traffic[%d]: give exactly one of revisionName and latestRevision: true", i)
		}
	}
	return nil
}

// latestRevision returns the latest ready revision of a Service whose
// Configuration is absent, or "" if it has none.
func (x *expansion) latestRevision(s *api.KnativeService) string {
	if ready := s.Status.LatestReadyRevisionName; ready != "" {
		return ready
	}
	if s.Metadata.UID != "" && !x.options.AssumeRevisions {
		return "" // it is in a cluster, where only a status says what is ready
	}
	numbered := fmt.Sprintf("%s-%05d", s.Metadata.Name, max(s.Metadata.Generation, 1))
	return cmp.Or(s.Spec.Template.Metadata.Name, numbered)
}

// servesH2C reports whether the template of s asks for HTTP/2 without TLS.
func servesH2C(s *api.KnativeService) bool {
	return slices.ContainsFunc(s.Spec.Template.Spec.Containers, func(c api.RevisionContainer) bool {
		return slices.Contains(c.Ports, api.RevisionPort{Name: "h2c"})
	})
}
