apiVersion: v1
kind: ConfigMap
metadata: {name: cluster-settings, namespace: flux-system}
data:
  DOMAIN: example.com
  PORT: "81"
