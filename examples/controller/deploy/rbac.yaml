apiVersion: v1
kind: Namespace
metadata:
  name: routekit-system
  labels:
    pod-security.kubernetes.io/enforce: privileged # for the host's network
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: routekit, namespace: routekit-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: routekit}
rules:
- apiGroups: [""]
  resources: [namespaces, secrets, configmaps]
  verbs: [list, watch]
# Each Gateway gets a Service.
- apiGroups: [""]
  resources: [services]
  verbs: [list, watch, create, patch, delete]
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  verbs: [list, watch, create, patch, delete]
- apiGroups: [gateway.networking.k8s.io]
  resources:
  - gatewayclasses
  - gateways
  - listenersets
  - httproutes
  - grpcroutes
  - tlsroutes
  - tcproutes
  - udproutes
  - backendtlspolicies
  - referencegrants
  verbs: [list, watch]
- apiGroups: [gateway.networking.k8s.io]
  resources:
  - gatewayclasses/status
  - gateways/status
  - listenersets/status
  - httproutes/status
  - grpcroutes/status
  - tlsroutes/status
  - tcproutes/status
  - udproutes/status
  - backendtlspolicies/status
  verbs: [update]
- apiGroups: [gateway.networking.x-k8s.io]
  resources: [xbackends, xbackendtrafficpolicies, xtelemetrypolicies]
  verbs: [list, watch]
- apiGroups: [gateway.networking.x-k8s.io]
  resources: [xbackends/status, xbackendtrafficpolicies/status, xtelemetrypolicies/status]
  verbs: [update, patch]
- apiGroups: [certificates.k8s.io]
  resources: [clustertrustbundles]
  verbs: [list, watch]
- apiGroups: [routekit.routekit.github.io]
  resources: [httprulecarriers, grpcrulecarriers, querycarriers, addresscarriers]
  verbs: [list, watch]
- apiGroups: [gateway.kgateway.dev, gateway.gloo.solo.io]
  resources: [directresponses]
  verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: routekit}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: routekit}
subjects:
- {kind: ServiceAccount, name: routekit, namespace: routekit-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: routekit-election, namespace: routekit-system}
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, create, update]
# With the flag -ready, each replica has a Lease of its own.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [list, watch, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: routekit-election, namespace: routekit-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: routekit-election}
subjects:
- {kind: ServiceAccount, name: routekit, namespace: routekit-system}
