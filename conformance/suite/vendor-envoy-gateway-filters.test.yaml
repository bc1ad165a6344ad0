# The details of Envoy Gateway's HTTPRouteFilter.
level: proposal
feature: envoy-gateway
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec: {gatewayClassName: example, listeners: [{name: http, port: 80, protocol: HTTP}]}
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: HTTPRouteFilter
  metadata: {name: json}
  spec:
    directResponse:
      contentType: application/json
      body: {type: Inline, inline: '{"up": true}'}
      header: {set: [{name: Cache-Control, value: no-store}], add: [{name: X-From, value: edge}]}
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: HTTPRouteFilter
  metadata: {name: page}
  spec: {directResponse: {statusCode: 503, body: {type: ValueRef, valueRef: {group: '', kind: ConfigMap, name: page}}}}
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: HTTPRouteFilter
  metadata: {name: only}
  spec: {directResponse: {statusCode: 503, body: {type: ValueRef, valueRef: {group: '', kind: ConfigMap, name: only}}}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: page}, data: {a: other, response.body: Back soon.}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: only}, data: {index.html: Closed.}}
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: HTTPRouteFilter
  metadata: {name: deny}
  spec: {directResponse: {statusCode: 403}}
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: HTTPRouteFilter
  metadata: {name: testers}
  spec:
    matches:
    - cookies: [{name: tier, value: gold}, {name: beta, value: "1"}]
    - cookies: [{name: user, type: RegularExpression, value: 'qa-[0-9]+'}]
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: HTTPRouteFilter
  metadata: {name: tenant}
  spec: {urlRewrite: {hostname: {type: Header, header: x-tenant}}}
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: HTTPRouteFilter
  metadata: {name: site}
  spec:
    urlRewrite:
      hostname: {type: PathRegex, pathRegex: {pattern: '^/site/([a-z]+)/.*', substitution: '\1.internal.test'}}
      path: {type: ReplaceRegexMatch, replaceRegexMatch: {pattern: '^/site/[a-z]+', substitution: ''}}
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: HTTPRouteFilter
  metadata: {name: dashes}
  spec: {urlRewrite: {path: {type: ReplaceRegexMatch, replaceRegexMatch: {pattern: _, substitution: '-'}}}}
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: HTTPRouteFilter
  metadata: {name: token}
  spec: {credentialInjection: {credential: {valueRef: {name: token}}}}
- apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: HTTPRouteFilter
  metadata: {name: broken}
  spec: {urlRewrite: {path: {type: ReplaceRegexMatch, replaceRegexMatch: {pattern: '(', substitution: a}}}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: app}
  spec:
    parentRefs: [{name: edge}]
    rules:
    - backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: /json}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: json}}
    - matches: [{path: {value: /page}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: page}}
    - matches: [{path: {value: /only}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: only}}
    - matches: [{path: {value: /admin/keys}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: deny}}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: /a}}]
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: /a}}, {path: {value: /b}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: testers}}
      backendRefs: [{name: beta, port: 80}]
    - matches: [{path: {value: /tenant}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: tenant}}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: /site}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: site}}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: /dashes}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: dashes}}
      - {type: URLRewrite, urlRewrite: {hostname: inner.test}}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: /token}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: token}}
      backendRefs: [{name: web, port: 80}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: broken}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [broken.test]
    rules:
    - matches: [{path: {value: /}}]
      filters:
      - {type: ExtensionRef, extensionRef: {group: gateway.envoyproxy.io, kind: HTTPRouteFilter, name: broken}}
      backendRefs: [{name: web, port: 80}]
tests:
- name: a direct response is 200 by default, with its type, headers and body
  request: {url: 'http://a.test/json'}
  expect: {status: 200, response: {body: '{"up": true}', headers: {content-type: application/json, cache-control: no-store, x-from: edge}}}
- name: a body is the key response.body of a ConfigMap
  request: {url: 'http://a.test/page'}
  expect: {status: 503, response: {body: Back soon.}}
- name: or else another key
  request: {url: 'http://a.test/only'}
  expect: {status: 503, response: {body: Closed.}}
- name: a direct response wins over the rule's backends
  request: {url: 'http://a.test/admin/keys'}
  expect: {status: 403}
- name: no other spelling of the path leads around it
  request: {url: 'http://a.test/admin%2Fkeys'}
  expect: {status: 400}
- name: a rule with cookies outranks an earlier one without
  request: {url: 'http://a.test/a', headers: {Cookie: tier=gold; beta=1}}
  expect: {backend: "default/beta:80"}
- name: all cookies of one match must hold
  request: {url: 'http://a.test/a', headers: {Cookie: tier=gold}}
  expect: {backend: "default/web:80"}
- name: any match of the filter goes with any of the rule
  request: {url: 'http://a.test/b', headers: {Cookie: user=qa-7}}
  expect: {backend: "default/beta:80"}
- name: a regular expression covers the whole value
  request: {url: 'http://a.test/b', headers: {Cookie: user=qa-7x}}
  expect: {backend: "default/web:80"}
- name: the rule's own match must hold too
  request: {url: 'http://a.test/c', headers: {Cookie: user=qa-7}}
  expect: {backend: "default/web:80"}
- name: the host comes from a header
  request: {url: 'http://a.test/tenant', headers: {X-Tenant: blue.test}}
  expect: {forwarded: {host: blue.test}}
- name: the first line of it counts
  request: {url: 'http://a.test/tenant', headers: {X-Tenant: [blue.test, red.test]}}
  expect: {forwarded: {host: blue.test}}
- name: without the header the host stays
  request: {url: 'http://a.test/tenant'}
  expect: {forwarded: {host: a.test}}
- name: a header that is no host is refused
  request: {url: 'http://a.test/tenant', headers: {X-Tenant: a.test/b}}
  expect: {status: 400}
- name: a host is made from the path before that is rewritten
  request: {url: 'http://a.test/site/blue/cart'}
  expect: {forwarded: {host: blue.internal.test, uri: /cart}}
- name: a path that makes no host is refused
  request: {url: 'http://a.test/site/7'}
  expect: {status: 400}
- name: every match in the path is replaced, and none in the query
  request: {url: 'http://a.test/dashes/a_b_c?d_e=1'}
  expect: {forwarded: {host: inner.test, uri: '/dashes/a-b-c?d_e=1'}}
- name: a tool passes over a field that is not modelled
  request: {url: 'http://a.test/token'}
  expect: {backend: "default/web:80"}
- name: an invalid filter fails its rule
  request: {url: 'http://broken.test/'}
  expect: {status: 500}
- name: and its route says so
  object: HTTPRoute/default/broken
  expect: {conditions: {ResolvedRefs: False/UnsupportedValue}}
