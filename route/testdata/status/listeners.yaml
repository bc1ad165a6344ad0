apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: c
  allowedListeners: {namespaces: {from: Same}}
  listeners:
  - {name: web, port: 80, protocol: HTTP, allowedRoutes: {kinds: [{kind: TCPRoute}, {kind: HTTPRoute}]}}
  - {name: clash-http, port: 81, protocol: HTTP}
  - {name: clash-tcp, port: 81, protocol: TCP}
  - {name: beside, port: 81, protocol: UDP}
  - {name: odd, port: 82, protocol: example.com/odd}
  - {name: wild, port: 443, protocol: TLS, hostname: "*.example.com", tls: {mode: Passthrough}}
  - {name: inside, port: 443, protocol: HTTPS, hostname: a.b.example.com, tls: {certificateRefs: [{name: gone}]}}
  - {name: apart, port: 443, protocol: TLS, hostname: example.com, tls: {mode: Passthrough}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: partly}
spec:
  parentRef: {name: edge}
  listeners:
  - {name: loses, port: 80, protocol: TCP}
  - {name: unharmed, port: 80, protocol: HTTP, hostname: set.example.com}
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: late}
spec: {parentRef: {name: edge}, listeners: [{name: web, port: 80, protocol: HTTP}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: orphan}
spec: {parentRef: {name: gone}, listeners: [{name: web, port: 80, protocol: HTTP}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: tuned}
spec:
  gatewayClassName: c
  infrastructure: {parametersRef: {group: example.com, kind: Tuning, name: x}}
  listeners: [{name: web, port: 80, protocol: HTTP}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: own-parent}
spec:
  parentRef: {kind: ListenerSet, name: own-parent}
  listeners: [{name: web, port: 80, protocol: HTTP}]
