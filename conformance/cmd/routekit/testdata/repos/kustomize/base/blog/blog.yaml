apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Service
  metadata: {name: posts}
  spec: {ports: [{port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: app}
  spec:
    parentRefs:
    - {name: edge, namespace: network, sectionName: https}
    hostnames: [blog.example.com]
    rules:
    - backendRefs: [{name: blog-posts, port: 80}]
