package attach

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/spec"
	"github.com/routekit/routekit/route/internal/status"
	"github.com/routekit/routekit/route/internal/store"
)

// A Route is a route to attach, with what is known of its rules.
type Route struct {
	*spec.Route
	Age Age
	// Refs are from [Stage.ParentRefs].
	Refs []*api.ParentRef
	// HoldsHostnames is false for a route that has no valid rule and takes no
	// traffic. Such a route displaces no other.
	HoldsHostnames bool
	// DropsRules reports a rule with a match that does not compile.
	DropsRules bool
}

// A Result says where a route is served, and where it is not.
type Result struct {
	Attachments []Attachment // one for each of the route's Refs
	Placements  []*Placement
	Exclusions  []Exclusion
}

// An Attachment is the verdict on one parent of a route.
type Attachment struct {
	Ref     *api.ParentRef
	Gateway *api.Key // nil if there is no such parent
	// Hostnames are those of the listeners that took the route, each once.
	Hostnames []string
	Refused   *status.Fault
	// Unchecked reports that the parent is refused only because it is another
	// implementation's, and that tools should take it to work.
	Unchecked bool
}

// A Placement is a route on one listener, however many references lead there.
type Placement struct {
	Listener  *Listener
	Hostnames []spec.Hostname
	// Displaced is set when an older route of the other kind holds one of the
	// hostnames. The listener then serves nothing of this route.
	Displaced *status.Fault

	age            Age
	holdsHostnames bool
	unknownSection string // the part of an assumed Gateway that the route asked for
	position       int    // among the listener's claims
}

// An Exclusion is a listener of one of the route's parents that lacks the route, or
// some of its rules. It is kept to explain why a request does not reach them.
type Exclusion struct {
	Listener *Listener
	Refused  *status.Fault // nil if only rules are missing
}

// Attach places a route on each listener that takes it. Routes must be attached from
// the oldest on, and an earlier result for the same route must be detached first.
func (s *Stage) Attach(r *store.Reader, route *Route) Result {
	result := Result{Attachments: make([]Attachment, len(route.Refs))}
	for i, ref := range route.Refs {
		a := &result.Attachments[i]
		a.Ref = ref
		key := ref.Key(route.Namespace)
		if parent := s.Parents.Get(r.Task, key); parent != nil {
			a.Gateway, a.Refused = &parent.Gateway, s.attachTo(r, route, parent, a, &result)
		} else {
			a.Refused, a.Unchecked = missingParent(key), r.AssumesUnknownKinds() && spec.IsForeignParent(key)
		}
	}
	s.exclude(r, route, &result)
	return result
}

// attachTo places a route on each listener of a parent that takes it. If none does,
// it returns the fault of the listener that came closest.
func (s *Stage) attachTo(r *store.Reader, route *Route, parent *Parent, a *Attachment, result *Result) *status.Fault {
	ref, unknownSection := *a.Ref, ""
	if parent.Assumed {
		ref, unknownSection = assumedRef(ref, route.Route)
	}

	var selected bool
	var displaced *status.Fault
	var allowedBy *Listener    // the last listener that allowed the route
	var common []spec.Hostname // the route's hostnames on it; the next often has the same
	earlier := result.Placements
	for _, i := range parent.candidates(route.Route, ref) {
		l := &parent.Listeners[i]
		if !spec.Selects(ref, l.Name, l.Port) {
			continue
		}
		selected = true
		if !slices.Contains(l.Kinds, route.Kind) || !r.NamespaceAllowed(l.Namespaces, parent.Key.Namespace, route.Namespace) {
			continue
		}
		if allowedBy == nil || allowedBy.Hostname != l.Hostname {
			common = spec.Intersect(route.Hostnames, l.Hostname)
		}
		if allowedBy = l; len(common) == 0 {
			continue
		}
		p := placementOn(earlier, l)
		if p == nil {
			p = &Placement{Listener: l, Hostnames: common, age: route.Age, holdsHostnames: route.HoldsHostnames, unknownSection: unknownSection}
			s.claim(p)
			result.Placements = append(result.Placements, p)
		}
		if p.Displaced != nil {
			displaced = cmp.Or(displaced, p.Displaced)
		} else if !slices.Contains(a.Hostnames, l.Hostname) {
			a.Hostnames = append(a.Hostnames, l.Hostname)
		}
	}

	key, section := parent.Key, describeSection(ref)
	switch {
	case len(a.Hostnames) > 0:
		return nil
	case displaced != nil:
		return displaced
	case allowedBy != nil:
		return status.Faultf(status.NoMatchingListenerHostname, "no listener of %s%s has a hostname in common with the route", key, section)
	case selected:
		return status.Faultf(status.NotAllowedByListeners, "no listener of %s%s allows %ss from namespace %s", key, section, route.Kind, route.Namespace)
	case len(parent.Listeners) == 0:
		return status.Faultf(status.NoMatchingParent, "%s is not accepted", key)
	}
	return status.Faultf(status.NoMatchingParent, "%s has no listener%s", key, section)
}

func placementOn(placements []*Placement, l *Listener) *Placement {
	if i := slices.IndexFunc(placements, func(p *Placement) bool { return p.Listener == l }); i >= 0 {
		return placements[i]
	}
	return nil
}

// exclude lists the listeners that could carry the route's kind, and lack some of it.
func (s *Stage) exclude(r *store.Reader, route *Route, result *Result) {
	isWhole := !route.DropsRules && !slices.ContainsFunc(result.Placements, func(p *Placement) bool { return p.Displaced != nil })
	for _, a := range result.Attachments {
		if a.Gateway == nil || isWhole && a.Refused == nil {
			continue
		}
		parent := s.Parents.Get(r.Task, a.Ref.Key(route.Namespace))
		for i := range parent.Listeners {
			l := &parent.Listeners[i]
			refused, lacksSome := a.Refused, a.Refused != nil
			if p := placementOn(result.Placements, l); p != nil {
				refused, lacksSome = p.Displaced, p.Displaced != nil || route.DropsRules
			}
			isListed := slices.ContainsFunc(result.Exclusions, func(e Exclusion) bool { return e.Listener == l })
			if lacksSome && !isListed && slices.Contains(spec.KindsFor(l.Protocol), route.Kind) {
				result.Exclusions = append(result.Exclusions, Exclusion{l, refused})
			}
		}
	}
}

func missingParent(key api.Key) *status.Fault {
	switch {
	case spec.IsCore(key, "Service"):
		return status.Faultf(status.NoMatchingParent, "%s is a mesh parent, and mesh routing is not supported", key)
	case key.Group != api.GroupGateway || key.Kind != "Gateway" && key.Kind != "ListenerSet":
		return status.Faultf(status.NoMatchingParent, "parent %s has the kind %s, which is not supported", key.Name, spec.KindName(key))
	}
	return status.Faultf(status.NoMatchingParent, "%s does not exist", key)
}

func describeSection(ref api.ParentRef) (text string) {
	if ref.SectionName != "" {
		text += " named " + ref.SectionName
	}
	if ref.Port != 0 {
		text += " on port " + strconv.Itoa(ref.Port)
	}
	return text
}
