# Text that a CI runner would take for commands, were it printed as it is.
apiVersion: vendor.test/v1
kind: "::error::Policy"
metadata: {name: "##[error]name"}
spec:
  targetRef: {kind: HTTPRoute, name: "##vso[task.complete]"}
