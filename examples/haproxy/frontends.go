package main

// A frontend prepares what it receives, and finds its host. A TLS port only reads the
// server name, and passes the connection over a Unix socket to a frontend of the
// listener's own, because HAProxy has one handshake and one mode for each socket.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/routekit/routekit/route/dataplane"
)

// A hostTable is the map from the hostnames of a port to their numbers.
type hostTable struct {
	file    string
	numbers map[*dataplane.Host]int
	depths  map[int]bool // how many labels follow the star of each wildcard
}

func (t *translator) port(port dataplane.Port, address string) {
	hosts := &hostTable{t.file("map", ""), map[*dataplane.Host]int{}, map[int]bool{}}
	for _, l := range port.Listeners {
		for _, h := range l.Hosts {
			hosts.numbers[h] = len(hosts.numbers)
			if !strings.ContainsFunc(h.Hostname, isBlank) {
				t.put(hosts.file, cmp.Or(h.Hostname, "*"), strconv.Itoa(hosts.numbers[h]))
			}
			if strings.HasPrefix(h.Hostname, "*.") {
				hosts.depths[strings.Count(h.Hostname, ".")] = true
			}
		}
	}
	switch port.Protocol {
	case dataplane.HTTP:
		t.requestFrontend(address, hosts, port.Listeners)
	case dataplane.TCP:
		t.streamFrontend(address, hosts, port.Listeners[0])
	case dataplane.TLS:
		t.tlsFrontend(address, hosts, port.Listeners)
	}
}

func isBlank(r rune) bool { return r <= ' ' }

// find sets txn.host to the number of the best host for a name, if there is one.
func (hosts *hostTable) find(s *section, verb, name string) {
	lookUp := func(key string) {
		s.line("%s set-var(txn.host) %s unless { var(txn.host) -m found }", verb, word(key+",map_str_int("+hosts.file+")"))
	}
	if name != "" && (len(hosts.numbers) > 1 || !hosts.hasDefault()) {
		s.line("%s set-var(txn.name) %s", verb, word(name+",lower,"+regsub(`\.?:\d*$|\.$`, "")))
		lookUp("var(txn.name)")
	}
	for _, depth := range slices.Backward(slices.Sorted(maps.Keys(hosts.depths))) {
		lookUp("var(txn.name)," + regsub(fmt.Sprintf(`^.+((?:\.[^.]*){%d})$`, depth), `*\1`))
	}
	lookUp("str(*)")
}

func (hosts *hostTable) hasDefault() bool {
	for h := range hosts.numbers {
		if h.Hostname == "" {
			return true
		}
	}
	return false
}

// on returns the condition that the host belongs to a listener.
func (hosts *hostTable) on(l *dataplane.Listener) string {
	first := hosts.numbers[l.Hosts[0]]
	return fmt.Sprintf("{ var(txn.host) -m int %d:%d }", first, first+len(l.Hosts)-1)
}

func (t *translator) tlsFrontend(address string, hosts *hostTable, listeners []*dataplane.Listener) {
	s := t.section("frontend", "stream")
	s.line("bind %s", address)
	awaitHello(s)
	hosts.find(s, onConnection, "req.ssl_sni")
	handoffs := t.file("map", "")
	s.line("use_backend %%[var(txn.host),map_str(%s)]", handoffs)
	for _, l := range listeners {
		if l.Closed {
			continue
		}
		handoff := t.section("backend", "stream")
		socket := "unix@" + handoff.name + ".sock"
		handoff.line("server listener %s send-proxy-v2", socket)
		for _, h := range l.Hosts {
			t.put(handoffs, strconv.Itoa(hosts.numbers[h]), handoff.name)
		}
		if bind := socket + " mode 600 accept-proxy" + t.handshake(l.TLS); l.Protocol == dataplane.HTTPS {
			t.requestFrontend(bind+" alpn h2,http/1.1", hosts, []*dataplane.Listener{l})
		} else {
			t.streamFrontend(bind, hosts, l)
		}
	}
}

