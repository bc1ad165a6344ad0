package retry

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// share returns a Constraint whose minimum rate hardly matters.
func share(percent int) Constraint {
	return Constraint{Budget: Share{Percent: &percent}, MinRetryRate: Rate{Count: 1, Interval: "1h"}}
}

// spend counts some requests, and then as many retries as b allows.
func spend(b *Budget, requests int) (retries int) {
	for range requests {
		b.Request()
	}
	for b.Retry() {
		retries++
	}
	return retries
}

func TestBudget(t *testing.T) {
	type step struct {
		after             time.Duration
		requests, retries int
	}
	tests := map[string]struct {
		constraint Constraint
		steps      []step
	}{
		"default share":   {Constraint{}, []step{{0, 1000, 200}, {0, 100, 20}}},
		"default minimum": {Constraint{}, []step{{0, 0, 10}, {900 * time.Millisecond, 0, 0}, {100 * time.Millisecond, 0, 10}}},
		"zero percent":    {share(0), []step{{0, 1000, 1}}},
		"retries expire":  {share(10), []step{{0, 100, 10}, {9 * time.Second, 0, 0}, {time.Second, 50, 5}}},
		"invalid":         {share(200), []step{{0, 1000, 0}}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := NewBudget(tt.constraint)
				for i, s := range tt.steps {
					time.Sleep(s.after)
					if got := spend(b, s.requests); got != s.retries {
						t.Errorf("step %d: %d retries; want %d", i, got, s.retries)
					}
				}
			})
		})
	}
}

func TestBudgetUnderLoad(t *testing.T) {
	for _, clients := range []int{1, 50} {
		synctest.Test(t, func(t *testing.T) {
			const requests = 5000
			var attempts, refused atomic.Int64
			transport := &Transport{
				Policy: &Policy{Codes: []int{500}, Attempts: new(3)},
				Budget: NewBudget(share(10)),
				Base: roundTripFunc(func(*http.Request) (*http.Response, error) {
					attempts.Add(1)
					time.Sleep(30 * time.Millisecond)
					return &http.Response{StatusCode: http.StatusInternalServerError, Body: http.NoBody}, nil
				}),
			}
			var wg sync.WaitGroup
			for range clients {
				wg.Go(func() {
					for range requests / clients {
						if _, err := transport.RoundTrip(newRequest(t, "GET", "http://backend/", nil)); errors.Is(err, ErrBudget) {
							refused.Add(1)
						}
					}
				})
			}
			wg.Wait()
			if extra := attempts.Load() - requests; extra < 475 || extra > 525 {
				t.Errorf("%d clients: %d extra attempts for %d requests; want about 10%%", clients, extra, requests)
			}
			if n := refused.Load(); n < requests*9/10 {
				t.Errorf("%d clients: only %d requests ended in ErrBudget", clients, n)
			}
		})
	}
}

func TestBudgetsFollowTheConstraint(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var set Budgets[string]
		if b := set.For("a", nil); b != nil || !b.Retry() {
			t.Error("a backend without a constraint has a budget")
		}
		longer := share(30)
		longer.Budget.Interval = "1m"
		for i, tt := range []struct {
			backend           string
			constraint        Constraint
			requests, retries int
		}{
			{"a", share(10), 100, 10},
			{"a", share(10), 0, 0},
			{"b", share(10), 50, 5},
			{"a", share(20), 0, 10},
			{"a", longer, 0, 10},
		} {
			if got := spend(set.For(tt.backend, &tt.constraint), tt.requests); got != tt.retries {
				t.Errorf("step %d: %d retries; want %d", i, got, tt.retries)
			}
		}
	})
}

func TestBudgetsForgetIdleBackends(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var set Budgets[int]
		hourly := share(0)
		spend(set.For(-1, &hourly), 0)
		for backend := range 50 {
			set.For(backend, &Constraint{}).Request()
			time.Sleep(sweepInterval)
		}
		if n := len(set.entries); n > 3 {
			t.Errorf("%d budgets are held; want at most 3", n)
		}
		if set.For(-1, &hourly).Retry() {
			t.Error("a spent budget was forgotten before its interval ended")
		}
	})
}

func TestWindowAgainstList(t *testing.T) {
	const length = 10 * time.Second
	random := rand.New(rand.NewPCG(1, 2))
	now := time.Unix(1e9, 0)
	var w window
	w.resize(now, length)
	var events []time.Time
	within := func(age time.Duration) (n int64) {
		for _, e := range events {
			if now.Sub(e) < age {
				n++
			}
		}
		return n
	}
	for range 2000 {
		now = now.Add(time.Duration(random.Int64N(1 << random.IntN(36))))
		least, most := within(length-length/windowSlots), within(length)
		if got := w.count(now); got < least || got > most {
			t.Fatalf("count = %d; want %d to %d", got, least, most)
		}
		w.add(now)
		events = append(events, now)
	}
}
