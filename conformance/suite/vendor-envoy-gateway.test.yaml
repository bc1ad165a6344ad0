# Envoy Gateway's HTTPRouteFilter, in the three uses that are met most.
level: proposal
feature: envoy-gateway
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP}]
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: HTTPRouteFilter
  metadata: {name: deny}
  spec: {directResponse: {statusCode: 403}}
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: HTTPRouteFilter
  metadata: {name: beta}
  spec: {matches: [{cookies: [{name: beta, value: "1"}]}]}
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: HTTPRouteFilter
  metadata: {name: swap}
  spec: {urlRewrite: {path: {type: ReplaceRegexMatch, replaceRegexMatch: {pattern: '^/u/([^/]+)/(.*)$', substitution: '/\2/\1'}}}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: app}
  spec:
    parentRefs: [{name: edge}]
    rules:
    - filters: [{type: ExtensionRef, extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: beta}}]
      backendRefs: [{name: beta, port: 80}]
    - backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: /metrics}}]
      filters: [{type: ExtensionRef, extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: deny}}]
    - matches: [{path: {value: /u}}]
      filters: [{type: ExtensionRef, extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: swap}}]
      backendRefs: [{name: web, port: 80}]
tests:
- name: a direct response
  request: {url: 'http://a.test/metrics'}
  expect: {status: 403}
- name: a filter's cookie narrows its rule
  request: {url: 'http://a.test/'}
  expect: {backend: "default/web:80"}
- name: and takes the requests that have it
  request: {url: 'http://a.test/', headers: {Cookie: beta=1}}
  expect: {backend: "default/beta:80"}
- name: a rewrite by regular expression
  request: {url: 'http://a.test/u/7/posts?page=2'}
  expect: {backend: "default/web:80", forwarded: {uri: '/posts/7?page=2'}}
