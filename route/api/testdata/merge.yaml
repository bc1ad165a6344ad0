# Cases for MergeStatus, model-labelled. The controller is "us", and each object is in
# namespace shop at generation 2. A case without `want` needs no write.
conditions:
- &accepted {type: Accepted, status: "True", reason: Accepted, message: "", observedGeneration: 2}
- &resolved {type: ResolvedRefs, status: "True", reason: ResolvedRefs, message: "", observedGeneration: 2}
- &then {lastTransitionTime: "2025-01-01T00:00:00Z"}
- &now {lastTransitionTime: "2026-03-02T09:00:00Z"}
- &acceptedThen {<<: [*accepted, *then]}
- &acceptedNow {<<: [*accepted, *now]}
- &resolvedThen {<<: [*resolved, *then]}
- &foreign {<<: *then, type: example.net/Audited, status: "False", reason: Pending, message: soon, observedGeneration: 1}
parents:
- &edge {parentRef: {name: edge}, controllerName: us, conditions: [*accepted]}
- &edgeThen {<<: *edge, conditions: [*acceptedThen]}
- &edgeNow {<<: *edge, conditions: [*acceptedNow]}
- &theirs {parentRef: {name: edge}, controllerName: them, conditions: [{<<: *resolvedThen, observedGeneration: 1}]}

tests:
- name: a first status
  kind: HTTPRoute
  computed: {parents: [*edge]}
  want: {parents: [*edgeNow]}
- name: the same status again
  kind: GRPCRoute
  stored: {parents: [*edgeThen]}
  computed: {parents: [*edge]}
- name: another controller's entry for the same parent stays
  kind: TLSRoute
  stored: {parents: [*theirs]}
  computed: {parents: [*edge]}
  want: {parents: [*theirs, *edgeNow]}
- name: our stale entry goes
  kind: TCPRoute
  stored: {parents: [{<<: *edgeThen, parentRef: {name: old}}, *theirs, *edgeThen]}
  computed: {parents: [*edge]}
  want: {parents: [*theirs, *edgeThen]}
- name: no status withdraws us and leaves a list
  kind: UDPRoute
  stored: {parents: [*edgeThen]}
  want: {parents: []}
- name: a route that was never ours is not written
  kind: HTTPRoute
  stored: {parents: [*theirs]}
- name: nor is one without a status
  kind: HTTPRoute
  computed: {parents: []}
- name: order is no reason to write
  kind: HTTPRoute
  stored: {parents: [{<<: *edgeThen, parentRef: {name: b}}, *theirs, {<<: *edge, conditions: [*resolvedThen, *acceptedThen]}]}
  computed: {parents: [{<<: *edge, conditions: [*accepted, *resolved]}, {<<: *edge, parentRef: {name: b}}]}
- name: nor are the defaults that the API server fills in
  kind: HTTPRoute
  stored: {parents: [{<<: *edgeThen, parentRef: {group: gateway.networking.k8s.io, kind: Gateway, name: edge}}]}
  computed: {parents: [*edge]}
- name: sections, ports, kinds and namespaces tell parents apart
  kind: HTTPRoute
  stored: {parents: [*edgeThen]}
  computed:
    parents:
    - {<<: *edge, parentRef: {name: edge, sectionName: http}}
    - {<<: *edge, parentRef: {name: edge, port: 80}}
    - {<<: *edge, parentRef: {name: edge, kind: ListenerSet}}
    - {<<: *edge, parentRef: {name: edge, namespace: infra}}
  want:
    parents:
    - {<<: *edgeNow, parentRef: {name: edge, sectionName: http}}
    - {<<: *edgeNow, parentRef: {name: edge, port: 80}}
    - {<<: *edgeNow, parentRef: {name: edge, kind: ListenerSet}}
    - {<<: *edgeNow, parentRef: {name: edge, namespace: infra}}
- name: one parent spelled two ways has two entries
  kind: HTTPRoute
  stored: {parents: [*edgeThen]}
  computed: {parents: [*edge, {<<: *edge, parentRef: {name: edge, namespace: shop}}]}
  want: {parents: [*edgeThen, {<<: *edgeNow, parentRef: {name: edge, namespace: shop}}]}
- name: a foreign condition in our entry stays and our stale one goes
  kind: HTTPRoute
  stored: {parents: [{<<: *edge, conditions: [*foreign, {<<: *acceptedThen, type: PartiallyInvalid}, *acceptedThen]}]}
  computed: {parents: [*edge]}
  want: {parents: [{<<: *edge, conditions: [*foreign, *acceptedThen]}]}
- name: a status for an earlier generation changes nothing
  kind: HTTPRoute
  stored: {parents: [*edgeThen]}
  computed: {parents: [{<<: *edge, conditions: [{<<: *accepted, status: "False", observedGeneration: 1}]}]}
- name: a generation that a restored backup brought is replaced
  kind: HTTPRoute
  stored: {parents: [{<<: *edge, conditions: [{<<: *acceptedThen, observedGeneration: 9}]}]}
  computed: {parents: [*edge]}
  want: {parents: [*edgeThen]}

- name: a new reason, message or generation is no transition
  kind: GatewayClass
  stored: {conditions: [{<<: *acceptedThen, reason: Old, message: old, observedGeneration: 1}]}
  computed: {conditions: [*accepted]}
  want: {conditions: [*acceptedThen]}
