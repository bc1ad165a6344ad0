package target

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// SessionPersistence asks that a client keep reaching the same endpoint.
// The zero value uses a cookie that lasts until the browser closes.
type SessionPersistence struct {
	// SessionName names the cookie or header. The default is unique to the rule.
	SessionName string `json:"sessionName,omitempty"`
	// AbsoluteTimeout, such as "1h30m", ends a session that long after it
	// began. Empty or "0s" sets no limit.
	AbsoluteTimeout string `json:"absoluteTimeout,omitempty"`
	// Type is "Cookie", the default, or "Header".
	Type         string        `json:"type,omitempty"`
	CookieConfig *CookieConfig `json:"cookieConfig,omitempty"`
}

// CookieConfig holds the settings that only apply to cookies.
type CookieConfig struct {
	// LifetimeType is "Session", the default, or "Permanent". A permanent
	// cookie outlives the browser and needs an AbsoluteTimeout.
	LifetimeType string `json:"lifetimeType,omitempty"`
}

// Validate reports the first setting that cannot be carried out.
func (p *SessionPersistence) Validate() error {
	_, err := p.check()
	return err
}

// check validates p and returns its timeout.
func (p *SessionPersistence) check() (timeout time.Duration, err error) {
	if p.Type != "" && p.Type != "Cookie" && p.Type != "Header" {
		return 0, fmt.Errorf("type: %q is neither Cookie nor Header", p.Type)
	}
	// Cookies and headers allow the same characters in a name.
	if c := (http.Cookie{Name: p.SessionName}); c.Name != "" && c.Valid() != nil {
		return 0, fmt.Errorf("sessionName: %q cannot name a cookie or header", p.SessionName)
	}
	if p.AbsoluteTimeout != "" {
		if timeout, err = time.ParseDuration(p.AbsoluteTimeout); err != nil || timeout < 0 {
			return 0, fmt.Errorf("absoluteTimeout: %q is not a duration such as 1h30m", p.AbsoluteTimeout)
		}
	}
	switch lifetime := p.lifetime(); {
	case lifetime != "Session" && lifetime != "Permanent":
		return 0, fmt.Errorf("cookieConfig.lifetimeType: %q is neither Session nor Permanent", lifetime)
	case lifetime == "Permanent" && p.AbsoluteTimeout == "":
		return 0, errors.New("absoluteTimeout: a Permanent cookie needs one")
	}
	return timeout, nil
}

func (p *SessionPersistence) lifetime() string {
	if p.CookieConfig == nil || p.CookieConfig.LifetimeType == "" {
		return "Session"
	}
	return p.CookieConfig.LifetimeType
}

// A SessionScope is session persistence as it applies to one rule.
type SessionScope struct {
	Persistence SessionPersistence
	// Rule is any text that identifies the rule, and is the same on every
	// replica and after every reload. A token is only good for its own Rule.
	Rule string
	// FromPolicy says that Persistence comes from a backend's policy, whose
	// cookies have no Path.
	FromPolicy bool
}

// name returns the name of the cookie or header.
func (s *SessionScope) name() string {
	if s.Persistence.SessionName != "" {
		return s.Persistence.SessionName
	}
	sum := sha256.Sum256([]byte(s.Rule))
	return fmt.Sprintf("routekit-session-%x", sum[:6])
}
