package match

import (
	"iter"
	"net/textproto"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// QueryValue returns the first value of the named parameter in [Request.QueryParams].
func (r *Request) QueryValue(name string) (value string, ok bool) { return r.firstPair(inQuery, name) }

// CookieValue returns the first value of the named cookie in [Request.Cookies].
func (r *Request) CookieValue(name string) (value string, ok bool) {
	return r.firstPair(inCookie, name)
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

func (r *Request) firstPair(in part, name string) (value string, ok bool) {
	r.eachPair(in, func(n string) bool { return n == name }, func(_, v string) bool {
		value, ok = v, true
		return false
	})
	return value, ok
}

// eachPair yields the query parameters or the cookies whose names are wanted.
// Other values are not even looked at.
func (r *Request) eachPair(in part, wanted func(name string) bool, yield func(name, value string) bool) {
	if in == inQuery {
		r.eachParam(wanted, yield)
	} else {
		r.eachCookie(wanted, yield)
	}
}

func (r *Request) eachParam(wanted func(name string) bool, yield func(name, value string) bool) {
	for rest := r.Query; rest != ""; {
		var pair string
		pair, rest = cutByte(rest, '&')
		end, escaped := 0, false
		for ; end < len(pair) && pair[end] != '='; end++ {
			escaped = escaped || pair[end] == '%' || pair[end] == '+'
		}
		name := pair[:end]
		if escaped {
			name, _ = url.QueryUnescape(name) // "" if broken
		}
		if name == "" || !wanted(name) {
			continue
		}
		if value, err := url.QueryUnescape(pair[min(end+1, len(pair)):]); err == nil && !yield(name, value) {
			return
		}
	}
}

func (r *Request) eachCookie(wanted func(name string) bool, yield func(name, value string) bool) {
	for rest := range r.lines("Cookie") {
		for rest != "" {
			var pair string
			pair, rest = cutByte(rest, ';')
			name, value := cutByte(pair, '=')
			if len(name) == len(pair) {
				continue
			}
			if name = textproto.TrimString(name); !wanted(name) || !httpguts.ValidHeaderFieldName(name) {
				continue
			}
			if value, ok := cookieValue(value); ok && !yield(name, value) {
				return
			}
		}
	}
}

// cutByte is [strings.Cut] for one byte, at half the cost.
func cutByte(s string, sep byte) (before, after string) {
	if i := strings.IndexByte(s, sep); i >= 0 {
		return s[:i], s[i+1:]
	}
	return s, ""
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
