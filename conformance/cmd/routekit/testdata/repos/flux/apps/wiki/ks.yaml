apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: &app wiki
spec:
  path: ./apps/wiki/app
  sourceRef: {kind: GitRepository, name: flux-system}
  components:
  - ../../../components/route
  postBuild:
    substitute: {APP: *app, PORT: "3000"}
