package route

// Between a decision and the wire lie a few steps that are the same for every
// proxy, and easy to get wrong. They are here, in terms that need no net/http
// request, so that a proxy built on another HTTP library copies none of them.

import (
	"errors"
	"iter"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/routekit/routekit/filter"
	"github.com/routekit/routekit/match"
	"github.com/routekit/routekit/route/internal/wire"
	"github.com/routekit/routekit/target"
)

// Screen returns the answer to a request that a server may let through but no
// backend should be sent, or else nil. Call it before [Gateway.Decide]. CONNECT
// gets 501, and a malformed method, host or Upgrade header gets 400.
func Screen(req *match.Request) *filter.Answer {
	var malformed string
	switch upgrade, _ := req.HeaderValue("Upgrade"); {
	case req.Method == http.MethodConnect:
		return &filter.Answer{Status: http.StatusNotImplemented, Err: errors.New("CONNECT is not supported")}
	case !httpguts.ValidHeaderFieldName(req.Method): // both are tokens
		malformed = "method"
	case !httpguts.ValidHostHeader(req.Host):
		malformed = "host"
	case strings.ContainsFunc(upgrade, func(c rune) bool { return c < ' ' || c > '~' }):
		malformed = "Upgrade header"
	default:
		return nil
	}
	return &filter.Answer{Status: http.StatusBadRequest, Err: errors.New("malformed " + malformed)}
}

// Target returns the path and query to forward, as a request line spells them.
func (d *Decision) Target() string {
	if d.Request.Query == "" {
		return wire.Path(d.Request.Path)
	}
	return wire.Path(d.Request.Path) + "?" + wire.Query(d.Request.Query)
}

// RelayedHeaders yields the header lines that a proxy sends on, for a request or
// a response that it received with h. It leaves out the hop-by-hop headers and
// those that Connection names, and then makes the edits, so that a sender cannot
// undo a filter. For a request, h is its Header after [SetForwarding].
//
// It never yields Host, Content-Length or Transfer-Encoding, which the proxy
// writes itself. A proxy that carries upgrades or trailers adds their headers.
func RelayedHeaders(h match.Header, edits filter.Edits) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		if h != nil && !relayReceived(h, edits, yield) {
			return
		}
		for i, e := range edits {
			if e.Op != filter.Remove && !isProxysOwn(e.Name) && !replaces(edits[i+1:], e.Name) && !yield(e.Name, e.Value) {
				return
			}
		}
	}
}

// relayReceived yields the lines of h that are passed on, and reports whether
// yield wants more.
func relayReceived(h match.Header, edits filter.Edits, yield func(string, string) bool) bool {
	var named map[string]bool // a map, since a hostile list can be as long as the header
	for i := 0; ; i++ {
		line, ok := h.Line("Connection", i)
		if !ok {
			break
		}
		for name := range strings.SplitSeq(line, ",") {
			// The first two are usual, and the forwarding headers are ours by now.
			if name = strings.Trim(name, " \t"); strings.EqualFold(name, "keep-alive") || strings.EqualFold(name, "close") || IsForwardingHeader(name) {
				continue
			}
			if named == nil {
				named = map[string]bool{}
			}
			named[http.CanonicalHeaderKey(name)] = true
		}
	}
	for name, value := range h.All() {
		name = http.CanonicalHeaderKey(name)
		dropped := named[name] || slices.Contains(hopByHop, name) || isProxysOwn(name) || replaces(edits, name)
		if !dropped && !yield(name, value) {
			return false
		}
	}
	return true
}

func isProxysOwn(name string) bool {
	return name == "Host" || name == "Content-Length" || name == "Transfer-Encoding"
}

// replaces reports whether edits drop the lines that a header has before them.
func replaces(edits filter.Edits, name string) bool {
	return slices.ContainsFunc(edits, func(e filter.Edit) bool { return e.Op != filter.Add && e.Name == name })
}

// connectionSchemes are the authentication schemes that sign in a connection.
var connectionSchemes = []string{"NTLM", "Negotiate", "Nego2", "Kerberos"}

// SignsInConnection reports whether the value of an Authorization header signs in
// a connection and not one request, as NTLM and Negotiate do. A backend's
// connection that has carried such a value must never serve another client.
func SignsInConnection(authorization string) bool {
	for credentials := range strings.SplitSeq(authorization, ",") {
		credentials = strings.TrimSpace(credentials)
		for _, scheme := range connectionSchemes {
			if len(credentials) >= len(scheme) && strings.EqualFold(credentials[:len(scheme)], scheme) {
				return true
			}
		}
	}
	return false
}

// KeepSession adds to d.ResponseEdits the line that ties the client to endpoint,
// the one that responded to req. It adds none if the backend keeps no sessions,
// or the client's token is still good for that endpoint.
func (s *State) KeepSession(d *Decision, req *match.Request, endpoint string) error {
	session := d.Session
	switch {
	case d.SessionScope == nil:
		return nil
	case session.Address != endpoint: // there was none, or a retry moved it
		session = target.Session{Backend: d.Backend.Ref(), Address: endpoint}
	case !session.Renew:
		return nil
	}
	name, value, err := s.Sessions.Issue(d.SessionScope, req, session)
	if err != nil {
		return err
	}
	edit := filter.Edit{Op: filter.Set, Name: http.CanonicalHeaderKey(name), Value: value}
	if name == "Set-Cookie" {
		edit.Op = filter.Add
	}
	d.ResponseEdits = append(slices.Clip(d.ResponseEdits), edit)
	return nil
}
