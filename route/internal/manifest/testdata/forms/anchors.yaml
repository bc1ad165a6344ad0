apiVersion: v1
kind: List
shared:
  port: &port {port: 8080}
  web: &web {<<: *port, name: web, weight: 1}
  other: &other {name: other, port: 1}
items:
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: shop, annotations: {note: café / 🛒}}
  spec:
    parentRefs: [{name: edge}]
    rules:
    - matches: [{path: {value: /cart}, headers: [{name: since, value: "2024-01-31"}]}]
      filters: [{type: CORS, cors: {allowCredentials: true}}]
      backendRefs: [*web]
    - backendRefs: [{<<: [*web, *other], weight: 1000}]
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec: {ports: [*port]}
