package match

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// NormalizePath is [Options.NormalizePath] with the default options.
func NormalizePath(path string) (string, error) {
	return Options{}.NormalizePath(path)
}

// NormalizePath returns the form of an escaped path that is matched, and that a
// proxy should forward. It decodes escapes of unreserved characters, upper-cases
// the other escapes, merges repeated slashes unless o.KeepSlashes is set, and
// resolves "." and "..". An empty path is "/", and "%2F" is never a separator.
//
// An error means that the request deserves a 400: the path does not start with
// a slash, or holds a control character, a broken escape, or a ".." that a
// backend might resolve because "%2F", "%5C", "\" or ";" sets it off.
func (o Options) NormalizePath(path string) (string, error) {
	if isPlain(path) {
		return path, nil
	}
	return normalizePath(path, o.KeepSlashes)
}

// isPlain reports whether path is in normal form for simple reasons.
func isPlain(path string) bool {
	var odd, previous uint8
	for i := range len(path) {
		class := pathClass[path[i]]
		odd |= class & (previous>>1 | alwaysOdd)
		previous = class
	}
	return odd == 0 && path != "" && path[0] == '/'
}

const (
	oddAfterMark = 1 << iota // a mark is "/" or "."
	mark
	_
	_
	alwaysOdd
)

var pathClass = func() (class [256]uint8) {
	for c := range byte(' ') {
		class[c] = alwaysOdd
	}
	class[0x7f], class['%'] = alwaysOdd, alwaysOdd
	class['/'], class['.'] = mark|oddAfterMark, mark|oddAfterMark
	return class
}()

func normalizePath(path string, keepSlashes bool) (string, error) {
	if path == "" {
		return "/", nil
	}
	if path[0] != '/' {
		return "", fmt.Errorf("path %s does not start with a slash", quote(path))
	}
	buf := make([]byte, 0, 512) // on the stack, so that a normal path costs no allocation
	for rest, more := path[1:], true; more; {
		var segment, fault string
		segment, rest, more = strings.Cut(rest, "/")
		start := len(buf)
		if buf, fault = appendSegment(append(buf, '/'), segment); fault != "" {
			return "", fmt.Errorf("path %s has %s", quote(path), fault)
		}
		switch string(buf[start:]) {
		case "/..":
			buf = buf[:max(bytes.LastIndexByte(buf[:start], '/'), 0)]
		case "/.":
			buf = buf[:start]
		case "/":
			if !keepSlashes && more {
				buf = buf[:start]
			}
			continue
		default:
			continue
		}
		if !more { // a final dot segment names a directory
			buf = append(buf, '/')
		}
	}
	if string(buf) == path {
		return path, nil
	}
	return string(buf), nil
}

// appendSegment appends a segment with its escapes in normal form.
func appendSegment(buf []byte, segment string) (_ []byte, fault string) {
	const hex = "0123456789ABCDEF"
	start := len(buf)
	for i := 0; i < len(segment); i++ {
		c := segment[i]
		if c < ' ' || c == 0x7f {
			return nil, "a control character"
		}
		if c == '%' {
			var ok bool
			if c, ok = unescape(segment[i:]); !ok {
				return nil, "a broken escape"
			}
			if i += 2; !isUnreserved(c) {
				buf = append(buf, '%', hex[c>>4], hex[c&15])
				continue
			}
		}
		buf = append(buf, c)
	}
	if hidesDotDot(buf[start:]) {
		return nil, `a ".." that a backend might resolve`
	}
	return buf, ""
}

// hidesDotDot reports whether some server would split a segment into pieces of
// which one is "..".
func hidesDotDot(segment []byte) bool {
	start := 0
	for i, c := range segment {
		width := 1
		if c == '%' && (string(segment[i:i+3]) == "%2F" || string(segment[i:i+3]) == "%5C") {
			width = 3
		} else if c != '\\' && c != ';' {
			continue
		}
		if string(segment[start:i]) == ".." {
			return true
		}
		start = i + width
	}
	return start > 0 && string(segment[start:]) == ".."
}

// unescape decodes the escape that s starts with.
func unescape(s string) (byte, bool) {
	if len(s) < len("%00") {
		return 0, false
	}
	hi, lo := unhex(s[1]), unhex(s[2])
	return hi<<4 | lo, hi|lo < 16
}

// unhex returns the value of a hexadecimal digit, or 16.
func unhex(c byte) byte {
	switch lower := c | 0x20; {
	case '0' <= c && c <= '9':
		return c - '0'
	case 'a' <= lower && lower <= 'f':
		return lower - 'a' + 10
	}
	return 16
}

func isUnreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' ||
		c == '-' || c == '.' || c == '_' || c == '~'
}

// hasPathPrefix reports whether path starts with the whole segments of prefix.
func hasPathPrefix(path, prefix string) bool {
	rest, ok := strings.CutPrefix(path, prefix)
	return ok && (rest == "" || rest[0] == '/')
}

// splitGRPC reads a normal path as /service/method.
func splitGRPC(path string) (service, method string, ok bool) {
	service, method, _ = strings.Cut(path[1:], "/")
	return service, method, service != "" && method != "" && !strings.Contains(method, "/")
}

// quote quotes a request's text for a message, and cuts it if it is long.
func quote(s string) string {
	const limit = 200
	if len(s) > limit {
		return strconv.Quote(s[:limit]) + "..."
	}
	return strconv.Quote(s)
}
