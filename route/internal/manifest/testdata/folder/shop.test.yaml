objects:
- {apiVersion: v1, kind: Namespace, metadata: {name: inline}}
tests: []
