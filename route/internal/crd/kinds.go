package crd

import (
	"cmp"
	"math"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/schema"
)

// A Kind is a kind of object that routekit reads.
type Kind struct {
	api.GroupKind
	ClusterScoped bool
	Versions      []Version // the newest first
	New           func() api.Object

	// OnceCustom says that programs could read the kind as an [api.Custom] before
	// it had a type, so that they may still ask for that.
	OnceCustom bool
}

// A Version is one apiVersion of a kind.
type Version struct {
	Name string

	// Since is the first channel that serves the version. Only the proposed one
	// reads versions that no release serves any more.
	Since schema.Channel

	// Schema is nil if objects are read without being validated.
	Schema *schema.Schema
}

// Kinds lists every kind that routekit reads.
var Kinds = []Kind{
	clusterScoped(define[api.GatewayClass](gatewayClassSpec, v1, v1beta1, retired)),
	define[api.Gateway](gatewaySpec, v1, v1beta1, retired),
	define[api.ListenerSet](listenerSetSpec, v1),
	define[api.HTTPRoute](httpRouteSpec, v1, v1beta1, retired),
	define[api.GRPCRoute](grpcRouteSpec, v1, retired),
	define[api.TLSRoute](tlsRouteSpec, v1, v1alpha3, v1alpha2(tlsRouteSpecV1alpha2)),
	define[api.TCPRoute](connRouteSpec, v1, v1alpha2(connRouteSpecV1alpha2)),
	define[api.UDPRoute](connRouteSpec, v1, v1alpha2(connRouteSpecV1alpha2)),
	define[api.ReferenceGrant](referenceGrantSpec, v1, v1beta1, retired),
	define[api.BackendTLSPolicy](backendTLSPolicySpec, v1, v1alpha3),
	define[api.XBackendTrafficPolicy](backendTrafficPolicySpec, Version{Name: "v1alpha1", Since: experimental}),
	onceCustom(define[api.XBackend](backendSpec, Version{Name: "v1alpha1", Since: experimental})),
	onceCustom(newKind(create[api.XTelemetryPolicy], Version{"v1alpha1", experimental, new(resource(telemetryPolicySpec).Added(v17))})),
	clusterScoped(unsupported("XMesh", gatewayClassSpec)),

	define[api.HTTPRuleCarrier](httpRuleCarrierSpec, v1),
	define[api.GRPCRuleCarrier](grpcRuleCarrierSpec, v1),
	define[api.QueryCarrier](queryModifier, v1),
	define[api.AddressCarrier](addressCarrierSpec, v1),

	directResponse(api.GroupKgateway),
	directResponse(api.GroupGloo),
	define[api.KnativeRoute](knativeRouteSpec, v1),
	unvalidated[api.KnativeConfiguration](),
	onceCustom(unvalidated[api.KnativeService]()),

	clusterScoped(unvalidated[api.Namespace]()),
	unvalidated[api.Service](),
	unvalidated[api.Secret](),
	unvalidated[api.ConfigMap](),
	unvalidated[api.EndpointSlice](),
	onceCustom(clusterScoped(unvalidated[api.ClusterTrustBundle]())),
}

var directResponseSpec = object(fields{
	"status": number(200, 599).Required(),
	"body":   text(0, 4096),
})

// What Knative checks beyond the types becomes the Route's status.
var knativeRouteSpec = object(fields{
	"traffic": list(object(fields{
		"tag":               anyText.Where(rendered),
		"revisionName":      anyText.Where(rendered),
		"configurationName": anyText.Where(rendered),
		"latestRevision":    schema.Bool(),
		"percent":           number(math.MinInt32, maxInt32),
		"url":               anyText,
	}), 0, unlimited),
})

var (
	v1       = Version{Name: "v1"}
	v1beta1  = Version{Name: "v1beta1"}
	v1alpha3 = Version{Name: "v1alpha3", Since: experimental}
	retired  = Version{Name: "v1alpha2", Since: proposed}
)

func v1alpha2(spec schema.Schema) Version {
	return Version{Name: "v1alpha2", Since: experimental, Schema: resource(spec)}
}

// pointer is satisfied by a pointer to T that is an object.
type pointer[T any] interface {
	*T
	api.Object
}

func create[T any, P pointer[T]]() api.Object { return P(new(T)) }

func newKind(create func() api.Object, versions ...Version) Kind {
	key := create().Key()
	return Kind{GroupKind: api.GroupKind{Group: key.Group, Kind: key.Kind}, Versions: versions, New: create}
}

// define returns the kind of T. Versions without a schema get that of spec.
func define[T any, P pointer[T]](spec schema.Schema, versions ...Version) Kind {
	shared := resource(spec)
	for i := range versions {
		versions[i].Schema = cmp.Or(versions[i].Schema, shared)
	}
	return newKind(create[T, P], versions...)
}

func unvalidated[T any, P pointer[T]]() Kind {
	return newKind(create[T, P], v1)
}

func unsupported(kind string, spec schema.Schema) Kind {
	create := func() api.Object { return &api.Custom{APIVersion: api.GroupExperimental + "/v1alpha1", Kind: kind} }
	return newKind(create, Version{"v1alpha1", experimental, resource(spec)})
}

func directResponse(group string) Kind {
	create := func() api.Object { return &api.DirectResponse{Group: group} }
	return newKind(create, Version{Name: "v1alpha1", Schema: resource(directResponseSpec)})
}

func onceCustom(k Kind) Kind {
	k.OnceCustom = true
	return k
}

func clusterScoped(k Kind) Kind {
	k.ClusterScoped = true
	for i, v := range k.Versions {
		if v.Schema != nil { // a namespace is dropped unchecked
			k.Versions[i].Schema = new(v.Schema.With(fields{"metadata": metadata.With(fields{"namespace": anyText}).Required()}))
		}
	}
	return k
}

// Find returns the kind with this group and name, or nil.
func Find(gk api.GroupKind) *Kind {
	for i := range Kinds {
		if Kinds[i].GroupKind == gk {
			return &Kinds[i]
		}
	}
	return nil
}

// Version returns the version with this name, or nil.
func (k *Kind) Version(name string) *Version {
	for i := range k.Versions {
		if k.Versions[i].Name == name {
			return &k.Versions[i]
		}
	}
	return nil
}
