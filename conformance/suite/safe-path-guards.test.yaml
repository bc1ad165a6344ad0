# Which rules count as guards when a path has another reading.
level: choice
feature: external-auth
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: auth}, spec: {ports: [{port: 80}]}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: app}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [a.test]
    rules:
    - backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: "/split"}}]
      backendRefs: [{name: web, port: 80}, {name: web, port: 80, weight: 0, filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {}}}]}]
    - matches: [{path: {value: "/unresolved"}}]
      filters: [{type: ExtensionRef, extensionRef: {group: example.com, kind: Login, name: sso}}]
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: "/unresolved-backend"}}]
      backendRefs: [{name: web, port: 80, filters: [{type: ExtensionRef, extensionRef: {group: example.com, kind: Login, name: sso}}]}]
    - matches: [{path: {value: "/no-server"}}]
      filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: missing, port: 80}, http: {}}}]
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: "/no-backend"}}]
      backendRefs: [{name: missing, port: 80}]
    - matches: [{path: {value: "/moved"}}]
      filters: [{type: RequestRedirect, requestRedirect: {hostname: b.test}}]
    - matches: [{path: {value: "/api"}, method: PUT}]
      filters: [{type: CORS, cors: {allowOrigins: ["https://o.test"], allowMethods: [PUT]}}, {type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {}}}]
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: "/files"}, method: PUT}]
      filters: [{type: CORS, cors: {allowOrigins: ["https://o.test"], allowMethods: [PUT]}}]
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: "/files"}}]
      filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {}}}]
      backendRefs: [{name: web, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: calls}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [grpc.test]
    rules:
    - backendRefs: [{name: web, port: 80}]
    - matches: [{method: {service: a.Admin, method: Drop}}]
      filters: [{type: ExtensionRef, extensionRef: {group: example.com, kind: Login, name: sso}}]
      backendRefs: [{name: web, port: 80}]
tests:
- name: ExternalAuth on one backend guards, whatever its weight
  request: {url: 'http://a.test/split%2Fx'}
  expect: {status: 400}
- name: a filter that does not resolve guards
  request: {url: 'http://a.test/unresolved%2Fx'}
  expect: {status: 400}
- name: also among the filters of a backend
  request: {url: 'http://a.test/unresolved-backend%2Fx'}
  expect: {status: 400}
- name: ExternalAuth guards while its server is missing
  request: {url: 'http://a.test/no-server%2Fx'}
  expect: {status: 400}
- name: a missing backend does not guard
  request: {url: 'http://a.test/no-backend%2Fx'}
  expect: {backend: "default/web:80", forwarded: {uri: '/no-backend%2Fx'}}
- name: nor does a redirect
  request: {url: 'http://a.test/moved%2Fx'}
  expect: {backend: "default/web:80", forwarded: {uri: '/moved%2Fx'}}
- name: a preflight meets the guard of the method that it announces
  request: {url: 'http://a.test/api%2Fx', method: OPTIONS, headers: {origin: "https://o.test", access-control-request-method: PUT}}
  expect: {status: 400}
- name: a plain OPTIONS does not
  request: {url: 'http://a.test/api%2Fx', method: OPTIONS}
  expect: {backend: "default/web:80", forwarded: {uri: '/api%2Fx'}}
- name: a preflight that would be forwarded meets the guard of OPTIONS
  request: {url: 'http://a.test/files%2Fx', method: OPTIONS, headers: {origin: "https://o.test", access-control-request-method: PUT}}
  expect: {status: 400}
- name: a gRPC method is guarded too, and the refusal is a gRPC status
  request: {url: 'http://grpc.test/a.Admin%2FDrop', method: POST, headers: {content-type: application/grpc}}
  expect: {grpcStatus: 13}
- name: another gRPC method is forwarded as it came
  request: {url: 'http://grpc.test/a.Admin/List;x', method: POST, headers: {content-type: application/grpc}}
  expect: {backend: "default/web:80", forwarded: {uri: '/a.Admin/List;x'}}
