apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: example
  listeners:
  - name: http
    port: 80
    protocol: HTTP
    filters:
      requests:
      - {type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {allowedResponseHeaders: [X-User]}}}
      - {type: ExtensionRef, extensionRef: {group: example.com, kind: RateLimit, name: public}}
  - name: broken
    port: 8080
    protocol: HTTP
    filters:
      requests:
      - {type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, namespace: team, port: 80}, http: {}}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: site}
spec:
  parentRefs: [{name: edge}]
  rules: [{backendRefs: [{name: web, port: 80}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {name: stream}
spec:
  parentRefs: [{name: edge, sectionName: http}]
  rules: [{backendRefs: [{name: rpc, port: 80}]}]
