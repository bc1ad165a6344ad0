# Cookie matches (GEP-2891).
level: proposal
feature: cookie
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: cookies}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [example.com]
    rules:
    - matches: [{path: {type: PathPrefix, value: /one}, cookies: [{name: beta, value: "1"}]}]
      backendRefs: [{name: one, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /two}, cookies: [{name: a, value: "1"}, {name: b, value: "2"}]}]
      backendRefs: [{name: two, port: 80}]
    - matches:
      - {path: {type: PathPrefix, value: /regex}, cookies: [{name: id, type: RegularExpression, value: "[0-9]+"}]}
      backendRefs: [{name: regex, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /any}, cookies: [{name: id, type: RegularExpression, value: ".*"}]}]
      backendRefs: [{name: any, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /list}, cookies: [{name: tier, type: List, values: [gold, staff]}]}]
      backendRefs: [{name: list, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /marks}, cookies: [{name: token, value: "a=b%20"}]}]
      backendRefs: [{name: marks, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /twice}, cookies: [{name: a, value: "1"}, {name: a, value: "2"}]}]
      backendRefs: [{name: twice, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /cases}, cookies: [{name: a, value: "1"}, {name: A, value: "2"}]}]
      backendRefs: [{name: cases, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: ranks}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [rank.example.com]
    rules:
    - {backendRefs: [{name: none, port: 80}]}
    - {matches: [{cookies: [{name: a, value: "1"}]}], backendRefs: [{name: one, port: 80}]}
    - {matches: [{cookies: [{name: a, value: "1"}, {name: b, value: "2"}]}], backendRefs: [{name: two, port: 80}]}
    - {matches: [{queryParams: [{name: q, value: "1"}]}], backendRefs: [{name: query, port: 80}]}
    - {matches: [{path: {type: PathPrefix, value: /longer}}], backendRefs: [{name: longer, port: 80}]}
    - matches: [{path: {type: PathPrefix, value: /twice}, cookies: [{name: a, value: "1"}]}]
      backendRefs: [{name: first, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /twice}, cookies: [{name: b, value: "2"}, {name: b, value: "2"}]}]
      backendRefs: [{name: second, port: 80}]
- {apiVersion: v1, kind: Service, metadata: {name: one}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: two}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: regex}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: any}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: list}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: marks}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: twice}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: cases}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: none}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: query}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: longer}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: first}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: second}, spec: {ports: [{port: 80}]}}
tests:
- name: a cookie matches its value
  request: {url: "http://example.com/one", headers: {Cookie: "beta=1"}}
  expect: {backend: "default/one:80"}
- name: a cookie may stand between others
  request: {url: "http://example.com/one", headers: {Cookie: "a=0; beta=1; z=0"}}
  expect: {backend: "default/one:80"}
- name: the space after a semicolon is optional
  request: {url: "http://example.com/one", headers: {Cookie: "a=0;beta=1"}}
  expect: {backend: "default/one:80"}
- name: every Cookie line is read
  request: {url: "http://example.com/one", headers: {Cookie: ["a=0", "b=0", "beta=1"]}}
  expect: {backend: "default/one:80"}
- name: an absent cookie does not match
  request: {url: "http://example.com/one"}
  expect: {status: 404}
- name: a cookie's name is whole
  request: {url: "http://example.com/one", headers: {Cookie: "nobeta=1; beta2=1"}}
  expect: {status: 404}
- name: a cookie's value is whole
  request: {url: "http://example.com/one", headers: {Cookie: "beta=10"}}
  expect: {status: 404}
- name: a cookie inside another's value is no cookie
  request: {url: "http://example.com/one", headers: {Cookie: "a=beta=1"}}
  expect: {status: 404}
- name: a comma separates no cookies
  request: {url: "http://example.com/one", headers: {Cookie: "a=0,beta=1"}}
  expect: {status: 404}
- name: a cookie's name is case-sensitive
  request: {url: "http://example.com/one", headers: {Cookie: "Beta=1"}}
  expect: {status: 404}
- name: a cookie's value is case-sensitive
  request: {url: "http://example.com/list", headers: {Cookie: "tier=Gold"}}
  expect: {status: 404}
- name: the first occurrence matches
  request: {url: "http://example.com/one", headers: {Cookie: "beta=1; beta=2"}}
  expect: {backend: "default/one:80"}
