- name: a direct response is plain text
  filters: [direct: {status: 410, body: gone}]
  want: {status: 410, body: gone, response: {Content-Type: [text/plain]}}
- name: without a body it has no type
  filters: [direct: {status: 200}]
  want: {status: 200}
- name: a status that allows no body sends none
  filters: [direct: {status: 204, body: lost}]
  want: {status: 204}
- name: a response filter sets its type
  filters: [direct: {status: 200, body: "{}"}, response: {set: [{name: content-type, value: application/json}]}]
  want: {status: 200, body: "{}", response: {Content-Type: [application/json]}}
- name: or adds it
  filters: [direct: {status: 200, body: "{}"}, response: {add: [{name: content-type, value: application/json}]}]
  want: {status: 200, body: "{}", response: {Content-Type: [application/json]}}
- {name: a status below 200, filters: [direct: {status: 101}], invalid: "status: 101"}
- {name: a status above 599, filters: [direct: {status: 600}], invalid: "status: 600"}
- name: later response edits and CORS apply to a redirect
  filters: [redirect: {}, response: {set: [{name: a, value: "1"}]}, cors: {allowOrigins: ["*"]}]
  header: {Origin: ["https://a.example"]}
  want:
    status: 302
    response: {Location: ["http://example.com/"], A: ["1"], Access-Control-Allow-Origin: ["https://a.example"], Vary: [Origin]}
- name: the first answer stands
  filters: [redirect: {statusCode: 301}, redirect: {hostname: other.example}]
  want: {status: 301, response: {Location: ["http://example.com/"]}}
- name: a redirect sees an earlier Host
  filters: [request: {set: [{name: Host, value: new.example}]}, redirect: {}]
  want: {status: 302, response: {Location: ["http://new.example/"]}}
- name: CORS sees an earlier header edit
  filters: [request: {remove: [origin]}, cors: {allowOrigins: ["*"]}]
  header: {Origin: ["https://a.example"]}
  want: {response: {Vary: [Origin]}}
- name: without an authorizer, auth denies
  filters: [&auth {auth: {protocol: HTTP, backendRef: {name: auth, port: 80}, http: {}}}]
  want: {status: 403}
- name: auth guards a direct response that is listed before it
  filters: [direct: {status: 200, body: secret}, *auth]
  want: {status: 403}
- name: a preflight is answered before auth and redirects
  filters: [*auth, redirect: {}, cors: {}]
  method: OPTIONS
  header: &preflight {Origin: ["https://a.example"], Access-Control-Request-Method: [GET]}
  want: {status: 204, response: {Vary: [Origin]}}
- name: without CORS a preflight needs auth
  filters: [*auth]
  method: OPTIONS
  header: *preflight
  want: {status: 403}
- {name: an unknown auth protocol, filters: [auth: {protocol: LDAP}], invalid: 'protocol: "LDAP"'}
- {name: a bad auth header, filters: [auth: {protocol: GRPC, grpc: {allowedHeaders: [a b]}}], invalid: "grpc.allowedHeaders: "}
- {name: a bad auth path, filters: [auth: {protocol: HTTP, http: {path: /a/..%2F}}], invalid: "http.path: "}
- {name: a negative body size, filters: [auth: {protocol: HTTP, forwardBody: {maxSize: -1}}], invalid: "forwardBody.maxSize: "}
