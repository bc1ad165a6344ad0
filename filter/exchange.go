package filter

import (
	"context"
	"net/http"
	"slices"

	"github.com/routekit/routekit/match"
)

// A Filter edits a request or its response, or answers the request.
// It must be safe for concurrent use.
type Filter interface {
	// Apply carries out the filter on x, which it must not keep.
	// After an error the request must not be forwarded.
	Apply(ctx context.Context, x *Exchange) error
}

// An Exchange is one request on its way through filters. The caller fills in
// what it knows, calls [Exchange.Run], and then sends Answer if there is one,
// or else forwards the request. A copy of an Exchange goes on independently.
type Exchange struct {
	// Request is the request as edited so far. Its Path should start out as
	// the normalised path that was matched. A filter may assign to Method, Host,
	// Path and Query, and changes headers through [Exchange.EditRequest].
	Request match.Request
	// Port is the port of the listener that took the request.
	Port int
	// Prefix is the path prefix that matched, if the match was by prefix.
	// A [Rewrite] of the path changes it to the replacement.
	Prefix string
	// Peek returns the first n bytes of the request's body, or all of a shorter
	// one, and leaves them for the backend to read. Nil means that there is no
	// body. See [PeekBody]. A route chooses n, which may be in the gigabytes, so a
	// proxy that will not hold that much returns an [http.MaxBytesError].
	Peek func(n int) ([]byte, error)
	// Authorizer reaches auth servers. If it is nil, [ExternalAuth] denies.
	Authorizer Authorizer
	// DryRun, if set, makes this a run that only predicts. A [Describer] that is not
	// pure is then not applied, and its description is passed to DryRun.
	DryRun func(Description)

	// Answer is set by a filter that answers in place of the backend.
	Answer *Answer

	request, response Edits
	hooks             Hooks
}

// Run applies filters in order. One that fails sets an Answer of 500.
//
// Once there is an Answer, only [CORS] and [HeaderModifier.Response] still
// run, since they also apply to answers. Two filters do not wait for their
// turn: CORS answers a preflight first, because a browser sends no credentials
// with one, and a [DirectResponse] answers last, because it stands in for the
// backend.
func (x *Exchange) Run(ctx context.Context, filters ...Filter) {
	if x.Answer == nil && slices.ContainsFunc(filters, is[*CORS]) {
		x.answerPreflight()
	}
	for _, f := range filters {
		if !is[*DirectResponse](f) {
			x.apply(ctx, f)
		}
	}
	if i := slices.IndexFunc(filters, is[*DirectResponse]); i >= 0 {
		x.apply(ctx, filters[i])
	}
}

func (x *Exchange) apply(ctx context.Context, f Filter) {
	if x.Answer != nil && !is[*CORS](f) && !is[*responseHeaders](f) || x.skips(f) {
		return
	}
	if err := f.Apply(ctx, x); err != nil {
		x.Answer = &Answer{Status: http.StatusInternalServerError, Err: err}
	}
}

func is[F Filter](f Filter) bool {
	_, ok := f.(F)
	return ok
}

// EditRequest records edits to the request's headers and shows them to later
// filters, without changing the header that Request started with. Setting Host
// changes Request.Host; adding or removing it does nothing. If any edit is not
// legal in HTTP, none is made.
func (x *Exchange) EditRequest(edits ...Edit) error {
	all, err := x.request.with(edits)
	if err != nil {
		return err
	}
	host := x.Request.Host
	added := all[len(x.request):]
	for _, e := range added {
		if e.Name == "Host" && e.Op == Set {
			if err := checkHost(e.Value); err != nil {
				return err
			}
			host = e.Value
		}
	}
	added = slices.DeleteFunc(added, func(e Edit) bool { return e.Name == "Host" })
	x.Request.Host = host
	if len(added) > 0 {
		x.request = all[:len(x.request)+len(added)]
		x.Request.Header = &editedHeader{x.Request.Header, added}
	}
	return nil
}

// EditResponse records edits to the headers of the response, whether that
// comes from the backend or is an Answer. If any edit is not legal in HTTP,
// none is made.
func (x *Exchange) EditResponse(edits ...Edit) error {
	all, err := x.response.with(edits)
	if err == nil {
		x.response = all
	}
	return err
}

// RequestEdits returns the edits to make to the request's headers.
func (x *Exchange) RequestEdits() Edits { return slices.Clip(x.request) }

// ResponseEdits returns the edits to make to the response's headers.
func (x *Exchange) ResponseEdits() Edits { return slices.Clip(x.response) }
