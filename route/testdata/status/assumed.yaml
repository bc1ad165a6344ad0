# assume
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: lone}
spec:
  parentRefs: [{name: edge, namespace: infra, sectionName: websecure}]
  rules:
  - filters: [{type: ExtensionRef, extensionRef: {group: example.com, kind: RateLimit, name: slow}}]
    backendRefs: [{name: web, port: 80}, {name: web, namespace: team, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: db}
spec: {parentRefs: [{name: edge, namespace: infra, sectionName: db}], rules: [{backendRefs: [{name: db, port: 5432}]}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata: {name: vault}
spec:
  parentRefs: [{name: edge, namespace: infra}]
  hostnames: [vault.test]
  rules: [{backendRefs: [{name: vault, port: 8200}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: ListenerSet
metadata: {name: set}
spec:
  parentRef: {name: edge, namespace: infra}
  listeners: [{name: tls, port: 443, protocol: HTTPS, hostname: set.test, tls: {certificateRefs: [{name: cert}]}}]
