package subroute

// Knative gives each revision a Service of the same name. Its port for plain
// text is 80, named "http", or for an h2c revision 81, named "http2". It may
// also have 443, named "https", which a gateway must not send plain text to.

import (
	"slices"
	"strings"

	"github.com/routekit/routekit/route/api"
)

const (
	httpPort  = 80
	h2cPort   = 81
	httpsPort = 443
)

// revisionPort returns the port on which the revision of a Route is reached.
func (p *Plan) revisionPort(revision string) int {
	namespace := p.Route.Metadata.Namespace
	if service, ok := p.x.objects[serviceKey(namespace, revision)].(*api.Service); ok {
		return plainTextPort(service.Spec.Ports)
	}
	// The Service is assumed. A revision's name is that of its Knative Service, a
	// hyphen and more, and the template there tells the protocol.
	for name := revision; strings.Contains(name, "-"); {
		name = name[:strings.LastIndexByte(name, '-')]
		if s := p.x.knativeService(namespace, name); s != nil {
			if servesH2C(s) {
				return h2cPort
			}
			break
		}
	}
	return httpPort
}

// plainTextPort prefers Knative's names, then its numbers, then the first port.
func plainTextPort(ports []api.ServicePort) int {
	ports = slices.DeleteFunc(slices.Clone(ports), func(p api.ServicePort) bool {
		return p.Protocol != "" && p.Protocol != "TCP" || p.Name == "https" || p.Port == httpsPort
	})
	if len(ports) == 0 {
		return httpPort
	}
	i := slices.IndexFunc(ports, func(p api.ServicePort) bool { return p.Name == "http" || p.Name == "http2" })
	if i < 0 {
		i = slices.IndexFunc(ports, func(p api.ServicePort) bool { return p.Port == httpPort || p.Port == h2cPort })
	}
	return ports[max(i, 0)].Port
}
