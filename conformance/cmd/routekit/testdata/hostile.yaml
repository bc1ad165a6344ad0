apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: hostile
  annotations:
    external-dns.kubernetes.io/target: "192.0.2.1, \e[2J"
    external-dns.kubernetes.io/aws-weight: "\e[2J\x9b\u202e"
spec:
  parentRefs: [{name: edge}]
  hostnames: [a.test]
  rules:
  - matches: [{queryParams: [{name: q, value: "\e[2J\"]; x [label=\"\\N&lt;"}]}]
    backendRefs: [{name: "web\e[2J\"\\", port: 80}]
  - matches: [{path: {type: RegularExpression, value: "/\e[2J"}}]
  - matches: [{path: {value: /body}}]
    filters: [{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: body}}]
---
apiVersion: gateway.kgateway.dev/v1alpha1
kind: DirectResponse
metadata: {name: body}
spec: {status: 200, body: "\e[2J\x9b\r\n"}
