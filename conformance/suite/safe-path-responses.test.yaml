# A direct response guards its paths against other readings.
level: proposal
feature: direct-response
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- apiVersion: gateway.kgateway.dev/v1alpha1
  kind: DirectResponse
  metadata: {name: forbidden}
  spec: {status: 403}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: app}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [a.test]
    rules:
    - backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: "/metrics"}}]
      filters: [{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: forbidden}}]
tests:
- name: a parameter does not pass a direct response
  request: {url: 'http://a.test/metrics;x'}
  expect: {status: 400}
- name: a path under it gets the response itself
  request: {url: 'http://a.test/metrics/a%2Fb'}
  expect: {status: 403}
- name: a parameter elsewhere is forwarded
  request: {url: 'http://a.test/cart;x'}
  expect: {backend: "default/web:80", forwarded: {uri: '/cart;x'}}
