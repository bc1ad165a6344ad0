package target_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/target"
)

var (
	oldKey = []byte("0123456789abcdef0123456789abcdef")
	newKey = []byte("fedcba9876543210")

	sessionStart = time.UnixMilli(1_800_000_000_000)
	webSession   = target.Session{
		Backend: target.BackendRef{Kind: "Service", Namespace: "shop", Name: "web", Port: 80},
		Address: "10.0.0.7:8080",
		Started: sessionStart,
	}
	headerScope = &target.SessionScope{
		Rule:        "HTTPRoute/shop/web/0",
		Persistence: target.SessionPersistence{Type: "Header", SessionName: "x-session"},
	}
)

// goldenToken is webSession for headerScope, sealed with oldKey by the first
// release. Clients hold such tokens, so it must never be regenerated.
const goldenToken = "AZsHvC0z5_F-TBl0loPEdRV2a5R3k8B-2P70458sB85ff_6CE03-PhZGSKfH7g-EMclWsmwJpkR3NmC9G4q-hjcAkfe17DBF3rcJW1cT6n1NQDpa9TswluNFb1SJKkysy53WrBozA4tpwOoj4w"

func sessionsWith(t testing.TB, keys ...[]byte) *target.Sessions {
	s := &target.Sessions{Now: func() time.Time { return sessionStart }}
	if err := s.SetKeys(keys...); err != nil {
		t.Fatal(err)
	}
	return s
}

