package proxy

import "sync"

// An activity counts work in progress, so that shutdown can wait for it.
// Unlike a WaitGroup, it can take new work while someone waits.
type activity struct {
	mu       sync.Mutex
	n        int
	draining bool
	ended    chan struct{} // closed once draining and n is zero
}

func newActivity() *activity { return &activity{ended: make(chan struct{})} }

// begin counts a piece of work, unless the activity has ended.
func (a *activity) begin() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.draining && a.n == 0 {
		return false
	}
	a.n++
	return true
}

func (a *activity) done() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.n--; a.draining && a.n == 0 {
		close(a.ended)
	}
}

// spawn runs f in a counted goroutine. The caller must itself be counted,
// or come before drain.
func (a *activity) spawn(f func()) {
	if !a.begin() {
		panic("proxy: work began after shutdown")
	}
	go func() {
		defer a.done()
		f()
	}()
}

// drain returns a channel that is closed when no work is left.
func (a *activity) drain() <-chan struct{} {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.draining && a.n == 0 {
		close(a.ended)
	}
	a.draining = true
	return a.ended
}
