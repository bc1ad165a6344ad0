apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: inner}
spec: {gatewayClassName: example, listeners: [{name: ssh, port: 22, protocol: TCP}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: ssh}
spec:
  parentRefs: [{name: inner}]
  rules:
  - matches: [{sourceAddresses: [{type: NamedAddress, value: office}], destinationAddresses: [{value: "2001:db8::1"}]}]
    backendRefs: [{name: bastion, port: 22}]
---
apiVersion: v1
kind: Service
metadata: {name: bastion}
spec: {type: ExternalName, externalName: bastion.example.com}
