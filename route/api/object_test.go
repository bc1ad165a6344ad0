package api_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/routekit/routekit/route/api"
)

func TestSecretHidesItsData(t *testing.T) {
	secret := api.Secret{Data: api.SecretData{"tls.key": []byte("hunter2")}}
	for _, v := range []any{secret, &secret, secret.Data, []api.Object{&secret}} {
		var out strings.Builder
		fmt.Fprintf(&out, "%v %+[1]v %#[1]v %[1]s %[1]q %[1]x %[1]d", v)
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "secret", v)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("", "secret", v)
		if err := json.NewEncoder(&out).Encode(v); err != nil {
			t.Error(err)
		}
		if strings.Contains(out.String(), "tls.key") || strings.Contains(out.String(), "hunter2") {
			t.Errorf("%T shows its data: %s", v, &out)
		}
	}
}

func TestProblemString(t *testing.T) {
	for want, p := range map[string]api.Problem{
		"m":                 {Message: "m"},
		"f: m":              {File: "f", Message: "m"},
		"3:4: m":            {Line: 3, Column: 4, Message: "m"},
		"f:3: K/a: spec: m": {File: "f", Line: 3, Object: "K/a", Field: "spec", Message: "m"},
		"spec: m":           {Field: "spec", Message: "spec: m"},
		`a\nb: \x1b[2J é`:   {File: "a\nb", Message: "\x1b[2J é"},
	} {
		if got := p.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSourceFallsBack(t *testing.T) {
	s := api.Source{Line: 1, ParentRefs: []int{2}, Listeners: []int{3}, Rules: []int{4, 6}, Matches: [][]int{{5}}}
	got := fmt.Sprint(s.ParentRefLine(0), s.ParentRefLine(-1), s.ListenerLine(0), s.ListenerLine(1),
		s.RuleLine(1), s.RuleLine(2), s.MatchLine(0, 0), s.MatchLine(0, 1), s.MatchLine(1, 0), s.MatchLine(2, 0))
	if want := "2 1 3 1 6 1 5 4 6 1"; got != want {
		t.Errorf("got lines %s, want %s", got, want)
	}
}

func TestParentRefKey(t *testing.T) {
	for want, ref := range map[api.Key]api.ParentRef{
		{Group: api.GroupGateway, Kind: "Gateway", Namespace: "own", Name: "a"}: {Name: "a"},
		{Kind: "Service", Namespace: "other", Name: "a"}:                        {Group: new(""), Kind: "Service", Namespace: "other", Name: "a"},
	} {
		if got := ref.Key("own"); got != want {
			t.Errorf("got %#v, want %#v", got, want)
		}
	}
}
