package proxy_test

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/proxy"
)

// A watcher numbers requests, says in a header what it saw of each response, and
// reports how each exchange ended.
type watcher struct {
	count route.Kept[*atomic.Int64]
	ended chan<- string
}

func (w watcher) Apply(ctx context.Context, x *filter.Exchange) error {
	n := w.count.Get(ctx).Add(1)
	x.OnResponse(func(r *filter.Response) {
		from, _ := r.Header.Line("From", 0)
		_ = r.Edit(filter.Edit{Op: filter.Set, Name: "From", Value: fmt.Sprint(n, " ", r.Status, " ", from, " ", r.Answered)})
	})
	x.OnEnd(func(r filter.Result) { w.ended <- fmt.Sprint(r.Status, r.Err != nil) })
	return nil
}

func TestFiltersSeeTheResponseAndTheEnd(t *testing.T) {
	ended, kind := make(chan string, 8), api.GroupKind{Group: "example.com", Kind: "Watcher"}
	r := newRig(t, proxy.Config{})
	r.options = append(r.options, route.WithFilterKind(kind, func(r *route.Reader, _ *struct{}) (route.RuleExtension, error) {
		return route.RuleExtension{Filters: []filter.Filter{watcher{route.Keep(r, func() *atomic.Int64 { return new(atomic.Int64) }), ended}}}, nil
	}))
	r.backend("web", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("From", "web")
		w.WriteHeader(http.StatusTeapot)
	})
	r.service("dead", "", deadAddress(t))
	r.service("empty", "")
	const watched = "filters: [{type: ExtensionRef, extensionRef: {group: example.com, kind: Watcher, name: w}}]"
	rules := ""
	for _, name := range []string{"web", "dead", "empty", "gone"} {
		rules += fmt.Sprintf("{%s, %s, %s}, ", at("/"+name), watched, to(name))
	}
	without := r.compile(gateway(httpListener), onEdge("HTTPRoute", rules))
	object := &api.Custom{APIVersion: "example.com/v1", Kind: "Watcher", Metadata: api.ObjectMeta{Namespace: "default", Name: "w"}}
	for range 2 { // the count starts again after a table without the object
		for i, tt := range []struct{ path, status, saw, end string }{
			{"/web", "418", "418 web false", "418 false"}, {"/dead", "503", "503  true", "503 true"},
			{"/empty", "503", "503  true", "503 true"}, {"/gone", "500", "500  true", "500 true"},
		} {
			objects := append(parse(t, append(r.fixed, gateway(httpListener), onEdge("HTTPRoute", rules))...), object)
			if err := r.Update(route.Compile(objects, r.options...)); err != nil {
				t.Fatal(err)
			}
			r.get(tt.path).want(t, tt.status, fmt.Sprint("From: ", i+1, " ", tt.saw))
			if got := receive(t, ended); got != tt.end {
				t.Errorf("%s ended with %s, want %s", tt.path, got, tt.end)
			}
		}
		if err := r.Update(without); err != nil {
			t.Fatal(err)
		}
	}
	if len(ended) > 0 {
		t.Error("an exchange ended twice")
	}
}
