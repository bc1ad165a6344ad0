# The kind, and the rights that a controller needs for it. The binding is for the
# service account of examples/controller/deploy.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ratelimitpolicies.example.com
  labels: {gateway.networking.k8s.io/policy: Inherited}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: RateLimitPolicy, plural: ratelimitpolicies, singular: ratelimitpolicy}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        description: A limit on the requests that each route under its targets takes.
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [targetRefs]
            properties:
              targetRefs:
                type: array
                minItems: 1
                maxItems: 16
                items:
                  type: object
                  required: [group, kind, name]
                  properties:
                    group: {type: string}
                    kind: {type: string}
                    namespace: {type: string}
                    name: {type: string}
                    sectionName: {type: string}
              requests: &requests {type: integer, minimum: 1}
              per: &per {type: string, description: "A length of time, such as 1m."}
              defaults: &limit
                type: object
                required: [requests, per]
                properties: {requests: *requests, per: *per}
              overrides: *limit
          status:
            description: Gateway API's PolicyStatus, which the controller writes.
            type: object
            x-kubernetes-preserve-unknown-fields: true
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: routekit-ratelimit}
rules:
- {apiGroups: [example.com], resources: [ratelimitpolicies], verbs: [list, watch]}
- {apiGroups: [example.com], resources: [ratelimitpolicies/status], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: routekit-ratelimit}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: routekit-ratelimit}
subjects:
- {kind: ServiceAccount, name: routekit, namespace: routekit-system}
