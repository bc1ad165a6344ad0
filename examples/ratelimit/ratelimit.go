// Package ratelimit adds the kind RateLimitPolicy to a gateway. The package says what a
// policy means, and routekit attaches it, settles conflicts and gives it a status.
package ratelimit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
)

// Option turns the kind on.
func Option() route.Option {
	return route.WithPolicyKind(&route.PolicyKind[spec, *limit]{
		Kind:      api.GroupKind{Group: "example.com", Kind: "RateLimitPolicy"},
		Targets:   route.TargetGateways | route.TargetListeners | route.TargetRoutes | route.TargetRules,
		Inherited: true,
		Compile:   compile,
	})
}

// A spec is a policy's settings, without its targets.
type spec struct {
	Requests int    `json:"requests"`
	Per      string `json:"per"`
}

// A limit is a compiled policy. It belongs to one table, and its buckets to all.
type limit struct {
	spec
	rate    rate.Limit
	buckets route.Kept[*rate.Limiter]
}

func compile(r *route.Reader, s *spec) (*limit, error) {
	per, err := time.ParseDuration(s.Per)
	if err != nil || per <= 0 {
		return nil, fmt.Errorf("per: %q is not a length of time, such as 1m", s.Per)
	}
	if s.Requests < 1 {
		return nil, errors.New("requests: want at least 1")
	}
	l := &limit{spec: *s, rate: rate.Limit(float64(s.Requests) / per.Seconds())}
	l.buckets = route.Keep(r, func() *rate.Limiter { return rate.NewLimiter(l.rate, l.Requests) })
	return l, nil
}

// Apply makes a limit a filter, so routekit runs it on each request that it covers.
func (l *limit) Apply(ctx context.Context, x *filter.Exchange) error {
	bucket := l.buckets.ForRoute(ctx)
	if bucket.Limit() != l.rate || bucket.Burst() != l.Requests { // the policy was edited
		bucket.SetLimit(l.rate)
		bucket.SetBurst(l.Requests)
	}
	if !bucket.Allow() {
		seconds := max(1, math.Ceil((1-bucket.Tokens())/float64(l.rate)))
		header := http.Header{"Retry-After": {fmt.Sprintf("%.0f", seconds)}}
		x.Answer = &filter.Answer{Status: http.StatusTooManyRequests, Header: header}
	}
	return nil
}

// Describe lets tools show the limit without taking a token.
func (l *limit) Describe() filter.Description {
	return filter.Description{Summary: fmt.Sprintf("at most %d requests in %s", l.Requests, l.Per)}
}
