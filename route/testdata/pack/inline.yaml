# Every proposed field, in every place where it can stand.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: c
  listeners:
  - {name: http, port: 80, protocol: HTTP}
  - {name: db, port: 5432, protocol: TCP}
  - {name: cache, port: 6379, protocol: TCP}
  - {name: dns, port: 53, protocol: UDP}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop, labels: {app: shop}}
spec:
  parentRefs: [{name: edge}]
  hostnames: [shop.test]
  rules:
  - name: canary
    matches:
    - cookies: [{name: beta, value: "1"}]
    - headers: [{name: x-zone, type: List, values: [a, b]}]
      queryParams: [{name: tier, type: List, values: [gold]}]
    - extension: {type: CEL, value: '"try" in request.query'}
    backendRefs: [{name: canary, port: 80}]
  - backendRefs: [{name: stable, port: 80}]
  - matches: [{path: {value: /admin}}]
    backendRefs: [{name: stable, port: 80}]
  - name: guard
    matches: [{path: {value: /admin}, scheme: http}]
    filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]
  - matches: [{path: {value: /search}}]
    filters: [{type: QueryParamModifier, queryParamModifier: {remove: [debug]}}]
    backendRefs:
    - name: stable
      port: 80
      filters: [{type: QueryParamModifier, queryParamModifier: {add: [{name: via, value: "on"}]}}]
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: GRPCRoute
metadata: {name: cart}
spec:
  parentRefs: [{name: edge}]
  hostnames: [cart.test]
  rules:
  - matches: [{headers: [{name: x-zone, type: List, values: [a, b]}]}]
    backendRefs: [{name: canary, port: 80}]
  - retry: {reasons: [UNAVAILABLE], attempts: 2}
    timeouts: {maxStreamDuration: 30s}
    backendRefs: [{name: stable, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: db}
spec:
  parentRefs: [{name: edge, sectionName: db}]
  rules:
  - matches: [{sourceAddresses: [{value: 192.0.2.0/24}]}]
    backendRefs: [{name: canary, port: 80}]
  - backendRefs: [{name: stable, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: cache}
spec:
  parentRefs: [{name: edge, sectionName: cache}]
  rules: [{backendRefs: [{name: stable, port: 80}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: cache-guard}
spec:
  parentRefs: [{name: edge, sectionName: cache}]
  rules:
  - matches: [{sourceAddresses: [{value: 192.0.2.0/24}]}]
    backendRefs: [{name: stable, port: 80, weight: 0}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: UDPRoute
metadata: {name: dns-canary}
spec:
  parentRefs: [{name: edge}]
  rules:
  - matches: [{sourceAddresses: [{value: 192.0.2.0/24}], destinationAddresses: []}]
    backendRefs: [{name: canary, port: 53}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: UDPRoute
metadata: {name: dns-stable}
spec:
  parentRefs: [{name: edge}]
  rules: [{matches: [], backendRefs: [{name: stable, port: 53}]}]
