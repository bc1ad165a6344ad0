namespace: docs
resources:
- service.yaml
configMapGenerator:
- name: script
  files: [run=start.sh]
