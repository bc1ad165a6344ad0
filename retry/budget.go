package retry

import (
	"sync"
	"time"
)

// A Budget counts the requests and retries sent to one backend, and refuses
// the retries that its [Constraint] does not allow. It is safe for concurrent
// use. A nil Budget allows every retry.
type Budget struct {
	mu       sync.Mutex
	limits   limits
	requests window // over limits.interval
	retries  window // over limits.interval
	recent   window // retries over limits.minInterval
}

// NewBudget returns a Budget that enforces c.
// If c is invalid, the Budget allows no retry.
func NewBudget(c Constraint) *Budget {
	b := new(Budget)
	b.setLimits(c.limits())
	return b
}

// Request counts a first attempt.
func (b *Budget) Request() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.requests.add(time.Now())
}

// Retry reports whether one more retry is allowed now, and if so counts it.
func (b *Budget) Retry() bool {
	if b == nil {
		return true
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	inShare := (b.retries.count(now)+1)*100 <= b.requests.count(now)*int64(b.limits.percent)
	inMinimum := b.recent.count(now) < int64(b.limits.minCount)
	if !inShare && !inMinimum {
		return false
	}
	b.retries.add(now)
	b.recent.add(now)
	return true
}

// setLimits keeps the counts, so that editing a policy does not refill its budget.
func (b *Budget) setLimits(l limits) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if l == b.limits {
		return
	}
	now := time.Now()
	b.limits = l
	b.requests.resize(now, l.interval)
	b.retries.resize(now, l.interval)
	b.recent.resize(now, l.minInterval)
}

// idle reports whether b is no different from a new Budget.
func (b *Budget) idle() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	return b.requests.count(now)+b.retries.count(now)+b.recent.count(now) == 0
}

// Budgets holds a [Budget] for each backend, named by a key of type K. It
// outlives the configuration that the constraints come from, and forgets
// backends that went idle. The zero value is ready for concurrent use.
type Budgets[K comparable] struct {
	mu      sync.Mutex
	entries map[K]*budgetEntry
	swept   time.Time
}

type budgetEntry struct {
	budget Budget
	used   bool // since the last sweep
}

const sweepInterval = time.Minute

// For returns the backend's Budget, which from now on enforces c and keeps
// what it has counted. If c is nil, For returns nil. Call it for each request.
func (s *Budgets[K]) For(backend K, c *Constraint) *Budget {
	if c == nil {
		return nil
	}
	b := s.lookup(backend)
	b.setLimits(c.limits())
	return b
}

func (s *Budgets[K]) lookup(backend K) *Budget {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.entries[backend]
	if e == nil {
		s.sweep()
		if s.entries == nil {
			s.entries = make(map[K]*budgetEntry)
		}
		e = new(budgetEntry)
		s.entries[backend] = e
	}
	e.used = true
	return &e.budget
}

// sweep drops the idle budgets that nobody asked for since the last sweep.
func (s *Budgets[K]) sweep() {
	if time.Since(s.swept) < sweepInterval {
		return
	}
	s.swept = time.Now()
	for backend, e := range s.entries {
		if !e.used && e.budget.idle() {
			delete(s.entries, backend)
		}
		e.used = false
	}
}
