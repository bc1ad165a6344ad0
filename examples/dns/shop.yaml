apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: edge
  annotations: {external-dns.kubernetes.io/ttl: 5m}
spec:
  gatewayClassName: example
  listeners: [{name: http, port: 80, protocol: HTTP, hostname: "*.example.com"}]
status:
  addresses: [{value: 192.0.2.1}]
---
# No annotation: the name points at the Gateway.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: api}
spec:
  parentRefs: [{name: edge}]
  hostnames: [api.example.com]
  rules: [{backendRefs: [{name: api, port: 80}]}]
---
# This name points at a CDN, which then calls the Gateway.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop
  annotations:
    external-dns.kubernetes.io/target: shop.cdn.example.net
    external-dns.kubernetes.io/ttl: "60"
spec:
  parentRefs: [{name: edge}]
  hostnames: [shop.example.com]
  rules: [{backendRefs: [{name: web, port: 80}]}]
