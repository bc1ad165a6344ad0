# Paths are normalised before they are matched, and the backend gets the path that was matched.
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
  metadata: {name: paths}
  spec:
    parentRefs: [{name: edge}]
    rules:
    - {matches: [{path: {type: PathPrefix, value: /admin}}], backendRefs: [{name: admin, port: 80}]}
    - {matches: [{path: {type: PathPrefix, value: /public}}], backendRefs: [{name: public, port: 80}]}
    - {matches: [{path: {type: Exact, value: /dir/}}], backendRefs: [{name: dir, port: 80}]}
    - {matches: [{path: {type: Exact, value: /}}], backendRefs: [{name: root, port: 80}]}
    - {matches: [{path: {type: Exact, value: "/%7euser"}}], backendRefs: [{name: tilde, port: 80}]}
    - {matches: [{path: {type: Exact, value: "/a%3ab"}}], backendRefs: [{name: colon, port: 80}]}
    - {matches: [{path: {type: Exact, value: "/caf%C3%A9"}}], backendRefs: [{name: cafe, port: 80}]}
- {apiVersion: v1, kind: Service, metadata: {name: admin}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: public}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: dir}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: root}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: tilde}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: colon}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: cafe}, spec: {ports: [{port: 80}]}}
tests:
- name: an escaped letter is decoded
  request: {url: "http://example.com/%61dm%69n"}
  expect: {backend: "default/admin:80", forwarded: {uri: /admin}}
- name: escaped digits and marks are decoded
  request: {url: "http://example.com/public/%31%2D%2e%5F%7E"}
  expect: {forwarded: {uri: "/public/1-._~"}}
- name: other escapes are put in upper case
  request: {url: "http://example.com/public/a%3ab%c3%a9"}
  expect: {forwarded: {uri: "/public/a%3Ab%C3%A9"}}
- name: an escaped space stays escaped
  request: {url: "http://example.com/public/a%20b"}
  expect: {forwarded: {uri: "/public/a%20b"}}
- name: an escaped question mark starts no query
  request: {url: "http://example.com/admin%3Fx"}
  expect: {status: 404}
- name: an escape is decoded once
  request: {url: "http://example.com/%2561dmin"}
  expect: {status: 404}
- name: twice-escaped dots are no dot segment
  request: {url: "http://example.com/public/%252e%252e/admin"}
  expect: {backend: "default/public:80", forwarded: {uri: "/public/%252e%252e/admin"}}
- name: a plus in a path is a plus
  request: {url: "http://example.com/public/a+b"}
  expect: {forwarded: {uri: "/public/a+b"}}
- name: leading slashes are merged
  request: {url: "http://example.com//admin"}
  expect: {backend: "default/admin:80", forwarded: {uri: /admin}}
- name: inner slashes are merged
  request: {url: "http://example.com/public///a//b"}
  expect: {forwarded: {uri: /public/a/b}}
- name: trailing slashes are merged into one
  request: {url: "http://example.com/dir//"}
  expect: {backend: "default/dir:80", forwarded: {uri: /dir/}}
- name: a single dot is dropped
  request: {url: "http://example.com/./admin/./x"}
  expect: {backend: "default/admin:80", forwarded: {uri: /admin/x}}
- name: a final dot leaves a trailing slash
  request: {url: "http://example.com/dir/."}
  expect: {backend: "default/dir:80"}
- name: two dots leave the prefix
  request: {url: "http://example.com/public/../admin"}
  expect: {backend: "default/admin:80", forwarded: {uri: /admin}}
- name: two final dots leave a trailing slash
  request: {url: "http://example.com/dir/x/.."}
  expect: {backend: "default/dir:80", forwarded: {uri: /dir/}}
- name: two dots stop at the root
  request: {url: "http://example.com/../../admin"}
  expect: {backend: "default/admin:80", forwarded: {uri: /admin}}
- name: two dots can reach the root
  request: {url: "http://example.com/admin/.."}
  expect: {backend: "default/root:80", forwarded: {uri: /}}
