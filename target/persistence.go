package target

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// SessionPersistence asks that a client keep reaching the same endpoint.
// The zero value uses a cookie that lasts until the browser closes.
//
// Gateway API v1.7 replaced SessionName and CookieConfig with Cookie and Header.
// Either spelling works, but not a mix. Tokens do not depend on the spelling.
type SessionPersistence struct {
	// SessionName names the cookie or header, in the spelling of v1.6.
	// The default is unique to the rule.
	SessionName string `json:"sessionName,omitempty"`
	// AbsoluteTimeout, such as "1h30m", ends a session that long after it
	// began. Empty or "0s" sets no limit.
	AbsoluteTimeout string `json:"absoluteTimeout,omitempty"`
	// Type is "Cookie", the default, or "Header".
	Type         string        `json:"type,omitempty"`
	CookieConfig *CookieConfig `json:"cookieConfig,omitempty"`

	Cookie *SessionCookie `json:"cookie,omitempty"` // only if Type is "Cookie"
	Header *SessionHeader `json:"header,omitempty"` // only if Type is "Header"
}

// CookieConfig holds the settings of a cookie in the spelling of v1.6.
type CookieConfig struct {
	// LifetimeType is as in [SessionCookie].
	LifetimeType string `json:"lifetimeType,omitempty"`
}

// A SessionCookie describes the cookie that carries a session.
type SessionCookie struct {
	// Name is the cookie's name. The default is unique to the rule.
	Name string `json:"name,omitempty"`
	// Path is the cookie's Path attribute. The default is "/".
	Path string `json:"path,omitempty"`
	// LifetimeType is "Session", the default, or "Permanent". A permanent
	// cookie outlives the browser and needs an AbsoluteTimeout.
	LifetimeType string `json:"lifetimeType,omitempty"`
}

// A SessionHeader describes the header that carries a session.
type SessionHeader struct {
	// Name is the header's name. It is required, since clients have to know it.
	Name string `json:"name"`
}

// Validate reports the first setting that cannot be carried out.
func (p *SessionPersistence) Validate() error {
	_, err := p.check()
	return err
}

// check validates p and returns its timeout.
func (p *SessionPersistence) check() (timeout time.Duration, err error) {
	if err := cmp.Or(p.checkType(), p.checkCarrier()); err != nil {
		return 0, err
	}
	if p.AbsoluteTimeout != "" {
		if timeout, err = time.ParseDuration(p.AbsoluteTimeout); err != nil || timeout < 0 {
			return 0, fmt.Errorf("absoluteTimeout: %q is not a duration such as 1h30m", p.AbsoluteTimeout)
		}
	}
	switch lifetime, field := p.lifetime(); {
	case lifetime != "Session" && lifetime != "Permanent":
		return 0, fmt.Errorf("%s: %q is neither Session nor Permanent", field, lifetime)
	case lifetime == "Permanent" && p.AbsoluteTimeout == "":
		return 0, errors.New("absoluteTimeout: a Permanent cookie needs one")
	}
	return timeout, nil
}

// checkType checks that the fields which are set belong together.
func (p *SessionPersistence) checkType() error {
	current := p.Cookie != nil || p.Header != nil
	switch {
	case p.Type != "" && p.Type != "Cookie" && p.Type != "Header":
		return fmt.Errorf("type: %q is neither Cookie nor Header", p.Type)
	case p.Cookie != nil && p.Type == "Header":
		return errors.New("cookie: the type is Header, so there is no cookie")
	case p.Header != nil && p.Type != "Header":
		return errors.New("header: it needs the type Header")
	case current && p.SessionName != "":
		return errors.New("sessionName: beside cookie or header, give the name there")
	case current && p.CookieConfig != nil:
		return errors.New("cookieConfig: beside cookie or header, use cookie.lifetimeType")
	}
	return nil
}

// checkCarrier checks the text that goes into a response.
func (p *SessionPersistence) checkCarrier() error {
	// Cookies and headers allow the same characters in a name.
	name, field := p.name()
	if c := (http.Cookie{Name: name}); (name != "" || p.Header != nil) && c.Valid() != nil {
		return fmt.Errorf("%s: %q cannot name a cookie or header", field, name)
	}
	if p.Cookie == nil || p.Cookie.Path == "" {
		return nil
	}
	// A browser ignores a path that does not begin with a slash.
	if c := (http.Cookie{Name: "any", Path: p.Cookie.Path}); c.Path[0] != '/' || c.Valid() != nil {
		return fmt.Errorf("cookie.path: %q must begin with a slash, and hold only printable ASCII without a semicolon", c.Path)
	}
	return nil
}

// name returns the name of the cookie or header, if p gives one, and its field.
func (p *SessionPersistence) name() (name, field string) {
	switch {
	case p.Cookie != nil:
		return p.Cookie.Name, "cookie.name"
	case p.Header != nil:
		return p.Header.Name, "header.name"
	}
	return p.SessionName, "sessionName"
}

// lifetime returns the cookie's lifetime type and its field.
func (p *SessionPersistence) lifetime() (lifetime, field string) {
	switch {
	case p.Cookie != nil:
		lifetime, field = p.Cookie.LifetimeType, "cookie.lifetimeType"
	case p.CookieConfig != nil:
		lifetime, field = p.CookieConfig.LifetimeType, "cookieConfig.lifetimeType"
	}
	return cmp.Or(lifetime, "Session"), field
}

// A SessionScope is session persistence as it applies to one rule.
type SessionScope struct {
	Persistence SessionPersistence
	// Rule is any text that identifies the rule, and is the same on every
	// replica and after every reload. A token is only good for its own Rule.
	Rule string
	// FromPolicy says that Persistence comes from a backend's policy. In the
	// spelling of v1.6, the cookie of a policy has no Path.
	FromPolicy bool
}

// Effective returns the settings in force, with Type and one of Cookie and
// Header set, and every default filled in. So it is the same for both spellings.
// A Path that is still empty means that the cookie has none.
// A nil scope keeps no sessions, and has the zero settings.
func (s *SessionScope) Effective() SessionPersistence {
	if s == nil {
		return SessionPersistence{}
	}
	p := SessionPersistence{Type: cmp.Or(s.Persistence.Type, "Cookie"), AbsoluteTimeout: s.Persistence.AbsoluteTimeout}
	if p.Type == "Header" {
		p.Header = &SessionHeader{Name: s.name()}
	} else {
		p.Cookie = new(s.cookie())
	}
	return p
}

func (s *SessionScope) cookie() SessionCookie {
	c := SessionCookie{Name: s.name()}
	c.LifetimeType, _ = s.Persistence.lifetime()
	switch {
	case s.Persistence.Cookie != nil:
		c.Path = cmp.Or(s.Persistence.Cookie.Path, "/")
	case !s.FromPolicy:
		c.Path = "/"
	}
	return c
}

// name returns the name of the cookie or header.
func (s *SessionScope) name() string {
	if name, _ := s.Persistence.name(); name != "" {
		return name
	}
	sum := sha256.Sum256([]byte(s.Rule))
	return fmt.Sprintf("routekit-session-%x", sum[:6])
}