func issue(t testing.TB, s *target.Sessions, scope *target.SessionScope, r *match.Request, session target.Session) string {
	_, value, err := s.Issue(scope, r, session)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func carrying(name string, lines ...string) *match.Request {
	return &match.Request{Header: match.HTTPHeader{name: lines}}
}

func TestGoldenTokenOpens(t *testing.T) {
	if got, ok := sessionsWith(t, oldKey).Lookup(headerScope, carrying("X-Session", goldenToken)); !ok || got != webSession {
		t.Errorf("got %+v, %v", got, ok)
	}
}

func TestTokensAreOpaque(t *testing.T) {
	s := sessionsWith(t, oldKey)
	token := issue(t, s, headerScope, &match.Request{}, webSession)
	raw, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil || strings.Contains(string(raw), "10.0.0.7") || strings.Contains(string(raw), "shop") {
		t.Errorf("token holds %q, %v", raw, err)
	}
	if token == issue(t, s, headerScope, &match.Request{}, webSession) {
		t.Error("two clients of one endpoint get the same token")
	}
	for i := range raw {
		raw[i] ^= 1
		if got, ok := s.Lookup(headerScope, carrying("X-Session", base64.RawURLEncoding.EncodeToString(raw))); ok {
			t.Errorf("with byte %d changed, the token opens as %+v", i, got)
		}
		raw[i] ^= 1
	}
	other := *headerScope
	other.Rule = "HTTPRoute/shop/web/1"
	if _, ok := s.Lookup(&other, carrying("X-Session", token)); ok {
		t.Error("the token opens for another rule")
	}
}

func TestKeyRotation(t *testing.T) {
	s := sessionsWith(t, newKey, oldKey)
	session, ok := s.Lookup(headerScope, carrying("X-Session", goldenToken))
	if !ok || !session.Renew {
		t.Fatalf("with the old key second: %+v, %v", session, ok)
	}
	renewed := issue(t, s, headerScope, carrying("X-Session", goldenToken), session)

	s = sessionsWith(t, newKey)
	if _, ok := s.Lookup(headerScope, carrying("X-Session", goldenToken)); ok {
		t.Error("the old token outlives its key")
	}
	if got, ok := s.Lookup(headerScope, carrying("X-Session", renewed)); !ok || got != webSession || strings.Contains(renewed, ".") {
		t.Errorf("the renewed token %q gives %+v, %v", renewed, got, ok)
	}
	if s.SetKeys() == nil || s.SetKeys(newKey, []byte("short")) == nil {
		t.Error("a missing or short key is accepted")
	}
}

func TestZeroSessionsHaveTheirOwnKey(t *testing.T) {
	var a, b target.Sessions
	r := carrying("X-Session", issue(t, &a, headerScope, &match.Request{}, target.Session{Address: "a:1"}))
	_, own := a.Lookup(headerScope, r)
	_, foreign := b.Lookup(headerScope, r)
	if !own || foreign {
		t.Errorf("opens at home: %v, elsewhere: %v", own, foreign)
	}
}

func TestAbsoluteTimeout(t *testing.T) {
	for _, tt := range []struct {
		timeout string
		age     time.Duration
		live    bool
	}{
		{"1h30m", 90*time.Minute - time.Millisecond, true},
		{"1h30m", 90 * time.Minute, false},
		{"", 10000 * time.Hour, true},
		{"0s", 10000 * time.Hour, true},
		{"soon", 0, false},
	} {
		s, scope := sessionsWith(t, oldKey), *headerScope
		s.Now = func() time.Time { return sessionStart.Add(tt.age) }
		scope.Persistence.AbsoluteTimeout = tt.timeout
		if _, live := s.Lookup(&scope, carrying("X-Session", goldenToken)); live != tt.live {
			t.Errorf("timeout %q, age %v: live is %v", tt.timeout, tt.age, live)
		}
	}
}

func TestCookieAttributes(t *testing.T) {
	permanent := target.SessionPersistence{SessionName: "s", AbsoluteTimeout: "5m", CookieConfig: &target.CookieConfig{LifetimeType: "Permanent"}}
	for _, tt := range []struct {
		scope  target.SessionScope
		scheme string
		age    time.Duration
		want   string
	}{
		// Changing a default name would end every session on upgrade.
		{target.SessionScope{Rule: "a"}, "http", 0, "routekit-session-ca978112ca1b; Path=/; HttpOnly; SameSite=Strict"},
		{target.SessionScope{Rule: "b", FromPolicy: true}, "https", 0, "routekit-session-3e23e8160039; HttpOnly; Secure; SameSite=Strict"},
		{target.SessionScope{Persistence: target.SessionPersistence{SessionName: "s", AbsoluteTimeout: "5m"}}, "http", 0, "s; Path=/; HttpOnly; SameSite=Strict"},
		{target.SessionScope{Persistence: permanent}, "http", 0, "s; Path=/; Max-Age=300; HttpOnly; SameSite=Strict"},
		{target.SessionScope{Persistence: permanent}, "http", time.Minute, "s; Path=/; Max-Age=240; HttpOnly; SameSite=Strict"},
	} {
		name, line, err := sessionsWith(t, oldKey).Issue(&tt.scope, &match.Request{Scheme: tt.scheme}, target.Session{Started: sessionStart.Add(-tt.age)})
		cookie, _, _ := strings.Cut(line, "=")
		_, attributes, _ := strings.Cut(line, ";")
		if got := cookie + ";" + attributes; name != "Set-Cookie" || got != tt.want || err != nil {
			t.Errorf("got %s: %s, %v; want %s", name, got, err, tt.want)
		}
	}
}

func TestCookieIsFoundAmongOthers(t *testing.T) {
	scope := &target.SessionScope{Rule: headerScope.Rule, Persistence: target.SessionPersistence{SessionName: "id"}}
	for want, requests := range map[bool][][]string{
		true:  {{"id=" + goldenToken}, {"a=1; broken", `id=backend; id="` + goldenToken + `"; b=2`}},
		false: {nil, {"ID=" + goldenToken}, {"xid=" + goldenToken}, {"id="}},
	} {
		for _, lines := range requests {
			if _, got := sessionsWith(t, oldKey).Lookup(scope, carrying("Cookie", lines...)); got != want {
				t.Errorf("found in %q: %v", lines, got)
			}
		}
	}
}

// A policy gives its sessionName to every rule that leads to its Service.
func TestRulesThatShareACookieKeepTheirSessions(t *testing.T) {
	s := sessionsWith(t, oldKey)
	jar, _ := cookiejar.New(nil)
	site := &url.URL{Scheme: "http", Host: "shop.example", Path: "/"}
	request := func() *match.Request {
		r := &http.Request{Header: make(http.Header)}
		for _, c := range jar.Cookies(site) {
			r.AddCookie(c)
		}
		return &match.Request{Header: match.HTTPHeader(r.Header)}
	}
	scope := func(rule int) *target.SessionScope {
		return &target.SessionScope{Rule: fmt.Sprint(rule), FromPolicy: true, Persistence: target.SessionPersistence{SessionName: "id"}}
	}
	const rules, kept = 12, 8
	for rule := range rules {
		c, err := http.ParseSetCookie(issue(t, s, scope(rule), request(), target.Session{Address: fmt.Sprint("pod", rule)}))
		if err != nil {
			t.Fatal(err)
		}
		jar.SetCookies(site, []*http.Cookie{c})
	}
	for rule := range rules {
		got, ok := s.Lookup(scope(rule), request())
		if want := rule >= rules-kept; ok != want || ok && got.Address != fmt.Sprint("pod", rule) {
			t.Errorf("rule %d has %+v, %v", rule, got, ok)
		}
	}
}

func TestInvalidPersistence(t *testing.T) {
	for field, p := range map[string]target.SessionPersistence{
		"type":                      {Type: "URL"},
		"sessionName":               {SessionName: "a; Domain=example.com"},
		`absoluteTimeout: "-1s"`:    {AbsoluteTimeout: "-1s"},
		"absoluteTimeout: a Perm":   {CookieConfig: &target.CookieConfig{LifetimeType: "Permanent"}},
		"cookie.lifetimeType":       {Cookie: &target.SessionCookie{LifetimeType: "Forever"}},
		"cookie.name":               {Cookie: &target.SessionCookie{Name: "a b"}},
		`cookie.path: "/;`:          {Cookie: &target.SessionCookie{Path: "/; Domain=example.com"}},
		`cookie.path: "/\r`:         {Cookie: &target.SessionCookie{Path: "/\r\nX: y"}},
		`cookie.path: "shop`:        {Cookie: &target.SessionCookie{Path: "shop"}},
		"header.name":               {Type: "Header", Header: &target.SessionHeader{}},
		"header: ":                  {Header: &target.SessionHeader{Name: "a"}},
		"cookie: ":                  {Type: "Header", Cookie: &target.SessionCookie{}},
		"sessionName: beside":       {SessionName: "a", Cookie: &target.SessionCookie{}},
		"cookieConfig: beside":      {CookieConfig: &target.CookieConfig{}, Cookie: &target.SessionCookie{}},
		"cookieConfig.lifetimeType": {CookieConfig: &target.CookieConfig{LifetimeType: "Forever"}},
	} {
		if err := p.Validate(); err == nil || !strings.HasPrefix(err.Error(), field) {
			t.Errorf("%+v: got %v, want an error about %s", p, err, field)
		}
		if _, line, err := new(target.Sessions).Issue(&target.SessionScope{Persistence: p}, &match.Request{}, webSession); err == nil {
			t.Errorf("%+v issues %q", p, line)
		}
	}
}

// FuzzToken checks that a client cannot make up a session, and that whatever it
// sends, a session issued in reply comes back whole.
func FuzzToken(f *testing.F) {
	f.Add(goldenToken, "web", "10.0.0.1:80", 80)
	f.Add(goldenToken[:60]+"\r\n."+strings.Repeat("AQ", 50), "\x00", "", -1)
	s := sessionsWith(f, oldKey)
	f.Fuzz(func(t *testing.T, sent, name, address string, port int) {
		if got, ok := s.Lookup(headerScope, carrying("X-Session", sent)); ok && !strings.Contains(sent, goldenToken) {
			t.Fatalf("%q opens as %+v", sent, got)
		}
		want := target.Session{Backend: target.BackendRef{Name: name, Port: port}, Address: address, Started: sessionStart}
		value := issue(t, s, headerScope, carrying("X-Session", sent), want)
		if c := (http.Cookie{Name: "s", Value: value}); c.Valid() != nil {
			t.Fatalf("issued %q", value)
		}
		if got, _ := s.Lookup(headerScope, carrying("X-Session", value)); got != want && len(name)+len(address) < 2000 {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}
