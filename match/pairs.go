package match

import (
	"iter"
	"net/textproto"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// QueryValue returns the first value of the named parameter in [Request.QueryParams].
func (r *Request) QueryValue(name string) (value string, ok bool) {
	r.eachParam(func(n string) bool { return n == name }, func(_, v string) bool {
		value, ok = v, true
		return false
	})
	return value, ok
}

// CookieValue returns the first value of the named cookie in [Request.Cookies].
func (r *Request) CookieValue(name string) (value string, ok bool) {
	r.eachCookie(func(n string) bool { return n == name }, func(_, v string) bool {
		value, ok = v, true
		return false
	})
	return value, ok
}

// QueryParams yields the decoded names and values of the query, in order. Only
// "&" separates pairs, and "+" is a space. A pair with a broken escape or
// without a name is skipped.
func (r *Request) QueryParams() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) { r.eachParam(anyName, yield) }
}

// Cookies yields the names and values on all Cookie lines, in order, without the
// double quotes around a value. A pair is skipped if it has no "=", or a byte
// that net/http does not accept in a cookie.
func (r *Request) Cookies() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) { r.eachCookie(anyName, yield) }
}

func anyName(string) bool { return true }

// eachParam yields the parameters whose names are wanted. Other values are not
// even decoded.
func (r *Request) eachParam(wanted func(name string) bool, yield func(name, value string) bool) {
	for pair := range strings.SplitSeq(r.Query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		name, err := url.QueryUnescape(name)
		if err != nil || name == "" || !wanted(name) {
			continue
		}
		if value, err = url.QueryUnescape(value); err == nil && !yield(name, value) {
			return
		}
	}
}

// eachCookie yields the cookies whose names are wanted.
func (r *Request) eachCookie(wanted func(name string) bool, yield func(name, value string) bool) {
	for line := range r.lines("Cookie") {
		for pair := range strings.SplitSeq(line, ";") {
			name, value, ok := strings.Cut(pair, "=")
			if name = textproto.TrimString(name); !ok || !wanted(name) || !httpguts.ValidHeaderFieldName(name) {
				continue
			}
			if value, ok = cookieValue(value); ok && !yield(name, value) {
				return
			}
		}
	}
}

func cookieValue(v string) (string, bool) {
	v = strings.TrimRight(v, " \t\r\n")
	if len(v) > 1 && v[0] == '"' && v[len(v)-1] == '"' {
		v = v[1 : len(v)-1]
	}
	for i := range len(v) {
		if c := v[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return "", false
		}
	}
	return v, true
}
