package route

// Lookups such as [Table.Gateway] and [Gateway.Match] return nil for what is not
// there, and callers chain them. So the exported methods take a nil or zero
// receiver for an empty one: a Gateway without listeners, a Table without objects.
// A rule or a backend cannot be empty, so theirs is broken and says why.
// A field still needs a value that is not nil, and so do the methods of the embedded
// api.Key. Methods with pointer receivers could hide those, but a Gateway or a Route
// held by value would then lose them.

import "errors"

var (
	errNoRule        = errors.New("route: there is no rule; use one that Gateway.Match or Gateway.Decide found")
	errNoSuchBackend = errors.New("route: there is no backend; use one of Rule.Backends, or that of a Decision without an Answer")
)

// noGateway explains the answers of a Gateway that no Table holds.
const noGateway = "there is no such Gateway"

var (
	emptyTable    Table
	emptyGateway  Gateway
	emptyListener Listener
)

func (t *Table) orEmpty() *Table {
	if t == nil {
		return &emptyTable
	}
	return t
}

func (g *Gateway) orEmpty() *Gateway {
	if g == nil {
		return &emptyGateway
	}
	return g
}

func (l *Listener) orEmpty() *Listener {
	if l == nil {
		return &emptyListener
	}
	return l
}

func (g *Gateway) isZero() bool { return g == nil || g.own == nil }
func (r *Route) isZero() bool   { return r == nil || r.Object == nil }
func (r *Rule) isZero() bool    { return r == nil || r.extras == nil }
func (b *Backend) isZero() bool { return b == nil || b.extras == nil }
