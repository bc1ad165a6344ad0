package interpret

// This file does what the schema says under Requests.

import (
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Request is one as it was received, and later as it has been edited.
type Request struct {
	Scheme, Method, Host, Path, Query, ServerName, Client string
	Header                                                http.Header

	proxyPort int // 0 unless a trusted proxy gave the scheme
}

var compiled sync.Map

func re(expr string) *regexp.Regexp {
	found, ok := compiled.Load(expr)
	if !ok {
		found = regexp.MustCompile(expr)
		compiled.Store(expr, found)
	}
	return found.(*regexp.Regexp)
}

func lower(s string) string { return re(`[A-Z]+`).ReplaceAllStringFunc(s, strings.ToLower) }

func splitPort(host string) (name, port string) {
	if m := re(`^([^:]*|.*\]):([0-9]*)$`).FindStringSubmatch(host); m != nil {
		return m[1], m[2]
	}
	return host, ""
}

func normalHost(host string) string {
	name, _ := splitPort(host)
	return lower(strings.TrimSuffix(name, "."))
}

// decode decodes the escapes of some characters, and gives the others upper-case digits.
func decode(path, characters string) string {
	return re(`%[0-9A-Fa-f]{2}`).ReplaceAllStringFunc(path, func(escape string) string {
		if c, _ := strconv.ParseUint(escape[1:], 16, 8); strings.IndexByte(characters, byte(c)) >= 0 {
			return string(rune(c))
		}
		return strings.ToUpper(escape)
	})
}

// escape escapes the bytes that match a class of characters.
func escape(s, class string) string {
	return re(class).ReplaceAllStringFunc(s, func(found string) (escaped string) {
		for _, c := range []byte(found) {
			escaped += fmt.Sprintf("%%%02X", c)
		}
		return escaped
	})
}

func normalPath(path string, keepSlashes bool) string {
	path = decode(cmp.Or(path, "/"), "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~")
	if !keepSlashes {
		path = re(`/+`).ReplaceAllString(path, "/")
	}
	var kept []string
	segments := strings.Split(path[1:], "/")
	for i, segment := range segments {
		if segment == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
		}
		if segment != "." && segment != ".." {
			kept = append(kept, segment)
		} else if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return "/" + strings.Join(kept, "/")
}

// readings returns the other paths that a backend might take a normal path for.
func (g *Gateway) readings(path string) (readings []string) {
	forms := []string{path}
	for i := 0; i < len(forms); i++ {
		form := forms[i]
		for _, next := range []string{
			decode(form, "/"), decode(form, "!$&'()*+,;=:@"), decode(form, "?#[]"),
			strings.ReplaceAll(form, `\`, "/"), strings.ReplaceAll(decode(form, `\`), `\`, "/"),
			re(`;[^/]*`).ReplaceAllString(form, ""), escape(form, "[^!-~]|[\"#<>\\[\\\\\\]^`{|}]"),
		} {
			if !slices.Contains(forms, next) {
				forms = append(forms, next)
			}
		}
		if !re(g.Requests.InvalidPath).MatchString(form) {
			readings = append(readings, normalPath(form, false), normalPath(normalPath(form, true), g.Requests.KeepSlashes))
		}
	}
	return slices.DeleteFunc(readings, func(reading string) bool { return reading == path })
}

func isForwarding(name string) bool {
	return re(`(?i)^(forwarded$|x[-_]real[-_]ip$|x[-_]forwarded[-_])`).MatchString(name)
}

// entries splits the lines of a header at their commas.
func entries(h http.Header, name string) []string {
	return re(`[^, \t]([^,]*[^, \t])?`).FindAllString(strings.Join(h.Values(name), ","), -1)
}

func address(s string) netip.Addr {
	a, _ := netip.ParseAddr(strings.Trim(s, "[]"))
	if withPort, err := netip.ParseAddrPort(s); err == nil {
		a = withPort.Addr()
	}
	return a.Unmap().WithZone("")
}

func (g *Gateway) trusts(peer string) bool {
	return slices.ContainsFunc(g.Requests.TrustedProxies, func(p netip.Prefix) bool { return p.Contains(address(peer)) })
}

func (g *Gateway) setForwarding(r *Request) {
	hops, host := "", r.Host
	if address(r.Client).IsValid() {
		hops = address(r.Client).String()
	}
	if g.trusts(r.Client) {
		last := func(name string) string {
			return append([]string{""}, entries(r.Header, name)...)[len(entries(r.Header, name))]
		}
		if scheme := lower(last("X-Forwarded-Proto")); usualPorts[scheme] != 0 {
			_, text := splitPort(r.Host)
			port, _ := strconv.Atoi(text)
			r.Scheme, r.proxyPort = scheme, cmp.Or(port, usualPorts[scheme])
		}
		host = cmp.Or(last("X-Forwarded-Host"), host)
		if earlier := strings.Trim(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ", \t"); earlier != "" {
			hops = earlier + ", " + hops
		}
		for _, r.Client = range slices.Backward(entries(r.Header, "X-Forwarded-For")) {
			if !g.trusts(r.Client) {
				break
			}
		}
	}
	for name := range r.Header {
		if isForwarding(name) {
			delete(r.Header, name)
		}
	}
	for name, value := range map[string]string{"For": hops, "Host": host, "Proto": r.Scheme} {
		if value != "" {
			r.Header.Set("X-Forwarded-"+name, value)
		}
	}
}

var usualPorts = map[string]int{"http": 80, "https": 443}

// endToEnd returns the headers to forward. An outcome does not show the forwarding ones.
func endToEnd(sent http.Header) http.Header {
	lists := func(name, token string) bool {
		return slices.ContainsFunc(entries(sent, name), func(entry string) bool { return strings.EqualFold(entry, token) })
	}
	kept := sent.Clone()
	for name := range sent {
		hopByHop := re(`^(Connection|Keep-Alive|Proxy-(Authenticate|Authorization|Connection)|Te|Trailer|Transfer-Encoding|Upgrade)$`)
		if hopByHop.MatchString(name) || isForwarding(name) || lists("Connection", name) {
			delete(kept, name)
		}
	}
	if lists("Te", "trailers") {
		kept.Set("Te", "trailers")
	}
	if to := sent.Get("Upgrade"); to != "" && lists("Connection", "upgrade") && !re(`(?i)(^|,)\s*(h2c|h2|http|tls)\s*(/|,|$)`).MatchString(to) {
		kept.Set("Connection", "Upgrade")
		kept.Set("Upgrade", to)
	}
	return kept
}
