# Source and destination matches (GEP-735).
level: proposal
feature: address
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: forms, port: 7001, protocol: TCP}
    - {name: ranks, port: 7002, protocol: TCP}
    - {name: routes, port: 7003, protocol: TCP}
    - {name: named, port: 7004, protocol: TCP}
    - {name: udp, port: 7001, protocol: UDP}
- apiVersion: gateway.networking.k8s.io/v1
  kind: TCPRoute
  metadata: {name: forms}
  spec:
    parentRefs: [{name: edge, sectionName: forms}]
    rules:
    - {matches: [{sourceAddresses: [{value: "192.0.2.7"}]}], backendRefs: [{name: one, port: 80}]}
    - {matches: [{sourceAddresses: [{value: "198.51.100.64/26"}]}], backendRefs: [{name: range, port: 80}]}
    - matches: [{sourceAddresses: [{value: "2001:db8:a::/48"}, {value: "fe80::1"}]}]
      backendRefs: [{name: six, port: 80}]
    - matches: [{sourceAddresses: [{value: "203.0.113.1"}]}, {destinationAddresses: [{value: "203.0.113.2"}]}]
      backendRefs: [{name: either, port: 80}]
    - matches:
      - sourceAddresses: [{value: "10.0.0.1"}, {value: "10.0.0.2"}]
        destinationAddresses: [{value: "10.1.0.1"}, {value: "10.1.0.2"}]
      backendRefs: [{name: both, port: 80}]
    - {matches: [{sourceAddresses: [{value: "::ffff:10.9.9.9"}]}], backendRefs: [{name: mapped, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: TCPRoute
  metadata: {name: ranks}
  spec:
    parentRefs: [{name: edge, sectionName: ranks}]
    rules:
    - {backendRefs: [{name: none, port: 80}]}
    - {matches: [{destinationAddresses: [{value: "192.0.2.1"}]}], backendRefs: [{name: destination, port: 80}]}
    - {matches: [{sourceAddresses: [{value: "0.0.0.0/0"}]}], backendRefs: [{name: everyone, port: 80}]}
    - {matches: [{sourceAddresses: [{value: "10.0.0.0/8"}]}], backendRefs: [{name: eight, port: 80}]}
    - matches: [{sourceAddresses: [{value: "10.0.0.0/8"}], destinationAddresses: [{value: "192.0.2.0/24"}]}]
      backendRefs: [{name: eight-wide, port: 80}]
    - matches: [{sourceAddresses: [{value: "10.0.0.0/8"}], destinationAddresses: [{value: "192.0.2.1"}]}]
      backendRefs: [{name: eight-narrow, port: 80}]
    - {matches: [{sourceAddresses: [{value: "10.1.0.0/16"}]}], backendRefs: [{name: sixteen, port: 80}]}
    - {matches: [{sourceAddresses: [{value: "10.1.0.0/16"}]}], backendRefs: [{name: second, port: 80}]}
    - matches: [{sourceAddresses: [{value: "10.2.0.0/16"}], destinationAddresses: [{value: "192.0.2.9"}]}]
      backendRefs: [{name: picky, port: 80}]
    - matches: [{sourceAddresses: [{value: "10.0.0.0/7"}, {value: "10.1.2.3"}]}]
      backendRefs: [{name: mixed, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: TCPRoute
  metadata: {name: z-oldest, creationTimestamp: "2020-01-01T00:00:00Z"}
  spec: {parentRefs: [{name: edge, sectionName: routes}], rules: [{backendRefs: [{name: oldest, port: 80}]}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: TCPRoute
  metadata: {name: a-newest, creationTimestamp: "2022-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge, sectionName: routes}]
    rules:
    - {matches: [{sourceAddresses: [{value: "10.0.0.0/8"}]}], backendRefs: [{name: newest, port: 80}]}
    - {matches: [{sourceAddresses: [{value: "192.0.2.0/24"}]}], backendRefs: [{name: newest, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: TCPRoute
  metadata: {name: m-middle, creationTimestamp: "2021-01-01T00:00:00Z"}
  spec:
    parentRefs: [{name: edge, sectionName: routes}]
    rules: [{matches: [{sourceAddresses: [{value: "192.0.2.0/24"}]}], backendRefs: [{name: middle, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: TCPRoute
  metadata: {name: named}
  spec:
    parentRefs: [{name: edge, sectionName: named}]
    rules:
    - matches: [{sourceAddresses: [{type: NamedAddress, value: office.default.svc.cluster.local}]}]
      backendRefs: [{name: named, port: 80}]
    - {matches: [{sourceAddresses: [{type: NamedAddress, value: nowhere}]}], backendRefs: [{name: dropped, port: 80}]}
    - {matches: [{destinationAddresses: [{value: "192.0.2.1"}]}], backendRefs: [{name: rest, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: TCPRoute
  metadata: {name: unknown}
  spec:
    parentRefs: [{name: edge, sectionName: named}]
    rules:
    - matches: [{sourceAddresses: [{type: NamedAddress, value: missing.default.svc.cluster.local}]}]
      backendRefs: [{name: dropped, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: UDPRoute
  metadata: {name: datagrams}
  spec:
    parentRefs: [{name: edge, sectionName: udp}]
    rules:
    - {matches: [{sourceAddresses: [{value: "192.0.2.0/24"}]}], backendRefs: [{name: inside, port: 80}]}
    - {matches: [{destinationAddresses: [{value: "2001:db8::53"}]}], backendRefs: [{name: anycast, port: 80}]}
- apiVersion: v1
  kind: Service
  metadata: {name: office}
  spec: {clusterIP: "10.96.0.7", clusterIPs: ["10.96.0.7", "fd00::7"], ports: [{port: 80}]}
- {apiVersion: v1, kind: Service, metadata: {name: one}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: range}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: six}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: either}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: both}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: mapped}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: none}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: destination}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: everyone}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: eight}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: eight-wide}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: eight-narrow}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: sixteen}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: second}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: picky}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: mixed}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: oldest}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: newest}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: middle}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: named}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: dropped}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: rest}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: inside}, spec: {ports: [{port: 80, protocol: UDP}]}}
- {apiVersion: v1, kind: Service, metadata: {name: anycast}, spec: {ports: [{port: 80, protocol: UDP}]}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: TCPRoute
  metadata: {name: bad-range}
  spec:
    parentRefs: [{name: edge, port: 7001}]
    rules: [{matches: [{sourceAddresses: [{value: 198.18.0.0/33}]}], backendRefs: [{name: web, port: 80}]}]
tests:
- name: an address matches itself
  connection: {protocol: TCP, port: 7001, source: "192.0.2.7"}
  expect: {backend: "default/one:80"}
- name: an address does not match its neighbour
  connection: {protocol: TCP, port: 7001, source: "192.0.2.70"}
  expect: {refused: true}
- name: a range includes its first address
  connection: {protocol: TCP, port: 7001, source: "198.51.100.64"}
  expect: {backend: "default/range:80"}
- name: a range includes its last address
  connection: {protocol: TCP, port: 7001, source: "198.51.100.127"}
  expect: {backend: "default/range:80"}
- name: a range excludes the address before it
  connection: {protocol: TCP, port: 7001, source: "198.51.100.63"}
  expect: {refused: true}
- name: a range excludes the address after it
  connection: {protocol: TCP, port: 7001, source: "198.51.100.128"}
  expect: {refused: true}
- name: an IPv6 range matches
  connection: {protocol: TCP, port: 7001, source: "2001:db8:a:ffff::1"}
  expect: {backend: "default/six:80"}
- name: an IPv6 range excludes its neighbour
  connection: {protocol: TCP, port: 7001, source: "2001:db8:b::1"}
  expect: {refused: true}
- name: a mapped client is its IPv4 address
  connection: {protocol: TCP, port: 7001, source: "::ffff:192.0.2.7"}
  expect: {backend: "default/one:80"}
- name: a mapped value is its IPv4 address
  connection: {protocol: TCP, port: 7001, source: "10.9.9.9"}
  expect: {backend: "default/mapped:80"}
- name: a zone is ignored
  connection: {protocol: TCP, port: 7001, source: "fe80::1%eth0"}
  expect: {backend: "default/six:80"}
- name: a source is no destination
  connection: {protocol: TCP, port: 7001, source: "10.5.5.5", destination: "192.0.2.7"}
  expect: {refused: true}
- name: a rule holds when its first match does
  connection: {protocol: TCP, port: 7001, source: "203.0.113.1", destination: "10.5.5.5"}
  expect: {backend: "default/either:80"}
- name: a rule holds when its second match does
  connection: {protocol: TCP, port: 7001, source: "10.5.5.5", destination: "203.0.113.2"}
  expect: {backend: "default/either:80"}
- name: any source goes with any destination of a match
  connection: {protocol: TCP, port: 7001, source: "10.0.0.2", destination: "10.1.0.1"}
  expect: {backend: "default/both:80"}
- name: a source without its destination is not enough
  connection: {protocol: TCP, port: 7001, source: "10.0.0.1", destination: "10.1.0.3"}
  expect: {refused: true}
- name: a destination without its source is not enough
  connection: {protocol: TCP, port: 7001, source: "10.0.0.3", destination: "10.1.0.1"}
  expect: {refused: true}
- name: an unknown source matches no address
  connection: {protocol: TCP, port: 7001}
  expect: {refused: true}
- name: a rule without matches takes the rest
  connection: {protocol: TCP, port: 7002, source: "2001:db8::1", destination: "192.0.2.2"}
  expect: {backend: "default/none:80"}
- name: a destination beats an empty list
  connection: {protocol: TCP, port: 7002, source: "2001:db8::1", destination: "192.0.2.1"}
  expect: {backend: "default/destination:80"}
- name: a source of length 0 beats an empty list with any destination
  connection: {protocol: TCP, port: 7002, source: "172.16.0.1", destination: "192.0.2.1"}
  expect: {backend: "default/everyone:80"}
- name: a longer source beats a shorter
  connection: {protocol: TCP, port: 7002, source: "10.9.0.1", destination: "203.0.113.1"}
  expect: {backend: "default/eight:80"}
- name: a destination breaks a tie of sources
  connection: {protocol: TCP, port: 7002, source: "10.9.0.1", destination: "192.0.2.2"}
  expect: {backend: "default/eight-wide:80"}
- name: a longer destination beats a shorter
  connection: {protocol: TCP, port: 7002, source: "10.9.0.1", destination: "192.0.2.1"}
  expect: {backend: "default/eight-narrow:80"}
- name: a longer source beats any destination, and the first of equal rules wins
  connection: {protocol: TCP, port: 7002, source: "10.1.0.1", destination: "192.0.2.1"}
  expect: {backend: "default/sixteen:80"}
- name: a longer source whose destination fails gives way
  connection: {protocol: TCP, port: 7002, source: "10.2.0.1", destination: "203.0.113.1"}
  expect: {backend: "default/eight:80"}
- name: a match ranks by its longest source that holds
  connection: {protocol: TCP, port: 7002, source: "10.1.2.3", destination: "192.0.2.1"}
  expect: {backend: "default/mixed:80"}
- name: a newer route with a match beats an older one without
  connection: {protocol: TCP, port: 7003, source: "10.0.0.1"}
  expect: {backend: "default/newest:80"}
- name: the oldest route wins a tie of prefixes
  connection: {protocol: TCP, port: 7003, source: "192.0.2.1"}
  expect: {backend: "default/middle:80"}
- name: the route without matches takes the rest
  connection: {protocol: TCP, port: 7003, source: "203.0.113.1"}
  expect: {backend: "default/oldest:80"}
- name: a named address is a Service's cluster IP
  connection: {protocol: TCP, port: 7004, source: "10.96.0.7"}
  expect: {backend: "default/named:80"}
- name: a named address includes every cluster IP
  connection: {protocol: TCP, port: 7004, source: "fd00::7"}
  expect: {backend: "default/named:80"}
- name: an unknown named address drops its rule
  object: TCPRoute/default/named
  expect: {conditions: {Accepted: "True", PartiallyInvalid: True/UnsupportedValue}}
- name: a dropped rule does not match everyone
  connection: {protocol: TCP, port: 7004, source: "203.0.113.1", destination: "192.0.2.2"}
  expect: {refused: true}
- name: the rule after a dropped one serves
  connection: {protocol: TCP, port: 7004, source: "203.0.113.1", destination: "192.0.2.1"}
  expect: {backend: "default/rest:80"}
- name: a route whose only address is unknown is not accepted
  object: TCPRoute/default/unknown
  expect: {conditions: {Accepted: False/UnsupportedValue}}
- name: UDP matches by source
  connection: {protocol: UDP, port: 7001, source: "192.0.2.7"}
  expect: {backend: "default/inside:80"}
- name: UDP matches by destination
  connection: {protocol: UDP, port: 7001, source: "2001:db8::1", destination: "2001:db8::53"}
  expect: {backend: "default/anycast:80"}
- name: unmatched UDP is refused
  connection: {protocol: UDP, port: 7001, source: "198.51.100.64"}
  expect: {refused: true}
- name: a range that is too long does not compile
  object: TCPRoute/default/bad-range
  expect: {conditions: {Accepted: False/UnsupportedValue}}
- name: a range that is too long matches nobody
  connection: {protocol: TCP, port: 7001, source: "198.18.0.0"}
  expect: {refused: true}
