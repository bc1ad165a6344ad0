package api

import "cmp"

// Key implements [Object].
func (o *GatewayClass) Key() Key { return Key{GroupGateway, "GatewayClass", "", o.Metadata.Name} }

// Meta implements [Object].
func (o *GatewayClass) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *Gateway) Key() Key { return o.Metadata.key(GroupGateway, "Gateway") }

// Meta implements [Object].
func (o *Gateway) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *ListenerSet) Key() Key { return o.Metadata.key(GroupGateway, "ListenerSet") }

// Meta implements [Object].
func (o *ListenerSet) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *HTTPRoute) Key() Key { return o.Metadata.key(GroupGateway, "HTTPRoute") }

// Meta implements [Object].
func (o *HTTPRoute) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *GRPCRoute) Key() Key { return o.Metadata.key(GroupGateway, "GRPCRoute") }

// Meta implements [Object].
func (o *GRPCRoute) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *TLSRoute) Key() Key { return o.Metadata.key(GroupGateway, "TLSRoute") }

// Meta implements [Object].
func (o *TLSRoute) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *TCPRoute) Key() Key { return o.Metadata.key(GroupGateway, "TCPRoute") }

// Meta implements [Object].
func (o *TCPRoute) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *UDPRoute) Key() Key { return o.Metadata.key(GroupGateway, "UDPRoute") }

// Meta implements [Object].
func (o *UDPRoute) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *ReferenceGrant) Key() Key { return o.Metadata.key(GroupGateway, "ReferenceGrant") }

// Meta implements [Object].
func (o *ReferenceGrant) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *BackendTLSPolicy) Key() Key { return o.Metadata.key(GroupGateway, "BackendTLSPolicy") }

// Meta implements [Object].
func (o *BackendTLSPolicy) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *XBackendTrafficPolicy) Key() Key {
	return o.Metadata.key(GroupExperimental, "XBackendTrafficPolicy")
}

// Meta implements [Object].
func (o *XBackendTrafficPolicy) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *DirectResponse) Key() Key {
	return o.Metadata.key(cmp.Or(o.Group, GroupKgateway), "DirectResponse")
}

// Meta implements [Object].
func (o *DirectResponse) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *KnativeRoute) Key() Key { return o.Metadata.key(GroupKnative, "Route") }

// Meta implements [Object].
func (o *KnativeRoute) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *KnativeConfiguration) Key() Key { return o.Metadata.key(GroupKnative, "Configuration") }

// Meta implements [Object].
func (o *KnativeConfiguration) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *Namespace) Key() Key { return Key{"", "Namespace", "", o.Metadata.Name} }

// Meta implements [Object].
func (o *Namespace) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *Service) Key() Key { return o.Metadata.key("", "Service") }

// Meta implements [Object].
func (o *Service) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *ConfigMap) Key() Key { return o.Metadata.key("", "ConfigMap") }

// Meta implements [Object].
func (o *ConfigMap) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *Secret) Key() Key { return o.Metadata.key("", "Secret") }

// Meta implements [Object].
func (o *Secret) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *EndpointSlice) Key() Key { return o.Metadata.key(GroupDiscovery, "EndpointSlice") }

// Meta implements [Object].
func (o *EndpointSlice) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *XBackend) Key() Key { return o.Metadata.key(GroupExperimental, "XBackend") }

// Meta implements [Object].
func (o *XBackend) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *XTelemetryPolicy) Key() Key { return o.Metadata.key(GroupExperimental, "XTelemetryPolicy") }

// Meta implements [Object].
func (o *XTelemetryPolicy) Meta() *ObjectMeta { return &o.Metadata }

// Key implements [Object].
func (o *ClusterTrustBundle) Key() Key {
	return Key{GroupCertificates, "ClusterTrustBundle", "", o.Metadata.Name}
}

// Meta implements [Object].
func (o *ClusterTrustBundle) Meta() *ObjectMeta { return &o.Metadata }
