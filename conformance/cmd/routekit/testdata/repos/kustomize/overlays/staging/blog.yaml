apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: blog-app, namespace: blog}
spec:
  hostnames:
  - blog-staging.example.com
  rules:
  - matches:
    - path: {value: /drafts}
    backendRefs: [{name: blog-posts, port: 80}]
