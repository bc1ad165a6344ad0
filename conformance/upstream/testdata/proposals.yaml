# Every proposed field, inline. The test packs these, and runs the two backends itself.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: beta, namespace: packed}
spec:
  parentRefs: [{name: edge}]
  hostnames: [beta.test]
  rules:
  - matches:
    - cookies: [{name: beta, value: "1"}]
    - headers: [{name: x-zone, type: List, values: [a, b]}]
    - queryParams: [{name: tier, type: List, values: [gold, staff]}]
    - extension: {type: CEL, value: '"try" in request.query'}
    - scheme: https
    - {scheme: http, path: {value: /plain}}
    backendRefs: [{name: canary, port: 80}]
  - backendRefs: [{name: stable, port: 80}]
  - matches: [{path: {value: /admin}}]
    backendRefs: [{name: stable, port: 80}]
  - matches: [{path: {value: /admin}, cookies: [{name: role, value: guest}]}]
    filters: [{type: RequestRedirect, requestRedirect: {hostname: login.test}}]
  - matches: [{path: {value: /search}}]
    filters: [{type: QueryParamModifier, queryParamModifier: {remove: [debug]}}]
    backendRefs:
    - name: stable
      port: 80
      filters: [{type: QueryParamModifier, queryParamModifier: {add: [{name: via, value: gw}]}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {name: cart, namespace: packed}
spec:
  parentRefs: [{name: edge}]
  hostnames: [cart.test]
  rules:
  - matches: [{headers: [{name: x-zone, type: List, values: [a, b]}]}]
    backendRefs: [{name: canary, port: 80}]
  - backendRefs: [{name: stable, port: 80}]
  - matches: [{method: {service: shop.Cart, method: Flaky}}]
    retry: {reasons: [INTERNAL], attempts: 2}
    backendRefs: [{name: stable, port: 80}]
  - matches: [{method: {service: shop.Cart, method: Slow}}]
    timeouts: {maxStreamDuration: 200ms}
    backendRefs: [{name: stable, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: db, namespace: packed}
spec:
  parentRefs: [{name: edge, sectionName: db}]
  rules:
  - matches: [{sourceAddresses: [{value: 10.244.201.0/24}], destinationAddresses: [{value: 10.245.0.1}]}]
    backendRefs: [{name: canary, port: 80}]
  - backendRefs: [{name: stable, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: cache, namespace: packed}
spec:
  parentRefs: [{name: edge, sectionName: cache}]
  rules:
  - matches: [{sourceAddresses: [{value: 10.244.201.0/24}]}]
    backendRefs: [{name: stable, port: 80, weight: 0}]
  - backendRefs: [{name: stable, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: UDPRoute
metadata: {name: dns, namespace: packed}
spec:
  parentRefs: [{kind: ListenerSet, name: extra}]
  rules:
  - matches: [{sourceAddresses: [{value: 10.244.201.0/24}]}]
    backendRefs: [{name: canary, port: 53}]
  - backendRefs: [{name: stable, port: 53}]
