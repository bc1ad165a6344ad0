apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackend
metadata: {name: pay}
spec:
  type: ExternalHostname
  externalHostname: {hostname: api.example.net}
  port: {number: 443}
  protocol: HTTP2
  tls: {mode: ServerOnly, validation: {hostname: api.example.net, wellKnownCACertificates: System}}
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XBackend
metadata: {name: cart}
spec: {type: EndpointSelector, endpointSelector: {matchLabels: {app: cart}}, port: {number: 8080}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
  - backendRefs:
    - {group: gateway.networking.x-k8s.io, kind: XBackend, name: pay}
    - {group: gateway.networking.x-k8s.io, kind: XBackend, name: cart}
