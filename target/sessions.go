package target

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/routekit/routekit/match"
)

const (
	minKeySize = 16

	// Rules that share a name share a cookie but not a session, so a
	// value holds several tokens, joined by dots. These limits bound the work
	// that a client can ask for, and keep a cookie under a browser's 4 KiB.
	maxTokens    = 8
	maxValueSize = 3500
)

// A Session ties a client to an endpoint.
type Session struct {
	Backend BackendRef
	Address string // the endpoint, as "host:port"
	// Started is when the session began. To [Sessions.Issue], zero means now.
	Started time.Time
	// Renew is set by [Sessions.Lookup] when the token was sealed with an older
	// key. Issue the session again, so that it survives that key's removal.
	Renew bool
}

// Sessions turns sessions into tokens and back. It stores only keys: the
// client holds the session, encrypted and authenticated, and can neither read
// nor choose its endpoint.
//
// The zero value makes up a key, so its sessions end with the process.
// The methods are safe for concurrent use.
type Sessions struct {
	// Now is the clock. Nil means [time.Now].
	Now func() time.Time

	keys atomic.Pointer[[][]byte]
}

// SetKeys replaces the keys, each at least 16 random bytes. The first seals new
// tokens, and all of them open tokens. Replicas with the same keys share
// sessions. To rotate, give every replica (old, new), then (new, old), and
// later (new) alone.
func (s *Sessions) SetKeys(keys ...[]byte) error {
	if len(keys) == 0 {
		return errors.New("no session key")
	}
	own := make([][]byte, len(keys))
	for i, key := range keys {
		if len(key) < minKeySize {
			return fmt.Errorf("session key %d has %d bytes, and needs at least %d", i, len(key), minKeySize)
		}
		own[i] = bytes.Clone(key)
	}
	s.keys.Store(&own)
	return nil
}

// Lookup returns the live session that r carries for scope. The caller must
// still check that the rule has that backend, and see [Endpoints.Serves].
func (s *Sessions) Lookup(scope *SessionScope, r *match.Request) (Session, bool) {
	if scope == nil {
		return Session{}, false
	}
	timeout, err := scope.Persistence.check()
	if err != nil {
		return Session{}, false
	}
	// After the cookie's path has changed, a browser holds one cookie for each
	// path. Only the current one is ever replaced, so the newest session counts.
	var newest Session
	found := false
	for _, token := range scope.tokens(r) {
		session, ok := s.open(scope.Rule, token)
		live := ok && (timeout == 0 || s.now().Sub(session.Started) < timeout)
		if live && (!found || session.supersedes(newest)) {
			newest, found = session, true
		}
	}
	return newest, found
}

func (s Session) supersedes(other Session) bool {
	return s.Started.After(other.Started) || s.Started.Equal(other.Started) && other.Renew
}

// Issue returns the header line to add to the response to r, which hands
// session to the client. It fails only if the scope is nil, or its Persistence is invalid.
//
// A cookie is HttpOnly and SameSite=Strict, and Secure if r came over HTTPS.
func (s *Sessions) Issue(scope *SessionScope, r *match.Request, session Session) (name, value string, err error) {
	if scope == nil {
		return "", "", errors.New("there is no session scope; issue a session only for a backend that keeps them")
	}
	timeout, err := scope.Persistence.check()
	if err != nil {
		return "", "", err
	}
	now := s.now()
	if session.Started.IsZero() {
		session.Started = now
	}
	value = sealToken(s.loadKeys()[0], scope.Rule, session)
	for _, token := range scope.tokens(r) {
		if _, replaced := s.open(scope.Rule, token); !replaced {
			value = appendToken(value, token)
		}
	}
	if scope.Persistence.Type == "Header" {
		return http.CanonicalHeaderKey(scope.name()), value, nil
	}

	cookie := scope.cookie()
	c := http.Cookie{
		Name: cookie.Name, Value: value, Path: cookie.Path,
		HttpOnly: true, Secure: r.Scheme == "https", SameSite: http.SameSiteStrictMode,
	}
	if timeout > 0 && cookie.LifetimeType == "Permanent" {
		left := timeout - now.Sub(session.Started)
		c.MaxAge = max(int((left+time.Second-1)/time.Second), 1)
	}
	return "Set-Cookie", c.String(), nil
}

func appendToken(value string, token []byte) string {
	text := tokenEncoding.EncodeToString(token)
	if strings.Count(value, ".")+1 == maxTokens || len(value)+1+len(text) > maxValueSize {
		return value
	}
	return value + "." + text
}

func (s *Sessions) open(rule string, token []byte) (Session, bool) {
	for i, key := range s.loadKeys() {
		if session, ok := openToken(key, rule, token); ok {
			session.Renew = i > 0
			return session, true
		}
	}
	return Session{}, false
}

func (s *Sessions) loadKeys() [][]byte {
	if s.keys.Load() == nil {
		key := make([]byte, 32)
		rand.Read(key)
		s.keys.CompareAndSwap(nil, &[][]byte{key})
	}
	return *s.keys.Load()
}

func (s *Sessions) now() time.Time {
	if s.Now == nil {
		return time.Now()
	}
	return s.Now()
}

// tokens returns what looks like a token under the scope's name in r.
func (s *SessionScope) tokens(r *match.Request) [][]byte {
	var tokens [][]byte
	for _, value := range s.values(r) {
		if len(value) > maxValueSize {
			continue
		}
		for text := range strings.SplitSeq(value, ".") {
			if token, ok := decodeToken(text); ok && len(tokens) < maxTokens {
				tokens = append(tokens, token)
			}
		}
	}
	return tokens
}

// values returns every value under the scope's name in r. A browser sends one
// cookie for each Path, and a backend may use the same name.
func (s *SessionScope) values(r *match.Request) []string {
	if r.Header == nil {
		return nil
	}
	name := s.name()
	header := "Cookie"
	if s.Persistence.Type == "Header" {
		header = http.CanonicalHeaderKey(name)
	}
	var values []string
	for i := 0; ; i++ {
		line, ok := r.Header.Line(header, i)
		if !ok {
			return values
		}
		if s.Persistence.Type == "Header" {
			values = append(values, line)
			continue
		}
		for pair := range strings.SplitSeq(line, ";") {
			if k, v, _ := strings.Cut(strings.TrimSpace(pair), "="); k == name {
				values = append(values, strings.Trim(v, `"`))
			}
		}
	}
}
