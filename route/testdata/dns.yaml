apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: edge
  namespace: infra
  annotations: {external-dns.kubernetes.io/ttl: 5m}
spec:
  gatewayClassName: example
  allowedListeners: {namespaces: {from: All}}
  addresses: [{value: 192.0.2.99}] # its status comes first
  listeners:
  - {name: http, port: 80, protocol: HTTP, hostname: "*.example.com"}
  - {name: tls, port: 443, protocol: TLS, tls: {mode: Passthrough}}
  - {name: tcp, port: 5432, protocol: TCP}
  - {name: udp, port: 53, protocol: UDP}
status:
  addresses: [{value: 192.0.2.1}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: inner, namespace: infra, labels: {zone: inner}}
spec:
  gatewayClassName: example
  addresses: [{value: "2001:db8::2"}, {type: NamedAddress, value: reserved-1}]
  listeners: [{name: http, port: 80, protocol: HTTP, hostname: wiki.example.com}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata:
  name: team
  namespace: team
  annotations: {external-dns.kubernetes.io/target: set.example.net}
spec:
  parentRef: {name: edge, namespace: infra}
  listeners: [{name: http, port: 80, protocol: HTTP, hostname: team.example.org}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: team, namespace: team}
spec:
  parentRefs: [{kind: ListenerSet, name: team}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop
  namespace: infra
  labels: {tier: web}
  annotations:
    external-dns.kubernetes.io/target: cdn.example.net
    external-dns.kubernetes.io/set-identifier: blue
    external-dns.kubernetes.io/aws-weight: "90"
spec:
  parentRefs: [{name: edge}]
  hostnames: [shop.example.com]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: wiki
  namespace: infra
  annotations: {external-dns.kubernetes.io/ttl: soon}
spec:
  parentRefs: [{name: inner}]
status: # from before it moved
  parents:
  - parentRef: {name: edge}
    controllerName: example.com/other
    conditions: [{type: Accepted, status: "True", reason: Accepted, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}]
---
# The listener does not admit this namespace, but the stored status says it does.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: guest, namespace: guest}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  hostnames: [guest.example.com, guest.example.net]
status:
  parents:
  - parentRef: {name: edge, namespace: infra}
    controllerName: example.com/other
    conditions: [{type: Accepted, status: "True", reason: Accepted, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {name: rpc, namespace: infra, labels: {tier: api, draft: "yes"}}
spec:
  parentRefs: [{name: edge}]
  hostnames: [rpc.example.com]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata: {name: vault, namespace: infra}
spec:
  parentRefs: [{name: edge}]
  hostnames: [vault.example.com]
  rules: [{backendRefs: [{name: vault, port: 8200}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata:
  name: db
  namespace: infra
  annotations: {external-dns.kubernetes.io/hostname: db.example.com}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: db, port: 5432}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: UDPRoute
metadata:
  name: dns
  namespace: infra
  annotations: {external-dns.kubernetes.io/hostname: dns.example.com}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: dns, port: 53}]}]
