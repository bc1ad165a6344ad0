# What is assumed of listeners, Secrets, ConfigMaps and Namespaces without strict.
level: choice
feature: assumption
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}}
    - name: named
      port: 80
      protocol: HTTP
      allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {kubernetes.io/metadata.name: team}}}}
    - name: labelled
      port: 8080
      protocol: HTTP
      allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {env: prod}}}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: secure}
  spec:
    parentRefs: [{name: edge, sectionName: https}]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: BackendTLSPolicy
  metadata: {name: web}
  spec:
    targetRefs: [{group: "", kind: Service, name: web}]
    validation:
      hostname: example.com
      caCertificateRefs: [{group: "", kind: ConfigMap, name: ca}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: guest, namespace: team}
  spec:
    parentRefs: [{name: edge, namespace: default}]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: plain}
  spec:
    parentRefs: [{name: absent, sectionName: http}]
    hostnames: [plain.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: site}
  spec:
    parentRefs: [{name: absent, sectionName: web}]
    hostnames: [both.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: rpc}
  spec:
    parentRefs: [{name: absent, sectionName: grpc}]
    hostnames: [both.example.com]
    rules: [{matches: [{method: {service: a.B}}], backendRefs: [{name: rpc, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: older, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: absent}]
    hostnames: [contested.example.com]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: newer, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: absent}]
    hostnames: [contested.example.com]
    rules: [{backendRefs: [{name: rpc, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: TCPRoute
  metadata: {name: db}
  spec:
    parentRefs: [{name: absent}]
    rules: [{backendRefs: [{name: db, port: 5432}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: TLSRoute
  metadata: {name: db}
  spec:
    parentRefs: [{name: absent}]
    hostnames: [db.example.com]
    rules: [{backendRefs: [{name: db, port: 5432}]}]
tests:
- name: a missing Secret and a missing CA are assumed
  request: {url: "https://example.com/", gateway: default/edge}
  expect: {backend: "default/web:80"}
- name: a listener with an assumed Secret is programmed
  object: Gateway/default/edge
  listener: https
  expect: {conditions: {Programmed: "True", ResolvedRefs: "True"}}
- name: an assumed Namespace has its name as a label
  request: {url: "http://example.com/", gateway: default/edge}
  expect: {backend: "team/web:80"}
- name: an assumed Namespace has no other label
  request: {url: "http://example.com:8080/", gateway: default/edge}
  expect: {status: 404}
- name: the sectionName http selects the assumed HTTP listener alone
  request: {url: "https://plain.example.com/", gateway: default/absent}
  expect: {status: 404}
- name: another sectionName selects both assumed listeners
  request: {url: "https://both.example.com/", gateway: default/absent}
  expect: {backend: "default/web:80"}
- name: routes of two kinds on different unknown sections do not conflict
  object: HTTPRoute/default/site
  expect: {conditions: {Accepted: "True"}}
- name: the GRPCRoute of the two serves its calls
  request: {url: "http://both.example.com/a.B/C", method: POST, headers: {Content-Type: application/grpc}, gateway: default/absent}
  expect: {backend: "default/rpc:80"}
- name: routes of two kinds on a whole assumed Gateway conflict
  object: GRPCRoute/default/newer
  expect: {conditions: {Accepted: False/HostnameConflict}}
- name: a TCPRoute gets an assumed listener on its backend's port
  connection: {protocol: TCP, port: 5432, gateway: default/absent}
  expect: {backend: "default/db:5432"}
- name: a TLSRoute gets an assumed listener on 443
  connection: {protocol: TLS, port: 443, sni: db.example.com, gateway: default/absent}
  expect: {backend: "default/db:5432"}
