# Files that were meant to be rendered first.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: {{ .Release.Name }}
spec:
  hostnames: ["{{ .Values.host }}"]
---
{{- if .Values.enabled }}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: guarded}
spec:
  hostnames: [a]
{{- end }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: piped}
spec:
  hostnames:
  - {{ .Values.host | quote }}.example.com
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: variables}
spec:
  hostnames:
  - ${HOST}
  rules:
  - backendRefs:
    - name: ${SERVICE}
      port: ${PORT}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: flow}
spec:
  parentRefs: [{name: ${GATEWAY}}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: free-text}
spec:
  rules:
  - matches: [{headers: [{name: a, value: "${TOKEN}"}]}]