- name: escaped dots are dots
  request: {url: "http://example.com/public/%2e%2E/admin"}
  expect: {backend: "default/admin:80", forwarded: {uri: /admin}}
- name: half-escaped dots are dots
  request: {url: "http://example.com/public/.%2e/admin"}
  expect: {backend: "default/admin:80"}
- name: slashes are merged before dots are resolved
  request: {url: "http://example.com/public//../admin"}
  expect: {backend: "default/admin:80"}
- name: three dots are a name
  request: {url: "http://example.com/public/.../x"}
  expect: {backend: "default/public:80", forwarded: {uri: /public/.../x}}
- name: dots inside a name are a name
  request: {url: "http://example.com/public/a..b/..c/d.."}
  expect: {backend: "default/public:80", forwarded: {uri: /public/a..b/..c/d..}}
- name: an escaped slash does not end a prefix
  request: {url: "http://example.com/public%2fx"}
  expect: {status: 404}
- name: an escaped slash is forwarded escaped
  request: {url: "http://example.com/public/a%2fb"}
  expect: {forwarded: {uri: "/public/a%2Fb"}}
- name: an escaped slash stays escaped beside an unusual character
  request: {url: "http://example.com/admin%2Fx|y"}
  expect: {status: 404}
- name: a semicolon does not end a segment
  request: {url: "http://example.com/admin;x=1"}
  expect: {status: 404}
- name: a semicolon is forwarded
  request: {url: "http://example.com/public/a;x=1"}
  expect: {forwarded: {uri: "/public/a;x=1"}}
- name: an escape that is not hexadecimal gets 400
  request: {url: "http://example.com/public/%zz"}
  expect: {status: 400}
- name: an escape of one digit gets 400
  request: {url: "http://example.com/public/%2"}
  expect: {status: 400}
- name: a lone percent sign gets 400
  request: {url: "http://example.com/public/100%"}
  expect: {status: 400}
- name: two dots before an escaped slash get 400
  request: {url: "http://example.com/public/..%2fadmin"}
  expect: {status: 400}
- name: two dots after an escaped slash get 400
  request: {url: "http://example.com/public/x%2F../admin"}
  expect: {status: 400}
- name: two dots between escaped slashes get 400
  request: {url: "http://example.com/public/x%2F..%2Fadmin"}
  expect: {status: 400}
- name: two dots before an escaped backslash get 400
  request: {url: "http://example.com/public/..%5cadmin"}
  expect: {status: 400}
- name: two dots before a backslash get 400
  request: {url: 'http://example.com/public/..\admin'}
  expect: {status: 400}
- name: two dots after a backslash get 400
  request: {url: 'http://example.com/public/x\..'}
  expect: {status: 400}
- name: two dots before a semicolon get 400
  request: {url: "http://example.com/public/..;/admin"}
  expect: {status: 400}
- name: escaped dots before an escaped slash get 400
  request: {url: "http://example.com/public/%2e%2e%2fadmin"}
  expect: {status: 400}
- name: a name that ends in dots may precede an escaped slash
  request: {url: "http://example.com/public/a..%2Fb"}
  expect: {backend: "default/public:80"}
- name: a bad path gets 400 even where no rule would match
  request: {url: "http://example.com/nowhere/%zz"}
  expect: {status: 400}
- name: an unreserved escape in a manifest is decoded
  request: {url: "http://example.com/~user"}
  expect: {backend: "default/tilde:80"}
- name: a reserved escape in a manifest is put in upper case
  request: {url: "http://example.com/a%3Ab"}
  expect: {backend: "default/colon:80"}
- name: a reserved character differs from its escape
  request: {url: "http://example.com/a:b"}
  expect: {status: 404}
- name: escapes of other scripts match in either case
  request: {url: "http://example.com/caf%c3%a9"}
  expect: {backend: "default/cafe:80"}
- name: the query is not normalised
  request: {url: "http://example.com//public?p=/a/../%7e//"}
  expect: {forwarded: {uri: "/public?p=/a/../%7e//"}}
- name: an empty path is the root
  request: {url: "http://example.com"}
  expect: {backend: "default/root:80"}