func awaitHello(s *section) {
	s.line("tcp-request inspect-delay 10s")
	s.line("tcp-request content reject unless { req.ssl_hello_type 1 }")
}

// handshake returns the options of a bind line that ends TLS.
func (t *translator) handshake(tls *dataplane.ListenerTLS) string {
	if tls == nil {
		return ""
	}
	var list strings.Builder
	for _, name := range tls.Certificates {
		fmt.Fprintln(&list, t.pems[name])
	}
	options := " ssl crt-list " + t.file("list", list.String())
	if tls.ClientAuthority == "" {
		return options
	}
	options += " ca-file " + t.pems["authority "+tls.ClientAuthority]
	if tls.AllowInsecureClients {
		return options + " verify optional ca-ignore-err all crt-ignore-err all"
	}
	return options + " verify required"
}

func (t *translator) streamFrontend(bind string, hosts *hostTable, l *dataplane.Listener) {
	s := t.section("frontend", "stream")
	s.line("bind %s", bind)
	switch {
	case l.Protocol == dataplane.TCP:
		hosts.find(s, onConnection, "")
	case l.TLS == nil:
		awaitHello(s)
		hosts.find(s, onConnection, "req.ssl_sni")
	default:
		hosts.find(s, onConnection, "ssl_fc_sni")
	}
	t.match(s, onConnection, hosts, []*dataplane.Listener{l})
}

func (t *translator) requestFrontend(bind string, hosts *hostTable, listeners []*dataplane.Listener) {
	s := t.section("frontend", "receive")
	s.line("bind %s", bind)
	s.line("default_backend not_found")
	t.normalizePath(s)
	hosts.find(s, onRequest, "req.fhdr(host)")
	if l := listeners[0]; l.Protocol == dataplane.HTTPS {
		s.line("http-request return status 421 if { var(txn.host) -m found } !%s", hosts.on(l))
	}
	guarded := t.file("map", "")
	for _, l := range listeners {
		if len(l.Steps) > 0 { // see lacks
			s.line("http-request return status 500 if %s", hosts.on(l))
		}
		for _, h := range l.Hosts {
			for rule := range l.Rules(h) {
				if rule.Guard {
					t.put(guarded, strconv.Itoa(hosts.numbers[h]), "guarded")
					break
				}
			}
		}
	}
	if t.requests.AmbiguousPath != "" {
		s.line("http-request return status 400 if { var(txn.host),map_str(%s) -m found } { path -m reg %s }", guarded, word(pcre(t.requests.AmbiguousPath)))
	}
	t.match(s, onRequest, hosts, listeners)
}

// normalizePath sets the query aside while it works, or normalize-uri would respell that too.
// Without "strict", HAProxy 2.6 does not run a percent normalizer that has a condition.
func (t *translator) normalizePath(s *section) {
	s.line("http-request return status 400 if !{ path -m found } || { path -m reg %s }", word(pcre(t.requests.InvalidPath)))
	s.line("http-request set-var(txn.aside) %s if { path -m sub %% // /. }", word("pathq,"+regsub(`^[^?]+`, "=")))
	merge := []string{"normalize-uri path-merge-slashes"}
	if t.requests.KeepSlashes {
		merge = nil
	}
	for _, action := range slices.Concat(
		[]string{"set-pathq %[path]", "normalize-uri percent-decode-unreserved strict", "normalize-uri percent-to-uppercase strict"},
		merge,
		[]string{`replace-path '^(.*/\.\.?)$' '\1/'`, "normalize-uri path-strip-dot", "normalize-uri path-strip-dotdot full"},
		[]string{"set-pathq %[path]%[var(txn.aside),bytes(1)]"},
	) {
		s.line("http-request %s if { var(txn.aside) -m found }", action)
	}
}
