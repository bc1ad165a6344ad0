package main

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/zalando/skipper/eskip"
	"github.com/zalando/skipper/logging"
	"github.com/zalando/skipper/predicates/cookie"
	"github.com/zalando/skipper/predicates/host"
	"github.com/zalando/skipper/predicates/query"
	"github.com/zalando/skipper/routing"
)

func enterSkipper(f *field, rules []rule, q requestQuiz) error {
	s := startSkipper(skipperRoutes(rules))
	f.cleanup(s.stop)
	return enter(f, skipper, q, s.find, skipperWinner)
}

func skipperWinner(r *routing.Route) int {
	if r == nil {
		return -1
	}
	i, _ := strconv.Atoi(r.Id[1:])
	return i
}

func skipperRoutes(rules []rule) []*eskip.Route {
	routes := make([]*eskip.Route, len(rules))
	for i, r := range rules {
		routes[i] = skipperRoute(i, r)
	}
	return routes
}

func skipperRoute(i int, r rule) *eskip.Route {
	route := &eskip.Route{Id: "r" + strconv.Itoa(i), Backend: "http://backend.default:80"}
	add := func(predicate string, args ...any) {
		route.Predicates = append(route.Predicates, &eskip.Predicate{Name: predicate, Args: args})
	}
	whole := func(text string) string { return "^" + regexp.QuoteMeta(text) + "$" }
	if suffix, wildcard := strings.CutPrefix(r.host, "*"); wildcard {
		add("Host", regexp.QuoteMeta(suffix)+"$")
	} else {
		add("HostAny", r.host)
	}
	switch r.kind {
	case exact:
		add("Path", r.path)
	case prefix:
		add("PathSubtree", r.path)
	case expression:
		add("PathRegexp", "^"+r.path+"$")
	}
	if r.header.name != "" {
		add("Header", r.header.name, r.header.value)
	}
	if r.cookie.name != "" {
		add("Cookie", r.cookie.name, whole(r.cookie.value))
	}
	if r.param.name != "" {
		add("QueryParam", r.param.name, whole(r.param.value))
	}
	return route
}

// A skipperRouter is Skipper's routing with its source of routes and its log.
// Skipper builds tables in the background, and logs when one is in place.
type skipperRouter struct {
	logging.DefaultLog
	routing *routing.Routing
	routes  []*eskip.Route
	updates chan *eskip.Route
	applied chan struct{}
}

// startSkipper returns when the routes are served.
func startSkipper(routes []*eskip.Route) *skipperRouter {
	s := &skipperRouter{routes: routes, updates: make(chan *eskip.Route), applied: make(chan struct{})}
	s.routing = routing.New(routing.Options{
		DataClients:  []routing.DataClient{s},
		Predicates:   []routing.PredicateSpec{host.NewAny(), cookie.New(), query.New()},
		PollTimeout:  time.Millisecond,
		Log:          s,
		SuppressLogs: true,
	})
	<-s.applied
	return s
}

func (s *skipperRouter) find(r *http.Request) *routing.Route {
	route, _ := s.routing.Route(r)
	return route
}

// change returns when a new version of one route is served.
func (s *skipperRouter) change(route *eskip.Route) {
	s.updates <- route
	<-s.applied
}

func (s *skipperRouter) stop() {
	s.routing.Close()
	close(s.updates)
}

func (s *skipperRouter) LoadAll() ([]*eskip.Route, error) { return s.routes, nil }

// LoadUpdate blocks, so that polling costs nobody any CPU time.
func (s *skipperRouter) LoadUpdate() (changed []*eskip.Route, deleted []string, err error) {
	if route, ok := <-s.updates; ok {
		changed = append(changed, route)
	}
	return changed, nil, nil
}

func (s *skipperRouter) Infof(format string, _ ...any) {
	if strings.HasPrefix(format, "route settings applied") {
		s.applied <- struct{}{}
	}
}
