- name: the rest follows the replacement
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/xyz"}}]
  prefix: /foo
  uri: /foo/bar
  want: {uri: "/xyz/bar"}
- name: a slash after the replacement is ignored
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/xyz/"}}]
  prefix: /foo
  uri: /foo/bar
  want: {uri: "/xyz/bar"}
- name: a slash after the prefix is ignored
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/xyz"}}]
  prefix: /foo/
  uri: /foo/bar
  want: {uri: "/xyz/bar"}
- name: a slash after both is ignored
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/xyz/"}}]
  prefix: /foo/
  uri: /foo
  want: {uri: "/xyz"}
- name: the request keeps its own last slash
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/xyz"}}]
  prefix: /foo
  uri: /foo/
  want: {uri: "/xyz/"}
- name: an empty replacement strips the prefix
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: ""}}]
  prefix: /foo
  uri: /foo/bar
  want: {uri: "/bar"}
- name: stripping everything leaves the root
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: ""}}]
  prefix: /foo
  uri: /foo
  want: {uri: "/"}
- name: stripping leaves one slash
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/"}}]
  prefix: /foo
  uri: /foo/
  want: {uri: "/"}
- name: the root prefix keeps its slash
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/x"}}]
  prefix: /
  uri: /
  want: {uri: "/x/"}
- name: the root prefix before a path
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/x"}}]
  prefix: /
  uri: /a/b
  want: {uri: "/x/a/b"}
- name: escapes and the query survive
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/r"}}]
  prefix: /foo
  uri: /foo/a%2Fb%20c|d?b=2&a=%7e
  want: {uri: "/r/a%2Fb%20c|d?b=2&a=%7e"}
- name: a replacement gains its first slash
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "xyz"}}]
  prefix: /foo
  uri: /foo/bar
  want: {uri: "/xyz/bar"}
- name: odd bytes in a replacement are escaped
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/a b?c#d\r\n\\é%"}}]
  prefix: /foo
  uri: /foo/bar
  want: {uri: "/a%20b%3Fc%23d%0D%0A%5C%C3%A9%25/bar"}
- name: dots in a replacement are resolved
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/a/b/%2e%2E"}}]
  prefix: /foo
  uri: /foo/bar
  want: {uri: "/a/bar"}
- name: dots in the rest cannot climb out
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/site"}}]
  prefix: /foo
  uri: /foo/../../admin
  want: {uri: "/site/admin"}
- name: kept slashes stay kept
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/x"}}]
  prefix: /foo
  uri: /foo/a//b
  want: {uri: "/x/a//b"}
- name: kept slashes cannot start the path
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/"}}]
  prefix: /foo
  uri: /foo//evil.example/a
  want: {uri: "/evil.example/a"}
- name: nor can a backslash
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: "/"}}]
  prefix: /foo
  uri: /foo/\evil.example
  want: {uri: "/%5Cevil.example"}
- name: a prefix that ends inside a segment fails
  filters: [rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /a/}}]
  prefix: /foo
  uri: /foo../admin
  want: {status: 500}
- name: a full path and a host
  filters: [rewrite: {hostname: inner.example, path: {type: ReplaceFullPath, replaceFullPath: /ui/}}]
  host: example.com:8080
  uri: /old?b=2&a=%7e
  want: {host: inner.example, uri: "/ui/?b=2&a=%7e"}
- name: an empty full path is the root
  filters: [rewrite: {path: {type: ReplaceFullPath, replaceFullPath: ""}}]
  uri: /old
  want: {uri: /}
- name: a full path has no query
  filters: [rewrite: {path: {type: ReplaceFullPath, replaceFullPath: "/a?admin=1"}}]
  want: {uri: /a%3Fadmin=1}
- name: an empty rewrite changes nothing
  filters: [rewrite: {}]
  uri: /a?b
- name: an unknown type
  filters: [rewrite: {path: {type: ReplaceRegex}}]
  invalid: 'path.type: "ReplaceRegex"'
- name: a missing replacement
  filters: [rewrite: {path: {type: ReplaceFullPath, replacePrefixMatch: /a}}]
  invalid: is missing
- name: dots that a backend might resolve
  filters: [rewrite: {path: {type: ReplaceFullPath, replaceFullPath: /a/..%2Fb}}]
  invalid: "path: "
- name: a host that is not one
  filters: [rewrite: {hostname: "a.example\r\nAdmin: 1"}]
  invalid: "hostname: "
- name: a backend's rewrite replaces what the rule's put in
  filters:
  - rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /rule/}}
  - rewrite: {hostname: inner.example}
  - rewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /backend}}
  prefix: /foo
  uri: /foo/bar
  want: {host: inner.example, uri: /backend/bar}
