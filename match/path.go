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
// reasons: it has no escape, no ";", no byte that should have been escaped, and no
// two of "/" and "." in a row. Every request comes here, so it reads eight bytes
// at a time.
func isPlain(path string) bool {
	const ones = word.Ones
	if path == "" || path[0] != '/' {
		return false
	}
	w := uint64('a' * ones)
	if len(path) < 8 {
		for i := range len(path) {
			w = w<<8 | uint64(path[i])
		}
	} else {
		w = word.Load(path[len(path)-8:])
	}
	// Adding 0x80-c to a byte sets its highest bit if the byte is c or more. Only a
	// byte outside ASCII carries into the next, and such a byte is odd already.
	var odd, suspect uint64
	for rest := path; ; w, rest = word.Load(rest), rest[7:] { // the words overlap, so each pair is inside one
		marks := (w | ones) ^ '/'*ones // 0 for "/", and for "." just below it
		odd |= word.Below(marks|marks>>8|0xff<<56, 1) | w | (w + (0x80-0x7f)*ones) | ^(w + (0x80-'&')*ones)
		// The low five bits of ; < > [ \ ] ^ { | } are 27 to 30, and those of ` are 0.
		low := w & (31 * ones)
		suspect |= (low + (0x80-27)*ones) ^ (low + (0x80-31)*ones) | ^(low + (0x80-1)*ones)
		if len(rest) <= 8 {
			break
		}
	}
	// The harmless = @ ~ have such bits too, so a suspect gets a closer look.
	return odd&word.Highs == 0 && (suspect&word.Highs == 0 || !hasOtherReadings(path))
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
