namespace: shop
resources:
- app.yaml
- route.yaml
configMapGenerator:
- name: settings
  literals: [THEME=dark]
