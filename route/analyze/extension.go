package analyze

import (
	"math/rand/v2"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/routekit/routekit/route"
	"github.com/routekit/routekit/route/analyze/internal/value"
	"github.com/routekit/routekit/route/api"
)

// maxGuesses is how many requests are tried on the extensions of one pair.
const maxGuesses = 64

// realize returns a point like p that really reaches the pair, or else p and
// false. The two differ where an extension comes out otherwise than the search
// took it to.
//
// The extension's language is unknown here, so realize guesses: an expression
// tends to spell out the names and values that it looks for.
func (t *trial) realize(p point) (point, bool) {
	if t.reaches(p) {
		return p, true
	}
	var c clues
	req := requestOn(t.port, t.search.host, p)
	for side, e := range t.pair {
		c.read(t.sites[side].Match(t.port, &req))
		if e != nil {
			c.read(e.Value)
		}
	}
	wishes := t.search.wishes
	random := rand.New(rand.NewPCG(1, 1))
	for i := 0; i < maxGuesses && len(c.attributes) > 0 && len(c.values) > 0; i++ {
		t.search.wishes = append(c.guess(random), wishes...)
		if q, verdict := t.search.run(); verdict == value.Found && t.reaches(q) {
			return q, true
		}
	}
	return p, false
}

// clues are what the extensions of some rules mention.
type clues struct {
	attributes []attribute
	values     []string
}

var (
	literalClue = regexp.MustCompile(`"([ !#-\[\]-~]*)"|'([ -&(-\[\]-~]*)'|\b(\d{1,9})\b`)
	fieldClue   = regexp.MustCompile(`(headers|query|cookies)(?:\[\??["']([\w.-]+)["']\]|\.\??(\w+))|["']([\w.-]+)["']\s+in\s+\w+\.(headers|query|cookies)`)
)

func (c *clues) read(rule *route.Rule) {
	if rule == nil {
		return
	}
	if r, ok := rule.Route.Object.(*api.HTTPRoute); ok && len(r.Spec.Rules) > 0 {
		for _, m := range r.Spec.Rules[rule.Index].Matches {
			if m.Extension != nil {
				c.readText(m.Extension.Value)
			}
		}
	}
}

func (c *clues) readText(text string) {
	for _, m := range fieldClue.FindAllStringSubmatch(text, -1) {
		switch name := m[2] + m[3] + m[4]; m[1] + m[5] {
		case "headers":
			c.attributes = append(c.attributes, header(http.CanonicalHeaderKey(name)))
		case "query":
			c.attributes = append(c.attributes, attribute{inQuery, name})
		default:
			c.attributes = append(c.attributes, attribute{inCookie, name})
		}
	}
	if strings.Contains(text, "method") {
		c.attributes, c.values = append(c.attributes, method), append(c.values, http.MethodPost)
	}
	if strings.Contains(text, "path") {
		c.attributes = append(c.attributes, path)
	}
	if strings.Contains(text, "source") {
		c.attributes = append(c.attributes, source)
	}
	for _, m := range literalClue.FindAllStringSubmatch(text, -1) {
		literal := strings.TrimSpace(m[1] + m[2] + m[3])
		c.values = append(c.values, literal)
		if n, err := strconv.Atoi(literal); err == nil {
			c.values = append(c.values, strconv.Itoa(n-1), strconv.Itoa(n+1))
		}
	}
}

// guess gives most of the attributes a value that they can hold.
func (c *clues) guess(random *rand.Rand) (p point) {
	for _, a := range c.attributes {
		fitting := slices.DeleteFunc(slices.Clone(c.values), func(v string) bool { return !canHold(a, v) })
		if i := random.IntN(len(fitting) + 1); i < len(fitting) {
			p = append(p, setting{a, fitting[i]})
		}
	}
	return p
}

func canHold(a attribute, v string) bool {
	switch a.part {
	case inMethod:
		return slices.Contains(methods, v)
	case inPath:
		return strings.HasPrefix(v, "/") && !strings.ContainsAny(v, "?# ")
	case inSource:
		_, err := netip.ParseAddr(v)
		return err == nil
	}
	return a != header("Host")
}
