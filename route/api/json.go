package api

import "encoding/json"

// marshal writes an object's apiVersion and kind, then its fields. Those come
// as a type without methods, or marshalling them would lead back here.
func marshal(key Key, version string, fields any) ([]byte, error) {
	if key.Group != "" {
		version = key.Group + "/" + version
	}
	head, err := json.Marshal(map[string]string{"apiVersion": version, "kind": key.Kind})
	if err != nil {
		return nil, err
	}
	rest, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	head[len(head)-1] = ','
	return append(head, rest[1:]...), nil
}

// MarshalJSON implements [json.Marshaler].
func (o *GatewayClass) MarshalJSON() ([]byte, error) {
	type fields GatewayClass
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *Gateway) MarshalJSON() ([]byte, error) {
	type fields Gateway
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *ListenerSet) MarshalJSON() ([]byte, error) {
	type fields ListenerSet
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *HTTPRoute) MarshalJSON() ([]byte, error) {
	type fields HTTPRoute
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *GRPCRoute) MarshalJSON() ([]byte, error) {
	type fields GRPCRoute
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *TLSRoute) MarshalJSON() ([]byte, error) {
	type fields TLSRoute
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *TCPRoute) MarshalJSON() ([]byte, error) {
	type fields TCPRoute
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *UDPRoute) MarshalJSON() ([]byte, error) {
	type fields UDPRoute
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *ReferenceGrant) MarshalJSON() ([]byte, error) {
	type fields ReferenceGrant
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *BackendTLSPolicy) MarshalJSON() ([]byte, error) {
	type fields BackendTLSPolicy
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *XBackendTrafficPolicy) MarshalJSON() ([]byte, error) {
	type fields XBackendTrafficPolicy
	return marshal(o.Key(), "v1alpha1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *DirectResponse) MarshalJSON() ([]byte, error) {
	type fields DirectResponse
	return marshal(o.Key(), "v1alpha1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *KnativeRoute) MarshalJSON() ([]byte, error) {
	type fields KnativeRoute
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *KnativeConfiguration) MarshalJSON() ([]byte, error) {
	type fields KnativeConfiguration
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *Namespace) MarshalJSON() ([]byte, error) {
	type fields Namespace
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *Service) MarshalJSON() ([]byte, error) {
	type fields Service
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *ConfigMap) MarshalJSON() ([]byte, error) {
	type fields ConfigMap
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *Secret) MarshalJSON() ([]byte, error) {
	type fields Secret
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *EndpointSlice) MarshalJSON() ([]byte, error) {
	type fields EndpointSlice
	return marshal(o.Key(), "v1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *XBackend) MarshalJSON() ([]byte, error) {
	type fields XBackend
	return marshal(o.Key(), "v1alpha1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *XTelemetryPolicy) MarshalJSON() ([]byte, error) {
	type fields XTelemetryPolicy
	return marshal(o.Key(), "v1alpha1", (*fields)(o))
}

// MarshalJSON implements [json.Marshaler].
func (o *ClusterTrustBundle) MarshalJSON() ([]byte, error) {
	type fields ClusterTrustBundle
	return marshal(o.Key(), "v1", (*fields)(o))
}
