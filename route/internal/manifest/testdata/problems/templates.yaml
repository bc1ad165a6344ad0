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
---
apiVersion: v1
kind: Service
metadata:
  name: ${NAME}
  namespace: "{{ .Release.Namespace }}"
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: settings
  annotations:
    external-dns.kubernetes.io/target: ${BALANCER}
    example.com/summary: "{{ .Labels.name }} is down"
spec:
  rules:
  - matches:
    - path: {type: RegularExpression, value: "/${STAGE}/.*"}
      headers: [{name: a, value: <no value>}, {name: price, value: $5}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: without-braces}
spec:
  parentRefs: [{name: $GATEWAY}, {name: $(GATEWAY)}]
---
kind: HTTPRoute
{% if enabled %}
---
{{/* a comment
of Helm's */}}
kind: HTTPRoute
