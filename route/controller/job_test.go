package controller

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"

	"github.com/routekit/routekit/route/api"
)

// A Lease is most often lost while there is much to write. The next term waits for
// this one, so a job that did not end then would stop every write for good.
func TestBusyJobEndsWithItsTerm(t *testing.T) {
	r := newRig(t, Config{})
	r.log = logr.Discard()
	for term := range 500 {
		ctx, lose := context.WithCancel(t.Context())
		var synced atomic.Int32
		ended := make(chan error, 1)
		go func() {
			ended <- r.runJob(ctx, job{
				name:    "busy",
				trigger: statusTrigger,
				follow: func(_ context.Context, add func(api.Key)) {
					for i := range 200 {
						add(api.Key{Name: fmt.Sprint(i)})
					}
				},
				sync: func(context.Context, api.Key) error {
					if synced.Add(1) == 20 {
						lose()
					}
					return nil
				},
			})
		}()
		select {
		case err := <-ended:
			if err != nil {
				t.Fatal(err)
			}
		case <-time.After(time.Minute):
			t.Fatalf("term %d has not ended", term)
		}
	}
}
