# Services that exist, yet cannot be used.
level: choice
feature: backend
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: port}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [port.example.com]
    rules:
    - {matches: [{path: {type: PathPrefix, value: /wrong}}], backendRefs: [{name: web, port: 81}]}
    - {matches: [{path: {type: PathPrefix, value: /target}}], backendRefs: [{name: web, port: 8080}]}
    - {matches: [{path: {type: PathPrefix, value: /half}}], backendRefs: [{name: web, port: 80}, {name: web, port: 81}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: external}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [external.example.com]
    rules: [{backendRefs: [{name: external, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: headless}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [headless.example.com]
    rules: [{backendRefs: [{name: headless, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: protocols}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [protocols.example.com]
    rules:
    - {matches: [{path: {type: PathPrefix, value: /h2c}}], backendRefs: [{name: protocols, port: 81}]}
    - {matches: [{path: {type: PathPrefix, value: /ws}}], backendRefs: [{name: protocols, port: 82}]}
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80, targetPort: 8080}]}}
- apiVersion: v1
  kind: Service
  metadata: {name: external}
  spec: {type: ExternalName, externalName: internal.example.net, ports: [{port: 80}]}
- {apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIP: None, ports: [{port: 80}]}}
- apiVersion: v1
  kind: Service
  metadata: {name: protocols}
  spec:
    ports: [{name: h2c, port: 81, appProtocol: kubernetes.io/h2c}, {name: ws, port: 82, appProtocol: kubernetes.io/ws}]
tests:
- name: a port that the Service lacks answers 500
  request: {url: "http://port.example.com/wrong"}
  expect: {status: 500}
- name: a target port is not a Service port
  request: {url: "http://port.example.com/target"}
  expect: {status: 500}
- name: a port that the Service lacks keeps its share
  request: {url: "http://port.example.com/half"}
  expect: {split: {"default/web:80": 50, invalid: 50}}
- name: a port that the Service lacks is reported
  object: HTTPRoute/default/port
  expect: {conditions: {Accepted: "True", ResolvedRefs: "False"}}
- name: an ExternalName Service answers 500
  request: {url: "http://external.example.com/"}
  expect: {status: 500}
- name: an ExternalName Service is reported
  object: HTTPRoute/default/external
  expect: {conditions: {Accepted: "True", ResolvedRefs: "False"}}
- name: a headless Service is a backend
  request: {url: "http://headless.example.com/"}
  expect: {backend: "default/headless:80"}
- name: an h2c port is a backend
  request: {url: "http://protocols.example.com/h2c"}
  expect: {backend: "default/protocols:81"}
- name: a WebSocket port is a backend
  request: {url: "http://protocols.example.com/ws"}
  expect: {backend: "default/protocols:82"}
