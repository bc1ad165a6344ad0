package analyze

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze/internal/value"
	"github.com/routekit/routekit/route/api"
)

// maxVisits is how often one chain may meet one rule. Browsers give up after
// about as many redirects in all, so a path that grows each time is a loop too.
const maxVisits = 20

// A hop is one request of a chain of redirects.
type hop struct {
	site *site
	port int
	req  match.Request
	rule *route.Rule // that redirects it
}

// A hopKey is equal for hops that have one future.
type hopKey struct {
	site    *site
	request string
}

func (h *hop) key() hopKey {
	return hopKey{h.site, fmt.Sprint(h.req.Method, h.port, requestURL(&h.req), h.req.Header)}
}

// loops follows redirects from a few requests for each redirecting match.
// A loop cannot do without one, since force-ssl-redirect only leads to HTTPS.
func (c *checker) loops() api.Problems {
	var problems api.Problems
	followed, reported := map[hopKey]bool{}, map[string]bool{}
	for _, s := range c.sites {
		for _, l := range s.Listeners() {
			for _, e := range s.rankings[l].entries {
				for _, start := range c.starts(s, l, e) {
					loop, grows := c.follow(start, followed)
					if rules := loopRules(loop); loop != nil && !reported[rules] && !restsOnGuess(loop) {
						reported[rules] = true
						problems = append(problems, warning(api.CodeRedirectLoop, loop[0].rule, "%s", describeLoop(loop, grows)))
					}
				}
			}
		}
	}
	return problems
}

// starts returns requests that e redirects: the barest, and one with a longer path.
func (c *checker) starts(s *site, l *route.Listener, e *entry) []hop {
	if !redirects(e.Value) {
		return nil
	}
	var hops []hop
	search := c.searchFor(s, l, s.rankings[l], e)
	reaches := func(p point) bool { return s.Match(l.Port, new(requestOn(l.Port, search.host, p))) == e.Value }
	for range 2 {
		p, verdict := search.run()
		if verdict != value.Found {
			break
		}
		if !reaches(p) {
			req := requestOn(l.Port, search.host, p)
			p, _ = search.realize(p, []*route.Rule{e.Value, s.Match(l.Port, &req)}, reaches)
		}
		hops = append(hops, hop{site: s, port: l.Port, req: requestOn(l.Port, search.host, p)})
		search.wishes = point{deeper(p)}
	}
	return hops
}

// deeper returns a path below p's, which shows how a prefix is replaced.
func deeper(p point) setting {
	v, _ := p.get(path)
	return setting{path, strings.TrimSuffix(v, "/") + "/x/y"}
}

func redirects(rule *route.Rule) bool {
	filters := rule.Filters()
	for i := range rule.Backends {
		filters = append(filters, rule.Backends[i].Filters()...)
	}
	return slices.ContainsFunc(filters, func(f filter.Filter) bool {
		_, isRedirect := f.(*filter.Redirect)
		direct, isDirect := f.(*filter.DirectResponse)
		return isRedirect || isDirect && direct.Status/100 == 3
	})
}

// follow returns the hops that repeat for ever, if h leads to any that no
// earlier chain has, and whether their URLs grow instead of coming back.
func (c *checker) follow(h hop, followed map[hopKey]bool) (loop []hop, grows bool) {
	var chain []hop
	places, visits := map[hopKey]int{}, map[*route.Rule]int{}
	for {
		key := h.key()
		if i, ok := places[key]; ok {
			return chain[i:], false
		}
		if followed[key] {
			return nil, false
		}
		followed[key], places[key] = true, len(chain)

		next, ok := c.next(&h)
		if !ok {
			return nil, false
		}
		chain = append(chain, h)
		if visits[h.rule]++; visits[h.rule] > maxVisits {
			first := slices.IndexFunc(chain, func(earlier hop) bool { return earlier.rule == h.rule })
			if len(h.req.Path)+len(h.req.Query) > len(chain[first].req.Path)+len(chain[first].req.Query) {
				return chain[first:], true
			}
		}
		h = next
	}
}

