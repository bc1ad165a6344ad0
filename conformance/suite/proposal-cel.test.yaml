# CEL conditions (GEP-3965).
level: proposal
feature: cel
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: request}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /method}, extension: {type: CEL, value: 'request.method != "GET"'}}]
      backendRefs: [{name: hit, port: 80}]
    - matches:
      - path: {type: PathPrefix, value: /host}
        extension: {type: CEL, value: 'request.scheme == "http" && request.host == "example.com"'}
      backendRefs: [{name: hit, port: 80}]
    - matches:
      - {path: {type: PathPrefix, value: /path}, extension: {type: CEL, value: 'request.path.endsWith("/a.png")'}}
      backendRefs: [{name: hit, port: 80}]
    - matches:
      - {path: {type: PathPrefix, value: /header}, extension: {type: CEL, value: 'request.headers["x-env"] == "a,b"'}}
      backendRefs: [{name: hit, port: 80}]
    - matches:
      - {path: {type: PathPrefix, value: /absent}, extension: {type: CEL, value: '!("x-env" in request.headers)'}}
      backendRefs: [{name: hit, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /query}, extension: {type: CEL, value: 'request.query["s"] == "a b"'}}]
      backendRefs: [{name: hit, port: 80}]
    - matches:
      - path: {type: PathPrefix, value: /cookie}
        extension: {type: CEL, value: 'request.cookies["tier"] in ["gold", "staff"]'}
      backendRefs: [{name: hit, port: 80}]
    - matches:
      - {path: {type: PathPrefix, value: /source}, extension: {type: CEL, value: 'source.address == "192.0.2.7"'}}
      backendRefs: [{name: hit, port: 80}]
    - matches:
      - {path: {type: PathPrefix, value: /error}, extension: {type: CEL, value: 'int(request.query["n"]) != 0'}}
      backendRefs: [{name: hit, port: 80}]
    - matches:
      - path: {type: PathPrefix, value: /keys}
        extension: {type: CEL, value: 'request.headers.exists(name, name.startsWith("x-debug-"))'}
      backendRefs: [{name: hit, port: 80}]
    - matches:
      - path: {type: PathPrefix, value: /costly}
        extension:
          type: CEL
          value: '[0,1,2,3,4,5,6,7,8,9].all(a, [0,1,2,3,4,5,6,7,8,9].all(b, [0,1,2,3,4,5,6,7,8,9].all(c, [0,1,2,3,4,5,6,7,8,9].all(d, [0,1,2,3,4,5,6,7,8,9].all(e, [0,1,2,3,4,5,6,7,8,9].all(f, [0,1,2,3,4,5,6,7,8,9].all(g, request.path != "")))))))'
      backendRefs: [{name: hit, port: 80}]
    - {backendRefs: [{name: miss, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: ranks}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [rank.example.com]
    rules:
    - {backendRefs: [{name: none, port: 80}]}
    - matches: [{extension: {type: CEL, value: 'request.method == "POST"'}}]
      backendRefs: [{name: condition, port: 80}]
    - matches: [{extension: {type: CEL, value: 'request.method == "POST" && request.path != ""'}}]
      backendRefs: [{name: longer-condition, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /s}, extension: {type: CEL, value: "true"}}]
      backendRefs: [{name: condition, port: 80}]
    - {matches: [{path: {type: PathPrefix, value: /s}, scheme: http}], backendRefs: [{name: scheme, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: syntax}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [syntax.example.com]
    rules:
    - {matches: [{extension: {type: CEL, value: "request.path =="}}], backendRefs: [{name: hit, port: 80}]}
    - {backendRefs: [{name: miss, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: field}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [field.example.com]
    rules: [{matches: [{extension: {type: CEL, value: "body.size > 1"}}], backendRefs: [{name: hit, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: types}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [types.example.com]
    rules: [{matches: [{extension: {type: CEL, value: "request.path == 1"}}], backendRefs: [{name: hit, port: 80}]}]
- {apiVersion: v1, kind: Service, metadata: {name: hit}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: miss}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: none}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: condition}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: longer-condition}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: scheme}, spec: {ports: [{port: 80}]}}
tests:
- name: a condition sees the method
  request: {url: "http://example.com/method", method: POST}
  expect: {backend: "default/hit:80"}
- name: a false condition gives way
  request: {url: "http://example.com/method"}
  expect: {backend: "default/miss:80"}
- name: the path must hold beside the condition
  request: {url: "http://example.com/other", method: POST}
  expect: {backend: "default/miss:80"}
- name: a condition sees the scheme and host
  request: {url: "http://example.com/host"}
  expect: {backend: "default/hit:80"}
- name: a condition sees the host as it is matched
  request: {url: "http://EXAMPLE.com:80/host"}
  expect: {backend: "default/hit:80"}
- name: a condition sees the normalised path without the query
  request: {url: "http://example.com/path//%61.png?x"}
  expect: {backend: "default/hit:80"}
- name: a condition sees headers in lower case, with lines joined
  request: {url: "http://example.com/header", headers: {X-Env: [a, b]}}
  expect: {backend: "default/hit:80"}
- name: a condition can ask for a header's absence
  request: {url: "http://example.com/absent"}
  expect: {backend: "default/hit:80"}
- name: a condition on absence fails when the header is there
  request: {url: "http://example.com/absent", headers: {X-Env: a}}
  expect: {backend: "default/miss:80"}
- name: a condition sees the first parameter, decoded
  request: {url: "http://example.com/query?s=a+b&s=c"}
  expect: {backend: "default/hit:80"}
- name: a condition sees cookies without quotes
  request: {url: "http://example.com/cookie", headers: {Cookie: ["a=1", 'tier="gold"']}}
  expect: {backend: "default/hit:80"}
- name: a condition sees the source address
  request: {url: "http://example.com/source", source: "192.0.2.7"}
  expect: {backend: "default/hit:80"}
- name: a mapped source address is its IPv4 address
  request: {url: "http://example.com/source", source: "::ffff:192.0.2.7"}
  expect: {backend: "default/hit:80"}
- name: another source address does not match
  request: {url: "http://example.com/source", source: "192.0.2.8"}
  expect: {backend: "default/miss:80"}
- name: a missing key is no match, even under a negation
  request: {url: "http://example.com/error"}
  expect: {backend: "default/miss:80"}
- name: a failed conversion is no match
  request: {url: "http://example.com/error?n=x"}
  expect: {backend: "default/miss:80"}
- name: a condition can range over the headers
  request: {url: "http://example.com/keys", headers: {X-Debug-Sql: "1"}}
  expect: {backend: "default/hit:80"}
- name: a condition over the cost limit is no match
  request: {url: "http://example.com/costly"}
  expect: {backend: "default/miss:80"}
- name: a condition beats none, and its length gives no rank
  request: {url: "http://rank.example.com/", method: POST}
  expect: {backend: "default/condition:80"}
- name: a scheme beats a condition
  request: {url: "http://rank.example.com/s"}
  expect: {backend: "default/scheme:80"}
- name: a syntax error drops its rule
  object: HTTPRoute/default/syntax
  expect: {conditions: {Accepted: "True", PartiallyInvalid: True/UnsupportedValue}}
- name: the rule beside a syntax error serves
  request: {url: "http://syntax.example.com/"}
  expect: {backend: "default/miss:80"}
- name: an unknown variable does not compile
  object: HTTPRoute/default/field
  expect: {conditions: {Accepted: False/UnsupportedValue}}
- name: a type error does not compile
  object: HTTPRoute/default/types
  expect: {conditions: {Accepted: False/UnsupportedValue}}
- name: a condition that does not compile is not taken for true
  request: {url: "http://types.example.com/"}
  expect: {status: 404}
