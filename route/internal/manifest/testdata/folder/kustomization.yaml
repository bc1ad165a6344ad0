kind: Kustomization
resources: [service.json]
