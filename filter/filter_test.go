package filter_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
)

// Later filters must read what the backend will get.
func TestEditedViewEqualsAppliedEdits(t *testing.T) {
	names := []string{"A", "B", "X-C"}
	spellings := []string{"a", "A", "b", "x-c", "X-C"}
	ops := []filter.Op{filter.Set, filter.Add, filter.Add, filter.Remove}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		base := make(http.Header)
		for i := range rng.IntN(5) {
			base.Add(names[rng.IntN(len(names))], string(rune('0'+i)))
		}
		var x filter.Exchange
		if len(base) > 0 {
			x.Request.Header = match.HTTPHeader(base)
		}
		for range 1 + rng.IntN(3) {
			edits := make(filter.Edits, 1+rng.IntN(4))
			for i := range edits {
				edits[i] = filter.Edit{Op: ops[rng.IntN(len(ops))], Name: spellings[rng.IntN(len(spellings))], Value: string(rune('a' + rng.IntN(26)))}
			}
			if err := x.EditRequest(edits...); err != nil {
				t.Fatal(err)
			}
		}

		byAll, byLine := make(http.Header), make(http.Header)
		for name, value := range x.Request.Header.All() {
			byAll.Add(name, value)
		}
		for _, name := range names {
			for i := range 20 {
				if value, ok := x.Request.Header.Line(name, i); ok {
					byLine.Add(name, value)
				}
			}
		}
		want := edited(base, x.RequestEdits())
		if !cmp.Equal(want, byAll) || !cmp.Equal(want, byLine) {
			t.Fatalf("%v with %v:\nAll gives %v\nLine gives %v\nwant %v", base, x.RequestEdits(), byAll, byLine, want)
		}
	}
}

func TestCopiesOfAnExchangeAreIndependent(t *testing.T) {
	add := func(x *filter.Exchange, value string) {
		// The edit of Host is dropped, which leaves spare room in the list.
		e := filter.Edit{Op: filter.Add, Name: "A", Value: value}
		if err := errors.Join(x.EditRequest(e, filter.Edit{Op: filter.Remove, Name: "Host"}), x.EditResponse(e)); err != nil {
			t.Fatal(err)
		}
	}
	var first filter.Exchange
	add(&first, "rule")
	second := first
	add(&first, "one")
	add(&second, "two")
	want := filter.Edits{{Op: filter.Add, Name: "A", Value: "rule"}, {Op: filter.Add, Name: "A", Value: "one"}}
	if !cmp.Equal(want, first.RequestEdits()) || !cmp.Equal(want, first.ResponseEdits()) {
		t.Errorf("edits are %v and %v, want %v", first.RequestEdits(), first.ResponseEdits(), want)
	}
}

func TestAnIllegalEditChangesNothing(t *testing.T) {
	good := filter.Edit{Op: filter.Set, Name: "Host", Value: "new.example"}
	for _, bad := range []filter.Edit{
		{Name: "A"},
		{Op: filter.Set, Name: "A B"},
		{Op: filter.Add, Name: "A", Value: "\x00"},
	} {
		var x filter.Exchange
		if x.EditRequest(good, bad) == nil || x.EditResponse(good, bad) == nil {
			t.Errorf("%q was accepted", bad)
		}
		if x.Request.Host != "" || len(x.RequestEdits())+len(x.ResponseEdits()) > 0 {
			t.Errorf("%q left %+v", bad, x)
		}
	}
}

type filterFunc func(*filter.Exchange) error

func (f filterFunc) Apply(_ context.Context, x *filter.Exchange) error { return f(x) }

func TestAFailingFilterEndsTheRun(t *testing.T) {
	fault := errors.New("out of order")
	var x filter.Exchange
	x.Run(t.Context(),
		filterFunc(func(*filter.Exchange) error { return fault }),
		filterFunc(func(*filter.Exchange) error { t.Error("a later filter ran"); return nil }),
		&filter.DirectResponse{Status: 200},
	)
	if diff := cmp.Diff(&filter.Answer{Status: 500, Err: fault}, x.Answer, cmpopts.EquateErrors()); diff != "" {
		t.Error(diff)
	}
}

