version: 1
clusters:
  staging: {kustomize: [overlays/staging]}
  prod: {kustomize: [overlays/prod]}
