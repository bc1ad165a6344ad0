resources:
- ../../base
patches:
- path: shop.json
  target: {kind: HTTPRoute, name: app, namespace: shop}
