package analyze

// A policy is any object that attaches itself to others. Vendors invent new kinds all
// the time, but they say what they attach to in the same few ways: targetRef,
// targetRefs, targetSelectors, or a selector of labels. This file reads those, and
// nothing else of a policy needs to be understood.

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
)

// A policy is what an object says of its targets.
type policy struct {
	named    []policyTarget // whether they exist or not
	selected []policyTarget
	// idleKinds are those of the target selectors that select nothing.
	idleKinds []string
}

// A policyTarget is an object, or the listener, rule or port of it that section names.
type policyTarget struct {
	api.Key
	section string
}

func (p *policy) targets() []policyTarget {
	if p == nil {
		return nil
	}
	return slices.Concat(p.named, p.selected)
}

// bearsOnRouting tells a policy from the likes of an autoscaler, which has a targetRef too.
func (p *policy) bearsOnRouting() bool {
	return p != nil && (p.idleKinds != nil || slices.ContainsFunc(p.targets(), func(t policyTarget) bool { return isRoutingKind(t.Key) }))
}

func isRoutingKind(key api.Key) bool {
	return key.Group == api.GroupGateway || key.Group == api.GroupExperimental || spec.IsCore(key, "Service") || spec.IsCore(key, "Namespace")
}

// An attachment is a policy, seen from its target.
type attachment struct {
	policy  api.Key
	section string
}

// appendPolicies appends those on an object, or on one section of it.
func (v *inventory) appendPolicies(keys []api.Key, target api.Key, section string) []api.Key {
	for _, a := range v.attached[target] {
		if (a.section == "" || a.section == section) && !slices.Contains(keys, a.policy) {
			keys = append(keys, a.policy)
		}
	}
	return keys
}

// hasRival reports whether another policy of the same kind shares a target with this one.
func (v *inventory) hasRival(key api.Key) bool {
	return slices.ContainsFunc(v.policies[key].targets(), func(t policyTarget) bool {
		return slices.ContainsFunc(v.attached[t.Key], func(a attachment) bool { return a.policy != key && a.policy.Kind == key.Kind })
	})
}

func (v *inventory) findPolicies() {
	v.policies, v.attached = map[api.Key]*policy{}, map[api.Key][]attachment{}
	labels := &labelIndex{objects: v.Objects}
	for _, o := range v.Objects {
		key := o.Key()
		found := readPolicy(o, labels)
		if found.named == nil && found.selected == nil && found.idleKinds == nil {
			continue
		}
		p := cmp.Or(v.policies[key], new(policy)) // of an earlier copy
		v.policies[key] = &policy{slices.Concat(p.named, found.named), slices.Concat(p.selected, found.selected), slices.Concat(p.idleKinds, found.idleKinds)}
		for _, t := range found.targets() {
			v.attached[t.Key] = append(v.attached[t.Key], attachment{key, t.section})
		}
	}
}

// A writtenTarget is one entry of targetRefs or targetSelectors, in any vendor's spelling.
type writtenTarget struct {
	Group, Kind, Namespace, Name, SectionName string
	api.LabelSelector
	Selector   *api.LabelSelector
	Namespaces api.AllowedNamespaces
}

var (
	targetField   = regexp.MustCompile(`^(targetRefs?|targetSelectors)\b`)
	selectorField = regexp.MustCompile(`^(s|(workload|pod|endpoint|service|route|gateway|target)S)elector\b`)
	gatewayKind   = regexp.MustCompile(`^(Gateway|GatewayClass|ListenerSet|(HTTP|GRPC|TLS|TCP|UDP)Route)$`)
)

func readPolicy(o api.Object, labels *labelIndex) (p policy) {
	key := o.Key()
	var fields map[string]json.RawMessage
	switch o := o.(type) {
	case *api.Custom:
		if key.Group != "" {
			decodeLeniently(o.Spec, &fields)
		}
	case *api.BackendTLSPolicy:
		return namedTargets(o.Spec.TargetRefs, key.Namespace)
	case *api.XBackendTrafficPolicy:
		return namedTargets(o.Spec.TargetRefs, key.Namespace)
	case *api.XTelemetryPolicy:
		return namedTargets(o.Spec.TargetRefs, key.Namespace)
	case *api.EndpointSlice: // which attaches by a label of its own
		if name := o.Metadata.Labels["kubernetes.io/service-name"]; name != "" {
			p.selected = []policyTarget{{Key: api.Key{Kind: "Service", Namespace: key.Namespace, Name: name}}}
		}
	}
	attaches := false
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch {
		case targetField.MatchString(name):
			written := make([]writtenTarget, 1)
			decodeLeniently(fields[name], &written[0])
			decodeLeniently(fields[name], &written)
			for _, t := range written {
				p.add(t, key.Namespace, labels)
			}
		case selectorField.MatchString(name) && fields["template"] == nil: // a workload selects only its own Pods
			if s := readSelector(fields[name]); len(s.MatchLabels)+len(s.MatchExpressions) > 0 || strings.HasSuffix(key.Kind, "Policy") {
				p.selected = append(p.selected, labels.find(key.Namespace, "", s)...)
			}
		default:
			continue
		}
		attaches = true
	}
	if !attaches && key.Group == "security.istio.io" { // these then hold for their whole namespace
		p.selected = labels.find(key.Namespace, "", &api.LabelSelector{})
	}
	return p
}

// decodeLeniently decodes what fits. Nobody has validated the object, and a field of
// another shape is simply not the one that we look for.
func decodeLeniently[T any](data []byte, v *T) { _ = json.Unmarshal(data, v) }

func namedTargets(refs []api.TargetRef, namespace string) (p policy) {
	for _, ref := range refs {
		p.named = append(p.named, policyTarget{spec.TargetKey(ref, namespace), ref.SectionName})
	}
	return p
}

func (p *policy) add(t writtenTarget, namespace string, labels *labelIndex) {
	key := api.Key{Group: t.Group, Kind: t.Kind, Namespace: cmp.Or(t.Namespace, namespace), Name: t.Name}
	switch {
	case t.Group == "" && gatewayKind.MatchString(t.Kind):
		key.Group = api.GroupGateway
	case t.Group == "core":
		key.Group = ""
	}
	if t.Kind == "GatewayClass" || t.Kind == "Namespace" || t.Name == "" && cmp.Or(t.Namespaces.From, "Same") != "Same" {
		key.Namespace = ""
	}
	switch {
	case t.Kind == "":
	case t.Name != "":
		p.named = append(p.named, policyTarget{key, t.SectionName})
	case isRoutingKind(key):
		found := labels.find(key.Namespace, t.Kind, cmp.Or(t.Selector, &t.LabelSelector))
		if found == nil {
			p.idleKinds = append(p.idleKinds, t.Kind)
		}
		for _, target := range found {
			p.selected = append(p.selected, policyTarget{target.Key, t.SectionName})
		}
	}
}

// readSelector reads a label selector, a plain map of labels, or such a map under "labels".
func readSelector(data []byte) *api.LabelSelector {
	var s struct {
		api.LabelSelector
		Labels map[string]string
	}
	if decodeLeniently(data, &s); s.MatchLabels == nil && s.MatchExpressions == nil {
		if s.MatchLabels = s.Labels; s.Labels == nil {
			decodeLeniently(data, &s.MatchLabels)
		}
	}
	return &s.LabelSelector
}
