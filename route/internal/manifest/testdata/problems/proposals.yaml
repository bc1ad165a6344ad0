# The proposals have rules of their own. A bad pattern, CIDR or CEL is left to status.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: http}
spec:
  rules:
  - matches:
    - {scheme: ftp, cookies: [{name: a, type: List}, {name: b, values: [c]}, {name: c}]}
    filters: [{type: QueryParamModifier, queryParamModifier: {set: [{name: a, value: b}], remove: [a]}}]
    retry: {reasons: [UNAVAILABLE]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {name: grpc}
spec:
  rules: [{retry: {reasons: [NOT_FOUND], codes: [503]}, timeouts: {request: 1s}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: two-rules}
spec:
  rules: [{backendRefs: [{name: a, port: 1}]}, {backendRefs: [{name: b, port: 1}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata: {name: tls}
spec:
  hostnames: [a]
  rules: [{matches: [], backendRefs: [{name: a, port: 1}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: cidr}
spec:
  rules:
  - {matches: [{sourceAddresses: [{value: 10.0.0.0/99}]}], backendRefs: [{name: a, port: 1}]}
  - {backendRefs: [{name: b, port: 1}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: patterns}
spec:
  rules:
  - matches:
    - {path: {type: RegularExpression, value: "("}, extension: {type: CEL, value: "1 +"}}
    - cookies: [{name: a, value: b}, {name: a, value: c}]
---
apiVersion: gateway.kgateway.dev/v1alpha1
kind: DirectResponse
metadata: {name: answer}
spec:
  status: 99
