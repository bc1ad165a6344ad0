package expect

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/routekit/routekit/conformance/internal/strictyaml"
	"github.com/routekit/routekit/route/api"
)

// A Part is the part of a status that a test is about: the object itself, one
// listener or one parent.
type Part struct {
	conditions     map[string]api.Condition
	attachedRoutes int
	url            string
	urls           map[string]string
}

// Status reads what is expected of an object, or of one of its listeners.
func Status(v strictyaml.Value, ofListener bool) Checks[Part] {
	cs := new(Checks[Part])
	v.Struct(strictyaml.Fields{
		"conditions": partly(cs, "conditions", func(p Part) map[string]api.Condition { return p.conditions },
			func(name string, v strictyaml.Value) {
				field(cs, "conditions."+name, condition, func(p Part) api.Condition { return p.conditions[name] })(v)
			}),
		"attachedRoutes": func(v strictyaml.Value) {
			if !ofListener {
				v.Errorf("routes are counted by listener; name one in the test's listener field")
			}
			field(cs, "attachedRoutes", count, func(p Part) int { return p.attachedRoutes })(v)
		},
		"url": field(cs, "url", text, func(p Part) string { return p.url }),
		"urls": partly(cs, "urls", func(p Part) map[string]string { return p.urls },
			func(tag string, v strictyaml.Value) {
				field(cs, "urls."+tag, text, func(p Part) string { return p.urls[tag] })(v)
			}),
	})
	return *cs
}

var condition = form[api.Condition]{
	read: func(v strictyaml.Value) api.Condition {
		status, reason, slash := strings.Cut(v.Text(), "/")
		for _, known := range []string{"True", "False", "Unknown"} {
			if strings.EqualFold(status, known) && (reason != "" || !slash) {
				return api.Condition{Status: known, Reason: reason}
			}
		}
		if !v.IsNull() {
			v.Errorf(`want "True", "False", "Unknown", one of them and a reason as in "False/NotAllowed", or null`)
		}
		return api.Condition{}
	},
	equal: func(got, want api.Condition) bool {
		return got.Status == want.Status && (want.Reason == "" || got.Reason == want.Reason)
	},
	show: func(c api.Condition) string {
		s := strings.TrimSuffix(cmp.Or(c.Status, absent)+"/"+c.Reason, "/")
		if c.Message != "" {
			s += " (" + c.Message + ")"
		}
		return s
	},
}

// A Selector picks a [Part].
type Selector struct {
	Listener   string
	Parent     int
	ParentRefs []api.ParentRef // of the route's spec, if the object is a route
	Namespace  string          // of the object
}

// status has the fields of every kind's status that a test can ask about.
type status struct {
	Name           string
	ParentRef      api.ParentRef
	Conditions     []struct{ Type, Status, Reason, Message string }
	AttachedRoutes int
	Listeners      []status
	Parents        []status
	Ancestors      []status
	URL            string
	Traffic        []struct{ Tag, URL string }
}

// Select returns a part of the JSON of a status. A parent without an entry has
// no conditions.
func (sel Selector) Select(data []byte) (Part, error) {
	var s status
	if err := json.Unmarshal(data, &s); err != nil {
		return Part{}, fmt.Errorf("the status is not as Kubernetes stores it: %w", err)
	}
	parents := slices.Concat(s.Parents, s.Ancestors)
	switch {
	case sel.Listener != "":
		i := slices.IndexFunc(s.Listeners, func(l status) bool { return l.Name == sel.Listener })
		if i < 0 {
			return Part{}, fmt.Errorf("the status has no listener %q", sel.Listener)
		}
		s = s.Listeners[i]
	case sel.Parent < len(sel.ParentRefs) && len(parents) != len(sel.ParentRefs):
		// A parent that no controller took has no entry, which shifts the rest.
		i := slices.IndexFunc(parents, sel.isParent)
		if i < 0 {
			return Part{}, nil
		}
		s = parents[i]
	case sel.Parent < len(parents):
		s = parents[sel.Parent]
	case sel.Parent > 0:
		return Part{}, nil
	}
	return s.part(), nil
}

func (sel Selector) isParent(s status) bool {
	a, b := s.ParentRef, sel.ParentRefs[sel.Parent]
	return a.Key(sel.Namespace) == b.Key(sel.Namespace) && a.SectionName == b.SectionName && a.Port == b.Port
}

func (s status) part() Part {
	p := Part{map[string]api.Condition{}, s.AttachedRoutes, s.URL, map[string]string{}}
	for _, c := range s.Conditions {
		p.conditions[c.Type] = api.Condition{Status: c.Status, Reason: c.Reason, Message: c.Message}
	}
	for _, target := range s.Traffic {
		if target.Tag != "" {
			p.urls[target.Tag] = target.URL
		}
	}
	return p
}
