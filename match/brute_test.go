package match_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/routekit/routekit/match"
)

// This file is the slow twin of the package: the same rules, written with
// regular expressions and scans, and with none of its code.

var (
	escape       = regexp.MustCompile(`%[0-9a-fA-F]{2}`)
	unreserved   = regexp.MustCompile(`^[A-Za-z0-9._~-]$`)
	control      = regexp.MustCompile(`[\x00-\x1f\x7f]`)
	hiddenDotDot = regexp.MustCompile(`(%2F|%5C|[\\;])\.\.(%2F|%5C|[\\;/]|$)|/\.\.(%2F|%5C|[\\;])`)
	slashes      = regexp.MustCompile(`/+`)
	portSuffix   = regexp.MustCompile(`^([^:]*|\[.*\]):[0-9]*$`)
)

func brutePath(path string, keepSlashes bool) (string, bool) {
	if path == "" {
		return "/", true
	}
	if path[0] != '/' || control.MatchString(path) || strings.Contains(escape.ReplaceAllString(path, ""), "%") {
		return "", false
	}
	path = escape.ReplaceAllStringFunc(path, func(e string) string {
		if c, _ := url.PathUnescape(e); unreserved.MatchString(c) {
			return c
		}
		return strings.ToUpper(e)
	})
	if hiddenDotDot.MatchString(path) {
		return "", false
	}
	if !keepSlashes {
		path = slashes.ReplaceAllString(path, "/")
	}
	if strings.HasSuffix(path, "/.") || strings.HasSuffix(path, "/..") {
		path += "/"
	}
	var kept []string
	for _, segment := range strings.Split(path, "/")[1:] {
		if segment == ".." {
			kept = kept[:max(len(kept)-1, 0)]
		} else if segment != "." {
			kept = append(kept, segment)
		}
	}
	return "/" + strings.Join(kept, "/"), true
}

func bruteQuery(query string) url.Values {
	values := url.Values{}
	for pair := range strings.SplitSeq(query, "&") {
		one, _ := url.ParseQuery(strings.ReplaceAll(pair, ";", "%3B")) // empty if broken
		for name := range one {
			if name != "" {
				values.Add(name, one.Get(name))
			}
		}
	}
	return values
}

func bruteCookies(lines []string) url.Values {
	values := url.Values{}
	for pair := range strings.SplitSeq(strings.Join(lines, ";"), ";") {
		if one, err := http.ParseCookie(trimName(pair)); err == nil {
			values.Add(one[0].Name, one[0].Value)
		}
	}
	return values
}

// trimName drops the space before "=", as net/http's server does.
func trimName(pair string) string {
	if name, value, ok := strings.Cut(pair, "="); ok {
		return strings.TrimRight(name, " \t\r\n") + "=" + value
	}
	return pair
}

// hostScore is higher for a more specific hostname, and negative for one that does not match.
func hostScore(hostname, host string) int {
	host = strings.TrimSuffix(strings.ToLower(portSuffix.ReplaceAllString(host, "$1")), ".")
	hostname = strings.ToLower(hostname)
	switch suffix, wildcard := strings.CutPrefix(hostname, "*"); {
	case hostname == "":
		return 0
	case wildcard && strings.HasSuffix(host, suffix) && host != suffix:
		return len(suffix)
	case !wildcard && host == hostname:
		return 1000
	}
	return -1
}

var regexps sync.Map

func bruteRegexp(expr, value string) bool {
	re, ok := regexps.Load(expr)
	if !ok {
		longest := regexp.MustCompile(expr)
		longest.Longest()
		re, _ = regexps.LoadOrStore(expr, longest)
	}
	return slices.Equal(re.(*regexp.Regexp).FindStringIndex(value), []int{0, len(value)})
}

func bruteValue(f match.Field, value string) bool {
	switch f.Type {
	case match.RegularExpression:
		return bruteRegexp(f.Value, value)
	case match.List:
		return slices.Contains(f.Values, value)
	}
	return f.Value == value
}

