# Regular expressions: Go's syntax, against the whole value.
level: choice
feature: regex
strict: true
manifests: [cluster.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: patterns}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [app.example.com]
    rules:
    - {matches: [{path: {type: RegularExpression, value: "/item/[0-9]+"}}], backendRefs: [{name: item, port: 80}]}
    - {matches: [{path: {type: RegularExpression, value: "/cat|/dog"}}], backendRefs: [{name: pet, port: 80}]}
    - {matches: [{path: {type: RegularExpression, value: "^/anchored$"}}], backendRefs: [{name: anchored, port: 80}]}
    - {matches: [{path: {type: RegularExpression, value: "(?i)/loud"}}], backendRefs: [{name: loud, port: 80}]}
    - {matches: [{path: {type: RegularExpression, value: '/files/.*\.png'}}], backendRefs: [{name: png, port: 80}]}
    - {matches: [{path: {type: RegularExpression, value: "/opt(ional)?/?"}}], backendRefs: [{name: optional, port: 80}]}
    - {matches: [{path: {type: RegularExpression, value: "/lazy.*?"}}], backendRefs: [{name: lazy, port: 80}]}
    - {matches: [{path: {type: RegularExpression, value: "/esc/a%2Fb"}}], backendRefs: [{name: escaped, port: 80}]}
    - {matches: [{path: {type: RegularExpression, value: '/[a-z]+/v\d/tail'}}], backendRefs: [{name: tail, port: 80}]}
    - matches:
      - {path: {type: PathPrefix, value: /h}, headers: [{name: x-id, type: RegularExpression, value: "[a-f]{2}"}]}
      backendRefs: [{name: header, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /any}, headers: [{name: x-id, type: RegularExpression, value: ".*"}]}]
      backendRefs: [{name: any, port: 80}]
    - matches:
      - {path: {type: PathPrefix, value: /joined}, headers: [{name: x-id, type: RegularExpression, value: "a,b"}]}
      backendRefs: [{name: joined, port: 80}]
    - matches:
      - {path: {type: PathPrefix, value: /q}, queryParams: [{name: id, type: RegularExpression, value: '\d+ \d+'}]}
      backendRefs: [{name: query, port: 80}]
    - matches:
      - {path: {type: PathPrefix, value: /flag}, queryParams: [{name: "on", type: RegularExpression, value: ".*"}]}
      backendRefs: [{name: flag, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: ranks}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [rank.example.com]
    rules:
    - {matches: [{path: {type: PathPrefix, value: /a/b/c/d/e/f}, method: GET}], backendRefs: [{name: prefix, port: 80}]}
    - {matches: [{path: {type: RegularExpression, value: "/a/.*"}}], backendRefs: [{name: short, port: 80}]}
    - {matches: [{path: {type: RegularExpression, value: "/a/[a-z]+"}}], backendRefs: [{name: long, port: 80}]}
    - matches: [{path: {type: RegularExpression, value: "/a/.*"}, headers: [{name: x, value: "1"}]}]
      backendRefs: [{name: short-header, port: 80}]
    - {matches: [{path: {type: Exact, value: /a/x}}], backendRefs: [{name: exact, port: 80}]}
    - {matches: [{path: {type: RegularExpression, value: /t/.}}], backendRefs: [{name: first, port: 80}]}
    - {matches: [{path: {type: RegularExpression, value: /./t}}], backendRefs: [{name: second, port: 80}]}
- {apiVersion: v1, kind: Service, metadata: {name: item}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: pet}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: anchored}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: loud}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: png}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: optional}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: lazy}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: escaped}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: tail}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: header}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: any}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: joined}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: query}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: flag}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: prefix}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: short}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: long}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: short-header}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: exact}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: first}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: second}, spec: {ports: [{port: 80}]}}
tests:
- name: a pattern matches a path
  request: {url: "http://app.example.com/item/42"}
  expect: {backend: "default/item:80"}
- name: a pattern must reach the end of the path
  request: {url: "http://app.example.com/item/42/x"}
  expect: {status: 404}
- name: a pattern must start at the start of the path
  request: {url: "http://app.example.com/x/item/42"}
  expect: {status: 404}
