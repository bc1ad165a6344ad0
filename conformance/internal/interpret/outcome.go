package interpret

// This file takes traffic through the stages that the schema lists under Gateway, and
// reports every share of it in the words of test files.

import (
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// An Outcome has the JSON of route.Outcome, whose fields are described there.
type Outcome struct {
	Listener, Route, Backend string
	Rule, GRPCStatus         *int
	Split, Mirrors           map[string]float64
	Status                   int
	Refused                  bool
	Forwarded, Response      *Message
}

// A Message is a forwarded request, or a response.
type Message struct {
	Host, URI, Body string
	Headers         map[string][]string
}

type share struct {
	*exchange
	backend string
	percent float64
}

const invalid = "invalid"

// Request routes a request. Via names the backend whose view is reported, or is empty.
func (g *Gateway) Request(port int, r Request, via string) (o Outcome) {
	isGRPC := strings.HasPrefix(lower(r.Header.Get("Content-Type")), "application/grpc")
	x := &exchange{Request: r, outgoing: endToEnd(r.Header)}
	x.Header = r.Header.Clone()
	g.setForwarding(&x.Request)
	if rule := g.receive(port, x, &o); rule != nil {
		if x.run(rule.Steps); x.status == 0 {
			x = follow(g.split(rule, x, &o), via)
		}
		o.name(rule, x)
	}
	if x != nil {
		o.show(x, isGRPC)
	}
	return o
}

// receive returns the request's rule, unless it answers it.
func (g *Gateway) receive(port int, x *exchange, o *Outcome) (rule *rule) {
	switch p := g.find(port, x.Host, "HTTP", "TLS"); {
	case re(g.Requests.InvalidPath).MatchString(x.Path):
		x.status = 400
	case p.host == nil:
		x.status = 404
	case p.port == "TLS" && p.listener != g.find(port, x.ServerName, "HTTP", "TLS").answerer:
		x.status = 421
	case p.listener.Protocol == "TLS":
		x.status = 404
	default:
		o.Listener, x.Path = p.listener.Name, normalPath(x.Path, g.Requests.KeepSlashes)
		if x.run(p.listener.Steps); x.status == 0 {
			x.Path = normalPath(x.Path, g.Requests.KeepSlashes)
			rule, x.status = g.choose(p, x.Request)
		}
	}
	return rule
}

// Connection routes a connection whose protocol is TCP, UDP or TLS.
func (g *Gateway) Connection(port int, protocol, serverName string, source, destination netip.Addr) Outcome {
	p := g.find(port, serverName, protocol)
	if protocol == "TLS" && (p.host == nil || p.listener.Protocol != "TLS") {
		p = g.find(port, "", "TCP") // which takes any stream
	}
	o := Outcome{Refused: true}
	if p.host == nil {
		return o
	}
	o.Listener = p.listener.Name
	rule := p.first(func(r *rule) bool {
		return within(r.Match.Addresses.Source, source) && within(r.Match.Addresses.Destination, destination)
	})
	if rule != nil {
		x := new(exchange)
		if x.run(rule.Steps); x.status == 0 {
			o.Refused = !slices.ContainsFunc(g.split(rule, x, &o), func(s share) bool { return s.status == 0 && s.percent > 0 })
		}
		o.name(rule, x)
	}
	return o
}

func (o *Outcome) name(r *rule, x *exchange) {
	if o.Route, o.Rule = r.Source.Route, &r.Source.Rule; r.Broken != "" && x.status == 500 {
		o.Split = map[string]float64{invalid: 100}
	}
}

// backend returns the name that test files have for a backend.
func (g *Gateway) backend(name string) string {
	for _, b := range g.Backends {
		if b.Name == name {
			return strings.TrimSuffix(fmt.Sprintf("%s/%s:%d", b.Ref.Namespace, b.Ref.Name, b.Ref.Port), ":0")
		}
	}
	return invalid
}

// split runs the steps of each target, and records who gets how much.
func (g *Gateway) split(r *rule, x *exchange, o *Outcome) (shares []share) {
	var total, forwarded float64
	for _, t := range r.Targets {
		total += float64(t.Weight)
	}
	o.Split, o.Mirrors = map[string]float64{}, map[string]float64{}
	answers := false
	for _, t := range r.Targets {
		s := share{x.clone(), g.backend(t.Backend), 100 * float64(t.Weight) / total}
		s.run(t.Steps)
		if shares = append(shares, s); t.Weight == 0 {
			continue
		}
		o.Split[s.backend] += s.percent
		if o.Backend, answers = s.backend, answers || s.status != 0; s.status == 0 {
			forwarded += s.percent
			for _, m := range s.mirrors {
				o.Mirrors[g.backend(m.Backend)] += s.percent * float64(m.Numerator) / float64(m.Denominator)
			}
		}
	}
	for name := range o.Mirrors {
		o.Mirrors[name] *= 100 / forwarded
	}
	if answers || len(o.Split) > 1 {
		o.Backend = ""
	}
	return shares
}

// follow returns the share to report: that of via, or else the heaviest that is
// forwarded. An answer is reported only if all shares have its status.
func follow(all []share, via string) *exchange {
	shares := slices.DeleteFunc(slices.Clone(all), func(s share) bool { return s.percent == 0 })
	best := shares[0]
	for _, s := range shares {
		if s.status == 0 && (best.status != 0 || s.percent > best.percent) {
			best = s
		}
	}
	hasWeights := slices.ContainsFunc(shares, func(s share) bool { return s.backend != invalid })
	if i := slices.IndexFunc(all, func(s share) bool { return s.backend == via }); i >= 0 && hasWeights {
		best = all[i]
	}
	if best.status != 0 && slices.ContainsFunc(shares, func(s share) bool { return s.status != shares[0].status || s.status == 0 }) {
		return nil
	}
	return best.exchange
}

var grpcStatuses = map[int]int{400: 13, 401: 16, 403: 7, 404: 12, 413: 8, 504: 4, 421: 14, 429: 14, 500: 14, 502: 14, 503: 14}

func (o *Outcome) show(x *exchange, isGRPC bool) {
	response := new(Message)
	switch {
	case x.status == 0:
		if agents := x.outgoing["User-Agent"]; len(agents) > 1 {
			x.outgoing.Set("User-Agent", strings.Join(agents, ","))
		}
		o.Forwarded = &Message{Host: x.Host, URI: escape(x.Path, `[ #?]`), Headers: lowerCased(x.outgoing)}
		if x.Query != "" {
			o.Forwarded.URI += "?" + escape(x.Query, `[\x00- \x7f]`)
		}
	case isGRPC:
		o.GRPCStatus = new(cmp.Or(grpcStatuses[x.status], 2))
	default:
		o.Status, response.Body = x.status, x.body
	}
	if x.header == nil {
		x.header = http.Header{}
	}
	editHeader(x.header, x.responseEdits)
	if response.Headers = lowerCased(x.header); len(x.header) > 0 || response.Body != "" {
		o.Response = response
	}
}

func lowerCased(h http.Header) map[string][]string {
	lines := map[string][]string{}
	for name, values := range h {
		lines[lower(name)] = values
	}
	return lines
}
