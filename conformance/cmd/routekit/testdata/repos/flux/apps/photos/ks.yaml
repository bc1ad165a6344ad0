apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: photos
spec:
  path: ./apps/photos/app
  sourceRef: {kind: GitRepository, name: flux-system}
  targetNamespace: media
  patches:
  - target: {kind: HTTPRoute}
    patch: |
      - op: add
        path: /spec/rules/-
        value:
          matches: [{path: {value: /upload}}]
          backendRefs: [{name: photos, port: 2283}]
