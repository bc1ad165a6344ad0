package subroute

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
)

// SettingsNamespace is where Knative keeps its ConfigMaps.
const SettingsNamespace = "knative-serving"

// ReadSettings reads the ConfigMaps config-network, config-domain,
// config-gateway and config-features of [SettingsNamespace] from objects.
// What they leave out has Knative's default, which for the gateways is
// knative-gateway and knative-local-gateway in istio-system.
//
// Some of their values are YAML, which unmarshal decodes; the Unmarshal of a
// YAML package fits. A bad value is reported, and affects only the Routes that
// depend on it.
func ReadSettings(objects []api.Object, unmarshal func([]byte, any) error) (Settings, api.Problems) {
	byName := map[string]*api.ConfigMap{}
	for _, o := range objects {
		if m, ok := o.(*api.ConfigMap); ok && m.Metadata.Namespace == SettingsNamespace {
			byName[m.Metadata.Name] = m
		}
	}
	get := func(name string) *api.ConfigMap { return cmp.Or(byName[name], &api.ConfigMap{}) }

	r := reader{unmarshal: unmarshal}
	network, gateway := get("config-network"), get("config-gateway")
	s := Settings{
		TagTemplate:      r.template(network, "tag-template", "tagTemplate", defaultTagTemplate),
		DomainTemplate:   r.template(network, "domain-template", "domainTemplate", defaultDomainTemplate),
		Scheme:           r.scheme(network),
		Domains:          r.domains(get("config-domain")),
		ExternalGateways: r.gateways(gateway, "external-gateways", "knative-gateway"),
		LocalGateways:    r.gateways(gateway, "local-gateways", "knative-local-gateway"),
		TagHeader:        strings.EqualFold(value(get("config-features"), "tag-header-based-routing"), "enabled"),
	}
	return s, r.problems
}

type reader struct {
	unmarshal func([]byte, any) error
	problems  api.Problems
}

func (r *reader) report(m *api.ConfigMap, key string, err error) {
	r.problems = append(r.problems, api.Problem{
		Severity: api.SeverityWarning, Code: api.CodeIgnored, Message: err.Error(),
		Object: m.Key().String(), Field: "data." + key, File: m.Metadata.Source.File, Line: m.Metadata.Source.Line,
	})
}

func value(m *api.ConfigMap, key string) string { return strings.TrimSpace(m.Data[key]) }

// template returns "" for the default. It returns a broken template as it is:
// falling back would move the URL of every Route.
func (r *reader) template(m *api.ConfigMap, key, olderKey, defaultText string) string {
	text := cmp.Or(value(m, key), value(m, olderKey))
	if text == "" || text == defaultText {
		return ""
	}
	if t := parseTemplate(key, text); t.err != nil {
		r.report(m, key, t.err)
	}
	return text
}

func (r *reader) scheme(m *api.ConfigMap) string {
	const key = "default-external-scheme"
	scheme := strings.ToLower(cmp.Or(value(m, key), value(m, "defaultExternalScheme")))
	if scheme != "" && scheme != "http" && scheme != "https" {
		r.report(m, key, fmt.Errorf("%q is neither http nor https, so URLs use http", scheme))
		return ""
	}
	return scheme
}

func (r *reader) domains(m *api.ConfigMap) []Domain {
	var domains []Domain
	hideAll := false
	for _, name := range slices.Sorted(maps.Keys(m.Data)) {
		if strings.HasPrefix(name, "_") { // such as _example
			continue
		}
		selector, err := r.selector(value(m, name))
		switch {
		case err == nil:
			domains = append(domains, Domain{name, selector})
		case name == localDomain:
			hideAll = true
			r.report(m, name, fmt.Errorf("every Route is hidden, since it is unknown which ones should be: %w", err))
		default:
			r.report(m, name, fmt.Errorf("no Route gets this domain: %w", err))
		}
	}
	if hideAll {
		return nil
	}
	return domains
}

func (r *reader) selector(text string) (map[string]string, error) {
	if text == "" {
		return nil, nil
	}
	// A misspelt key would otherwise make this the domain of all Routes.
	var fields map[string]any
	if err := r.unmarshal([]byte(text), &fields); err != nil {
		return nil, errors.New("the value must be empty, or YAML such as `selector: {app: shop}`")
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if key != "selector" && key != "type" {
			return nil, fmt.Errorf("unknown field %q: use selector", key)
		}
	}
	var domain struct{ Selector map[string]string }
	if err := r.unmarshal([]byte(text), &domain); err != nil {
		return nil, errors.New("selector must map label names to values")
	}
	return domain.Selector, nil
}

// A gatewayEntry is one item of a list in config-gateway. Knative's manual
// spells it in two ways: with Gateway, or with Namespace and Name.
type gatewayEntry struct {
	Gateway, Namespace, Name, Service string
}

func (r *reader) gateways(m *api.ConfigMap, key, defaultName string) []Gateway {
	text := value(m, key)
	if text == "" {
		return []Gateway{{Namespace: "istio-system", Name: defaultName}}
	}
	var entries []gatewayEntry
	if err := r.unmarshal([]byte(m.Data[key]), &entries); err != nil {
		r.report(m, key, errors.New("the value must be a YAML list such as `- gateway: namespace/name`"))
		return nil
	}
	var gateways []Gateway
	for i, e := range entries {
		g, err := e.gateway()
		if err != nil {
			r.report(m, fmt.Sprintf("%s[%d]", key, i), err)
			return nil // a part of the list could pass an external gateway off as local
		}
		gateways = append(gateways, g)
	}
	return gateways
}

func (e gatewayEntry) gateway() (Gateway, error) {
	g := Gateway{e.Namespace, e.Name, e.Service}
	if e.Gateway != "" {
		g.Namespace, g.Name, _ = strings.Cut(e.Gateway, "/")
	}
	if checkLabel(g.Namespace) != nil || checkHost(g.Name) != nil {
		return g, fmt.Errorf("gateway %q is not of the form namespace/name", cmp.Or(e.Gateway, e.Namespace+"/"+e.Name))
	}
	if namespace, name, ok := strings.Cut(e.Service, "/"); ok {
		g.Host = name + "." + namespace + "." + localDomain
	}
	if g.Host != "" && checkHost(g.Host) != nil {
		return g, fmt.Errorf("service %q is neither of the form namespace/name nor a hostname", e.Service)
	}
	return g, nil
}
