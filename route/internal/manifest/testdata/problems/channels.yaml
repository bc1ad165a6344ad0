# Loaded on every channel.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: http}
spec:
  useDefaultGateways: All
  rules:
  - matches: [{scheme: http, cookies: [{name: a, value: b}], headers: [{name: a, type: List, values: [b]}]}]
    retry: {attempts: 2}
    filters: [{type: QueryParamModifier, queryParamModifier: {}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {name: grpc}
spec:
  rules: [{timeouts: {maxStreamDuration: 1s}}]
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: TCPRoute
metadata: {name: served}
spec:
  rules: [{backendRefs: [{name: a, port: 1}]}]
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: GRPCRoute
metadata: {name: retired}
spec:
  {}
