# Stand-ins for two of Knative's CRDs. A Route's status lists its fields, so that
# the API server drops any other, as it does under the real CRD.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: routes.serving.knative.dev}
spec:
  group: serving.knative.dev
  scope: Namespaced
  names: {kind: Route, plural: routes}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              traffic: &traffic
                type: array
                items:
                  type: object
                  properties:
                    tag: {type: string}
                    revisionName: {type: string}
                    configurationName: {type: string}
                    latestRevision: {type: boolean}
                    percent: {type: integer}
                    url: {type: string}
          status:
            type: object
            properties:
              observedGeneration: {type: integer}
              url: {type: string}
              address: {type: object, properties: {url: {type: string}}}
              traffic: *traffic
              conditions:
                type: array
                items:
                  type: object
                  required: [type, status]
                  properties:
                    type: {type: string}
                    status: {type: string}
                    severity: {type: string}
                    reason: {type: string}
                    message: {type: string}
                    lastTransitionTime: {type: string}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: configurations.serving.knative.dev}
spec:
  group: serving.knative.dev
  scope: Namespaced
  names: {kind: Configuration, plural: configurations}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
