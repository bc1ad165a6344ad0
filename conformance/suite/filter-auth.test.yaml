# ExternalAuth. An outcome calls no auth server: it assumes consent.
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
  metadata: {name: guarded}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /http}}]
      filters:
      - type: ExternalAuth
        externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {allowedResponseHeaders: [X-User]}}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /grpc}}]
      filters: [{type: ExternalAuth, externalAuth: {protocol: GRPC, backendRef: {name: auth, port: 80}, grpc: {}}}]
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /granted}}]
      filters:
      - type: ExternalAuth
        externalAuth: {protocol: HTTP, backendRef: {name: auth, namespace: team, port: 80}, http: {}}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /cors}}]
      filters:
      - {type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {}}}
      - {type: CORS, cors: {allowOrigins: ["*"]}}
      backendRefs: [{name: web, port: 80}]
    - {backendRefs: [{name: public, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: missing}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [missing.example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /private}}]
      filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: missing, port: 80}, http: {}}}]
      backendRefs: [{name: web, port: 80}]
    - {backendRefs: [{name: public, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: denied}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [denied.example.com]
    rules:
    - filters:
      - type: ExternalAuth
        externalAuth: {protocol: HTTP, backendRef: {name: auth, namespace: data, port: 80}, http: {}}
      backendRefs: [{name: web, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: kind}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [kind.example.com]
    rules:
    - filters:
      - type: ExternalAuth
        externalAuth: {protocol: HTTP, backendRef: {group: example.net, kind: Pigeon, name: auth, port: 80}, http: {}}
      backendRefs: [{name: web, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: insecure}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [insecure.example.com]
    rules:
    - filters:
      - {type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: secure-auth, port: 80}, http: {}}}
      backendRefs: [{name: web, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: BackendTLSPolicy
  metadata: {name: broken}
  spec:
    targetRefs: [{group: "", kind: Service, name: secure-auth}]
    validation: {hostname: example.com, caCertificateRefs: [{group: "", kind: ConfigMap, name: missing}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: ReferenceGrant
  metadata: {name: grant, namespace: team}
  spec:
    from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: default}]
    to: [{group: "", kind: Service}]
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: auth}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: auth, namespace: team}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: public}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: auth, namespace: data}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: secure-auth}, spec: {ports: [{port: 80}]}}
tests:
- name: with consent over HTTP the request is forwarded
  request: {url: "http://example.com/http/a?b"}
  expect: {backend: "default/web:80", forwarded: {uri: "/http/a?b"}}
- name: with consent over gRPC the request is forwarded
  request: {url: "http://example.com/grpc"}
  expect: {backend: "default/web:80"}
- name: a client's copy of an identity header is removed
  request: {url: "http://example.com/http", headers: {x-user: [root, admin], x-other: kept}}
  expect: {forwarded: {headers: {x-user: null, x-other: kept}}}
- name: a grant admits an auth server in another namespace
  request: {url: "http://example.com/granted"}
  expect: {backend: "default/web:80"}
- name: valid auth servers resolve
  object: HTTPRoute/default/guarded
  expect: {conditions: {Accepted: "True", ResolvedRefs: "True"}}
- name: dot segments do not lead around a guarded rule
  request: {url: "http://example.com/public/../http"}
  expect: {backend: "default/web:80", rule: 0}
- name: a preflight is answered without auth
  request:
    url: "http://example.com/cors"
    method: OPTIONS
    headers: {Origin: "https://example.net", Access-Control-Request-Method: GET}
  expect: {status: 204}
- name: a missing auth server answers 500 and does not fall through
  request: {url: "http://missing.example.com/private"}
  expect: {status: 500}
- name: a missing auth server leaves the other rules serving
  request: {url: "http://missing.example.com/"}
  expect: {backend: "default/public:80"}
- name: a missing auth server is reported
  object: HTTPRoute/default/missing
  expect: {conditions: {Accepted: "True", ResolvedRefs: False/BackendNotFound}}
- name: a forbidden auth server answers 500
  request: {url: "http://denied.example.com/"}
  expect: {status: 500}
- name: a forbidden auth server is reported
  object: HTTPRoute/default/denied
  expect: {conditions: {ResolvedRefs: False/RefNotPermitted}}
- name: an auth server of an unknown kind answers 500
  request: {url: "http://kind.example.com/"}
  expect: {status: 500}
- name: an auth server of an unknown kind is reported
  object: HTTPRoute/default/kind
  expect: {conditions: {ResolvedRefs: False/InvalidKind}}
- name: an auth server with an invalid TLS policy answers 500
  request: {url: "http://insecure.example.com/"}
  expect: {status: 500}
