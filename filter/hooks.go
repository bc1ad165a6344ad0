package filter

import (
	"slices"

	"github.com/routekit/routekit/match"
)

// Filters run before the request is forwarded. One that has more to do afterwards
// leaves a function on the exchange, and the proxy calls it when the time has come.

// A Response is the head of a response on its way to the client.
type Response struct {
	Status int
	// Header is as it came, before any filter's edits. It may be nil.
	Header match.Header
	// Answered reports that the gateway gives this response itself.
	Answered bool

	edits Edits
}

// Edit records edits to the response's headers. If any edit is not legal in HTTP,
// none is made.
func (r *Response) Edit(edits ...Edit) error {
	all, err := r.edits.with(edits)
	if err == nil {
		r.edits = all
	}
	return err
}

// A Result says how an exchange has ended.
type Result struct {
	// Status is what the client was sent, or 0 if it was sent nothing.
	Status int
	// Err is what went wrong, if anything, even after the status was sent.
	Err error
}

// OnResponse has f called once, before the head of the final response is sent. That
// may be the backend's, or an answer of the gateway. f must not keep its argument.
func (x *Exchange) OnResponse(f func(*Response)) {
	x.hooks.last = &hook{onResponse: f, earlier: x.hooks.last}
}

// OnEnd has f called exactly once, when the exchange is over: the response has been
// sent, an upgraded connection has closed, or the request was given up.
func (x *Exchange) OnEnd(f func(Result)) {
	x.hooks.last = &hook{onEnd: f, earlier: x.hooks.last}
}

// Hooks returns what the filters have left for later.
func (x *Exchange) Hooks() Hooks { return x.hooks }

// Hooks are the functions that filters gave to [Exchange.OnResponse] and
// [Exchange.OnEnd]. The last filter's run first. The zero value has none.
type Hooks struct {
	last *hook
}

type hook struct {
	onResponse func(*Response)
	onEnd      func(Result)
	earlier    *hook
}

// Respond shows the filters a response, and returns their edits. A proxy calls it
// before it edits the headers, and makes these edits after [Exchange.ResponseEdits].
func (h Hooks) Respond(response Response) Edits {
	if h.last == nil {
		return nil
	}
	shown := new(response)
	for next := h.last; next != nil; next = next.earlier {
		if next.onResponse != nil {
			next.onResponse(shown)
		}
	}
	return slices.Clip(shown.edits)
}

// End tells the filters that the exchange is over. A proxy calls it exactly once,
// whatever became of the request.
func (h Hooks) End(result Result) {
	for next := h.last; next != nil; next = next.earlier {
		if next.onEnd != nil {
			next.onEnd(result)
		}
	}
}
