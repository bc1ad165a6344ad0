apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: edge
spec:
  gatewayClassName: c
  listeners:
    - name: http
      port: 80
      protocol: HTTP
    - name: db
      port: 5432
      protocol: TCP
    - name: cache
      port: 6379
      protocol: TCP
    - name: dns
      port: 53
      protocol: UDP
---
apiVersion: routekit.routekit.github.io/v1
kind: HTTPRuleCarrier
metadata:
  name: shop-1d8b8027ec
  labels:
    app: shop
spec:
  matches:
    - cookies:
        - name: beta
          value: "1"
    - headers:
        - name: x-zone
          type: List
          values:
            - a
            - b
      queryParams:
        - name: tier
          type: List
          values:
            - gold
    - extension:
        type: CEL
        value: '"try" in request.query'
---
apiVersion: routekit.routekit.github.io/v1
kind: HTTPRuleCarrier
metadata:
  name: shop-3f7de3f6aa
  labels:
    app: shop
spec:
  matches:
    - path:
        value: /admin
      scheme: http
---
apiVersion: routekit.routekit.github.io/v1
kind: QueryCarrier
metadata:
  name: shop-dd6d7f1e41
  labels:
    app: shop
spec:
  remove:
    - debug
---
apiVersion: routekit.routekit.github.io/v1
kind: QueryCarrier
metadata:
  name: shop-d9db2bc694
  labels:
    app: shop
spec:
  add:
    - name: via
      value: "on"
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop
  labels:
    app: shop
spec:
  parentRefs:
    - name: edge
  hostnames:
    - shop.test
  rules:
    - name: canary
      matches:
        - headers:
            - type: Exact
              name: Routekit-Carrier
              value: required
        - headers:
            - type: Exact
              name: Routekit-Carrier
              value: required
        - headers:
            - type: Exact
              name: Routekit-Carrier
              value: required
      backendRefs:
        - name: canary
          port: 80
      filters:
        - type: ExtensionRef
          extensionRef:
            group: routekit.routekit.github.io
            kind: HTTPRuleCarrier
            name: shop-1d8b8027ec
    - backendRefs:
        - name: stable
          port: 80
    - matches:
        - path:
            value: /admin
      backendRefs:
        - name: stable
          port: 80
    - name: guard
      matches:
        - path:
            value: /admin
          headers:
            - type: RegularExpression
              name: Host
              value: (?s).*
      filters:
        - type: ExtensionRef
          extensionRef:
            group: routekit.routekit.github.io
            kind: HTTPRuleCarrier
            name: shop-3f7de3f6aa
        - type: RequestRedirect
          requestRedirect:
            scheme: https
    - matches:
        - path:
            value: /search
      filters:
        - type: ExtensionRef
          extensionRef:
            group: routekit.routekit.github.io
            kind: QueryCarrier
            name: shop-dd6d7f1e41
      backendRefs:
        - name: stable
          port: 80
          filters:
            - type: ExtensionRef
              extensionRef:
                group: routekit.routekit.github.io
                kind: QueryCarrier
                name: shop-d9db2bc694
---
apiVersion: routekit.routekit.github.io/v1
kind: GRPCRuleCarrier
metadata:
  name: cart-9b361d7e70
spec:
  matches:
    - headers:
        - name: x-zone
          type: List
          values:
            - a
            - b
---
apiVersion: routekit.routekit.github.io/v1
kind: GRPCRuleCarrier
metadata:
  name: cart-516ce6572a
spec:
  retry:
    reasons:
      - UNAVAILABLE
    attempts: 2
  timeouts:
    maxStreamDuration: 30s
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata:
  name: cart
spec:
  parentRefs:
    - name: edge
  hostnames:
    - cart.test
  rules:
    - matches:
        - headers:
            - type: Exact
              name: Routekit-Carrier
              value: required
      backendRefs:
        - name: canary
          port: 80
      filters:
        - type: ExtensionRef
          extensionRef:
            group: routekit.routekit.github.io
            kind: GRPCRuleCarrier
            name: cart-9b361d7e70
    - backendRefs:
        - name: stable
          port: 80
      filters:
        - type: ExtensionRef
          extensionRef:
            group: routekit.routekit.github.io
            kind: GRPCRuleCarrier
            name: cart-516ce6572a
---
apiVersion: routekit.routekit.github.io/v1
kind: AddressCarrier
metadata:
  name: db-e7bfb5eb5b
spec:
  rules:
    - matches:
        - sourceAddresses:
            - value: 192.0.2.0/24
      backendRefs:
        - name: canary
          port: 80
    - backendRefs:
        - name: stable
          port: 80
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata:
  name: db
spec:
  parentRefs:
    - name: edge
      sectionName: db
  rules:
    - backendRefs:
        - name: stable
          port: 80
        - group: routekit.routekit.github.io
          kind: AddressCarrier
          name: db-e7bfb5eb5b
          weight: 0
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata:
  name: cache
spec:
  parentRefs:
    - name: edge
      sectionName: cache
  rules:
    - backendRefs:
        - name: stable
          port: 80
---
apiVersion: routekit.routekit.github.io/v1
kind: AddressCarrier
metadata:
  name: cache-guard-05834b3f2c
spec:
  rules:
    - matches:
        - sourceAddresses:
            - value: 192.0.2.0/24
      backendRefs:
        - name: stable
          port: 80
          weight: 0
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata:
  name: cache-guard
spec:
  parentRefs:
    - name: edge
      sectionName: cache
  rules:
    - backendRefs:
        - group: routekit.routekit.github.io
          kind: AddressCarrier
          name: cache-guard-05834b3f2c
---
apiVersion: routekit.routekit.github.io/v1
kind: AddressCarrier
metadata:
  name: dns-canary-3c1c4d3976
spec:
  rules:
    - matches:
        - sourceAddresses:
            - value: 192.0.2.0/24
          destinationAddresses: []
      backendRefs:
        - name: canary
          port: 53
---
apiVersion: gateway.networking.k8s.io/v1
kind: UDPRoute
metadata:
  name: dns-canary
spec:
  parentRefs:
    - name: edge
  rules:
    - backendRefs:
        - group: routekit.routekit.github.io
          kind: AddressCarrier
          name: dns-canary-3c1c4d3976
          weight: 0
---
apiVersion: gateway.networking.k8s.io/v1
kind: UDPRoute
metadata:
  name: dns-stable
spec:
  parentRefs:
    - name: edge
  rules:
    - backendRefs:
        - name: stable
          port: 53
