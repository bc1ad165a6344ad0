package target_test

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/target"
)

func TestTokenOutlivesTheOldSpelling(t *testing.T) {
	type persistence = target.SessionPersistence
	for _, tt := range []struct {
		before, after persistence
		header, line  string
	}{
		{
			headerScope.Persistence, persistence{Type: "Header", Header: &target.SessionHeader{Name: "x-session"}},
			"X-Session", "",
		},
		{
			persistence{}, persistence{Type: "Cookie", Cookie: &target.SessionCookie{Path: "/", LifetimeType: "Session"}},
			"Cookie", "routekit-session-51034143d6bd=",
		},
		{
			persistence{SessionName: "id", AbsoluteTimeout: "1h", CookieConfig: &target.CookieConfig{LifetimeType: "Permanent"}},
			persistence{AbsoluteTimeout: "1h", Cookie: &target.SessionCookie{Name: "id", LifetimeType: "Permanent"}},
			"Cookie", "id=",
		},
	} {
		before := target.SessionScope{Rule: headerScope.Rule, Persistence: tt.before}
		after := target.SessionScope{Rule: headerScope.Rule, Persistence: tt.after}
		if got, ok := sessionsWith(t, oldKey).Lookup(&after, carrying(tt.header, tt.line+goldenToken)); !ok || got != webSession {
			t.Errorf("%s: got %+v, %v", tt.line, got, ok)
		}
		if a, b := before.Effective(), after.Effective(); !reflect.DeepEqual(a, b) {
			t.Errorf("%s: the spellings mean %+v and %+v", tt.line, a, b)
		}
	}
}

func TestCookiePath(t *testing.T) {
	for _, tt := range []struct {
		cookie     *target.SessionCookie
		fromPolicy bool
		want       string
	}{
		{nil, false, "/"},
		{nil, true, ""},
		{&target.SessionCookie{}, false, "/"},
		{&target.SessionCookie{}, true, "/"},
		{&target.SessionCookie{Path: "/cart"}, false, "/cart"},
		{&target.SessionCookie{Path: "/cart"}, true, "/cart"},
	} {
		scope := &target.SessionScope{Persistence: target.SessionPersistence{Cookie: tt.cookie}, FromPolicy: tt.fromPolicy}
		c, err := http.ParseSetCookie(issue(t, sessionsWith(t, oldKey), scope, &match.Request{}, webSession))
		if err != nil || c.Path != tt.want || scope.Effective().Cookie.Path != tt.want {
			t.Errorf("%+v, from a policy %v: got %v, %v", tt.cookie, tt.fromPolicy, c, err)
		}
	}
}

// The browser keeps the cookie of the old path, and sends that one first.
func TestSessionMovesAfterThePathChanged(t *testing.T) {
	s := sessionsWith(t, oldKey)
	jar, _ := cookiejar.New(nil)
	page := &url.URL{Scheme: "http", Host: "shop.example", Path: "/cart/items"}
	request := func() *match.Request {
		var pairs []string
		for _, c := range jar.Cookies(page) {
			pairs = append(pairs, c.String())
		}
		return carrying("Cookie", strings.Join(pairs, "; "))
	}
	before := &target.SessionScope{FromPolicy: true, Persistence: target.SessionPersistence{SessionName: "id"}}
	after := &target.SessionScope{FromPolicy: true, Persistence: target.SessionPersistence{Cookie: &target.SessionCookie{Name: "id"}}}
	moved := target.Session{Address: "10.0.0.8:8080", Started: sessionStart.Add(time.Minute)}
	for _, step := range []struct {
		scope   *target.SessionScope
		session target.Session
	}{{before, webSession}, {after, moved}} {
		c, err := http.ParseSetCookie(issue(t, s, step.scope, request(), step.session))
		if err != nil {
			t.Fatal(err)
		}
		jar.SetCookies(page, []*http.Cookie{c})
		if got, _ := s.Lookup(after, request()); got != step.session {
			t.Errorf("got %+v, want %+v", got, step.session)
		}
	}
}
