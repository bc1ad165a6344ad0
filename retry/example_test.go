package retry_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	"github.com/routekit/routekit/retry"
)

func ExampleTransport() {
	var attempts atomic.Int32
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if attempts.Add(1) < 3 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer backend.Close()

	client := &http.Client{Transport: &retry.Transport{
		Policy:   &retry.Policy{Codes: []int{502, 503}, Attempts: new(3), Backoff: "10ms"},
		Timeouts: &retry.Timeouts{Request: "1m", BackendRequest: "20s"},
		Budget:   retry.NewBudget(retry.Constraint{}),
	}}
	resp, err := client.Get(backend.URL)
	if err != nil {
		panic(err)
	}
	defer resp.Body.Close()
	fmt.Println(resp.Status, "after", attempts.Load(), "attempts")
	// Output: 200 OK after 3 attempts
}

func ExamplePolicy_Wait() {
	policy := &retry.Policy{Attempts: new(5), Backoff: "300ms"}
	for n := 1; ; n++ {
		least, ok := policy.Wait(n, 0)
		if !ok {
			break
		}
		most, _ := policy.Wait(n, 1)
		fmt.Println("retry", n, "waits", least, "to", most)
	}
	// Output:
	// retry 1 waits 300ms to 450ms
	// retry 2 waits 600ms to 900ms
	// retry 3 waits 1.2s to 1.8s
	// retry 4 waits 2s to 3s
	// retry 5 waits 2s to 3s
}

func ExampleBudget() {
	budget := retry.NewBudget(retry.Constraint{
		Budget:       retry.Share{Percent: new(10), Interval: "1m"},
		MinRetryRate: retry.Rate{Count: 3, Interval: "1m"},
	})
	retries := 0
	for range 1000 { // every request fails
		budget.Request()
		if budget.Retry() {
			retries++
		}
	}
	fmt.Println(retries, "retries")
	// Output: 100 retries
}

func ExampleTimeouts_ForGRPC() {
	timeouts := &retry.Timeouts{MaxStreamDuration: "30s"}
	fmt.Println(timeouts.ForGRPC("5S"))
	fmt.Println(timeouts.ForGRPC("2M"))
	// Output:
	// 5s true
	// 30s true
}
