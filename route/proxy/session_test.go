package proxy_test

import (
	"strings"
	"testing"

	"github.com/routekit/routekit/route/proxy"
)

func TestSessionOutlivesTheOldSpelling(t *testing.T) {
	for _, tt := range []struct{ before, after string }{
		{"{}", "{cookie: {}}"},
		{"{sessionName: id}", "{cookie: {name: id, path: /}}"},
		{"{type: Header, sessionName: Session}", "{type: Header, header: {name: session}}"},
	} {
		r := newRig(t, proxy.Config{})
		r.backend("web", say("0"), say("1"), say("2"))
		r.loadRules("{sessionPersistence: " + tt.before + ", " + to("web") + "}")
		first := r.get("/")
		token := "Session: " + first.header.Get("Session")
		if cookie, _, _ := strings.Cut(first.header.Get("Set-Cookie"), ";"); cookie != "" {
			token = "Cookie: " + cookie
		}

		r.loadRules("{sessionPersistence: " + tt.after + ", " + to("web") + "}")
		for range 10 {
			r.get("/", token).want(t, first.text, "Set-Cookie: ", "Session: ")
		}
	}
}

func TestSessionCookiePath(t *testing.T) {
	r := newRig(t, proxy.Config{})
	r.backend("web", say("in"))
	r.loadRules("{sessionPersistence: {cookie: {name: id, path: /cart}}, " + to("web") + "}")
	if got := r.get("/cart").header.Get("Set-Cookie"); !strings.HasPrefix(got, "id=") || !strings.Contains(got, "; Path=/cart;") {
		t.Errorf("the cookie is %q", got)
	}
}
