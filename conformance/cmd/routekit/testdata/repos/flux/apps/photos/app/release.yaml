apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: search}
spec:
  values:
    route:
      app:
        hostnames: ["{{ .Release.Name }}.${DOMAIN}"]
        parentRefs: [{name: edge, namespace: network}]
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: alerts}
spec:
  values:
    config: {route: {receiver: mail}}
    ingress: {enabled: false, hosts: [alerts.example.com]}
