package target

import (
	"fmt"
	"maps"
	"math"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// annotationPrefixes are those of external-dns. The first wins.
var annotationPrefixes = [...]string{"external-dns.kubernetes.io/", "external-dns.alpha.kubernetes.io/"}

// annotation returns the value of an external-dns annotation, or "".
func (o DNSObject) annotation(name string) string {
	for _, prefix := range annotationPrefixes {
		if v := strings.TrimSpace(o.Annotations[prefix+name]); v != "" {
			return v
		}
	}
	return ""
}

// list returns the items of a comma-separated annotation.
func (o DNSObject) list(name string) []string {
	var items []string
	for item := range strings.SplitSeq(o.annotation(name), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// foreign reports whether o is left to another DNS controller.
func (o DNSObject) foreign() bool {
	for _, prefix := range annotationPrefixes {
		if v, ok := o.Annotations[prefix+"controller"]; ok {
			return v != "dns-controller"
		}
	}
	return false
}

func (z *zone) routeStrategy(route DNSObject) DNSStrategy {
	s := DNSStrategy(route.annotation("target-strategy"))
	if s.known() {
		return s
	}
	if s != "" {
		z.warn(route, "unknown target-strategy %q is read as route-preferred: use %s", s, strategyNames)
	}
	return RoutePreferred
}

// hostnames returns the names that r asks for; "" stands for its listener's.
func (z *zone) hostnames(r DNSRoute) []string {
	switch source := r.annotation("gateway-hostname-source"); strings.ToLower(source) {
	case "annotation-only":
		return z.annotatedHostnames(r.DNSObject)
	case "defined-hosts-only":
		return r.Hostnames
	case "":
	default:
		z.warn(r.DNSObject, "unknown gateway-hostname-source %q is ignored: use annotation-only or defined-hosts-only", source)
	}
	if len(r.Hostnames) == 0 {
		return append(z.annotatedHostnames(r.DNSObject), "")
	}
	return append(z.annotatedHostnames(r.DNSObject), r.Hostnames...)
}

func (z *zone) annotatedHostnames(route DNSObject) []string {
	var names []string
	for _, item := range route.list("hostname") {
		name := strings.ToLower(strings.TrimSuffix(item, "."))
		if len(name) > maxDNSName || !isDNSName(strings.TrimPrefix(name, "*.")) {
			z.warn(route, "hostname %q is not a DNS name, and is ignored", item)
			continue
		}
		names = append(names, name)
	}
	return names
}

// targets returns the usable targets that o's annotation offers for name.
func (z *zone) targets(name string, o DNSObject) []string {
	return z.parseTargets(name, o, "target", o.list("target"))
}

func (z *zone) parseTargets(name string, o DNSObject, what string, items []string) []string {
	var targets []string
	for _, item := range items {
		switch t, err := parseTarget(item); {
		case err != nil:
			z.warn(o, "%s %v, and is ignored", what, err)
		case t == name:
			z.warn(o, "%s %q is ignored for that same name: a CNAME cannot point at itself", what, item)
		default:
			targets = append(targets, t)
		}
	}
	return targets
}

// parseTarget returns the one spelling of an address or a name, so that equal
// targets merge.
func parseTarget(item string) (string, error) {
	t := strings.ToLower(strings.TrimSuffix(strings.TrimSpace(item), "."))
	if addr, err := netip.ParseAddr(t); err == nil {
		return addr.WithZone("").Unmap().String(), nil
	}
	if !isDNSName(t) {
		return "", fmt.Errorf("%q is neither an IP address nor a DNS name", item)
	}
	return t, nil
}

const maxDNSName = 253

var dnsLabel = regexp.MustCompile(`^[a-z0-9_]([-a-z0-9_]{0,61}[a-z0-9_])?$`)

func isDNSName(s string) bool {
	labels := strings.Split(s, ".")
	mistypedAddress := strings.Trim(labels[len(labels)-1], "0123456789") == ""
	return len(s) <= maxDNSName && !mistypedAddress &&
		!slices.ContainsFunc(labels, func(l string) bool { return !dnsLabel.MatchString(l) })
}

// recordSettings is all of a record that is neither name nor target.
type recordSettings struct {
	ttl           int
	setIdentifier string
	properties    map[string]DNSProperty // by annotation, without its prefix
}

// settings takes each setting from the first of the objects that has it.
func (z *zone) settings(objects ...DNSObject) recordSettings {
	s := recordSettings{properties: map[string]DNSProperty{}}
	for _, o := range slices.Backward(objects) {
		if v := o.annotation("ttl"); v != "" {
			if ttl, ok := parseTTL(v); ok {
				s.ttl = ttl
			} else {
				z.warn(o, "ttl %q is ignored: use 1 to %d seconds, or a duration such as 5m", v, math.MaxInt32)
			}
		}
		if v := o.annotation("set-identifier"); v != "" {
			s.setIdentifier = v
		}
		maps.Copy(s.properties, o.properties())
	}
	return s
}

func parseTTL(s string) (int, bool) {
	seconds, err := strconv.ParseInt(s, 10, 64)
	if err != nil {
		d, err := time.ParseDuration(s)
		if err != nil {
			return 0, false
		}
		seconds = int64(d / time.Second)
	}
	return int(seconds), 1 <= seconds && seconds <= math.MaxInt32
}

// properties returns o's provider annotations.
func (o DNSObject) properties() map[string]DNSProperty {
	found := map[string]DNSProperty{}
	for _, prefix := range slices.Backward(annotationPrefixes[:]) {
		for key, value := range o.Annotations {
			short, ok := strings.CutPrefix(key, prefix)
			if name := propertyName(key, short); ok && name != "" {
				found[short] = DNSProperty{name, value}
			}
		}
	}
	return found
}

// propertyName returns what external-dns calls an annotation in a record, or
// "" if it is not meant for a provider.
func propertyName(key, short string) string {
	switch provider, attribute, _ := strings.Cut(short, "-"); {
	case short == "alias", short == "record-type":
		return short
	case attribute == "":
		return ""
	case provider == "cloudflare":
		return key // older releases know no other spelling, and newer ones accept it
	case provider == "aws", provider == "scw", provider == "coredns", provider == "webhook", short == "azure-tags":
		return provider + "/" + attribute
	}
	return ""
}
