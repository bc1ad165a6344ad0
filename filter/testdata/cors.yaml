- name: a preflight gets the configured lists
  filters:
  - &listed
    cors:
      allowOrigins: ["https://app.example"]
      allowMethods: [GET, PUT]
      allowHeaders: [x-a, x-b]
      exposeHeaders: [x-c, x-d]
      allowCredentials: true
      maxAge: 3600
  method: OPTIONS
  header: &preflight
    Origin: ["https://app.example"]
    Access-Control-Request-Method: [DELETE]
    Access-Control-Request-Headers: ["x-y,x-z", authorization]
  want:
    status: 204
    response:
      Access-Control-Allow-Origin: ["https://app.example"]
      Access-Control-Allow-Methods: ["GET, PUT"]
      Access-Control-Allow-Headers: ["x-a, x-b"]
      Access-Control-Expose-Headers: ["x-c, x-d"]
      Access-Control-Allow-Credentials: ["true"]
      Access-Control-Max-Age: ["3600"]
      Vary: [Origin]
- name: with credentials no wildcard is sent
  filters: [cors: {allowOrigins: ["*"], allowMethods: ["*"], allowHeaders: ["*"], exposeHeaders: ["*", x-c], allowCredentials: true}]
  method: OPTIONS
  header: *preflight
  want:
    status: 204
    response:
      Access-Control-Allow-Origin: ["https://app.example"]
      Access-Control-Allow-Methods: [DELETE]
      Access-Control-Allow-Headers: ["x-y,x-z, authorization"]
      Access-Control-Expose-Headers: [x-c]
      Access-Control-Allow-Credentials: ["true"]
      Access-Control-Max-Age: ["5"]
      Vary: [Origin]
- name: without credentials, and with no headers asked for
  filters: [cors: {allowOrigins: ["*"], allowHeaders: ["*"], exposeHeaders: ["*"]}]
  method: OPTIONS
  header: {Origin: ["null"], Access-Control-Request-Method: [GET]}
  want:
    status: 204
    response:
      Access-Control-Allow-Origin: ["null"]
      Access-Control-Expose-Headers: ["*"]
      Access-Control-Max-Age: ["5"]
      Vary: [Origin]
- name: a preflight from another origin gets no CORS headers
  filters: [*listed]
  method: OPTIONS
  header: {Origin: ["https://evil.example"], Access-Control-Request-Method: [GET]}
  want: {status: 204, response: {Vary: [Origin]}}
- name: no origins allow none
  filters: [cors: {allowMethods: [GET]}]
  method: OPTIONS
  header: *preflight
  want: {status: 204, response: {Vary: [Origin]}}
- name: a real request is forwarded, and the backend's CORS headers replaced
  filters: [*listed]
  header: *preflight
  backend: &open {Access-Control-Allow-Origin: ["*"], Access-Control-Allow-Methods: ["*"], Access-Control-Max-Age: ["9"], Vary: [Accept]}
  want:
    header: *preflight
    response:
      Access-Control-Allow-Origin: ["https://app.example"]
      Access-Control-Expose-Headers: ["x-c, x-d"]
      Access-Control-Allow-Credentials: ["true"]
      Vary: [Accept, Origin]
- name: for another origin the backend's are removed
  filters: [*listed]
  header: {Origin: ["https://evil.example"]}
  backend: *open
  want: {header: {Origin: ["https://evil.example"]}, response: {Vary: [Accept, Origin]}}
- name: a response without an origin still varies by it
  filters: [*listed]
  backend: *open
  want: {response: {Vary: [Accept, Origin]}}
- name: OPTIONS without a requested method is no preflight
  filters: [cors: {allowOrigins: ["*"]}]
  method: OPTIONS
  header: {Origin: ["https://app.example"]}
  want: {header: {Origin: ["https://app.example"]}, response: {Access-Control-Allow-Origin: ["https://app.example"], Vary: [Origin]}}
- name: OPTIONS without an origin is no preflight
  filters: [*listed]
  method: OPTIONS
  header: {Access-Control-Request-Method: [GET]}
  want: {header: {Access-Control-Request-Method: [GET]}, response: {Vary: [Origin]}}
- name: two origins are none
  filters: [*listed]
  header: &two {Origin: ["https://app.example", "https://evil.example"]}
  want: {header: *two, response: {Vary: [Origin]}}
- name: an origin with a line break is not echoed
  filters: [cors: {allowOrigins: ["*"]}]
  header: &broken {Origin: ["https://a.example\r\nSet-Cookie: s=1"]}
  want: {header: *broken, response: {Vary: [Origin]}}
- {name: an origin with a path, filters: [cors: {allowOrigins: ["https://a.example/"]}], invalid: "allowOrigins: "}
- {name: an origin without a scheme, filters: [cors: {allowOrigins: [a.example]}], invalid: "allowOrigins: "}
- {name: a header with a space, filters: [cors: {exposeHeaders: [a b]}], invalid: "exposeHeaders: "}
- {name: a method with a line break, filters: [cors: {allowMethods: ["GET\n"]}], invalid: "allowMethods: "}
- {name: a negative age, filters: [cors: {maxAge: -1}], invalid: "maxAge: "}
