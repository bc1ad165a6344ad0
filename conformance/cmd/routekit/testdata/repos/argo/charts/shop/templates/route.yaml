{{- if .Values.route }}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: {{ .Release.Name }}
spec:
  hostnames: {{ toJson .Values.route.hostnames }}
{{- end }}
