package rawurl

import (
	"fmt"
	"strconv"
	"strings"
)

// A URL holds the parts that reach a server, as typed.
type URL struct {
	Scheme   string // in lower case
	Host     string // with any port
	Hostname string // without port or brackets
	Port     int    // 0 if there is none
	Path     string
	Query    string
}

// Split splits an absolute URL. It drops the user and the fragment, which a
// client never sends in the request line.
func Split(s string) (URL, error) {
	scheme, rest, ok := strings.Cut(s, "://")
	if !ok || scheme == "" || strings.ContainsAny(scheme, "/?#") {
		return URL{}, fmt.Errorf("url %q must start with a scheme, as in http://example.com/", s)
	}
	u := URL{Scheme: strings.ToLower(scheme)}
	rest, _, _ = strings.Cut(rest, "#")
	u.Host, u.Query, _ = strings.Cut(rest, "?")
	if i := strings.IndexByte(u.Host, '/'); i >= 0 {
		u.Host, u.Path = u.Host[:i], u.Host[i:]
	}
	u.Host = u.Host[strings.LastIndexByte(u.Host, '@')+1:]
	u.Hostname = u.Host
	if i := strings.LastIndexByte(u.Host, ':'); i > strings.LastIndexByte(u.Host, ']') {
		u.Hostname = u.Host[:i]
		if digits := u.Host[i+1:]; digits != "" {
			port, err := strconv.ParseUint(digits, 10, 16)
			if err != nil || port == 0 {
				return URL{}, fmt.Errorf("url %q: port %q is not between 1 and 65535", s, digits)
			}
			u.Port = int(port)
		}
	}
	u.Hostname = strings.TrimSuffix(strings.TrimPrefix(u.Hostname, "["), "]")
	return u, nil
}
