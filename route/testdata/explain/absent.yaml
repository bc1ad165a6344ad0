# What the trees leave out is explained too.
# explain http://shop.example.com:80/cart
# explain http://blog.example.com:80/
# explain http://shop.example.com:8000/
# explain http://team.example.com:80/
# explain tls://db.example.com:443
# explain tcp://192.0.2.7:5432
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: c
  listeners:
  - {name: http, port: 80, protocol: HTTP}
  - {name: alt, port: 8000, protocol: HTTP}
  - {name: raw, port: 8000, protocol: TCP}
  - {name: tls, port: 443, protocol: TLS, tls: {mode: Terminate, certificateRefs: [{name: gone}]}}
  - {name: db, port: 5432, protocol: TCP}
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: team}
spec:
  parentRef: {name: edge}
  listeners: [{name: web, port: 80, protocol: HTTP, hostname: team.example.com}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop, creationTimestamp: "2020-01-01T00:00:00Z"}
spec:
  parentRefs: [{name: edge}]
  hostnames: [shop.example.com]
  rules:
  - matches:
    - path: {value: /cart}
    - path: {type: RegularExpression, value: "/(?=a)"}
  - matches: [{path: {value: /}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {name: late}
spec: {parentRefs: [{name: edge}], hostnames: [shop.example.com], rules: [{}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: guest, namespace: team}
spec:
  parentRefs: [{name: edge, namespace: default}]
  hostnames: [blog.example.com]
  rules:
  - matches: [{path: {value: /admin}}]
  - matches: [{path: {value: /}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: typo}
spec: {parentRefs: [{name: edge, sectionName: bd}], rules: [{backendRefs: [{name: db, port: 80}]}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: UDPRoute
metadata: {name: other-kind}
spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: db, port: 80}]}]}
