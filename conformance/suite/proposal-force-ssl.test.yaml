# The force-ssl-redirect annotation on routes, Gateways and ListenerSets.
level: proposal
feature: force-ssl-redirect
strict: true
manifests: [cluster.yaml, certificates.yaml]
objects:
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: edge}
  spec:
    gatewayClassName: example
    listeners:
    - {name: http, port: 80, protocol: HTTP}
    - {name: alt, port: 8080, protocol: HTTP}
    - {name: https, port: 8443, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}}
    allowedListeners: {namespaces: {from: Same}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: forced, annotations: {ingress.kubernetes.io/force-ssl-redirect: "true"}}
  spec:
    gatewayClassName: example
    listeners:
    - {name: http, port: 80, protocol: HTTP}
    - {name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}}
- apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: {name: team, annotations: {ingress.kubernetes.io/force-ssl-redirect: "true"}}
  spec: {parentRef: {name: edge}, listeners: [{name: http, port: 80, protocol: HTTP, hostname: "*.example.org"}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: shop, annotations: {ingress.kubernetes.io/force-ssl-redirect: "true"}}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [shop.example.com]
    rules:
    - {matches: [{path: {type: PathPrefix, value: /cart}}], backendRefs: [{name: web, port: 80}]}
    - matches: [{path: {type: PathPrefix, value: /rewrite}}]
      filters:
      - type: URLRewrite
        urlRewrite: {hostname: inner.example.com, path: {type: ReplaceFullPath, replaceFullPath: /new}}
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {type: PathPrefix, value: /redirect}}]
      filters: [{type: RequestRedirect, requestRedirect: {hostname: example.net}}]
    - {matches: [{path: {type: PathPrefix, value: /broken}}], backendRefs: [{name: missing, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: challenge}
  spec:
    parentRefs: [{name: edge}]
    hostnames: [shop.example.com]
    rules:
    - {matches: [{path: {type: PathPrefix, value: /cart/challenge}}], backendRefs: [{name: solver, port: 80}]}
    - {backendRefs: [{name: rest, port: 80}]}
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: inherits}
  spec:
    parentRefs: [{name: edge}, {name: forced}, {kind: ListenerSet, name: team}]
    hostnames: [inherits.example.com, inherits.example.org]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: opts-out, annotations: {ingress.kubernetes.io/force-ssl-redirect: "false"}}
  spec:
    parentRefs: [{name: forced}, {kind: ListenerSet, name: team}]
    hostnames: [out.example.com, out.example.org]
    rules: [{backendRefs: [{name: web, port: 80}]}]
- {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: solver}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: rest}, spec: {ports: [{port: 80}]}}
tests:
- name: plain HTTP gets 308 to the same URL
  request: {url: "http://shop.example.com/cart/a%2Fb?x=%7e", gateway: default/edge}
  expect: {status: 308, response: {headers: {location: "https://shop.example.com/cart/a%2Fb?x=%7e"}}}
- name: every method is redirected
  request: {url: "http://shop.example.com/cart", method: POST, gateway: default/edge}
  expect: {status: 308}
- name: the redirect goes to the default port
  request: {url: "http://shop.example.com:8080/cart", gateway: default/edge}
  expect: {response: {headers: {location: "https://shop.example.com/cart"}}}
- name: HTTPS is served
  request: {url: "https://shop.example.com:8443/cart", gateway: default/edge}
  expect: {backend: "default/web:80"}
- name: a forwarded header does not avoid the redirect
  request: {url: "http://shop.example.com/cart", headers: {X-Forwarded-Proto: https}, gateway: default/edge}
  expect: {status: 308}
- name: the redirect comes before a rewrite
  request: {url: "http://shop.example.com/rewrite", gateway: default/edge}
  expect: {status: 308, response: {headers: {location: "https://shop.example.com/rewrite"}}}
- name: the redirect comes before the rule's own
  request: {url: "http://shop.example.com/redirect", gateway: default/edge}
  expect: {status: 308, response: {headers: {location: "https://shop.example.com/redirect"}}}
- name: a rule with a missing backend redirects too
  request: {url: "http://shop.example.com/broken", gateway: default/edge}
  expect: {status: 308}
- name: a better match of another route is served in plain
  request: {url: "http://shop.example.com/cart/challenge", gateway: default/edge}
  expect: {backend: "default/solver:80"}
- name: a request that the route does not match is not redirected
  request: {url: "http://shop.example.com/other", gateway: default/edge}
  expect: {backend: "default/rest:80"}
- name: a Gateway's annotation is the default for its routes
  request: {url: "http://inherits.example.com/", gateway: default/forced}
  expect: {status: 308}
- name: a Gateway's annotation leaves HTTPS alone
  request: {url: "https://inherits.example.com/", gateway: default/forced}
  expect: {backend: "default/web:80"}
- name: a Gateway's annotation does not follow a route to another Gateway
  request: {url: "http://inherits.example.com/", gateway: default/edge}
  expect: {backend: "default/web:80"}
- name: a Gateway's annotation does not redirect unmatched requests
  request: {url: "http://none.example.com/", gateway: default/forced}
  expect: {status: 404}
- name: a route opts out of its Gateway's default
  request: {url: "http://out.example.com/", gateway: default/forced}
  expect: {backend: "default/web:80"}
- name: a ListenerSet's annotation is the default for its routes
  request: {url: "http://inherits.example.org/", gateway: default/edge}
  expect: {status: 308}
- name: a route opts out of its ListenerSet's default
  request: {url: "http://out.example.org/", gateway: default/edge}
  expect: {backend: "default/web:80"}
