# Exact header matches.
level: spec
feature: header
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: headers}
  spec:
    parentRefs: [{name: edge}]
    rules:
    - matches: [{path: {type: PathPrefix, value: /one}, headers: [{name: X-Version, value: v2}]}]
      backendRefs: [{name: one, port: 80}]
    - matches:
      - {path: {type: PathPrefix, value: /two}, headers: [{name: color, value: blue}, {name: size, value: big}]}
      backendRefs: [{name: two, port: 80}]
    - matches:
      - {path: {type: PathPrefix, value: /or}, headers: [{name: color, value: red}]}
      - {path: {type: PathPrefix, value: /or}, headers: [{name: color, value: green}]}
      backendRefs: [{name: either, port: 80}]
    - matches:
      - {path: {type: PathPrefix, value: /twice}, headers: [{name: env, value: first}, {name: Env, value: second}]}
      backendRefs: [{name: twice, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /literal}, headers: [{name: x-id, value: "a.*"}]}]
      backendRefs: [{name: literal, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /spaces}, headers: [{name: authorization, value: Bearer a b}]}]
      backendRefs: [{name: spaces, port: 80}]
    - {matches: [{headers: [{name: x-anywhere, value: "1"}]}], backendRefs: [{name: anywhere, port: 80}]}
- {apiVersion: v1, kind: Service, metadata: {name: one}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: two}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: either}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: twice}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: literal}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: spaces}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: anywhere}, spec: {ports: [{port: 80}]}}
tests:
- name: a header matches its value
  request: {url: "http://example.com/one", headers: {X-Version: v2}}
  expect: {backend: "default/one:80"}
- name: a header name matches in lower case
  request: {url: "http://example.com/one", headers: {x-version: v2}}
  expect: {backend: "default/one:80"}
- name: a header name matches in upper case
  request: {url: "http://example.com/one", headers: {X-VERSION: v2}}
  expect: {backend: "default/one:80"}
- name: a header value is case-sensitive
  request: {url: "http://example.com/one", headers: {X-Version: V2}}
  expect: {status: 404}
- name: a longer header value does not match
  request: {url: "http://example.com/one", headers: {X-Version: v22}}
  expect: {status: 404}
- name: a shorter header value does not match
  request: {url: "http://example.com/one", headers: {X-Version: v}}
  expect: {status: 404}
- name: an empty header does not match
  request: {url: "http://example.com/one", headers: {X-Version: ""}}
  expect: {status: 404}
- name: an absent header does not match
  request: {url: "http://example.com/one"}
  expect: {status: 404}
- name: a header name is whole
  request: {url: "http://example.com/one", headers: {X-Version-Id: v2}}
  expect: {status: 404}
- name: other headers do no harm
  request: {url: "http://example.com/one", headers: {Accept: text/html, X-Version: v2}}
  expect: {backend: "default/one:80"}
- name: the path must hold beside the header
  request: {url: "http://example.com/other", headers: {X-Version: v2}}
  expect: {status: 404}
- name: a query parameter is no header
  request: {url: "http://example.com/one?X-Version=v2"}
  expect: {status: 404}
- name: two headers match together
  request: {url: "http://example.com/two", headers: {color: blue, size: big}}
  expect: {backend: "default/two:80"}
- name: the first of two headers is not enough
  request: {url: "http://example.com/two", headers: {color: blue}}
  expect: {status: 404}
- name: the second of two headers is not enough
  request: {url: "http://example.com/two", headers: {size: big}}
  expect: {status: 404}
- name: each value belongs to its own header
  request: {url: "http://example.com/two", headers: {color: big, size: blue}}
  expect: {status: 404}
- name: headers in separate matches are alternatives
  request: {url: "http://example.com/or", headers: {color: green}}
  expect: {backend: "default/either:80"}
- name: of two entries with one name the first counts
  request: {url: "http://example.com/twice", headers: {env: first}}
  expect: {backend: "default/twice:80"}
- name: of two entries with one name the second is ignored
  request: {url: "http://example.com/twice", headers: {env: second}}
  expect: {status: 404}
- name: an exact value matches its own punctuation
  request: {url: "http://example.com/literal", headers: {x-id: "a.*"}}
  expect: {backend: "default/literal:80"}
- name: an exact value is no regular expression
  request: {url: "http://example.com/literal", headers: {x-id: abc}}
  expect: {status: 404}
- name: a value may hold spaces
  request: {url: "http://example.com/spaces", headers: {Authorization: Bearer a b}}
  expect: {backend: "default/spaces:80"}
- name: a match without a path takes every path
  request: {url: "http://example.com/a/b", headers: {x-anywhere: "1"}}
  expect: {backend: "default/anywhere:80"}
- name: a matched header reaches the backend
  request: {url: "http://example.com/one", headers: {X-Version: v2}}
  expect: {forwarded: {headers: {x-version: v2}}}
