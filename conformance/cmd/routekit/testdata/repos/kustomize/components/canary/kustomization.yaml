apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- target: {kind: HTTPRoute, name: app, namespace: shop}
  patch: |-
    - op: add
      path: /spec/rules/0
      value:
        matches:
        - headers: [{name: X-Canary, value: "true"}]
        backendRefs:
        - name: api
          port: 9090
