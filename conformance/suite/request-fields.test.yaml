# How the host, headers and query are read.
level: choice
feature: request-form
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: fields}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [app.example.com, "*.example.org"]
    rules:
    - {matches: [{path: {type: PathPrefix, value: /host}}], backendRefs: [{name: web, port: 80}]}
    - matches: [{path: {type: PathPrefix, value: /joined}, headers: [{name: x-env, value: "a,b"}]}]
      backendRefs: [{name: joined, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /single}, headers: [{name: x-env, value: a}]}]
      backendRefs: [{name: single, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /authority}, headers: [{name: Host, value: app.example.com}]}]
      backendRefs: [{name: authority, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /q}, queryParams: [{name: v, value: "1"}]}]
      backendRefs: [{name: one, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /q}, queryParams: [{name: v, value: a b}]}]
      backendRefs: [{name: space, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /q}, queryParams: [{name: v, value: "a+b"}]}]
      backendRefs: [{name: plus, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /q}, queryParams: [{name: v, value: "x=y&z"}]}]
      backendRefs: [{name: marks, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /q}, queryParams: [{name: v, value: "1;w=2"}]}]
      backendRefs: [{name: semicolon, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: hostless}
  spec:
    parentRefs: [{name: edge}]
    rules: [{matches: [{path: {type: PathPrefix, value: /any}}], backendRefs: [{name: any, port: 80}]}]
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: joined}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: single}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: authority}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: one}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: space}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: plus}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: marks}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: semicolon}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: any}, spec: {ports: [{port: 80}]}}
tests:
- name: a host matches in any letter case
  request: {url: "http://APP.Example.COM/host"}
  expect: {backend: "default/web:80"}
- name: a wildcard matches in any letter case
  request: {url: "http://A.EXAMPLE.ORG/host"}
  expect: {backend: "default/web:80"}
- name: one trailing dot is ignored
  request: {url: "http://app.example.com./host"}
  expect: {backend: "default/web:80"}
- name: a trailing dot is ignored before a port
  request: {url: "http://app.example.com.:80/host"}
  expect: {backend: "default/web:80"}
- name: two trailing dots are not ignored
  request: {url: "http://app.example.com../host"}
  expect: {status: 404}
- name: a wildcard needs a label, not just a dot
  request: {url: "http://.example.org/host"}
  expect: {status: 404}
- name: the host is forwarded as it was sent
  request: {url: "http://APP.Example.com.:80/host"}
  expect: {forwarded: {host: "APP.Example.com.:80"}}
- name: an IPv6 host reaches a route without hostnames
  request: {url: "http://[2001:db8::1]:80/any"}
  expect: {backend: "default/any:80", forwarded: {host: "[2001:db8::1]:80"}}
- name: X-Forwarded-Host picks no route
  request: {url: "http://example.net/host", headers: {X-Forwarded-Host: app.example.com}}
  expect: {status: 404}
- name: a header match on Host sees the request's host
  request: {url: "http://app.example.com/authority"}
  expect: {backend: "default/authority:80"}
- name: a header match on Host fails for another host
  request: {url: "http://a.example.org/authority"}
  expect: {status: 404}
- name: repeated lines are joined by a comma
  request: {url: "http://app.example.com/joined", headers: {x-env: [a, b]}}
  expect: {backend: "default/joined:80"}
- name: one line equals the same lines joined
  request: {url: "http://app.example.com/joined", headers: {x-env: "a,b"}}
  expect: {backend: "default/joined:80"}
- name: repeated lines keep their order
  request: {url: "http://app.example.com/joined", headers: {x-env: [b, a]}}
  expect: {status: 404}
- name: equal lines are joined too
  request: {url: "http://app.example.com/single", headers: {x-env: [a, a]}}
  expect: {status: 404}
- name: a list in one line is not split
  request: {url: "http://app.example.com/single", headers: {x-env: "a,b"}}
  expect: {status: 404}
- name: the first occurrence of a parameter matches
  request: {url: "http://app.example.com/q?v=1&v=2"}
  expect: {backend: "default/one:80"}
- name: a later occurrence of a parameter does not match
  request: {url: "http://app.example.com/q?v=2&v=1"}
  expect: {status: 404}
- name: an empty first occurrence still counts
  request: {url: "http://app.example.com/q?v&v=1"}
  expect: {status: 404}
- name: a parameter's value is decoded
  request: {url: "http://app.example.com/q?v=%31"}
  expect: {backend: "default/one:80"}
- name: a parameter's name is decoded
  request: {url: "http://app.example.com/q?%76=1"}
  expect: {backend: "default/one:80"}
- name: a plus is a space
  request: {url: "http://app.example.com/q?v=a+b"}
  expect: {backend: "default/space:80"}
- name: an escaped space is a space
  request: {url: "http://app.example.com/q?v=a%20b"}
  expect: {backend: "default/space:80"}
- name: an escaped plus is a plus
  request: {url: "http://app.example.com/q?v=a%2Bb"}
  expect: {backend: "default/plus:80"}
- name: only the first equals sign splits a pair
  request: {url: "http://app.example.com/q?v=x=y%26z"}
  expect: {backend: "default/marks:80"}
- name: a semicolon separates nothing
  request: {url: "http://app.example.com/q?w=2;v=1"}
  expect: {status: 404}
- name: a semicolon is part of the value
  request: {url: "http://app.example.com/q?v=1;w=2"}
  expect: {backend: "default/semicolon:80"}
- name: a pair with a broken value is skipped
  request: {url: "http://app.example.com/q?v=%zz&v=1"}
  expect: {backend: "default/one:80"}
- name: a pair with a broken name is skipped
  request: {url: "http://app.example.com/q?%=x&v=1"}
  expect: {backend: "default/one:80"}
- name: empty pairs are skipped
  request: {url: "http://app.example.com/q?&&v=1&"}
  expect: {backend: "default/one:80"}
- name: an odd query is forwarded byte for byte
  request: {url: "http://app.example.com/host?b=%zz&v=%31;&&v=1&a"}
  expect: {forwarded: {uri: "/host?b=%zz&v=%31;&&v=1&a"}}
