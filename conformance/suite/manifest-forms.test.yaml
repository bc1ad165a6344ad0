# Manifests as repositories and clusters hold them.
level: choice
feature: manifest-form
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1beta1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: http, port: 80, protocol: HTTP}
    - {name: tls, port: 443, protocol: TLS, tls: {mode: Passthrough}}
    - {name: dns, port: 53, protocol: UDP}
- apiVersion: gateway.networking.k8s.io/v1beta1
  kind: HTTPRoute
  metadata: {name: beta}
  spec: {parentRefs: [{name: edge}], hostnames: [beta.example.com], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1alpha2
  kind: TLSRoute
  metadata: {name: hostless}
  spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1alpha3
  kind: TLSRoute
  metadata: {name: named}
  spec: {parentRefs: [{name: edge}], hostnames: [db.example.com], rules: [{backendRefs: [{name: listed, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1alpha2
  kind: UDPRoute
  metadata: {name: dns}
  spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 53}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: stored, uid: "1", resourceVersion: "7", generation: 2}
  spec: {parentRefs: [{name: edge}], hostnames: [stored.example.com], rules: [{backendRefs: [{name: listed, port: 80}]}]}
  status:
    parents:
    - parentRef: {name: edge}
      controllerName: example.com/gateway
      conditions:
      - {type: Accepted, status: "False", reason: NoMatchingParent, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: ruleless}
  spec: {parentRefs: [{name: edge}], hostnames: [ruleless.example.com]}
- apiVersion: networking.example.net/v1
  kind: HTTPRoute
  metadata: {name: foreign}
  spec: {parentRefs: [{name: edge}], hostnames: [foreign.example.com], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: v1
  kind: List
  items:
  - {apiVersion: v1, kind: Service, metadata: {name: listed}, spec: {ports: [{port: 80}]}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: listed}, spec: {replicas: 1}}
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec: {ports: [{name: http, port: 80}, {name: dns, port: 53, protocol: UDP}]}
tests:
- name: a Gateway and an HTTPRoute of v1beta1 serve
  request: {url: "http://beta.example.com/"}
  expect: {backend: "default/web:80"}
- name: a TLSRoute of v1alpha2 without hostnames takes every server name
  connection: {protocol: TLS, port: 443, sni: www.example.com}
  expect: {backend: "default/web:80"}
- name: a TLSRoute of v1alpha3 with a hostname beats it
  connection: {protocol: TLS, port: 443, sni: db.example.com}
  expect: {route: TLSRoute/default/named}
- name: a UDPRoute of v1alpha2 serves
  connection: {protocol: UDP, port: 53}
  expect: {backend: "default/web:53"}
- name: an item of a List is an object
  request: {url: "http://stored.example.com/"}
  expect: {backend: "default/listed:80"}
- name: a stored status is computed anew
  object: HTTPRoute/default/stored
  expect: {conditions: {Accepted: "True"}}
- name: an HTTPRoute without rules gets the default rule, which has no backend
  request: {url: "http://ruleless.example.com/"}
  expect: {rule: 0, status: 500}
- name: a kind of another group is skipped, whatever its name
  request: {url: "http://foreign.example.com/"}
  expect: {status: 404}
