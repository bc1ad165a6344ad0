apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: c
  defaultScope: All
  listeners:
  - {name: wild, port: 80, protocol: HTTP, hostname: "*.example.com"}
  - {name: dns, port: 53, protocol: UDP}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{name: main, port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: tcp-only}
spec: {ports: [{port: 53, protocol: TCP}]}
---
apiVersion: gateway.kgateway.dev/v1alpha1
kind: DirectResponse
metadata: {name: gone}
spec: {status: 410}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: parents}
spec:
  parentRefs:
  - {name: edge, sectionName: wild}
  - {name: edge, sectionName: dns}
  - {name: edge, sectionName: nope}
  - {name: gone}
  - {group: "", kind: Service, name: web}
  hostnames: ["*.com", shop.example.com, example.org]
  rules: [{backendRefs: [{name: web, port: 80}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: rules, annotations: {ingress.kubernetes.io/force-ssl-redirect: "yes"}}
spec:
  useDefaultGateways: All
  rules:
  - backendRefs:
    - {name: web, port: 81}
    - {name: web, namespace: team, port: 80}
    - {group: gateway.networking.x-k8s.io, kind: XBackend, name: far, port: 80}
  - matches:
    - path: {value: /fine}
    - path: {type: RegularExpression, value: "/(a"}
  - filters: [{type: URLRewrite, urlRewrite: {hostname: a.test}}]
    backendRefs:
    - {name: web, port: 80, filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]}
  - backendRefs:
    - name: web
      port: 80
      filters: [{type: ExtensionRef, extensionRef: {group: gateway.kgateway.dev, kind: DirectResponse, name: gone}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: parentless}
spec: {hostnames: [a.example.com]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: UDPRoute
metadata: {name: dns}
spec:
  parentRefs: [{name: edge}]
  rules:
  - matches: [{sourceAddresses: [{value: 192.0.2.0/24}]}]
    backendRefs: [{name: tcp-only, port: 53}, {name: web, port: 80}]
  - matches: [{sourceAddresses: [{value: 192.0.2.0/33}]}]
    backendRefs: [{name: web, port: 80}]
---
apiVersion: gateway.networking.x-k8s.io/v1alpha1
kind: XMesh
metadata: {name: mesh}
spec: {controllerName: example.com/mesh}
