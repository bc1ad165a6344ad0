apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: app}
spec:
  parentRefs: [{name: edge}]
  rules:
  - filters: [{type: ExtensionRef, extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: php}}]
    backendRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: nas}]
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: HTTPRouteFilter
metadata: {name: php}
spec: {urlRewrite: {path: {type: ReplaceRegexMatch, replaceRegexMatch: {pattern: '\.html$', substitution: .asp}}}}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: Backend
metadata: {name: nas}
spec: {fallback: true, endpoints: [{ip: {address: 192.0.2.10, port: 443}}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: nas}
spec:
  targetRefs: [{group: gateway.envoyproxy.io, kind: Backend, name: nas}]
  validation: {hostname: files.example.com, wellKnownCACertificates: System}
