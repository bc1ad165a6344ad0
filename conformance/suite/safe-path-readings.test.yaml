# The ways in which a backend may read a path, alone and together.
level: choice
feature: external-auth
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: auth}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: admin}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: public}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: staff}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: billing}, spec: {ports: [{port: 80}]}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: app}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [a.test]
    rules:
    - backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: "/admin"}}, {path: {type: Exact, value: /v1/keys/all}}, {path: {value: "/users/@root"}}, {path: {value: "/caf%C3%A9"}}, {path: {value: "/repos/a%5Bb:push"}}, {path: {type: RegularExpression, value: "/reports/[0-9]+/raw"}}, {path: {value: "/posts"}, method: DELETE}]
      filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {}}}]
      backendRefs: [{name: admin, port: 80}]
    - matches: [{path: {value: "/admin/public"}}]
      backendRefs: [{name: public, port: 80}]
    - matches: [{path: {value: "/admin/billing"}}]
      filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {}}}]
      backendRefs: [{name: billing, port: 80}]
    - matches: [{path: {value: "/admin"}, headers: [{name: x-staff, value: "1"}]}]
      backendRefs: [{name: staff, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: closed}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [closed.test]
    rules:
    - matches: [{path: {value: "/admin"}}]
      filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {}}}]
      backendRefs: [{name: admin, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: open}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [open.test]
    rules:
    - backendRefs: [{name: web, port: 80}]
tests:
- name: an escape in lower case is read too
  request: {url: 'http://a.test/admin%2fx'}
  expect: {status: 400}
- name: a backslash reads as a slash
  request: {url: 'http://a.test/admin\x'}
  expect: {status: 400}
- name: and so does an escaped one
  request: {url: 'http://a.test/admin%5Cx'}
  expect: {status: 400}
- name: a backend may read only the bare backslash as a slash
  request: {url: 'http://a.test/admin\public%5Cx'}
  expect: {status: 400}
- name: a parameter on the last segment is dropped
  request: {url: 'http://a.test/v1/keys/all;x=1'}
  expect: {status: 400}
- name: the parameters of every segment are dropped
  request: {url: 'http://a.test/v1;a/keys;b;c/all'}
  expect: {status: 400}
- name: a segment that is only a parameter vanishes
  request: {url: 'http://a.test/;x/admin'}
  expect: {status: 400}
- name: an escaped semicolon may start a parameter
  request: {url: 'http://a.test/admin%3Bx/y'}
  expect: {status: 400}
- name: a parameter may be dropped before slashes are decoded
  request: {url: 'http://a.test/v1;x%2Fy/keys/all'}
  expect: {status: 400}
- name: or after
  request: {url: 'http://a.test/v1;x%2Fkeys/all'}
  expect: {status: 400}
- name: slashes may be decoded while parameters stay
  request: {url: 'http://a.test/admin%2Fpublic;x'}
  expect: {status: 400}
- name: every kind of reading may come together
  request: {url: 'http://a.test/v1%3Bx%5Ckeys;y%2Fall'}
  expect: {status: 400}
- name: a dot that decoding sets free is resolved
  request: {url: 'http://a.test/.%2Fadmin'}
  expect: {status: 400}
- name: two dots that a dropped parameter sets free are resolved
  request: {url: 'http://a.test/x/..%3B/admin'}
  expect: {status: 400}
- name: they may be resolved before slashes are merged
  request: {url: 'http://a.test/v1/;/..%3B/keys/all'}
  expect: {status: 400}
- name: any reserved character is decoded
  request: {url: 'http://a.test/users/%40root'}
  expect: {status: 400}
- name: a guard that is written with an escape is found
  request: {url: 'http://a.test/repos/a%5Bb%3Apush'}
  expect: {status: 400}
- name: a character that should have been escaped reads as its escape
  request: {url: 'http://a.test/café'}
  expect: {status: 400}
- name: a regular expression guards too
  request: {url: 'http://a.test/reports%2F7%2Fraw'}
  expect: {status: 400}
- name: a reading must meet the other conditions of the guard
  request: {url: 'http://a.test/posts%2F1', method: DELETE}
  expect: {status: 400}
- name: and is forwarded if it does not
  request: {url: 'http://a.test/posts%2F1'}
  expect: {backend: "default/web:80", forwarded: {uri: '/posts%2F1'}}
- name: one guard does not stand in for another
  request: {url: 'http://a.test/admin/billing%2Fx'}
  expect: {status: 400}
- name: a reading that an open rule under the guard wins is harmless
  request: {url: 'http://a.test/admin%2Fpublic'}
  expect: {backend: "default/web:80", forwarded: {uri: '/admin%2Fpublic'}}
- name: so is one that an open rule wins by a header
  request: {url: 'http://a.test/admin%2Fx', headers: {x-staff: "1"}}
  expect: {backend: "default/web:80", forwarded: {uri: '/admin%2Fx'}}
- name: a guarded path stays guarded if its reading is open
  request: {url: 'http://a.test/admin/public%2Fx'}
  expect: {backend: "default/admin:80", forwarded: {uri: '/admin/public%2Fx'}}
- name: a parameter elsewhere is forwarded as it came
  request: {url: 'http://a.test/cart;jsessionid=1/items'}
  expect: {backend: "default/web:80", forwarded: {uri: '/cart;jsessionid=1/items'}}
- name: a prefix still ends with a segment
  request: {url: 'http://a.test/administrator%2Fx'}
  expect: {backend: "default/web:80", forwarded: {uri: '/administrator%2Fx'}}
- name: a path is decoded only once
  request: {url: 'http://a.test/admin%252Fx'}
  expect: {backend: "default/web:80", forwarded: {uri: '/admin%252Fx'}}
- name: the query has no readings
  request: {url: 'http://a.test/x?next=%2F..%2Fadmin;y'}
  expect: {backend: "default/web:80", forwarded: {uri: '/x?next=%2F..%2Fadmin;y'}}
- name: the guard of another host does not count
  request: {url: 'http://open.test/admin%2Fx'}
  expect: {backend: "default/web:80", forwarded: {uri: '/admin%2Fx'}}
- name: a path that no rule takes is simply not found
  request: {url: 'http://closed.test/admin%2Fx'}
  expect: {status: 404}
