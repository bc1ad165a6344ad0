//go:build cluster

package cluster

import (
	"syscall"
	"testing"
)

// Stall freezes the replica until resume is called, or the test ends.
func (r *Replica) Stall(t *testing.T) (resume func()) {
	t.Helper()
	check(t, r.cmd.Process.Signal(syscall.SIGSTOP))
	resume = func() { _ = r.cmd.Process.Signal(syscall.SIGCONT) } // it may have stopped since
	t.Cleanup(resume)
	return resume
}

// Reports returns the writes to the Lease in which the replica says what it serves.
func (r *Replica) Reports(t *testing.T) []Request {
	t.Helper()
	return r.requests(t, func(req Request) bool { return req.Verb == "patch" && req.ObjectRef.Resource == "leases" })
}
