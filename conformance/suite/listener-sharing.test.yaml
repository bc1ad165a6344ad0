# Which protocols can share a port.
level: choice
feature: listener
strict: true
manifests: [cluster.yaml, certificates.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: plain, port: 8000, protocol: HTTP, hostname: a.example.com}
    - {name: secure, port: 8000, protocol: HTTPS, hostname: b.example.com, tls: {certificateRefs: [{name: cert}]}}
    - {name: web, port: 443, protocol: HTTPS, hostname: "*.example.com", tls: {certificateRefs: [{name: cert}]}}
    - {name: db, port: 443, protocol: TLS, hostname: db.example.com, tls: {mode: Passthrough}}
    - {name: wide, port: 8443, protocol: TLS, hostname: "*.example.com", tls: {mode: Passthrough}}
    - {name: app, port: 8443, protocol: HTTPS, hostname: app.example.com, tls: {certificateRefs: [{name: cert}]}}
    - name: same-https
      port: 9443
      protocol: HTTPS
      hostname: same.example.com
      tls: {certificateRefs: [{name: cert}]}
    - {name: same-tls, port: 9443, protocol: TLS, hostname: same.example.com, tls: {mode: Passthrough}}
    - name: bystander
      port: 9443
      protocol: HTTPS
      hostname: other.example.com
      tls: {certificateRefs: [{name: cert}]}
    - {name: tcp, port: 53, protocol: TCP}
    - {name: udp, port: 53, protocol: UDP}
    - {name: http, port: 80, protocol: HTTP}
    - {name: quic, port: 80, protocol: UDP}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: web}
  spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: TLSRoute
  metadata: {name: db}
  spec: {parentRefs: [{name: edge}], hostnames: ["*.example.com"], rules: [{backendRefs: [{name: db, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: TCPRoute
  metadata: {name: stream}
  spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: stream, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: UDPRoute
  metadata: {name: datagrams}
  spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: datagrams, port: 80}]}]}
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: db}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: stream}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: datagrams}, spec: {ports: [{port: 80, protocol: UDP}]}}
tests:
- name: HTTP conflicts with HTTPS on one port
  object: Gateway/default/edge
  listener: plain
  expect: {conditions: {Conflicted: True/ProtocolConflict}}
- name: HTTPS conflicts with HTTP on one port
  object: Gateway/default/edge
  listener: secure
  expect: {conditions: {Conflicted: True/ProtocolConflict}}
- name: HTTPS may share a port with TLS
  object: Gateway/default/edge
  listener: web
  expect: {conditions: {Accepted: "True", Programmed: "True"}}
- name: an exact TLS listener takes its SNI from a wildcard HTTPS listener
  connection: {protocol: TLS, port: 443, sni: db.example.com}
  expect: {backend: "default/db:80"}
- name: the HTTPS listener keeps the other names
  request: {url: "https://www.example.com/"}
  expect: {backend: "default/web:80"}
- name: a request never reaches the HTTPS listener under a TLS listener's SNI
  request: {url: "https://db.example.com/"}
  expect: {route: null, backend: null}
- name: an exact HTTPS listener takes its SNI from a wildcard TLS listener
  request: {url: "https://app.example.com:8443/"}
  expect: {backend: "default/web:80"}
- name: a connection for an HTTPS listener is not passed through
  connection: {protocol: TLS, port: 8443, sni: app.example.com}
  expect: {backend: null}
- name: the TLS listener keeps the other names
  connection: {protocol: TLS, port: 8443, sni: www.example.com}
  expect: {backend: "default/db:80"}
- name: HTTPS conflicts with TLS on an equal hostname
  object: Gateway/default/edge
  listener: same-https
  expect: {conditions: {Conflicted: "True"}}
- name: TLS conflicts with HTTPS on an equal hostname
  object: Gateway/default/edge
  listener: same-tls
  expect: {conditions: {Conflicted: "True"}}
- name: a hostname conflict spares the other listeners on the port
  request: {url: "https://other.example.com:9443/"}
  expect: {backend: "default/web:80"}
- name: TCP serves beside UDP on one port
  connection: {protocol: TCP, port: 53}
  expect: {backend: "default/stream:80"}
- name: UDP serves beside TCP on one port
  connection: {protocol: UDP, port: 53}
  expect: {backend: "default/datagrams:80"}
- name: HTTP serves beside UDP on one port
  request: {url: "http://example.com/"}
  expect: {backend: "default/web:80"}
- name: UDP serves beside HTTP on one port
  connection: {protocol: UDP, port: 80}
  expect: {backend: "default/datagrams:80"}
