package target

// SessionPersistence asks that a client keep reaching the same endpoint.
// The zero value uses a cookie that lasts until the browser closes.
type SessionPersistence struct {
	// SessionName names the cookie or header. The default is unique to the rule.
	SessionName string `json:"sessionName,omitempty"`
	// AbsoluteTimeout, such as "1h30m", ends a session that long after it began.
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
