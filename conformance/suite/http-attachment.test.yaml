# One Gateway whose listeners admit different routes.
level: choice
feature: attachment
strict: true
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: same, port: 80, protocol: HTTP}
    - {name: all, port: 8080, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}
    - {name: wild, port: 8081, protocol: HTTP, hostname: "*.example.com"}
    - {name: app, port: 8081, protocol: HTTP, hostname: app.example.com}
    - {name: secure, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}}
- apiVersion: v1
  kind: Namespace
  metadata: {name: default}
- apiVersion: v1
  kind: Namespace
  metadata: {name: team}
- apiVersion: v1
  kind: Service
  metadata: {name: web, namespace: team}
  spec: {ports: [{name: main, port: 80}]}
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec: {ports: [{name: main, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: guest, namespace: team}
  spec:
    parentRefs: [{name: edge, namespace: default}]
    hostnames: [guest.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: wild}
  spec: {parentRefs: [{name: edge, sectionName: wild}], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: lost}
  spec:
    parentRefs: [{name: edge, sectionName: nope}, {name: edge, sectionName: secure}]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: foreign}
  spec:
    parentRefs: [{name: edge, sectionName: wild}]
    hostnames: [www.example.org]
    rules: [{backendRefs: [{name: web, port: 80}]}]
tests:
- name: one admitting listener is enough
  object: HTTPRoute/team/guest
  expect: {conditions: {Accepted: "True", ResolvedRefs: "True"}}
- name: served where it is admitted
  request: {url: "http://guest.example.com:8080/"}
  expect: {backend: "team/web:80"}
- name: and nowhere else
  request: {url: "http://guest.example.com/"}
  expect: {status: 404}
- name: counted where it is admitted
  object: Gateway/default/edge
  listener: all
  expect: {attachedRoutes: 1}
- name: and not elsewhere
  object: Gateway/default/edge
  listener: same
  expect: {attachedRoutes: 0}
- name: a specific listener isolates its host
  feature: listener-isolation
  request: {url: "http://app.example.com:8081/"}
  expect: {status: 404}
- name: the wildcard listener takes the rest
  feature: listener-isolation
  request: {url: "http://www.example.com:8081/"}
  expect: {backend: "default/web:80"}
- name: an unknown section
  object: HTTPRoute/default/lost
  expect: {conditions: {Accepted: False/NoMatchingParent}}
- name: a missing certificate fails the listener
  feature: certificate
  object: Gateway/default/edge
  listener: secure
  expect: {conditions: {ResolvedRefs: False/InvalidCertificateRef, Programmed: "False"}, attachedRoutes: 1}
- name: but not its routes
  feature: certificate
  object: HTTPRoute/default/lost
  parent: 1
  expect: {conditions: {Accepted: "True"}}
- name: no hostname in common
  object: HTTPRoute/default/foreign
  expect: {conditions: {Accepted: False/NoMatchingListenerHostname}}
