package route

// A listener may have filters of its own. They run on every request that it takes,
// and the request is matched afterwards, once, as they have left it. The listener is
// chosen first and for good, so they cannot change what it was chosen by.

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"golang.org/x/net/http/httpguts"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/internal/resolve"
)

type listenerFilters struct {
	chain
	broken error
}

// newListenerFilters returns nil for a listener without filters.
func newListenerFilters(parent api.Key, resolved *resolve.ListenerFilters) *listenerFilters {
	if resolved == nil {
		return nil
	}
	referrer := &Route{Key: parent} // an auth server asks its route only for the key
	return &listenerFilters{referrer.newChain(&resolved.Filters), resolved.Invalid.And(resolved.Unresolved).Err()}
}

// Filters returns the filters that the listener runs before it matches a request,
// in order and with references resolved. If [Listener.Err] is set, some may be missing.
func (l *Listener) Filters() []filter.Filter {
	if !l.Guards() {
		return nil
	}
	return slices.Clone(l.filters.filters)
}

// Err returns why the listener's filters cannot run, or nil. Such a listener lets
// nothing through. If it is programmed, it answers every request with 500.
func (l *Listener) Err() error {
	if !l.Guards() {
		return nil
	}
	return l.filters.broken
}

// Guards reports whether the listener has filters. Any of them may judge a request
// by its path, so each rule on the listener then counts as one that [Rule.Guards].
func (l *Listener) Guards() bool { return l != nil && l.filters != nil }

// filterListener runs the filters of d's listener. It returns their exchange, which
// the rule's filters continue, or nil if none ran.
func (g *Gateway) filterListener(ctx context.Context, d *Decision, env Env) *filter.Exchange {
	own := d.Listener.filters
	if !d.Listener.Programmed {
		return nil
	}
	if own.broken != nil {
		d.answer(http.StatusInternalServerError, own.broken)
		return nil
	}
	x := d.newExchange(env)
	g.connectAuth(x, &own.chain, nil, env)
	if own.extensions != nil {
		ctx = env.keeping(ctx, nil)
	}
	// One at a time, since Run lets some filters of a list go out of turn.
	for _, f := range own.filters {
		if x.Answer != nil {
			break
		}
		x.Run(ctx, f)
		if err := g.confine(&x.Request, &d.Request); err != nil && x.Answer == nil {
			x.Answer = &filter.Answer{Status: http.StatusInternalServerError, Err: fmt.Errorf("a filter of listener %s: %w", d.Listener.Name, err)}
		}
	}
	d.take(x)
	return x
}

// confine undoes a filter's edit of the host, and holds its path and method to the
// rules for a client's. So the next filter, the rules and the backend all see one path.
func (g *Gateway) confine(edited, received *match.Request) error {
	edited.Host, edited.SNI = received.Host, received.SNI
	if m := edited.Method; m != received.Method && (m == http.MethodConnect || !httpguts.ValidHeaderFieldName(m)) {
		return fmt.Errorf("a request cannot be given the method %q", m)
	}
	path, err := match.Options{KeepSlashes: g.keepSlashes}.NormalizePath(edited.Path)
	if err == nil {
		edited.Path = path
	}
	return err
}
