package filter_test

import (
	"context"
	"fmt"
	"net/http"

	"github.com/routekit/routekit/filter"
)

// A trace is a filter that marks failed responses with its name.
type trace string

func (t trace) Apply(_ context.Context, x *filter.Exchange) error {
	x.OnResponse(func(r *filter.Response) {
		if r.Status >= http.StatusInternalServerError {
			_ = r.Edit(filter.Edit{Op: filter.Add, Name: "trace", Value: string(t)})
		}
	})
	x.OnEnd(func(r filter.Result) { fmt.Println(t, "ended with", r.Status) })
	return nil
}

func ExampleHooks() {
	var x filter.Exchange
	x.Run(context.Background(), trace("outer"), trace("inner"))

	// The proxy forwards the request, and the backend responds with 502.
	fmt.Println(x.Hooks().Respond(filter.Response{Status: http.StatusBadGateway}))
	x.Hooks().End(filter.Result{Status: http.StatusBadGateway})
	// Output:
	// [{add Trace inner} {add Trace outer}]
	// inner ended with 502
	// outer ended with 502
}
