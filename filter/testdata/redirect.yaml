- name: everything comes from the request
  filters: [redirect: {}]
  uri: "/a%2Fb|c?b=2&a=%7e"
  want: {status: 302, response: {Location: ["http://example.com/a%2Fb|c?b=2&a=%7e"]}}
- name: a scheme brings its own port
  filters: [redirect: {scheme: https, statusCode: 308}]
  host: "example.com:8080"
  port: 8080
  want: {status: 308, response: {Location: ["https://example.com/"]}}
- name: even when it is the request's scheme
  filters: [redirect: {scheme: http}]
  port: 8080
  want: {status: 302, response: {Location: ["http://example.com/"]}}
- name: without a scheme the port is the listener's
  filters: [redirect: {}]
  host: "example.com:9999"
  port: 8080
  want: {status: 302, response: {Location: ["http://example.com:8080/"]}}
- name: 443 is left out on https
  filters: [redirect: {hostname: new.example, statusCode: 301}]
  scheme: "https"
  port: 443
  want: {status: 301, response: {Location: ["https://new.example/"]}}
- name: 443 is written on http
  filters: [redirect: {port: 443, statusCode: 303}]
  want: {status: 303, response: {Location: ["http://example.com:443/"]}}
- name: 80 is written on https
  filters: [redirect: {scheme: https, port: 80, statusCode: 307}]
  want: {status: 307, response: {Location: ["https://example.com:80/"]}}
- name: 80 is left out on http
  filters: [redirect: {port: 80}]
  port: 8080
  want: {status: 302, response: {Location: ["http://example.com/"]}}
- name: an IPv6 host keeps its brackets
  filters: [redirect: {port: 8443}]
  host: "[2001:db8::1]:80"
  want: {status: 302, response: {Location: ["http://[2001:db8::1]:8443/"]}}
- name: an IPv6 host without a port
  filters: [redirect: {}]
  host: "[::1]"
  want: {status: 302, response: {Location: ["http://[::1]/"]}}
- name: a prefix
  filters: [redirect: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/new"}}]
  prefix: "/old"
  uri: "/old/a?x=1"
  want: {status: 302, response: {Location: ["http://example.com/new/a?x=1"]}}
- name: a full path keeps the query
  filters: [redirect: {path: {type: ReplaceFullPath, replaceFullPath: "/new"}}]
  uri: "/old?x=1"
  want: {status: 302, response: {Location: ["http://example.com/new?x=1"]}}
- name: a query in a full path replaces the request's
  filters: [redirect: {path: {type: ReplaceFullPath, replaceFullPath: "/new?to=/a b?&c=%2f"}}]
  uri: "/old?x=1"
  want: {status: 302, response: {Location: ["http://example.com/new?to=/a%20b?&c=%2f"]}}
- name: an empty query in a full path drops the request's
  filters: [redirect: {path: {type: ReplaceFullPath, replaceFullPath: "/new?"}}]
  uri: "/old?x=1"
  want: {status: 302, response: {Location: ["http://example.com/new"]}}
- name: a question mark in a prefix is text
  filters: [redirect: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/a?b"}}]
  prefix: "/"
  uri: "/c"
  want: {status: 302, response: {Location: ["http://example.com/a%3Fb/c"]}}
- name: a full path cannot end the line
  filters: [redirect: {path: {type: ReplaceFullPath, replaceFullPath: "/a\r\nSet-Cookie: s=1"}}]
  want: {status: 302, response: {Location: ["http://example.com/a%0D%0ASet-Cookie:%20s=1"]}}
- name: a full path cannot extend the host
  filters: [redirect: {path: {type: ReplaceFullPath, replaceFullPath: "@evil.example"}}]
  want: {status: 302, response: {Location: ["http://example.com/@evil.example"]}}
- name: nor can the request's path
  filters: [redirect: {}]
  uri: ".evil.example"
  want: {status: 302, response: {Location: ["http://example.com/.evil.example"]}}
- name: a stripped prefix cannot leave two slashes
  filters: [redirect: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/"}}]
  prefix: "/go"
  uri: "/go//evil.example"
  want: {status: 302, response: {Location: ["http://example.com/evil.example"]}}
- name: backslashes are escaped
  filters: [redirect: {}]
  uri: "/\\evil.example"
  want: {status: 302, response: {Location: ["http://example.com/%5Cevil.example"]}}
- name: the request's query stays a query
  filters: [redirect: {}]
  uri: "/?a=#b c\r\n"
  want: {status: 302, response: {Location: ["http://example.com/?a=%23b%20c%0D%0A"]}}
- name: a hostname needs no Host
  filters: [redirect: {hostname: new.example}]
  host: ""
  want: {status: 302, response: {Location: ["http://new.example/"]}}
- {name: no Host, filters: [redirect: {}], host: "", want: {status: 400}}
- {name: a Host with a user, filters: [redirect: {}], host: "example.com@evil.example", want: {status: 400}}
- {name: a Host with a user for a port, filters: [redirect: {}], host: "example.com:1@evil.example", want: {status: 400}}
- {name: a Host with a backslash, filters: [redirect: {}], host: 'evil.example\.example.com', want: {status: 400}}
- {name: an unknown status, filters: [redirect: {statusCode: 304}], invalid: "statusCode: 304"}
- {name: an unknown scheme, filters: [redirect: {scheme: javascript}], invalid: 'scheme: "javascript"'}
- {name: a port out of range, filters: [redirect: {port: 65536}], invalid: "port: 65536"}
- {name: a hostname with a path, filters: [redirect: {hostname: a.example/b}], invalid: "hostname: "}
- {name: an unknown path type, filters: [redirect: {path: {type: Other}}], invalid: "path.type: "}