- name: a pattern is case-sensitive
  request: {url: "http://app.example.com/ITEM/42"}
  expect: {status: 404}
- name: a pattern does not see the query
  request: {url: "http://app.example.com/item/42?x=y"}
  expect: {backend: "default/item:80"}
- name: a pattern sees the normalised path
  request: {url: "http://app.example.com/x/..//item/%34"}
  expect: {backend: "default/item:80"}
- name: the second alternative matches
  request: {url: "http://app.example.com/dog"}
  expect: {backend: "default/pet:80"}
- name: the first alternative is anchored at its end
  request: {url: "http://app.example.com/cats"}
  expect: {status: 404}
- name: the second alternative is anchored at its start
  request: {url: "http://app.example.com/hot/dog"}
  expect: {status: 404}
- name: a pattern may bring its own anchors
  request: {url: "http://app.example.com/anchored"}
  expect: {backend: "default/anchored:80"}
- name: a flag turns case off
  request: {url: "http://app.example.com/LoUd"}
  expect: {backend: "default/loud:80"}
- name: a dot matches slashes
  request: {url: "http://app.example.com/files/a/b.png"}
  expect: {backend: "default/png:80"}
- name: an escaped dot is a dot
  request: {url: "http://app.example.com/files/apng"}
  expect: {status: 404}
- name: an optional part may be absent
  request: {url: "http://app.example.com/opt"}
  expect: {backend: "default/optional:80"}
- name: an optional part may be present
  request: {url: "http://app.example.com/optional/"}
  expect: {backend: "default/optional:80"}
- name: a lazy pattern still matches the whole path
  request: {url: "http://app.example.com/lazybones/x"}
  expect: {backend: "default/lazy:80"}
- name: a pattern sees reserved escapes in upper case
  request: {url: "http://app.example.com/esc/a%2fb"}
  expect: {backend: "default/escaped:80"}
- name: a pattern needs no literal prefix
  request: {url: "http://app.example.com/shop/v1/tail"}
  expect: {backend: "default/tail:80"}
- name: a pattern matches a header
  request: {url: "http://app.example.com/h", headers: {X-Id: af}}
  expect: {backend: "default/header:80"}
- name: a pattern must match the whole header
  request: {url: "http://app.example.com/h", headers: {X-Id: afa}}
  expect: {status: 404}
- name: an empty header matches a pattern for anything
  request: {url: "http://app.example.com/any", headers: {X-Id: ""}}
  expect: {backend: "default/any:80"}
- name: an absent header matches no pattern
  request: {url: "http://app.example.com/any"}
  expect: {status: 404}
- name: a pattern sees repeated lines joined
  request: {url: "http://app.example.com/joined", headers: {X-Id: [a, b]}}
  expect: {backend: "default/joined:80"}
- name: a pattern sees a parameter decoded
  request: {url: "http://app.example.com/q?id=1+%32"}
  expect: {backend: "default/query:80"}
- name: a pattern must match the whole parameter
  request: {url: "http://app.example.com/q?id=1+2x"}
  expect: {status: 404}
- name: a parameter without a value is empty
  request: {url: "http://app.example.com/flag?on"}
  expect: {backend: "default/flag:80"}
- name: an absent parameter matches no pattern
  request: {url: "http://app.example.com/flag?off"}
  expect: {status: 404}
- name: a pattern beats any prefix
  request: {url: "http://rank.example.com/a/b/c/d/e/f"}
  expect: {backend: "default/short:80"}
- name: the longer pattern wins
  request: {url: "http://rank.example.com/a/b"}
  expect: {backend: "default/long:80"}
- name: a longer pattern beats a header
  request: {url: "http://rank.example.com/a/b", headers: {x: "1"}}
  expect: {backend: "default/long:80"}
- name: headers break a tie of patterns
  request: {url: "http://rank.example.com/a/1", headers: {x: "1"}}
  expect: {backend: "default/short-header:80"}
- name: an exact path beats any pattern
  request: {url: "http://rank.example.com/a/x"}
  expect: {backend: "default/exact:80"}
- name: patterns of one length go by rule order
  request: {url: "http://rank.example.com/t/t"}
  expect: {backend: "default/first:80"}
