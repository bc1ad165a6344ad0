package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/routekit/routekit/conformance/internal/generate"
	"github.com/routekit/routekit/route/api"
)

// That Fuzz finds faults, and prints files that show them, is tested in internal/faulty.

func FuzzRoutekit(f *testing.F) { Fuzz(f, new(Routekit)) }

func fullScope(t *testing.T) generate.Scope {
	t.Helper()
	scope, err := fuzzScope(nil)
	if err != nil {
		t.Fatal(err)
	}
	return scope
}

func TestInputOrderNeverMatters(t *testing.T) {
	scope, rng := fullScope(t), rand.New(rand.NewPCG(1, 2))
	routekit := new(Routekit)
	shuffled := DriverFunc(func(ctx context.Context, q Query) Reply {
		if q.Load != nil {
			documents := strings.Split(q.Load.Manifests, "---\n")
			rng.Shuffle(len(documents), func(i, j int) { documents[i], documents[j] = documents[j], documents[i] })
			q.Load = &Load{Manifests: strings.Join(documents, "---\n"), Strict: true}
		}
		return routekit.Ask(ctx, q)
	})
	for seed := range byte(50) {
		c := newCase([]byte{seed, 0}, scope)
		for range 3 {
			if found, _ := (trial{t.Context(), shuffled, scope}).run(c); found != nil {
				t.Fatalf("seed %d, with its documents shuffled: %s", seed, found.report())
			}
		}
	}
}

func TestFuzzScope(t *testing.T) {
	required := generate.Scope{
		HTTP: true, GRPC: true, TLS: true, TCP: true, UDP: true,
		HTTPS: true, Isolation: true, Misdirected: true, Headers: true, Query: true, Methods: true,
	}
	withChoices := required
	withChoices.Choices, withChoices.Spellings, withChoices.Guards, withChoices.GRPC = true, true, true, false
	for _, test := range []struct {
		name    string
		options []Option
		want    generate.Scope
		err     string
	}{
		{"spec", []Option{Levels(Spec)}, required, ""},
		{"choices build on the spec", []Option{Levels(Choice), WithoutFeatures("regex", "grpc")}, withChoices, ""},
		{"one kind", []Option{Features("tcp", "address")}, generate.Scope{TCP: true, Addresses: true}, ""},
		{"an HTTP match brings HTTP", []Option{Features("cookie")}, generate.Scope{HTTP: true, Cookies: true}, ""},
		{"no kind", []Option{Features("dns")}, generate.Scope{}, "nothing to fuzz"},
		{"a misspelt level", []Option{Levels("must")}, generate.Scope{}, `"must"`},
		{"a misspelt feature", []Option{WithoutFeatures("cookies")}, generate.Scope{}, `"cookies"`},
	} {
		got, err := fuzzScope(test.options)
		if got != test.want || (err == nil) != (test.err == "") || err != nil && !strings.Contains(err.Error(), test.err) {
			t.Errorf("%s: got %+v, %v; want %+v and an error with %q", test.name, got, err, test.want, test.err)
		}
	}
}

func TestFuzzAtSpecLevelSendsOnlyWhatBinds(t *testing.T) {
	scope, err := fuzzScope([]Option{Levels(Spec)})
	if err != nil {
		t.Fatal(err)
	}
	for seed := range byte(100) {
		c := newCase([]byte{seed}, scope)
		load := newLoad(&c.Gateway, encodeFlow)
		if err := checkLevel(load, Spec); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, load.Manifests)
		}
		for _, traffic := range c.Traffic {
			if strings.ContainsAny(traffic.Path+traffic.Query, `%+;\`) || strings.Contains(traffic.Path, "/.") || traffic.Host != strings.ToLower(traffic.Host) {
				t.Fatalf("seed %d: %s is not in normal form", seed, newQuery(traffic))
			}
		}
	}
}

func TestTrialJudgesReplies(t *testing.T) {
	scope := fullScope(t)
	invalid := []api.Problem{{Severity: api.SeverityError, Code: api.CodeInvalid, Message: "bad\nfield"}}
	for _, test := range []struct {
		name          string
		load, traffic Reply
		unsupported   string
		failure       string
	}{
		{name: "an unsupported load", load: Reply{Unsupported: "no TLS"}, unsupported: "no TLS"},
		{name: "unsupported traffic", traffic: Reply{Unsupported: "no UDP"}, unsupported: "no UDP"},
		{name: "a load that fails", load: Reply{Problems: invalid}, failure: ErrLoad.Error()},
		{name: "an error", traffic: Reply{Error: "it\nbroke", Unsupported: "too"}, failure: "broke"},
		{name: "an empty reply", failure: "no outcome"},
	} {
		t.Run(test.name, func(t *testing.T) {
			trial := trial{t.Context(), DriverFunc(func(_ context.Context, q Query) Reply {
				if q.Load != nil {
					return test.load
				}
				return test.traffic
			}), scope}
			found, unsupported := trial.run(newCase([]byte{0}, scope))
			if unsupported != test.unsupported || (found == nil) != (test.failure == "") {
				t.Fatalf("got the difference %v and unsupported %q", found, unsupported)
			}
			if found == nil {
				return
			}
			_, text, _ := strings.Cut(trial.shrink(found).report(), "\n")
			if !strings.Contains(text, test.failure) || strings.Contains(text, "parentRefs") {
				t.Errorf("want a file without routes that says %q, got:\n%s", test.failure, text)
			}
			if _, err := parseFile("found.test.yaml", []byte(text)); err != nil {
				t.Errorf("the report is no test file: %v\n%s", err, text)
			}
		})
	}
}

func TestShrinkKeepsTheKindOfFailure(t *testing.T) {
	scope := fullScope(t)
	// This driver loses every request, and cannot load manifests without a route.
	trial := trial{t.Context(), DriverFunc(func(_ context.Context, q Query) (reply Reply) {
		switch {
		case q.Load == nil:
			reply.Error = "lost"
		case !strings.Contains(q.Load.Manifests, "parentRefs"):
			reply.Error = "no routes"
		}
		return reply
	}), scope}
	found, _ := trial.run(newCase([]byte{0}, scope))
	if small := trial.shrink(found); errors.Is(small.err, ErrLoad) || len(small.gateway.Routes) != 1 {
		t.Errorf("shrunk to %d routes and the error %v; want 1 route and the first error", len(small.gateway.Routes), small.err)
	}
}

func TestCasesAreRepeatable(t *testing.T) {
	scope := fullScope(t)
	encode := func(input string) []byte {
		data, err := json.Marshal(newCase([]byte(input), scope))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	first := encode("a")
	if !slices.Equal(first, encode("a")) || slices.Equal(first, encode("b")) {
		t.Error("a case must depend on its input, and on nothing else")
	}
}
