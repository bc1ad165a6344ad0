# What the flag -knative needs beyond rbac.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: routekit-knative}
rules:
- apiGroups: [serving.knative.dev]
  resources: [routes, configurations, services]
  verbs: [list, watch]
- apiGroups: [serving.knative.dev]
  resources: [routes/status]
  verbs: [update]
- apiGroups: [gateway.networking.k8s.io]
  resources: [httproutes]
  verbs: [create, update, delete]
- apiGroups: [""]
  resources: [services]
  verbs: [update]
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: routekit-knative}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: routekit-knative}
subjects:
- {kind: ServiceAccount, name: routekit, namespace: routekit-system}
