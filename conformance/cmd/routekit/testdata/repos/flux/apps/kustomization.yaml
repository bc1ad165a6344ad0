namespace: flux-system
resources:
- wiki/ks.yaml
- photos/ks.yaml
