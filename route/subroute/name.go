package subroute

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"text/template"

	"github.com/routekit/routekit/route/api"
)

// A sub is one of a Route's N+1 sub-routes.
type sub struct {
	tag  string // "" for the main one
	name string // of its placeholder
	host string // its public host; "" if it is hidden
}

func (s sub) String() string {
	if s.tag == "" {
		return "the main sub-route"
	}
	return fmt.Sprintf("the sub-route of tag %q", s.tag)
}

func (s sub) hidden() bool { return s.host == "" }

// localHosts returns the names that reach s inside the cluster, longest last.
func (s sub) localHosts(namespace string) []string {
	short := s.name + "." + namespace
	return []string{short, short + ".svc", short + "." + localDomain}
}

// nameSubs returns r's sub-routes, the main one first.
func (x *expansion) nameSubs(r *api.KnativeRoute) ([]sub, error) {
	subs := []sub{{name: r.Metadata.Name}}
	for _, t := range r.Spec.Traffic {
		if t.Tag != "" {
			subs = append(subs, sub{tag: t.Tag})
		}
	}
	names, hosts := map[string]sub{}, map[string]sub{}
	for i := range subs {
		s := &subs[i]
		if err := x.nameSub(r, s); err != nil {
			return nil, fmt.Errorf("%s: %w", s, err)
		}
		if other, ok := names[s.name]; ok {
			return nil, fmt.Errorf("%s: tag-template gives it the name %q, which %s has", s, s.name, other)
		}
		if other, ok := hosts[s.host]; ok && !s.hidden() {
			return nil, fmt.Errorf("%s: domain-template gives it the host %q, which %s has", s, s.host, other)
		}
		names[s.name], hosts[s.host] = *s, *s
	}
	return subs, nil
}

func (x *expansion) nameSub(r *api.KnativeRoute, s *sub) (err error) {
	meta := &r.Metadata
	if s.tag != "" {
		if s.name, err = x.tagTemplate.execute(tagValues{meta.Name, s.tag}); err != nil {
			return err
		}
	}
	if err := checkServiceName(s.name); err != nil {
		return fmt.Errorf("its name %q %w", s.name, err)
	}
	if x.hidden(r, s.name) {
		return nil
	}
	values := domainValues{s.name, meta.Namespace, x.settings.domain(meta.Labels), meta.Labels, meta.Annotations}
	if s.host, err = x.domainTemplate.execute(values); err != nil {
		return err
	}
	if err := checkHost(s.host); err != nil {
		return fmt.Errorf("its host %q from domain-template %w", s.host, err)
	}
	return nil
}

// hidden reports whether r's sub-route of that name is cluster-local.
func (x *expansion) hidden(r *api.KnativeRoute, name string) bool {
	if labelledLocal(r) || x.settings.domain(r.Metadata.Labels) == "" {
		return true
	}
	placeholder := x.objects[serviceKey(r.Metadata.Namespace, name)]
	return placeholder != nil && labelledLocal(placeholder)
}

func labelledLocal(o api.Object) bool {
	labels := o.Meta().Labels
	return labels["networking.knative.dev/visibility"] == "cluster-local" ||
		labels["serving.knative.dev/visibility"] == "cluster-local"
}

const (
	defaultTagTemplate    = "{{.Tag}}-{{.Name}}"
	defaultDomainTemplate = "{{.Name}}.{{.Namespace}}.{{.Domain}}"
)

type tagValues struct {
	Name, Tag string
}

type domainValues struct {
	Name, Namespace, Domain string
	Labels, Annotations     map[string]string
}

// A nameTemplate keeps its syntax error for the Routes that need it.
type nameTemplate struct {
	parsed *template.Template
	err    error
}

func parseTemplate(name, text string) nameTemplate {
	parsed, err := template.New(name).Parse(text)
	return nameTemplate{parsed, err}
}

func (t nameTemplate) execute(values any) (string, error) {
	var b strings.Builder
	err := t.err
	if err == nil {
		err = t.parsed.Execute(&b, values)
	}
	if err != nil {
		return "", fmt.Errorf("config-network has a bad %w", err) // err starts "template: <name>"
	}
	return b.String(), nil
}

var labelSyntax = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`)

// The checks return errors that read on from the name that was checked.

func checkLabel(s string) error {
	if len(s) > 63 {
		return fmt.Errorf("is too long: %d characters, where a DNS label has at most 63", len(s))
	}
	if !labelSyntax.MatchString(s) {
		return errors.New("is not a DNS label: use a-z, 0-9 and inner hyphens")
	}
	return nil
}

func checkServiceName(s string) error {
	if err := checkLabel(s); err != nil {
		return err
	}
	if s[0] < 'a' {
		return errors.New("starts with a digit, which a Service's name may not")
	}
	return nil
}

func checkHost(s string) error {
	if len(s) > 253 {
		return fmt.Errorf("is too long: %d characters, where a hostname has at most 253", len(s))
	}
	for label := range strings.SplitSeq(s, ".") {
		if err := checkLabel(label); err != nil {
			return fmt.Errorf("has a part %q that %w", label, err)
		}
	}
	return nil
}
