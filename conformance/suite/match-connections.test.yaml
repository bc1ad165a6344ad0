# TCP, UDP and TLS routes on one Gateway.
level: proposal
feature: address
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: db, port: 5432, protocol: TCP}
    - {name: plain, port: 6000, protocol: TCP}
    - {name: dns, port: 53, protocol: UDP}
    - {name: tls, port: 443, protocol: TLS, hostname: "*.db.example.com", tls: {mode: Passthrough}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: TCPRoute
  metadata: {name: db}
  spec:
    parentRefs: [{name: edge, sectionName: db}]
    rules:
    - {matches: [{sourceAddresses: [{value: "198.51.100.0/24"}]}], backendRefs: [{name: office, port: 80}]}
    - matches: [{sourceAddresses: [{value: "198.51.100.7"}, {value: "2001:DB8::0:7"}]}]
      backendRefs: [{name: admin, port: 80}]
    - matches: [{sourceAddresses: [{value: "203.0.113.0/24"}], destinationAddresses: [{value: "192.0.2.10"}]}]
      backendRefs: [{name: vip, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1alpha2
  kind: TCPRoute
  metadata: {name: zz, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec: {parentRefs: [{name: edge, sectionName: plain}], rules: [{backendRefs: [{name: older, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: TCPRoute
  metadata: {name: aa, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec: {parentRefs: [{name: edge, sectionName: plain}], rules: [{backendRefs: [{name: newer, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: UDPRoute
  metadata: {name: dns}
  spec:
    parentRefs: [{name: edge, sectionName: dns}]
    rules: [{backendRefs: [{name: a, port: 80, weight: 3}, {name: b, port: 80, weight: 1}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: TLSRoute
  metadata: {name: wild, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge, sectionName: tls}]
    hostnames: ["*.example.com"]
    rules: [{backendRefs: [{name: wild, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: TLSRoute
  metadata: {name: one, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge, sectionName: tls}]
    hostnames: [x.db.example.com]
    rules: [{backendRefs: [{name: one, port: 80}]}]
tests:
- name: a source prefix
  connection: {protocol: TCP, port: 5432, source: "198.51.100.8"}
  expect: {backend: "default/office:80"}
- name: the longest prefix wins
  connection: {protocol: TCP, port: 5432, source: "198.51.100.7"}
  expect: {backend: "default/admin:80"}
- name: IPv6 in another spelling
  connection: {protocol: TCP, port: 5432, source: "2001:db8::7"}
  expect: {backend: "default/admin:80"}
- name: source and destination
  connection: {protocol: TCP, port: 5432, source: "203.0.113.1", destination: "192.0.2.10"}
  expect: {backend: "default/vip:80"}
- name: both must hold
  connection: {protocol: TCP, port: 5432, source: "203.0.113.1", destination: "192.0.2.11"}
  expect: {refused: true}
- name: the oldest route takes the listener
  feature: tcp
  connection: {protocol: TCP, port: 6000}
  expect: {backend: "default/older:80"}
- name: the other stays accepted
  feature: tcp
  object: TCPRoute/default/aa
  expect: {conditions: {Accepted: "True"}}
- name: UDP weights
  feature: udp
  connection: {protocol: UDP, port: 53}
  expect: {split: {"default/a:80": 75, "default/b:80": 25}}
- name: exact SNI beats a wildcard
  feature: tls
  connection: {protocol: TLS, port: 443, sni: X.db.example.com}
  expect: {backend: "default/one:80"}
- name: a wildcard SNI
  feature: tls
  connection: {protocol: TLS, port: 443, sni: y.db.example.com}
  expect: {backend: "default/wild:80"}
- name: SNI outside the listener's hostname
  feature: tls
  connection: {protocol: TLS, port: 443, sni: www.example.com}
  expect: {refused: true}
