package retry

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"
)

func TestValidate(t *testing.T) {
	tests := []struct {
		value interface{ Validate() error }
		json  string
		field string // named by the error; empty if valid
	}{
		{new(Policy), `{}`, ""},
		{new(Policy), `{"codes":[400,599],"attempts":0,"backoff":"0s"}`, ""},
		{new(Policy), `{"reasons":["CANCELLED","deadline-exceeded"]}`, ""},
		{new(Policy), `{"codes":[500,200]}`, "retry.codes[1]"},
		{new(Policy), `{"reasons":["NOT_FOUND"]}`, "retry.reasons[0]"},
		{new(Policy), `{"attempts":-1}`, "retry.attempts"},
		{new(Policy), `{"backoff":"1d"}`, "retry.backoff"},
		{new(Timeouts), `{"request":"1m","backendRequest":"60s"}`, ""},
		{new(Timeouts), `{"maxStreamDuration":"0s","strictEnforcement":"Deny"}`, ""},
		{new(Timeouts), `{"request":"1"}`, "timeouts.request"},
		{new(Timeouts), `{"backendRequest":"x"}`, "timeouts.backendRequest"},
		{new(Timeouts), `{"maxStreamDuration":"1.5s"}`, "timeouts.maxStreamDuration"},
		{new(Timeouts), `{"strictEnforcement":"Maybe"}`, "timeouts.strictEnforcement"},
		{new(Constraint), `{"budget":{"percent":0,"interval":"1h"},"minRetryRate":{"count":1,"interval":"1ms"}}`, ""},
		{new(Constraint), `{"budget":{"percent":101}}`, "retryConstraint.budget.percent"},
		{new(Constraint), `{"budget":{"interval":"0s"}}`, "retryConstraint.budget.interval"},
		{new(Constraint), `{"minRetryRate":{"count":-1}}`, "retryConstraint.minRetryRate.count"},
		{new(Constraint), `{"minRetryRate":{"interval":"soon"}}`, "retryConstraint.minRetryRate.interval"},
	}
	for _, tt := range tests {
		if err := json.Unmarshal([]byte(tt.json), tt.value); err != nil {
			t.Fatal(err)
		}
		var field string
		if err := tt.value.Validate(); err != nil {
			field, _, _ = strings.Cut(err.Error(), ":")
		}
		if field != tt.field {
			t.Errorf("%s: Validate blames %q; want %q", tt.json, field, tt.field)
		}
		if out, _ := json.Marshal(tt.value); string(out) != tt.json {
			t.Errorf("%s marshals as %s", tt.json, out)
		}
	}
}

func TestCovers(t *testing.T) {
	web := &Policy{Codes: []int{500, 503}}
	rpc := &Policy{Reasons: []string{"UNAVAILABLE", "resource-exhausted"}}
	tests := []struct {
		policy     *Policy
		status     int
		grpcStatus string
		want       bool
	}{
		{nil, 503, "", false},
		{web, 503, "", true},
		{web, 502, "", false},
		{web, 200, "14", true},
		{web, 200, "13", false},
		{&Policy{}, 503, "", false},
		{&Policy{Reasons: []string{"INTERNAL"}}, 200, "14", false},
		{rpc, 200, "14", true},
		{rpc, 200, "8", true},
		{rpc, 200, "1", false},
		{rpc, 200, "", false},
		{rpc, 503, "", true},
		{rpc, 503, "5", false},
		{rpc, 500, "", false},
	}
	for _, tt := range tests {
		if got := tt.policy.Covers(tt.status, tt.grpcStatus); got != tt.want {
			t.Errorf("%+v.Covers(%d, %q) = %v", tt.policy, tt.status, tt.grpcStatus, got)
		}
	}
}

func TestWait(t *testing.T) {
	const ms = time.Millisecond
	many := &Policy{Attempts: new(5000), Backoff: "300ms"}
	tests := []struct {
		policy      *Policy
		n           int
		least, most time.Duration // -1 if there is no such retry
	}{
		{nil, 1, -1, -1},
		{&Policy{}, 0, -1, -1},
		{&Policy{}, 1, 25 * ms, 37500 * time.Microsecond},
		{&Policy{}, 2, -1, -1},
		{&Policy{Attempts: new(0)}, 1, -1, -1},
		{&Policy{Backoff: "0s"}, 1, 0, 0},
		{many, 1, 300 * ms, 450 * ms},
		{many, 2, 600 * ms, 900 * ms},
		{many, 3, 1200 * ms, 1800 * ms},
		{many, 4, 2000 * ms, 3000 * ms},
		{many, 5000, 2000 * ms, 3000 * ms},
		{&Policy{Attempts: new(9), Backoff: "99999h99999h99999h99999h"}, 9, math.MaxInt64, math.MaxInt64},
	}
	for _, tt := range tests {
		for jitter, want := range []time.Duration{tt.least, tt.most} {
			got, ok := tt.policy.Wait(tt.n, float64(jitter))
			if !ok {
				got = -1
			}
			if got != want {
				t.Errorf("%+v.Wait(%d, %d) = %v; want %v", tt.policy, tt.n, jitter, got, want)
			}
		}
	}
}

func TestForGRPC(t *testing.T) {
	const none = -1
	tests := []struct {
		timeouts *Timeouts
		header   string
		want     time.Duration
	}{
		{nil, "", none},
		{nil, "3S", 3 * time.Second},
		{nil, "0n", 0},
		{&Timeouts{MaxStreamDuration: "0s"}, "", none},
		{&Timeouts{MaxStreamDuration: "0s"}, "9S", 9 * time.Second},
		{&Timeouts{MaxStreamDuration: "5s"}, "", 5 * time.Second},
		{&Timeouts{MaxStreamDuration: "5s"}, "3S", 3 * time.Second},
		{&Timeouts{MaxStreamDuration: "5s"}, "9S", 5 * time.Second},
		{&Timeouts{MaxStreamDuration: "5s", StrictEnforcement: "Deny"}, "9S", 9 * time.Second},
		{&Timeouts{MaxStreamDuration: "5s", StrictEnforcement: "Deny"}, "", 5 * time.Second},
		{&Timeouts{MaxStreamDuration: "5s", StrictEnforcement: "Deny"}, "never", 5 * time.Second},
		{&Timeouts{Request: "2s"}, "9S", 2 * time.Second},
	}
	for _, tt := range tests {
		got, ok := tt.timeouts.ForGRPC(tt.header)
		if !ok {
			got = none
		}
		if got != tt.want {
			t.Errorf("%+v.ForGRPC(%q) = %v; want %v", tt.timeouts, tt.header, got, tt.want)
		}
	}
}