- name: a new status is a transition
  kind: GatewayClass
  stored: {conditions: [{<<: *acceptedThen, status: "False"}, *resolvedThen]}
  computed: {conditions: [*accepted, *resolved]}
  want: {conditions: [*acceptedNow, *resolvedThen]}
- name: the CRD's default time is replaced
  kind: GatewayClass
  stored: {conditions: [{<<: *accepted, lastTransitionTime: "1970-01-01T00:00:00Z"}]}
  computed: {conditions: [*accepted]}
  want: {conditions: [*acceptedNow]}
- name: a condition of the caller's own type is updated in place
  kind: GatewayClass
  stored: {conditions: [*foreign]}
  computed: {conditions: [{<<: *accepted, type: example.net/Audited}]}
  want: {conditions: [{<<: *acceptedNow, type: example.net/Audited}]}
- name: new features
  kind: GatewayClass
  stored: {supportedFeatures: [{name: Gateway}]}
  computed: {supportedFeatures: [{name: Gateway}, {name: HTTPRoute}]}
  want: {supportedFeatures: [{name: Gateway}, {name: HTTPRoute}]}

- name: another controller's Gateway is left alone
  kind: Gateway
  stored: {addresses: [{value: 192.0.2.1}], conditions: [*acceptedThen]}
- name: a Gateway's defaults and empty lists are no reason to write
  kind: Gateway
  stored:
    addresses: [{type: IPAddress, value: 192.0.2.1}]
    listeners:
    - {name: http, supportedKinds: [{group: gateway.networking.k8s.io, kind: HTTPRoute}], conditions: [*acceptedThen]}
    - {name: odd, supportedKinds: []}
  computed:
    addresses: [{value: 192.0.2.1}]
    listeners: [{name: http, supportedKinds: [{kind: HTTPRoute}], conditions: [*accepted]}, {name: odd}]
- name: a new address
  kind: Gateway
  stored: {addresses: [{value: 192.0.2.1}], conditions: [*foreign]}
  computed: {addresses: [{value: 192.0.2.2}]}
  want: {addresses: [{value: 192.0.2.2}], conditions: [*foreign]}
- name: a new count of ListenerSets
  kind: Gateway
  stored: {attachedListenerSets: 1}
  computed: {attachedListenerSets: 0}
  want: {attachedListenerSets: 0}
- name: a new count of routes
  kind: Gateway
  stored: {listeners: [{name: http, attachedRoutes: 1, conditions: [*foreign, *acceptedThen]}]}
  computed: {listeners: [{name: http, attachedRoutes: 2, conditions: [*accepted]}]}
  want: {listeners: [{name: http, attachedRoutes: 2, conditions: [*foreign, *acceptedThen]}]}
- name: new supported kinds
  kind: ListenerSet
  stored: {listeners: [{name: web, supportedKinds: [{kind: HTTPRoute}]}]}
  computed: {listeners: [{name: web, supportedKinds: [{kind: GRPCRoute}]}]}
  want: {listeners: [{name: web, supportedKinds: [{kind: GRPCRoute}], attachedRoutes: 0, conditions: []}]}
- name: a renamed listener starts afresh
  kind: ListenerSet
  stored: {conditions: [*acceptedThen], listeners: [{name: old, conditions: [*acceptedThen]}]}
  computed: {conditions: [*accepted], listeners: [{name: new, conditions: [*accepted]}]}
  want: {conditions: [*acceptedThen], listeners: [{name: new, attachedRoutes: 0, conditions: [*acceptedNow]}]}

- name: a policy's ancestors merge like parents
  kind: BackendTLSPolicy
  stored:
    ancestors:
    - {ancestorRef: {name: old}, controllerName: us, conditions: [*acceptedThen]}
    - &theirAncestor {ancestorRef: {name: edge}, controllerName: them, conditions: [*acceptedThen]}
  computed: {ancestors: [{ancestorRef: {name: edge}, conditions: [*accepted]}]}
  want: {ancestors: [*theirAncestor, {ancestorRef: {name: edge}, controllerName: us, conditions: [*acceptedNow]}]}
- name: no status withdraws us from a policy
  kind: XBackendTrafficPolicy
  stored: {ancestors: [{<<: *theirAncestor, controllerName: us}]}
  want: {ancestors: []}

- name: Knative's conditions carry no generation
  kind: Route
  computed: {observedGeneration: 2, conditions: [{<<: *accepted, type: Ready}]}
  want: {observedGeneration: 2, conditions: [{<<: *now, type: Ready, status: "True", reason: Accepted, message: ""}]}
- name: a new Knative URL
  kind: Route
  stored: {url: "http://a.example.com"}
  computed: {url: "http://b.example.com"}
  want: {url: "http://b.example.com"}
- name: new Knative percents
  kind: Route
  stored: {traffic: [{revisionName: v1, percent: 0}]}
  computed: {traffic: [{revisionName: v1, percent: 100}]}
  want: {traffic: [{revisionName: v1, percent: 100}]}
- name: a Knative status for an earlier generation changes nothing
  kind: Route
  computed: {observedGeneration: 1, url: "http://a.example.com"}
