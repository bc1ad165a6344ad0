package match

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/routekit/routekit/match/internal/word"
)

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

// isPlain reports whether path is in normal form and has one reading, for simple
// reasons: it has no escape, no odd byte, and no two of "/" and "." in a row.
func isPlain(path string) bool {
	if path == "" || path[0] != '/' {
		return false
	}
	if len(path) < 8 {
		w := uint64('a' * word.Ones)
		for i := range len(path) {
			w = w<<8 | uint64(path[i])
		}
		return oddBytes(w) == 0
	}
	odd := oddBytes(word.Load(path[len(path)-8:]))
	for ; len(path) > 8; path = path[7:] { // the words overlap, so each pair is inside one
		odd |= oddBytes(word.Load(path))
	}
	return odd == 0
}

// oddBytes is not 0 if w holds a byte that isPlain must refuse. It also takes the
// harmless "$" and "=" for odd, since sparing them would slow down every path.
func oddBytes(w uint64) uint64 {
	const ones = word.Ones
	marks := (w | ones) ^ '/'*ones // 0 for "/", and for "." just below it
	pairs := word.Below(marks|marks>>8|0xff<<56, 1)
	// A sum has the high bit of each byte that is at least the bound. A carry comes
	// only from a byte outside ASCII, which is odd already.
	from := func(bound uint64) uint64 { return w + (0x80-bound)*ones }
	between := (from(';') ^ from('@')) | (from('[') ^ from('a')) | from('{')
	spared := (from('_') ^ from('`')) | (from('~') ^ from(0x7f))
	return pairs | (w|^from('&')|between&^spared)&word.Highs
}

func normalizePath(path string, keepSlashes bool) (string, error) {
	if path == "" {
		return "/", nil
	}
	if path[0] != '/' {
		return "", fmt.Errorf("path %s does not start with a slash", quote(path))
	}
	var buf []byte // nil as long as nothing has changed
	done := 0
	for raw := range strings.SplitSeq(path[1:], "/") {
		segment, fault := normalizeSegment(raw)
		if fault != "" {
			return "", fmt.Errorf("path %s has %s", quote(path), fault)
		}
		last := done+1+len(raw) == len(path)
		dropped := segment == "." || segment == ".." || segment == "" && !last && !keepSlashes
		if buf == nil && (dropped || segment != raw) {
			buf = append(make([]byte, 0, len(path)), path[:done]...)
		}
		done += 1 + len(raw)
		if segment == ".." {
			buf = buf[:max(bytes.LastIndexByte(buf, '/'), 0)]
		}
		if dropped && last {
			buf = append(buf, '/') // "/a/." is a directory
		} else if !dropped && buf != nil {
			buf = append(append(buf, '/'), segment...)
		}
	}
	if buf == nil {
		return path, nil
	}
	return string(buf), nil
}

const upperHex = "0123456789ABCDEF"

// normalizeSegment returns a segment with its escapes in normal form, or what is wrong with it.
func normalizeSegment(segment string) (normal, fault string) {
	var changed strings.Builder
	copied := 0
	for i := range len(segment) {
		if c := segment[i]; c < ' ' || c == 0x7f {
			return "", "a control character"
		} else if c != '%' {
			continue
		}
		c, ok := unescape(segment[i:])
		if !ok {
			return "", "a broken escape"
		}
		spelling := []byte{'%', upperHex[c>>4], upperHex[c&15]}
		if isUnreserved(c) {
			spelling = []byte{c}
		}
		if string(spelling) != segment[i:i+3] {
			changed.WriteString(segment[copied:i])
			changed.Write(spelling)
			copied = i + 3
		}
	}
	if normal = changed.String() + segment[copied:]; hidesDotDot(normal) {
		return "", `a ".." that a backend might resolve`
	}
	return normal, ""
}

// hidesDotDot reports whether some server would split a segment into pieces of
// which one is "..".
func hidesDotDot(segment string) bool {
	start := 0
	for i := range len(segment) {
		width := 1
		if c := segment[i]; c == '%' && (segment[i:i+3] == "%2F" || segment[i:i+3] == "%5C") {
			width = 3
		} else if c != '\\' && c != ';' {
			continue
		}
		if segment[start:i] == ".." {
			return true
		}
		start = i + width
	}
	return start > 0 && segment[start:] == ".."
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
