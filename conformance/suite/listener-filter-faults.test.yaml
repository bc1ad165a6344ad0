# Listener filters that cannot be carried out, and policies on a listener's auth server.
level: choice
feature: listener-filter
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    allowedListeners: {namespaces: {from: Same}}
    listeners:
    - {name: open, port: 80, protocol: HTTP}
    - name: invalid
      port: 80
      protocol: HTTP
      hostname: invalid.example.com
      filters:
        requests:
        - {type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {allowedHeaders: [no name]}}}
    - name: insecure
      port: 80
      protocol: HTTP
      hostname: insecure.example.com
      filters: {requests: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: secure-auth, port: 80}, http: {}}}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: {name: more}
  spec:
    parentRef: {name: edge}
    listeners:
    - {name: plain, port: 8080, protocol: HTTP}
    - name: stream
      port: 9000
      protocol: TCP
      filters: {requests: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {}}}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: site}
  spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: TCPRoute
  metadata: {name: stream}
  spec: {parentRefs: [{kind: ListenerSet, name: more}], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: BackendTLSPolicy
  metadata: {name: broken}
  spec:
    targetRefs: [{group: "", kind: Service, name: secure-auth}]
    validation: {hostname: example.com, caCertificateRefs: [{group: "", kind: ConfigMap, name: missing}]}
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: auth}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: secure-auth}, spec: {ports: [{port: 80}]}}
tests:
- name: a filter that lists an impossible header is invalid
  object: Gateway/default/edge
  listener: invalid
  expect: {conditions: {Accepted: False/InvalidListenerFilter, Programmed: "False"}}
- name: a listener with an invalid filter serves nothing, and keeps its hostname
  request: {url: "http://invalid.example.com/"}
  expect: {status: 404}
- name: the listener beside it serves
  request: {url: "http://example.com/"}
  expect: {backend: "default/web:80"}
- name: a TCP listener cannot have request filters
  object: ListenerSet/default/more
  listener: stream
  expect: {conditions: {Accepted: False/InvalidListenerFilter}}
- name: a TCP listener with request filters takes no connection
  connection: {protocol: TCP, port: 9000}
  expect: {refused: true}
- name: an auth server with an invalid TLS policy answers 500
  request: {url: "http://insecure.example.com/"}
  expect: {status: 500}
- name: an auth server with an invalid TLS policy does not resolve
  object: Gateway/default/edge
  listener: insecure
  expect: {conditions: {ResolvedRefs: False/InvalidListenerFilterRef}}
- name: a policy on a listener's auth server has a status
  object: BackendTLSPolicy/default/broken
  expect: {conditions: {Accepted: False/NoValidCACertificate}}
