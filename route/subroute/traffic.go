package subroute

import (
	"errors"
	"fmt"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/status"
)

// maxRevisions is the number of backendRefs that a rule of an HTTPRoute may have.
const maxRevisions = 16

func percent(t api.TrafficTarget) int {
	if t.Percent == nil {
		return 0
	}
	return *t.Percent
}

// checkTraffic holds a Route to the rules of Knative's webhook, which a file
// has never met.
func checkTraffic(traffic []api.TrafficTarget) error {
	sum, tags := 0, map[string]bool{}
	for i, t := range traffic {
		if err := checkTarget(t, tags); err != nil {
			return fmt.Errorf("spec.traffic[%d]: %w", i, err)
		}
		sum += percent(t)
		tags[t.Tag] = true
	}
	if sum != 100 {
		return fmt.Errorf("spec.traffic: the percents sum to %d, not 100", sum)
	}
	return nil
}

func checkTarget(t api.TrafficTarget, earlierTags map[string]bool) error {
	switch p := percent(t); {
	case p < 0 || p > 100:
		return fmt.Errorf("percent %d is not between 0 and 100", p)
	case (t.RevisionName == "") == (t.ConfigurationName == ""):
		return errors.New("give exactly one of revisionName and configurationName")
	case t.Tag == "":
		return nil
	case earlierTags[t.Tag]:
		return fmt.Errorf("tag %q is repeated", t.Tag)
	}
	if err := checkLabel(t.Tag); err != nil {
		return fmt.Errorf("tag %q %w", t.Tag, err)
	}
	return nil
}

// resolve returns r's targets as its status lists them, each with a revision.
func (x *expansion) resolve(r *api.KnativeRoute) ([]api.TrafficTarget, *status.Fault) {
	namespace := r.Metadata.Namespace
	var targets []api.TrafficTarget
	for i, t := range r.Spec.Traffic {
		revision := t.RevisionName
		if t.ConfigurationName != "" {
			key := api.Key{Group: api.GroupKnative, Kind: "Configuration", Namespace: namespace, Name: t.ConfigurationName}
			if c, ok := x.objects[key].(*api.KnativeConfiguration); ok {
				revision = c.Status.LatestReadyRevisionName
			} else if s := x.knativeService(namespace, key.Name); s != nil {
				revision = x.latestRevision(s)
			} else {
				return nil, status.Faultf(status.ConfigurationMissing, "spec.traffic[%d]: %s does not exist", i, key)
			}
			if revision == "" {
				return nil, status.Faultf(status.RevisionMissing, "spec.traffic[%d]: %s has no ready revision", i, key)
			}
		}
		if err := x.checkRevision(namespace, revision); err != nil {
			return nil, status.Faultf(status.RevisionMissing, "spec.traffic[%d]: revision %q %v", i, revision, err)
		}
		targets = append(targets, api.TrafficTarget{
			Tag: t.Tag, RevisionName: revision, Percent: new(percent(t)), LatestRevision: new(t.ConfigurationName != ""),
		})
	}
	if n := len(split(targets)); n > maxRevisions {
		return nil, status.Faultf(status.TooManyRevisions,
			"%d revisions have traffic, and a rule of an HTTPRoute takes at most %d backendRefs", n, maxRevisions)
	}
	return targets, nil
}

func (x *expansion) checkRevision(namespace, name string) error {
	if err := checkLabel(name); err != nil {
		return err
	}
	key := serviceKey(namespace, name)
	service := x.objects[key]
	if service == nil {
		if x.options.AssumeRevisions {
			return nil
		}
		return fmt.Errorf("needs %s, which does not exist", key)
	}
	// A placeholder leads back into the local gateway, and so to hidden tags.
	if ref, ok := routeRef(service); ok {
		return fmt.Errorf("is not a revision but a placeholder of Route %q", ref.Name)
	}
	return nil
}

// A share is the weight of one revision.
type share struct {
	revision string
	percent  int
}

// split adds up the percents of each revision, and leaves out those without any.
func split(targets []api.TrafficTarget) []share {
	var shares []share
	index := map[string]int{}
	for _, t := range targets {
		if i, ok := index[t.RevisionName]; ok {
			shares[i].percent += percent(t)
		} else if percent(t) > 0 {
			index[t.RevisionName] = len(shares)
			shares = append(shares, share{t.RevisionName, percent(t)})
		}
	}
	return shares
}
