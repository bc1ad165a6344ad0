# Templates, the scheme and domains by selector.
level: proposal
feature: subroute
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: outer, namespace: infra}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: inner, namespace: infra}
  spec:
    gatewayClassName: example
    listeners: [{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}]
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-gateway, namespace: knative-serving}
  data:
    external-gateways: "- {class: example, gateway: infra/outer}"
    local-gateways: "- {class: example, gateway: infra/inner}"
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-network, namespace: knative-serving}
  data:
    tag-template: "{{.Name}}-{{.Tag}}"
    domain-template: "{{.Name}}-{{.Namespace}}.{{.Domain}}"
    default-external-scheme: https
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: config-domain, namespace: knative-serving}
  data: {example.org: "selector: {app: shop}", example.net: "selector: {app: shop, env: prod}"}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: one, labels: {app: shop, env: test}}
  spec: {traffic: [{tag: beta, revisionName: one-1, percent: 100}]}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: two, labels: {app: shop, env: prod}}
  spec: {traffic: [{revisionName: two-1, percent: 100}]}
- apiVersion: serving.knative.dev/v1
  kind: Route
  metadata: {name: three, labels: {env: prod}}
  spec: {traffic: [{revisionName: three-1, percent: 100}]}
tests:
- name: the templates and the scheme shape the URLs
  object: Route/default/one
  expect: {url: "https://one-default.example.org", urls: {beta: "https://one-beta-default.example.org"}}
- name: a templated host serves
  request: {url: "http://one-beta-default.example.org/", gateway: infra/outer}
  expect: {backend: "default/one-1:80"}
- name: the default templates' host does not serve
  request: {url: "http://beta-one.default.example.org/", gateway: infra/outer}
  expect: {status: 404}
- name: inner names follow the tag template alone
  request: {url: "http://one-beta.default.svc.cluster.local/", gateway: infra/inner}
  expect: {backend: "default/one-1:80"}
- name: the selector that matches most labels picks the domain
  object: Route/default/two
  expect: {url: "https://two-default.example.net"}
- name: without a matching domain a Route is cluster-local, on http
  object: Route/default/three
  expect: {url: "http://three.default.svc.cluster.local"}
- name: such a Route serves inside
  request: {url: "http://three.default.svc.cluster.local/", gateway: infra/inner}
  expect: {backend: "default/three-1:80"}
