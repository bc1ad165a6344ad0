# The carriers hold the proposed fields, which Gateway API's own CRDs would drop.
# "routekit pack" writes them, and docs/proposals.md describes them.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: httprulecarriers.routekit.routekit.github.io
spec:
  group: routekit.routekit.github.io
  scope: Namespaced
  names: {kind: HTTPRuleCarrier, plural: httprulecarriers, singular: httprulecarrier, categories: [carriers]}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: The matches of an HTTPRoute's rule, which names this object in an ExtensionRef filter.
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [matches]
            properties:
              matches:
                description: The rule takes a request that meets any of these. It has a stand-in for each, in the same order.
                type: array
                minItems: 1
                maxItems: 64
                items:
                  type: object
                  properties:
                    path:
                      type: object
                      default: {type: PathPrefix, value: /}
                      properties:
                        type: {type: string, enum: [Exact, PathPrefix, RegularExpression], default: PathPrefix}
                        value: {type: string, maxLength: 1024, default: /}
                      x-kubernetes-validations:
                      - message: a path starts with "/", and is escaped as in a URL
                        rule: |-
                          self.type == 'RegularExpression' || self.value.matches("^/([-A-Za-z0-9/._~!$&'()*+,;=:@]|%[0-9A-Fa-f]{2})*$")
                      - message: a path has no empty, "." or ".." segment, and no escaped slash
                        rule: |-
                          self.type == 'RegularExpression' || !self.value.matches('//|/[.][.]?(/|$)|%2[Ff]')
                    method: {type: string, enum: [GET, HEAD, POST, PUT, DELETE, CONNECT, OPTIONS, TRACE, PATCH]}
                    headers:
                      type: array
                      maxItems: 16
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      items:
                        type: object
                        required: [name]
                        properties:
                          type: &comparison {type: string, enum: [Exact, RegularExpression, List], default: Exact}
                          name: &token {type: string, minLength: 1, maxLength: 256, pattern: "^[-A-Za-z0-9!#$%&'*+.^_`|~]+$"}
                          value: &headerValue {type: string, minLength: 1, maxLength: 4096, pattern: '^[!-~]+([\t ][!-~]+)*$'}
                          values: {type: array, minItems: 1, maxItems: 16, items: *headerValue}
                        x-kubernetes-validations: &valueSuitsType
                        - message: the type List takes values, and any other type takes value
                          rule: has(self.values) == (self.type == 'List') && has(self.value) != has(self.values)
                    queryParams:
                      type: array
                      maxItems: 16
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      items:
                        type: object
                        required: [name]
                        properties:
                          type: *comparison
                          name: *token
                          value: &parameterValue {type: string, minLength: 1, maxLength: 1024}
                          values: {type: array, minItems: 1, maxItems: 16, items: *parameterValue}
                        x-kubernetes-validations: *valueSuitsType
                    cookies:
                      description: Of entries with one name, only the first counts.
                      type: array
                      maxItems: 16
                      items:
                        type: object
                        required: [name]
                        properties:
                          type: *comparison
                          name: *token
                          value: &cookieValue {type: string, minLength: 1, maxLength: 4096}
                          values: {type: array, minItems: 1, maxItems: 16, items: *cookieValue}
                        x-kubernetes-validations: *valueSuitsType
                    scheme: {type: string, enum: [http, https]}
                    extension:
                      description: A condition in a language that the controller plugs in, such as CEL.
                      type: object
                      required: [type, value]
                      properties:
                        type: {type: string, minLength: 1, maxLength: 253}
                        value: {type: string}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: grpcrulecarriers.routekit.routekit.github.io
