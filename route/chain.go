package route

import (
	"errors"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/route/api"
)

// A chain is the compiled filters of a rule or of one of its backends.
type chain struct {
	filters     []filter.Filter
	mirrors     []mirror
	authServers []*Backend
	hasCORS     bool
}

type mirror struct {
	*filter.Mirror
	backend *Backend
}

var (
	errNoSettings   = errors.New("the type is unknown, or its settings are missing")
	errManySettings = errors.New("it has the settings of several types")
)

func (b *ruleBuilder) chain(specs []api.Filter, onBackend bool) (c chain) {
	for i := range specs {
		spec := &specs[i]
		var err error
		switch {
		case countSettings(spec) > 1:
			err = errManySettings
		case spec.Type == "RequestHeaderModifier" && spec.RequestHeaderModifier != nil:
			c.filters, err = append(c.filters, spec.RequestHeaderModifier.Request()), spec.RequestHeaderModifier.Validate()
		case spec.Type == "ResponseHeaderModifier" && spec.ResponseHeaderModifier != nil:
			c.filters, err = append(c.filters, spec.ResponseHeaderModifier.Response()), spec.ResponseHeaderModifier.Validate()
		case spec.Type == "QueryParamModifier" && spec.QueryParamModifier != nil:
			err = c.add(spec.QueryParamModifier)
		case spec.Type == "RequestRedirect" && spec.RequestRedirect != nil:
			err = c.add(spec.RequestRedirect)
		case spec.Type == "URLRewrite" && spec.URLRewrite != nil:
			err = c.add(spec.URLRewrite)
		case spec.Type == "CORS" && spec.CORS != nil:
			c.hasCORS, err = true, c.add(spec.CORS)
		case spec.Type == "RequestMirror" && spec.RequestMirror != nil:
			err = b.addMirror(&c, spec.RequestMirror)
		case spec.Type == "ExternalAuth" && spec.ExternalAuth != nil:
			err = b.addAuth(&c, spec.ExternalAuth)
		case spec.Type == "ExtensionRef" && spec.ExtensionRef != nil:
			err = b.addExtension(&c, *spec.ExtensionRef, onBackend)
		default:
			err = errNoSettings
		}
		if err != nil {
			b.invalid = b.invalid.and(unsupported("filter "+spec.Type, err))
		}
	}
	return c
}

func countSettings(f *api.Filter) (n int) {
	for _, isSet := range [...]bool{
		f.RequestHeaderModifier != nil, f.ResponseHeaderModifier != nil, f.QueryParamModifier != nil, f.RequestRedirect != nil,
		f.URLRewrite != nil, f.CORS != nil, f.RequestMirror != nil, f.ExternalAuth != nil, f.ExtensionRef != nil,
	} {
		if isSet {
			n++
		}
	}
	return n
}

func (c *chain) add(f interface {
	filter.Filter
	Validate() error
}) error {
	c.filters = append(c.filters, f)
	return f.Validate()
}

func (b *ruleBuilder) addMirror(c *chain, m *filter.Mirror) error {
	backend := new(Backend)
	if b.resolve(backend, &m.BackendRef); backend.Err() == nil {
		c.mirrors = append(c.mirrors, mirror{m, backend})
	}
	return m.Validate()
}

func (b *ruleBuilder) addAuth(c *chain, auth *filter.ExternalAuth) error {
	server := new(Backend)
	b.resolve(server, &auth.BackendRef)
	b.unfiltered = b.unfiltered.and(server.extras.unresolved)
	c.authServers = append(c.authServers, server)
	resolved := *auth
	resolved.BackendRef = server.Ref()
	return c.add(&resolved)
}

func (b *ruleBuilder) addExtension(c *chain, ref api.LocalRef, onBackend bool) error {
	key := localKey(ref, b.key.Namespace)
	var unresolved *fault
	switch resolve := b.options.filters[kindOf(key)]; {
	case isDirectResponse(ref) && onBackend:
		b.warn(b.target.Route.Object, "%s has no effect among the filters of a backend", key)
	case isDirectResponse(ref):
		if response, ok := b.get(key).(*api.DirectResponse); ok {
			return c.add(&response.Spec)
		}
		unresolved = faultf("BackendNotFound", "%s does not exist", key)
	case resolve != nil:
		switch custom, err := resolve(key, b.get(key)); {
		case err != nil:
			unresolved = faultf("BackendNotFound", "%s: %v", key, err)
		case custom == nil:
			unresolved = faultf("BackendNotFound", "%s does not exist", key)
		default:
			c.filters = append(c.filters, custom)
		}
	case !b.assumes(key, "is a filter that lets requests pass unchanged"):
		unresolved = faultf("InvalidKind", "filter %s has the kind %s, which is not supported", key.Name, kindName(key))
	}
	b.unresolved, b.unfiltered = b.unresolved.and(unresolved), b.unfiltered.and(unresolved)
	return nil
}

func isDirectResponse(ref api.LocalRef) bool {
	return ref.Kind == "DirectResponse" && (ref.Group == api.GroupKgateway || ref.Group == api.GroupGloo)
}
