package crd

import (
	"math"
	"time"

	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/document"
	"github.com/routekit/routekit/route/internal/schema"
)

// Short names, so that the schemas read like the manifests they describe.
type (
	fields = schema.Fields
	node   = document.Node
	report = schema.Report
)

var (
	object = schema.Object
	list   = schema.List
	text   = schema.String
	enum   = schema.Enum
	number = schema.Int
	format = schema.Format
	unique = schema.Unique
	meant  = schema.Meant
)

// The releases that changed something. What bears no such mark is as in v1.6.
const v17 schema.Release = 7

const (
	experimental = schema.Experimental
	proposed     = schema.Proposed
	unlimited    = schema.Unlimited
	maxInt32     = math.MaxInt32
)

const (
	wantLabel     = `a DNS label: lower-case letters, digits and "-"`
	wantSubdomain = `a DNS name: lower-case letters, digits, "-" and "."`
	wantHostname  = `a hostname: a lower-case DNS name that may start with "*.", without scheme, port, path or trailing dot`
)

var (
	anyText    = text(0, unlimited)
	objectName = text(1, 253).Where(rendered)
	subdomain  = text(1, 253).Where(format(isSubdomain, wantSubdomain))
	hostname   = text(1, 253).Where(format(isHostname, wantHostname))
	namespace  = text(1, 63).Where(format(isLabel, wantLabel))
	group      = text(0, 253).Where(format(isGroup, `an API group, such as gateway.networking.k8s.io, or "" for the core group`))
	kind       = text(1, 63).Where(format(isKind, "a kind, such as Service"))
	port       = number(1, 65535)
	duration   = anyText.Where(format(isDuration, "a duration in whole h, m, s and ms, such as 10s or 1m30s"))
	options    = schema.Map(text(0, 4096), 16)
	scope      = enum("All", "None").Since(experimental)

	localRef   = object(fields{"group": group.Required(), "kind": kind.Required(), "name": objectName.Required()})
	objectRef  = localRef.With(fields{"namespace": namespace})
	secretRef  = objectRef.With(fields{"group": group.Default(`""`), "kind": kind.Default("Secret")})
	gatewayRef = objectRef.With(fields{"group": group.Default(api.GroupGateway), "kind": kind.Default("Gateway")})

	anyBackendRef = objectRef.With(fields{"group": group.Default(`""`), "kind": kind.Default("Service"), "port": port}).Where(serviceHasPort)
	serviceRef    = anyBackendRef.Where(schema.NewIn(v17, schema.From(experimental, backendHasNoPort)))
)

// rendered rejects a placeholder for a name. The CRDs let it pass, but no object
// can have that name.
func rendered(r *report, n *node) {
	if cause := document.Placeholder(n.Text); cause != "" {
		r.Errorf(n, "%s", cause)
	}
}

func serviceHasPort(r *report, ref *node) {
	if ref.Str("group") == "" && ref.Str("kind") == "Service" && !ref.Has("port") {
		r.Missing(ref, "port", "this field is required for a Service")
	}
}

func backendHasNoPort(r *report, ref *node) {
	if ref.Str("group") == api.GroupExperimental && ref.Str("kind") == "XBackend" && ref.Has("port") {
		r.Errorf(ref.Get("port"), "is not allowed for an XBackend, which has its own port")
	}
}

func notEmpty(r *report, n *node) {
	if len(n.Items) == 0 {
		r.Errorf(n, "must not be empty")
	}
}

// onlyWhen returns the rule that an object may have the given fields only if its
// field tag has a certain value.
func onlyWhen(tag, value string, optional ...string) schema.Rule {
	return func(r *report, n *node) {
		selector := valid(n, tag)
		for _, name := range optional {
			if field := n.Get(name); field != nil && selector != nil && selector.Text != value {
				r.Errorf(field, "is only allowed when %s is %s, not %s", tag, value, selector.Text)
			}
		}
	}
}

// valid returns the value of a field, or nil if it is absent or was rejected.
func valid(n *node, field string) *node {
	if v := n.Get(field); v != nil && !v.Rejected {
		return v
	}
	return nil
}

// durationOf returns the value of a duration, if n is one.
func durationOf(n *node) (time.Duration, bool) {
	if n == nil || n.Rejected {
		return 0, false
	}
	d, err := time.ParseDuration(n.Text)
	return d, err == nil
}

// within returns the rule that a duration lies from lo to an hour.
func within(lo time.Duration) schema.Rule {
	return func(r *report, n *node) {
		if d, ok := durationOf(n); ok && (d < lo || d > time.Hour) {
			r.Errorf(n, "must be from %v to 1h", lo)
		}
	}
}