// next sets h's rule, and returns what a client asks for after h's answer.
func (c *checker) next(h *hop) (hop, bool) {
	o, err := h.site.Outcome(h.port, &h.req, "")
	if err != nil || o.Status/100 != 3 || o.Response == nil || len(o.Response.Headers["location"]) != 1 {
		return hop{}, false
	}
	h.rule = h.site.Match(h.port, &h.req)
	u, err := url.Parse(requestURL(&h.req))
	if err == nil {
		u, err = u.Parse(o.Response.Headers["location"][0])
	}
	if err != nil || h.rule == nil || defaultPort(u.Scheme) == 0 {
		return hop{}, false
	}

	next := hop{site: h.site, req: h.req}
	next.req.Scheme, next.req.Host, next.req.Path, next.req.Query, next.req.SNI = u.Scheme, u.Host, cmp.Or(u.EscapedPath(), "/"), u.RawQuery, ""
	port, _ := strconv.Atoi(u.Port())
	next.port = cmp.Or(port, defaultPort(u.Scheme))
	host := match.NormalizeHost(u.Host)
	if u.Scheme == "https" {
		next.req.SNI = host
	}
	if o.Status == http.StatusSeeOther && h.req.Method != http.MethodHead || o.Status <= http.StatusFound && h.req.Method == http.MethodPost {
		next.req.Method = http.MethodGet
	}
	keepCookies(&next.req, o.Response.Headers["set-cookie"])
	next.site = c.destination(h, strings.ToUpper(u.Scheme), next.port, host)
	return next, next.site != nil
}

// destination returns the Gateway that a redirect from h evidently leads to, or
// nil: h's own, or else the only one that names the host and listens for it.
func (c *checker) destination(h *hop, protocol string, port int, host string) *site {
	listens := func(s *site) bool { return s.listener(protocol, port, host) != nil }
	if listens(h.site) && (host == match.NormalizeHost(h.req.Host) || c.names[h.site].has(host)) {
		return h.site
	}
	var only *site
	for _, s := range c.sites {
		if c.names[s].has(host) && listens(s) {
			if only != nil {
				return nil
			}
			only = s
		}
	}
	return only
}

// keepCookies sends back the cookies that a redirect sets, which may end a loop.
func keepCookies(req *match.Request, setCookies []string) {
	if len(setCookies) == 0 {
		return
	}
	var pairs []string
	for name, value := range req.Cookies() {
		pairs = append(pairs, name+"="+value)
	}
	for _, line := range setCookies {
		if cookie, err := http.ParseSetCookie(line); err == nil {
			pairs = slices.DeleteFunc(pairs, func(pair string) bool { return strings.HasPrefix(pair, cookie.Name+"=") })
			if cookie.MaxAge >= 0 {
				pairs = append(pairs, cookie.Name+"="+cookie.Value)
			}
		}
	}
	slices.Sort(pairs)
	setHeader(req, "Cookie", strings.Join(pairs, "; "))
}

func restsOnGuess(loop []hop) bool {
	return slices.ContainsFunc(loop, func(h hop) bool { return h.site.guessedSections(h.rule.Route) != nil })
}

// loopRules lists a loop's rules, in the same way wherever it is entered.
func loopRules(loop []hop) string {
	var names []string
	for _, h := range loop {
		names = append(names, ruleName(h.rule))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

func describeLoop(loop []hop, grows bool) string {
	text, most := "redirects come back to their start: ", 10
	if grows {
		text, most = "redirects never end, as the URL grows: ", 3
	}
	if m := loop[0].req.Method; m != http.MethodGet {
		text += m + " "
	}
	for _, h := range loop[:min(most, len(loop))] {
		text += fmt.Sprintf("%s (%s) -> ", requestURL(&h.req), ruleName(h.rule))
	}
	if len(loop) > most {
		text += "..."
	} else {
		text += requestURL(&loop[0].req)
	}
	if headers := headerMap(&loop[0].req); headers != nil {
		text += ", with the headers " + strings.TrimPrefix(fmt.Sprintf("%q", headers), "map")
	}
	return text
}