- name: a later occurrence does not match
  request: {url: "http://example.com/one", headers: {Cookie: "beta=2; beta=1"}}
  expect: {status: 404}
- name: the first occurrence counts across lines
  request: {url: "http://example.com/one", headers: {Cookie: ["beta=2", "beta=1"]}}
  expect: {status: 404}
- name: surrounding quotes are dropped
  request: {url: "http://example.com/one", headers: {Cookie: 'beta="1"'}}
  expect: {backend: "default/one:80"}
- name: a lone quote is not dropped
  request: {url: "http://example.com/one", headers: {Cookie: 'beta="1'}}
  expect: {status: 404}
- name: broken pairs are skipped
  request: {url: "http://example.com/one", headers: {Cookie: "junk; =x; ; beta=1"}}
  expect: {backend: "default/one:80"}
- name: a name without an equals sign is no occurrence
  request: {url: "http://example.com/one", headers: {Cookie: "beta; beta=1"}}
  expect: {backend: "default/one:80"}
- name: a value is not decoded
  request: {url: "http://example.com/one", headers: {Cookie: "beta=%31"}}
  expect: {status: 404}
- name: a value may hold equals signs and escapes
  request: {url: "http://example.com/marks", headers: {Cookie: "token=a=b%20"}}
  expect: {backend: "default/marks:80"}
- name: a header of the cookie's name is no cookie
  request: {url: "http://example.com/one", headers: {beta: "1"}}
  expect: {status: 404}
- name: two cookies match across lines
  request: {url: "http://example.com/two", headers: {Cookie: ["b=2", "a=1"]}}
  expect: {backend: "default/two:80"}
- name: one of two cookies is not enough
  request: {url: "http://example.com/two", headers: {Cookie: "a=1"}}
  expect: {status: 404}
- name: a pattern matches a cookie
  request: {url: "http://example.com/regex", headers: {Cookie: "id=42; x=y"}}
  expect: {backend: "default/regex:80"}
- name: a pattern must match the whole cookie
  request: {url: "http://example.com/regex", headers: {Cookie: "id=42x"}}
  expect: {status: 404}
- name: an empty cookie matches a pattern for anything
  request: {url: "http://example.com/any", headers: {Cookie: "id="}}
  expect: {backend: "default/any:80"}
- name: an absent cookie matches no pattern
  request: {url: "http://example.com/any", headers: {Cookie: "x=1"}}
  expect: {status: 404}
- name: a list matches one of its values
  request: {url: "http://example.com/list", headers: {Cookie: "tier=staff"}}
  expect: {backend: "default/list:80"}
- name: a list matches no other value
  request: {url: "http://example.com/list", headers: {Cookie: "tier=silver"}}
  expect: {status: 404}
- name: of two entries with one name the first counts
  request: {url: "http://example.com/twice", headers: {Cookie: "a=1"}}
  expect: {backend: "default/twice:80"}
- name: of two entries with one name the second is ignored
  request: {url: "http://example.com/twice", headers: {Cookie: "a=2"}}
  expect: {status: 404}
- name: names that differ in case are two cookies
  request: {url: "http://example.com/cases", headers: {Cookie: "a=1"}}
  expect: {status: 404}
- name: cookies reach the backend unchanged
  request: {url: "http://example.com/one", headers: {Cookie: 'a=0;beta="1"'}}
  expect: {forwarded: {headers: {cookie: 'a=0;beta="1"'}}}
- name: a cookie beats none
  request: {url: "http://rank.example.com/", headers: {Cookie: "a=1"}}
  expect: {backend: "default/one:80"}
- name: two cookies beat one
  request: {url: "http://rank.example.com/", headers: {Cookie: "a=1; b=2"}}
  expect: {backend: "default/two:80"}
- name: a query parameter beats two cookies
  request: {url: "http://rank.example.com/?q=1", headers: {Cookie: "a=1; b=2"}}
  expect: {backend: "default/query:80"}
- name: a longer prefix beats cookies
  request: {url: "http://rank.example.com/longer", headers: {Cookie: "a=1; b=2"}}
  expect: {backend: "default/longer:80"}
- name: a repeated cookie name counts once
  request: {url: "http://rank.example.com/twice", headers: {Cookie: "a=1; b=2"}}
  expect: {backend: "default/first:80"}
