package grpcauth

import (
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/connectivity"
)

// A client connects on its first call, so this test opens no socket.
func TestPoolClosesOnlyIdleConnections(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p pool
		defer p.close()
		c, err := p.acquire(server{address: "unused"})
		if err != nil {
			t.Fatal(err)
		}
		closedAfter := func(d time.Duration) bool {
			time.Sleep(d)
			synctest.Wait()
			return c.client.GetState() == connectivity.Shutdown
		}
		if closedAfter(2 * idleTimeout) {
			t.Fatal("closed during a call")
		}
		p.release(c)
		if closedAfter(idleTimeout - time.Second) {
			t.Fatal("closed early")
		}
		if !closedAfter(time.Second) || len(p.conns) != 0 {
			t.Errorf("still open, with %d in the pool", len(p.conns))
		}
	})
}
