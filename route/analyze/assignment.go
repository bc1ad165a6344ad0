package analyze

// The search does not work on requests, but on assignments of values to attributes,
// such as path = "/cart" and header X-Tier = "gold". Whatever is not assigned is
// absent. This file edits assignments, and turns them into requests and connections.

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/routekit/routekit/match"
)

// An assignment is a request or a connection without its host. It lists the
// attributes that are present. It is never changed in place.
type assignment []attributeValue

type attributeValue struct {
	attribute
	value string
}

func (p assignment) get(a attribute) (string, bool) {
	for _, s := range p {
		if s.attribute == a {
			return s.value, true
		}
	}
	return "", false
}

func (p assignment) without(a attribute) assignment {
	return slices.DeleteFunc(append(make(assignment, 0, len(p)+1), p...), func(s attributeValue) bool { return s.attribute == a })
}

func (p assignment) with(a attribute, value string) assignment {
	return append(p.without(a), attributeValue{a, value})
}

func (p assignment) request(host string) match.Request {
	req := match.Request{Host: host}
	var query, cookies []string
	headers := match.HTTPHeader{}
	for _, s := range p {
		switch s.part {
		case inPath:
			req.Path = s.value
		case inMethod:
			req.Method = s.value
		case inScheme:
			req.Scheme = s.value
		case inSource:
			req.RemoteAddr = s.value
		case inQuery:
			query = append(query, url.QueryEscape(s.name)+"="+url.QueryEscape(s.value))
		case inCookie:
			cookies = append(cookies, s.name+"="+s.value)
		case inHeader:
			if s.attribute == hostHeader {
				req.Host = s.value
			} else {
				headers[s.name] = []string{s.value}
			}
		}
	}
	if cookies != nil {
		headers["Cookie"] = []string{strings.Join(slices.Concat(headers["Cookie"], cookies), "; ")}
	}
	if req.Scheme == "https" {
		req.SNI = match.NormalizeHost(req.Host)
	}
	req.Query, req.Header = strings.Join(query, "&"), headers
	return req
}

func (p assignment) conn(protocol, host string) match.Conn {
	conn := match.Conn{Protocol: protocol, SNI: host}
	if v, ok := p.get(source); ok {
		conn.Source, _ = netip.ParseAddr(v)
	}
	if v, ok := p.get(destination); ok {
		conn.Destination, _ = netip.ParseAddr(v)
	}
	return conn
}
