# DirectResponse under both of its groups, beside a backend, and missing.
level: proposal
feature: direct-response
strict: true
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: v1
  kind: Namespace
  metadata: {name: default}
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec: {ports: [{name: main, port: 80}]}
- apiVersion: gateway.gloo.solo.io/v1alpha1
  kind: DirectResponse
  metadata: {name: retired}
  spec: {status: 410, body: "Version 1 is gone."}
- apiVersion: gateway.kgateway.dev/v1alpha1
  kind: DirectResponse
  metadata: {name: empty}
  spec: {status: 204}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: api}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [api.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /v1}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.gloo.solo.io, kind: DirectResponse, name: retired}}
    - matches: [{path: {type: PathPrefix, value: /ping}}]
      filters: [{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: empty}}]
    - {backendRefs: [{name: web, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: clash}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [clash.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /both}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.gloo.solo.io, kind: DirectResponse, name: retired}}
      backendRefs: [{name: web, port: 80}]
    - {backendRefs: [{name: web, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: lost}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [lost.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /x}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.gloo.solo.io, kind: DirectResponse, name: missing}}
    - {backendRefs: [{name: web, port: 80}]}
tests:
- name: status and body
  request: {url: "http://api.example.com/v1/users"}
  expect: {status: 410, response: {body: "Version 1 is gone."}}
- name: "the newer group, without a body"
  request: {url: "http://api.example.com/ping"}
  expect: {status: 204}
- name: beside a backend the rule is replaced
  request: {url: "http://clash.example.com/both"}
  expect: {status: 500}
- name: and reported
  object: HTTPRoute/default/clash
  expect: {conditions: {Accepted: "True", PartiallyInvalid: True/IncompatibleFilters}}
- name: other rules serve
  request: {url: "http://clash.example.com/"}
  expect: {backend: "default/web:80"}
- name: a missing object answers 500
  request: {url: "http://lost.example.com/x"}
  expect: {status: 500}
- name: and is unresolved
  object: HTTPRoute/default/lost
  expect: {conditions: {ResolvedRefs: False/BackendNotFound}}