func TestCORSOrigins(t *testing.T) {
	for _, tt := range []struct {
		pattern         string
		allowed, denied []string
	}{
		{
			"https://App.example",
			[]string{"https://app.example", "https://app.example:443", "HTTPS://APP.example"},
			[]string{"http://app.example", "https://app.example:8443", "https://app.example.evil", "https://xapp.example", "https://app.example/", "https://app.example:x", "null"},
		},
		{"http://app.example:80", []string{"http://app.example"}, []string{"https://app.example:80"}},
		{"http://app.example:8080", []string{"http://app.example:8080"}, []string{"http://app.example", "http://app.example:73616"}},
		{
			"https://*.example.com",
			[]string{"https://a.example.com", "https://a.b.example.com"},
			[]string{"https://example.com", "https://.example.com", "https://aexample.com", "https://*.example.com", "https://evil.test/.example.com", "https://evil.test?.example.com", "https://a.example.com:1"},
		},
		{"https://*", []string{"https://a", "https://[::1]"}, []string{"http://a", "https://a:8443", "https://"}},
		{"https://k.example", nil, []string{"https://\u212a.example"}}, // the Kelvin sign folds to k
		{"*", []string{"http://a:1", "null", "app://local"}, nil},
	} {
		allows := func(origin string) bool {
			x := filter.Exchange{Request: match.Request{Header: match.HTTPHeader{"Origin": {origin}}}}
			x.Run(t.Context(), &filter.CORS{AllowOrigins: []string{tt.pattern}})
			return edited(nil, x.ResponseEdits()).Get("Access-Control-Allow-Origin") == origin
		}
		for _, origin := range tt.allowed {
			if !allows(origin) {
				t.Errorf("%s does not allow %s", tt.pattern, origin)
			}
		}
		for _, origin := range tt.denied {
			if allows(origin) {
				t.Errorf("%s allows %s", tt.pattern, origin)
			}
		}
	}
}

func TestMirror(t *testing.T) {
	for _, tt := range []struct {
		mirror  filter.Mirror
		n, of   int
		invalid bool
	}{
		{filter.Mirror{}, 1, 1, false},
		{filter.Mirror{Percent: new(0)}, 0, 100, false},
		{filter.Mirror{Percent: new(20)}, 20, 100, false},
		{filter.Mirror{Fraction: &filter.Fraction{Numerator: 7}}, 7, 100, false},
		{filter.Mirror{Fraction: &filter.Fraction{Numerator: 1, Denominator: 3}}, 1, 3, false},
		{filter.Mirror{Percent: new(101)}, 0, 1, true},
		{filter.Mirror{Percent: new(-1)}, 0, 1, true},
		{filter.Mirror{Fraction: &filter.Fraction{Numerator: 0, Denominator: -3}}, 0, 1, true},
		{filter.Mirror{Percent: new(1), Fraction: &filter.Fraction{Numerator: 1, Denominator: 3}}, 0, 1, true},
	} {
		want := filter.Fraction{Numerator: tt.n, Denominator: tt.of}
		if got, err := tt.mirror.Share(), tt.mirror.Validate(); got != want || (err != nil) != tt.invalid {
			t.Errorf("%+v: share %v and error %v, want %v", tt.mirror, got, err, want)
		}
		sampled := 0
		for draw := range want.Denominator {
			if tt.mirror.Sample(func(n int) int { return draw % n }) {
				sampled++
			}
		}
		if sampled != want.Numerator {
			t.Errorf("%+v: %d draws are sampled, want %v", tt.mirror, sampled, want)
		}
	}
}

func TestGRPCStatus(t *testing.T) {
	for status, want := range map[int]int{
		200: 2, 302: 2, 400: 13, 401: 16, 403: 7, 404: 12, 410: 2, 413: 8,
		421: 14, 429: 14, 500: 14, 502: 14, 503: 14, 504: 4,
	} {
		if got := (&filter.Answer{Status: status}).GRPCStatus(); got != want {
			t.Errorf("%d gives %d, want %d", status, got, want)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	headers := &filter.HeaderModifier{Set: []filter.Pair{{Name: "X-Tier", Value: "gold"}}, Remove: []string{"X-Debug"}}
	prefix := &filter.PathModifier{Type: filter.ReplacePrefixMatch, ReplacePrefixMatch: new("/v2")}
	request := match.Request{Method: "GET", Host: "shop.example", Path: "/api/items", Query: "a=1&debug=1", Header: match.HTTPHeader{"Origin": {"https://app.example"}}}
	for name, f := range map[string]filter.Filter{
		"headers":  headers.Request(),
		"query":    &filter.QueryModifier{Remove: []string{"debug"}},
		"rewrite":  &filter.Rewrite{Path: prefix},
		"redirect": &filter.Redirect{Scheme: "https"},
		"cors":     &filter.CORS{AllowOrigins: []string{"https://*.example"}},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				x := filter.Exchange{Request: request, Port: 80, Prefix: "/api"}
				x.Run(b.Context(), f)
			}
		})
	}
}