spec:
  group: routekit.routekit.github.io
  scope: Namespaced
  names: {kind: GRPCRuleCarrier, plural: grpcrulecarriers, singular: grpcrulecarrier, categories: [carriers]}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: The matches, retries and timeouts of a GRPCRoute's rule, which names this object in an ExtensionRef filter.
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            properties:
              matches:
                description: The rule has a stand-in for each of these, in the same order. Without any, it keeps its own matches.
                type: array
                maxItems: 64
                items:
                  type: object
                  properties:
                    method:
                      type: object
                      properties:
                        type: {type: string, enum: [Exact, RegularExpression], default: Exact}
                        service: {type: string, maxLength: 1024}
                        method: {type: string, maxLength: 1024}
                      x-kubernetes-validations:
                      - message: it needs a service, a method, or both
                        rule: has(self.service) || has(self.method)
                      - message: service must be the name of a gRPC service, such as shop.v1.Cart
                        rule: |-
                          self.type != 'Exact' || !has(self.service) || self.service.matches(r'^(?i)\.?[a-z_]\w*(\.[a-z_]\w*)*$')
                      - message: method must be the name of a gRPC method, such as AddItem
                        rule: |-
                          self.type != 'Exact' || !has(self.method) || self.method.matches(r'^[A-Za-z_]\w*$')
                    headers:
                      type: array
                      maxItems: 16
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      items:
                        type: object
                        required: [name]
                        properties:
                          type: {type: string, enum: [Exact, RegularExpression, List], default: Exact}
                          name: {type: string, minLength: 1, maxLength: 256, pattern: "^[-A-Za-z0-9!#$%&'*+.^_`|~]+$"}
                          value: &value {type: string, minLength: 1, maxLength: 4096}
                          values: {type: array, minItems: 1, maxItems: 16, items: *value}
                        x-kubernetes-validations:
                        - message: the type List takes values, and any other type takes value
                          rule: has(self.values) == (self.type == 'List') && has(self.value) != has(self.values)
              retry:
                type: object
                properties:
                  reasons:
                    description: The statuses to retry. Without any, UNAVAILABLE is retried.
                    type: array
                    items:
                      type: string
                      enum: [
                        CANCELLED, DEADLINE_EXCEEDED, INTERNAL, RESOURCE_EXHAUSTED, UNAVAILABLE,
                        cancelled, deadline-exceeded, internal, resource-exhausted, unavailable]
                  attempts: {description: The most retries after the first attempt. It is 1 if left out., type: integer, minimum: 0}
                  backoff: &duration {type: string, pattern: '^([0-9]{1,5}(h|m|s|ms)){1,4}$'}
              timeouts:
                type: object
                properties:
                  maxStreamDuration: *duration
                  strictEnforcement:
                    description: Allow takes the shorter of this limit and the client's. Deny takes the client's if there is one.
                    type: string
                    enum: [Allow, Deny]
                    default: Allow
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: querycarriers.routekit.routekit.github.io
spec:
  group: routekit.routekit.github.io
  scope: Namespaced
  names: {kind: QueryCarrier, plural: querycarriers, singular: querycarrier, categories: [carriers]}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: A filter that edits the query of a request. An HTTPRoute names it in an ExtensionRef filter.
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            properties:
              set:
                description: Replaces a parameter, and does nothing when it is absent.
                type: array
                maxItems: 16
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items: &parameter
                  type: object
                  required: [name, value]
                  properties:
                    name: &name {type: string, minLength: 1, maxLength: 256}
                    value: {type: string, maxLength: 1024}
              add:
                description: Appends a parameter.
                type: array
                maxItems: 16
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items: *parameter
              remove:
                description: Drops every occurrence of a parameter.
                type: array
                maxItems: 16
                x-kubernetes-list-type: set
                items: *name
            x-kubernetes-validations:
            - message: a name may not be in both set and add
              rule: "!has(self.set) || !has(self.add) || self.set.all(s, self.add.all(a, s.name != a.name))"
            - message: a name may not be in both set and remove
              rule: "!has(self.set) || !has(self.remove) || self.set.all(s, !(s.name in self.remove))"
            - message: a name may not be in both add and remove
              rule: "!has(self.add) || !has(self.remove) || self.add.all(a, !(a.name in self.remove))"
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: addresscarriers.routekit.routekit.github.io
spec:
  group: routekit.routekit.github.io
  scope: Namespaced
  names: {kind: AddressCarrier, plural: addresscarriers, singular: addresscarrier, categories: [carriers]}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: The rules of a TCPRoute or UDPRoute, whose one rule names this object as its last backend.
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [rules]
            properties:
              rules:
                type: array
                minItems: 1
                maxItems: 16
                x-kubernetes-validations:
                - message: the names of the rules must differ
                  rule: self.all(a, !has(a.name) || self.filter(b, has(b.name) && a.name == b.name).size() == 1)
                items:
                  type: object
                  required: [backendRefs]
                  properties:
                    name: {type: string, minLength: 1, maxLength: 253, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'}
                    matches:
                      description: The rule takes a connection that meets any of these, or every connection if there are none.
                      type: array
                      maxItems: 64
                      items:
                        type: object
                        properties:
                          sourceAddresses: &addresses
                            description: An empty list holds for every address.
                            type: array
                            items:
                              type: object
                              required: [value]
                              properties:
                                type: {type: string, enum: [IPAddress, NamedAddress], default: IPAddress}
                                value: {type: string, minLength: 1, maxLength: 253}
                          destinationAddresses: *addresses
                    backendRefs:
                      description: These count as the route's, so a ReferenceGrant must name the route's kind.
                      type: array
                      minItems: 1
                      maxItems: 16
                      items:
                        type: object
                        required: [name]
                        properties:
                          group: {type: string, maxLength: 253, default: "", pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)?$'}
                          kind: {type: string, minLength: 1, maxLength: 63, default: Service, pattern: '^[A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?$'}
                          namespace: {type: string, minLength: 1, maxLength: 63, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'}
                          name: {type: string, minLength: 1, maxLength: 253}
                          port: {type: integer, minimum: 1, maximum: 65535}
                          weight: {type: integer, minimum: 0, maximum: 1000000, default: 1}
                        x-kubernetes-validations:
                        - message: a Service needs a port
                          rule: self.group != '' || self.kind != 'Service' || has(self.port)
