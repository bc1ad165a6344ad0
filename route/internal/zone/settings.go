package zone

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/target"
)

// The limits of the DNSEndpoint CRD.
const (
	maxTTL           = math.MaxInt32
	maxSetIdentifier = 255
	maxPropertyValue = 4096
	maxProperties    = 100
	maxTargets       = 1000
)

// settings are all of a record that is neither name nor target.
type settings struct {
	ttl           int
	setIdentifier string
	properties    map[string]target.DNSProperty // by annotation, without its prefix
}

// settings takes each setting from the first of the objects that has it.
func (z *Zone) settings(objects []api.Object) settings {
	s := settings{properties: map[string]target.DNSProperty{}}
	for _, o := range slices.Backward(objects) {
		if v := annotation(o, "ttl"); v != "" {
			if ttl, ok := parseTTL(v); ok {
				s.ttl = ttl
			} else {
				z.warn(o, "ttl %q is ignored: use 1 to %d seconds, or a duration such as 5m", v, maxTTL)
			}
		}
		if v := annotation(o, "set-identifier"); v != "" && z.fits(o, "set-identifier", v, maxSetIdentifier) {
			s.setIdentifier = v
		}
		z.addProperties(s.properties, o)
	}
	if s.properties["alias"].Value != "true" { // any other value only undoes a parent's
		delete(s.properties, "alias")
	}
	return s
}

func (z *Zone) fits(o api.Object, name, value string, limit int) bool {
	if len(value) > limit {
		z.warn(o, "%s is ignored: it has %d bytes, and a record takes at most %d", name, len(value), limit)
	}
	return len(value) <= limit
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
	return int(seconds), 1 <= seconds && seconds <= maxTTL
}

// addProperties adds o's provider annotations, over those that are there.
func (z *Zone) addProperties(properties map[string]target.DNSProperty, o api.Object) {
	annotations := o.Meta().Annotations
	keys := slices.Sorted(maps.Keys(annotations))
	for _, prefix := range slices.Backward(prefixes) {
		for _, key := range keys {
			short, ok := strings.CutPrefix(key, prefix)
			if name := propertyName(key, short); ok && name != "" && z.fits(o, short, annotations[key], maxPropertyValue) {
				properties[short] = target.DNSProperty{Name: name, Value: annotations[key]}
			}
		}
	}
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
