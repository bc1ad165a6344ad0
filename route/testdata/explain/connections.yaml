# explain tcp://192.0.2.7:5432
# explain tcp://198.51.100.1:5432
# explain udp://192.0.2.7:5432
# explain tls://db.test:443
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec: {gatewayClassName: c, listeners: [{name: db, port: 5432, protocol: TCP}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: TCPRoute
metadata: {name: db}
spec:
  parentRefs: [{name: edge}]
  rules:
  - matches: [{sourceAddresses: [{value: 192.0.2.0/24}]}]
    backendRefs: [{name: office, port: 80}]
  - matches: [{sourceAddresses: [{value: 203.0.113.1}, {value: 192.0.2.7}]}]
    backendRefs: [{name: admin, port: 80}]
