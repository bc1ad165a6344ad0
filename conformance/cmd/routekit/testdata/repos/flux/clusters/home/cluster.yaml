apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  path: ./apps
  sourceRef: {kind: GitRepository, name: flux-system}
  patches:
  - target: {group: kustomize.toolkit.fluxcd.io, kind: Kustomization}
    patch: |-
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: any}
      spec:
        postBuild:
          substituteFrom:
          - {kind: ConfigMap, name: cluster-settings}
          - {kind: Secret, name: cluster-secrets}
          - {kind: ConfigMap, name: local-settings, optional: true}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: network, namespace: flux-system}
spec:
  path: ./infrastructure/network
  sourceRef: {kind: GitRepository, name: home}
  targetNamespace: network
  postBuild:
    substituteFrom: [{kind: ConfigMap, name: cluster-settings}]
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: settings, namespace: flux-system}
spec:
  path: ./infrastructure/settings
  sourceRef: {kind: GitRepository, name: flux-system}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: tenant, namespace: flux-system}
spec:
  path: ./infrastructure/network
  sourceRef: {kind: GitRepository, name: tenant}
