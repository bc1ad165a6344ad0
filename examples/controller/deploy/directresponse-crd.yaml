# Leave this out if the cluster has kgateway's or Gloo's own DirectResponse CRD:
# the controller reads those as well.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: directresponses.gateway.kgateway.dev
spec:
  group: gateway.kgateway.dev
  scope: Namespaced
  names: {kind: DirectResponse, plural: directresponses, singular: directresponse}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - {name: Status, type: integer, jsonPath: .spec.status}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: A fixed answer, which an HTTPRoute names in an ExtensionRef filter.
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [status]
            properties:
              status:
                description: The HTTP status code.
                type: integer
                minimum: 200
                maximum: 599
              body:
                description: Sent as text/plain, unless a response header filter says otherwise.
                type: string
                maxLength: 4096
