# A cluster ignores the status of a manifest, so a fault there is no error.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: status}
spec:
  {}
status: {parents: [{conditions: [{observedGeneration: one}], unknown: a}]}
