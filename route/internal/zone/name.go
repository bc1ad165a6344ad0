package zone

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// parseTarget returns the one spelling of an address or a name, so that equal
// targets merge.
func parseTarget(item string) (string, error) {
	t := strings.ToLower(strings.TrimSuffix(strings.TrimSpace(item), "."))
	if addr, err := netip.ParseAddr(t); err == nil {
		return addr.WithZone("").Unmap().String(), nil
	}
	if !isName(t) {
		return "", fmt.Errorf("%q is neither an IP address nor a DNS name", item)
	}
	return t, nil
}

func recordType(target string) string {
	switch addr, err := netip.ParseAddr(target); {
	case err != nil:
		return "CNAME"
	case addr.Is4():
		return "A"
	}
	return "AAAA"
}

const maxName = 253

var label = regexp.MustCompile(`^[a-z0-9_]([-a-z0-9_]{0,61}[a-z0-9_])?$`)

func isName(s string) bool {
	labels := strings.Split(s, ".")
	mistypedAddress := strings.Trim(labels[len(labels)-1], "0123456789") == ""
	return len(s) <= maxName && !mistypedAddress &&
		!slices.ContainsFunc(labels, func(l string) bool { return !label.MatchString(l) })
}

// isRecordName is isName, but admits a wildcard.
func isRecordName(s string) bool {
	return len(s) <= maxName && isName(strings.TrimPrefix(s, "*."))
}
