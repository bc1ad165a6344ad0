# A method without a service, and regular expressions, which rank by the length of their pattern.
level: choice
feature: grpc
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: methods}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [rpc.example.com]
    rules:
    - {matches: [{method: {method: AVeryLongMethodName}}], backendRefs: [{name: method, port: 80}]}
    - {matches: [{method: {service: a.B}}], backendRefs: [{name: service, port: 80}]}
    - {matches: [{headers: [{name: a, value: "1"}]}], backendRefs: [{name: header, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: patterns}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [re.example.com]
    rules:
    - matches: [{method: {type: RegularExpression, service: 'shop\.v[0-9]\.Cart', method: "Get|List"}}]
      backendRefs: [{name: both, port: 80}]
    - {matches: [{method: {type: RegularExpression, method: "Watch.*"}}], backendRefs: [{name: method, port: 80}]}
    - matches: [{method: {service: a.B}, headers: [{name: x-id, type: RegularExpression, value: "[0-9]+"}]}]
      backendRefs: [{name: header, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: ranks}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [rank.example.com]
    rules:
    - {matches: [{method: {type: RegularExpression, service: ".*"}}], backendRefs: [{name: short, port: 80}]}
    - {matches: [{method: {service: shop.Cart}}], backendRefs: [{name: exact, port: 80}]}
    - matches: [{method: {type: RegularExpression, service: 'shop\.(Cart|Till)', method: Add}}]
      backendRefs: [{name: long, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: broken}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [broken.example.com]
    rules:
    - {matches: [{method: {type: RegularExpression, service: "("}}], backendRefs: [{name: broken, port: 80}]}
    - {backendRefs: [{name: rest, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: GRPCRoute
  metadata: {name: wild}
  spec:
    parentRefs: [{name: edge}]
    hostnames: ["*.example.com"]
    rules: [{matches: [{method: {service: fall.Through}}], backendRefs: [{name: wild, port: 80}]}]
- {apiVersion: v1, kind: Service, metadata: {name: method}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: service}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: header}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: both}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: short}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: exact}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: long}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: broken}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: rest}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: wild}, spec: {ports: [{port: 80}]}}
tests:
- name: a method without a service matches in every service
  request:
    url: "http://rpc.example.com/x.Y/AVeryLongMethodName"
    method: POST
    headers: {Content-Type: application/grpc}
  expect: {backend: "default/method:80"}
- name: a short service beats a long method
  request:
    url: "http://rpc.example.com/a.B/AVeryLongMethodName"
    method: POST
    headers: {Content-Type: application/grpc}
  expect: {backend: "default/service:80"}
- name: a method beats a header
  request:
    url: "http://rpc.example.com/x.Y/AVeryLongMethodName"
    method: POST
    headers: {Content-Type: application/grpc, a: "1"}
  expect: {backend: "default/method:80"}
- name: a method is not matched as a suffix
  request:
    url: "http://rpc.example.com/x.Y/NotAVeryLongMethodName"
    method: POST
    headers: {Content-Type: application/grpc}
  expect: {grpcStatus: 12}
- name: an exact host falls through to a wildcard
  request: {url: "http://rpc.example.com/fall.Through/Call", method: POST, headers: {Content-Type: application/grpc}}
  expect: {backend: "default/wild:80"}
- name: patterns match a service and a method
  request: {url: "http://re.example.com/shop.v1.Cart/List", method: POST, headers: {Content-Type: application/grpc}}
  expect: {backend: "default/both:80"}
- name: a pattern must match the whole service
  request:
    url: "http://re.example.com/shop.v1.CartAdmin/List"
    method: POST
    headers: {Content-Type: application/grpc}
  expect: {grpcStatus: 12}
- name: a pattern must match the whole method
  request: {url: "http://re.example.com/shop.v1.Cart/GetAll", method: POST, headers: {Content-Type: application/grpc}}
  expect: {grpcStatus: 12}
- name: a method pattern matches in every service
  request: {url: "http://re.example.com/x.Y/WatchAll", method: POST, headers: {Content-Type: application/grpc}}
  expect: {backend: "default/method:80"}
- name: a method pattern does not see the service
  request: {url: "http://re.example.com/Watch.Y/Get", method: POST, headers: {Content-Type: application/grpc}}
  expect: {grpcStatus: 12}
- name: a pattern matches a header
  request: {url: "http://re.example.com/a.B/C", method: POST, headers: {Content-Type: application/grpc, x-id: "42"}}
  expect: {backend: "default/header:80"}
- name: an exact service beats a shorter pattern
  request: {url: "http://rank.example.com/shop.Cart/List", method: POST, headers: {Content-Type: application/grpc}}
  expect: {backend: "default/exact:80"}
- name: a longer pattern beats an exact service
  request: {url: "http://rank.example.com/shop.Cart/Add", method: POST, headers: {Content-Type: application/grpc}}
  expect: {backend: "default/long:80"}
- name: a bad pattern drops its rule
  object: GRPCRoute/default/broken
  expect: {conditions: {Accepted: "True", PartiallyInvalid: True/UnsupportedValue}}
- name: the rule beside a bad pattern serves
  request: {url: "http://broken.example.com/a.B/C", method: POST, headers: {Content-Type: application/grpc}}
  expect: {backend: "default/rest:80"}
