package ratelimit_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/routekit/routekit/examples/ratelimit"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/api"
	"github.com/routekit/routekit/route/proxy"
)

// A shop serves shop.yaml over loopback. Its limits are by the hour, so no token comes
// back while a test runs.
type shop struct {
	*testing.T
	proxy  *proxy.Proxy
	server *httptest.Server
	table  *route.Table
}

func newShop(t *testing.T, edits ...string) *shop {
	s := &shop{T: t, proxy: proxy.New(proxy.Config{State: new(route.State)})}
	s.load(edits...)
	s.server = httptest.NewServer(s.proxy.Handler("default", "edge", 80))
	t.Cleanup(s.server.Close)
	return s
}

// load serves the file with pairs of old and new text replaced.
func (s *shop) load(edits ...string) {
	s.Helper()
	data, err := os.ReadFile("shop.yaml")
	if err != nil {
		s.Fatal(err)
	}
	text := strings.NewReplacer(edits...).Replace(string(data))
	objects, err := route.Loader{Kinds: route.KindsOf(ratelimit.Option())}.Parse("shop.yaml", []byte(text))
	if err != nil {
		s.Fatal(err)
	}
	s.table = route.Compile(objects, ratelimit.Option())
	if err := s.proxy.Update(s.table); err != nil {
		s.Fatal(err)
	}
}

// want sends one request for each status, and returns the last Retry-After.
func (s *shop) want(path string, statuses ...int) (seconds int) {
	s.Helper()
	for i, status := range statuses {
		resp, err := s.server.Client().Get(s.server.URL + path)
		if err != nil {
			s.Fatal(err)
		}
		resp.Body.Close()
		if resp.StatusCode != status {
			s.Errorf("request %d for %s got %d, want %d", i+1, path, resp.StatusCode, status)
		}
		seconds, _ = strconv.Atoi(resp.Header.Get("Retry-After"))
	}
	return seconds
}

func (s *shop) wantReason(policy, reason string) {
	s.Helper()
	status, _ := json.Marshal(s.table.Status(api.Key{Group: "example.com", Kind: "RateLimitPolicy", Namespace: "default", Name: policy}))
	if text := string(status); !strings.Contains(text, `"reason":"`+reason+`"`) || !strings.Contains(text, `"name":"edge"`) {
		s.Errorf("%s has the status %s, want %s under the Gateway", policy, status, reason)
	}
}

func TestARouteBeatsTheDefault(t *testing.T) {
	s := newShop(t)
	if seconds := s.want("/login", 200, 200, 429); seconds < 1200 || seconds > 1800 {
		t.Errorf("Retry-After is %d, want about half an hour", seconds)
	}
	s.want("/", 200, 200, 200, 200, 200, 429)
	s.wantReason("everyone", "Accepted")
	s.wantReason("login", "Accepted")
}

func TestAnOverrideBeatsTheRouteAndEachRouteCountsAlone(t *testing.T) {
	s := newShop(t, "defaults: {requests: 5", "overrides: {requests: 3")
	s.want("/login", 200, 200, 200, 429)
	s.want("/", 200, 200, 200, 429)
}

func TestCountsLastAsLongAsThePolicy(t *testing.T) {
	s := newShop(t)
	s.want("/login", 200)
	s.load("{name: shop}", "{name: store}")
	s.want("/login", 200, 429)
	s.load("  per: 1h", "  per: 4h")
	if seconds := s.want("/login", 429); seconds <= 1800 {
		t.Errorf("Retry-After is %d, as if the policy were not edited", seconds)
	}
	s.load("RateLimitPolicy", "Nothing")
	s.want("/login", 200, 200, 200)
	s.load()
	s.want("/login", 200, 200, 429)
}

func TestAnInvalidPolicyFailsItsTargetAlone(t *testing.T) {
	for _, edit := range [][]string{{"requests: 2", "requests: 0"}, {"  per: 1h", "  per: hour"}, {"  per: 1h", "  per: 0s"}, {"requests: 2", "request: 2"}} {
		s := newShop(t, edit...)
		s.want("/login", 500)
		s.want("/", 200)
		s.wantReason("login", "Invalid")
	}
}

func TestExplainShowsTheLimitAndItsSource(t *testing.T) {
	gateway := newShop(t).table.Gateway("default", "edge")
	got := gateway.Explain(80, &match.Request{Method: http.MethodGet, Host: "shop.test", Path: "/login"}).Policies
	if len(got) != 1 || got[0].Summary != "at most 2 requests in 1h" || got[0].Sources[0].Policy.Name != "login" || got[0].Beaten[0].Policy.Name != "everyone" {
		t.Errorf("got %+v", got)
	}
}
