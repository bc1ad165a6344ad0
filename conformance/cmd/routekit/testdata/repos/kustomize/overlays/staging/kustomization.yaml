resources:
- ../../base
components:
- ../../components/canary
patches:
- path: blog.yaml
