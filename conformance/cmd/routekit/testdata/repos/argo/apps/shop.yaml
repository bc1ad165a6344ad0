apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: shop, namespace: argocd}
spec:
  generators: [{list: {elements: [{region: eu}, {region: us}]}}]
  template:
    metadata: {name: "shop-{{region}}"}
    spec:
      source: {repoURL: "https://git.example.com/ops/deploy.git", path: "rendered/{{region}}"}
