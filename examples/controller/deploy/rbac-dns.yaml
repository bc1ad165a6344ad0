# What the flag -dns needs beyond rbac.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: routekit-dns}
rules:
- apiGroups: [externaldns.k8s.io]
  resources: [dnsendpoints]
  verbs: [list, watch, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: routekit-dns}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: routekit-dns}
subjects:
- {kind: ServiceAccount, name: routekit, namespace: routekit-system}
