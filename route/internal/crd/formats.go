package crd

import (
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// The formats that nearly every object uses are written out, because regular
// expressions would take a good part of the time that loading may.

const (
	digits       = "0123456789"
	lowerAlnum   = "abcdefghijklmnopqrstuvwxyz" + digits
	alphanumeric = "ABCDEFGHIJKLMNOPQRSTUVWXYZ" + lowerAlnum
)

// only reports whether s is not empty and consists of the given ASCII characters.
func only(s, characters string) bool {
	return s != "" && strings.TrimLeft(s, characters) == ""
}

// isWord reports whether s consists of the given characters, with a letter or
// digit at each end.
func isWord(s, characters string) bool {
	const marks = "-_."
	return only(s, characters) && !strings.Contains(marks, s[:1]) && !strings.Contains(marks, s[len(s)-1:])
}

func isLabel(s string) bool { return isWord(s, lowerAlnum+"-") }

func isSubdomain(s string) bool {
	for label := range strings.SplitSeq(s, ".") {
		if !isLabel(label) {
			return false
		}
	}
	return true
}

func isGroup(s string) bool { return s == "" || isSubdomain(s) }

func isHostname(s string) bool { return isSubdomain(strings.TrimPrefix(s, "*.")) }

func isKind(s string) bool { return isWord(s, alphanumeric+"-") && !only(s[:1], digits) }

func isToken(s string) bool { return only(s, alphanumeric+"!#$%&'*+-.^_`|~") }

func isLabelValue(s string) bool { return s == "" || isWord(s, alphanumeric+"-_.") }

// isQualifiedName reports whether s is the key of a label or annotation.
func isQualifiedName(s string, maxPrefix int) bool {
	if prefix, name, ok := strings.Cut(s, "/"); ok {
		if len(prefix) > maxPrefix || !isSubdomain(prefix) {
			return false
		}
		s = name
	}
	return s != "" && len(s) <= 63 && isLabelValue(s)
}

// isHeaderValue reports whether s is visible ASCII with single blanks inside.
func isHeaderValue(s string) bool {
	afterBlank := true
	for _, c := range []byte(s) {
		blank := c == ' ' || c == '\t'
		if blank && afterBlank || !blank && (c < '!' || c > '~') {
			return false
		}
		afterBlank = blank
	}
	return !afterBlank
}

// isEscapedPath reports whether s is fit for the path of a URL as it is.
func isEscapedPath(s string) bool {
	if !only(s, alphanumeric+"-/._~!$&'()*+,;=:@%") {
		return false
	}
	_, err := url.PathUnescape(s)
	return err == nil
}

func isIP(s string) bool {
	addr, err := netip.ParseAddr(s)
	return err == nil && addr.Zone() == ""
}

var leadingZeros = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[.:])0+([0-9A-Fa-f])`) })

// isSloppyIP is the API server's format of an address: leading zeros are allowed.
func isSloppyIP(s string) bool { return isIP(leadingZeros().ReplaceAllString(s, "$1$2")) }

// matches returns a test for a regular expression, which it compiles on first use.
func matches(pattern string) func(string) bool {
	re := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(s string) bool { return re().MatchString(s) }
}

const (
	subdomainPattern = `[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*`
	prefixedPattern  = subdomainPattern + `/[A-Za-z0-9/\-._~%!$&'()*+,;=:]+`
)

// Where an alternative lacks an anchor, so does the CRD's.
var (
	isControllerName = matches(`^` + prefixedPattern + `$`)
	isAddressType    = matches(`^Hostname|IPAddress|NamedAddress|` + prefixedPattern + `$`)
	isProtocol       = matches(`^[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?$|` + subdomainPattern + `/[A-Za-z0-9]+$`)
	isDuration       = matches(`^([0-9]{1,5}(h|m|s|ms)){1,4}$`)
	isURI            = matches(`^[^:/?#]+://`)
	isOrigin         = matches(`^(\*|https?://((\*\.)?([a-zA-Z0-9-]+\.)*[a-zA-Z0-9-]+|\*)(:[0-9]{1,5})?)$`)
	isGRPCService    = matches(`^(?i)\.?[a-z_]\w*(\.[a-z_]\w*)*$`)
	isGRPCMethod     = matches(`^[A-Za-z_]\w*$`)
)