// bruteFields returns how many fields count, or -1 if one of them fails.
func bruteFields(fields []match.Field, values url.Values, fold func(string) string) int {
	seen := map[string]bool{}
	for _, f := range fields {
		name := fold(f.Name)
		if !seen[name] && (!values.Has(name) || !bruteValue(f, values.Get(name))) {
			return -1
		}
		seen[name] = true
	}
	return len(seen)
}

// A rule is an entry before it is compiled. Its match is grpc if that is set.
type rule struct {
	id     int
	host   string
	http   match.HTTP
	grpc   *match.GRPC
	origin match.Origin
	rule   int
	match  int
}

// A bruteRequest is a request with everything read in advance.
type bruteRequest struct {
	*match.Request
	keepSlashes             bool
	path                    string
	headers, query, cookies url.Values
}

func bruteMatch(rules []rule, r *match.Request, header http.Header, keepSlashes bool) (winner int, holding []int) {
	path, ok := brutePath(r.Path, keepSlashes)
	if !ok {
		return 0, nil
	}
	req := bruteRequest{r, keepSlashes, path, url.Values{}, bruteQuery(r.Query), bruteCookies(header["Cookie"])}
	for name, lines := range header {
		req.headers.Set(strings.ToLower(name), strings.Join(lines, ","))
	}
	if r.Host != "" {
		req.headers.Set("host", r.Host)
	}
	var best string
	for _, ru := range rules {
		if scores := req.scores(ru); slices.Min(scores) >= 0 {
			holding = append(holding, ru.id)
			if rank := rankText(scores, ru.origin, ru.rule, ru.match); best == "" || rank < best {
				best, winner = rank, ru.id
			}
		}
	}
	return winner, holding
}

// rankText returns a text that sorts before those of the rules that this one beats.
func rankText(scores []int, o match.Origin, rule, index int) string {
	var b strings.Builder
	for _, s := range scores {
		fmt.Fprintf(&b, "%04d ", 9999-s)
	}
	age := "never"
	if !o.Created.IsZero() {
		age = o.Created.UTC().Format("2006-01-02")
	}
	return b.String() + fmt.Sprintf("%s %s\x00%06d %06d", age, o.Name, rule, index)
}

// scores has a number for each line of precedence: higher wins, and negative does not match.
func (r bruteRequest) scores(ru rule) []int {
	host := hostScore(ru.host, r.Host)
	if ru.grpc != nil {
		service, method := r.grpcScores(ru.grpc.Method)
		return []int{host, 2, service, method, bruteFields(ru.grpc.Headers, r.headers, strings.ToLower)}
	}
	m, same := ru.http, func(s string) string { return s }
	kind, length := r.pathScores(m.Path)
	return []int{
		host, kind, length,
		score(m.Method != "", m.Method == r.Method),
		bruteFields(m.Headers, r.headers, strings.ToLower),
		bruteFields(m.QueryParams, r.query, same),
		bruteFields(m.Cookies, r.cookies, same),
		score(m.Scheme != "", m.Scheme == r.Scheme),
		score(m.Extension != nil, m.Extension != nil && strings.HasSuffix(r.path, m.Extension.Value)),
	}
}

func score(asked, holds bool) int {
	switch {
	case !asked:
		return 0
	case holds:
		return 1
	}
	return -1
}

func (r bruteRequest) pathScores(p match.Path) (kind, length int) {
	if p.Type == match.RegularExpression {
		return score(true, bruteRegexp(p.Value, r.path)), len(p.Value)
	}
	want, _ := brutePath(p.Value, r.keepSlashes)
	if p.Type == match.Exact {
		return 3 * score(true, r.path == want), 0
	}
	want = strings.TrimSuffix(want, "/")
	return min(0, score(true, strings.HasPrefix(r.path+"/", want+"/"))), len(want)
}

func (r bruteRequest) grpcScores(m *match.GRPCMethod) (service, method int) {
	if m == nil || m.Service+m.Method == "" {
		return 0, 0
	}
	segments := strings.Split(r.path, "/")[1:]
	if len(segments) != 2 || slices.Contains(segments, "") {
		return -1, -1
	}
	one := func(want, got string) int {
		return len(want) * score(true, bruteValue(match.Field{Type: m.Type, Value: want}, got))
	}
	return one(m.Service, segments[0]), one(m.Method, segments[1])
}
