# The headers that an HTTP auth server may pass to the backend.
level: choice
feature: external-auth
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: control}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /length}}]
      filters:
      - type: ExternalAuth
        externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {allowedResponseHeaders: [X-User, Content-Length]}}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /lower}}]
      filters:
      - type: ExternalAuth
        externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {allowedResponseHeaders: [proxy-authorization]}}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /pseudo}}]
      filters:
      - type: ExternalAuth
        externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {allowedResponseHeaders: [":authority"]}}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /token}}]
      filters:
      - type: ExternalAuth
        externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {allowedResponseHeaders: [Authorization]}}
      backendRefs: [{name: web, port: 80}]
    - {backendRefs: [{name: public, port: 80}]}
- {apiVersion: v1, kind: Service, metadata: {name: auth}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: public}, spec: {ports: [{port: 80}]}}
tests:
- name: a rule that lists a control header answers 500 and does not fall through
  request: {url: "http://example.com/length"}
  expect: {status: 500}
- name: a control header is known in any letter case
  request: {url: "http://example.com/lower"}
  expect: {status: 500}
- name: the authority pseudo-header is a control header
  request: {url: "http://example.com/pseudo"}
  expect: {status: 500}
- name: Authorization is no control header
  request: {url: "http://example.com/token"}
  expect: {backend: "default/web:80"}
- name: a listed control header is reported
  object: HTTPRoute/default/control
  expect: {conditions: {Accepted: "True", PartiallyInvalid: True/UnsupportedValue}}
