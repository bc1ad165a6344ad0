# HTTPS listeners on one port whose hostnames overlap.
level: spec
feature: certificate
strict: true
manifests: [cluster.yaml, certificates.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: exact, port: 443, protocol: HTTPS, hostname: app.example.com, tls: {certificateRefs: [{name: cert}]}}
    - {name: wild, port: 443, protocol: HTTPS, hostname: "*.example.com", tls: {certificateRefs: [{name: cert}]}}
    - {name: alone, port: 8443, protocol: HTTPS, hostname: app.example.com, tls: {certificateRefs: [{name: cert}]}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: web}
  spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 80}]}]}
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
tests:
- name: an exact hostname under a wildcard is flagged
  object: Gateway/default/edge
  listener: exact
  expect: {conditions: {OverlappingTLSConfig: "True"}}
- name: the wildcard over it is flagged too
  object: Gateway/default/edge
  listener: wild
  expect: {conditions: {OverlappingTLSConfig: "True"}}
- name: a listener alone on its port has no such condition
  object: Gateway/default/edge
  listener: alone
  expect: {conditions: {OverlappingTLSConfig: null}}
- name: overlapping listeners still serve
  request: {url: "https://app.example.com/"}
  expect: {backend: "default/web:80"}
