package filter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/routekit/routekit/match"
)

// A Rewrite changes the host or path that the backend sees. It keeps the query.
type Rewrite struct {
	Hostname string        `json:"hostname,omitempty"`
	Path     *PathModifier `json:"path,omitempty"`
}

// Validate reports why r cannot be carried out, if it cannot.
func (r *Rewrite) Validate() error {
	_, err := r.Path.parse()
	return cmp.Or(checkHostname(r.Hostname), err)
}

// Apply implements [Filter].
func (r *Rewrite) Apply(_ context.Context, x *Exchange) error {
	edit, err := r.Path.parse()
	if err = cmp.Or(checkHostname(r.Hostname), err); err != nil {
		return err
	}
	path, err := edit.apply(x)
	if err != nil {
		return err
	}
	x.Request.Host, x.Request.Path = cmp.Or(r.Hostname, x.Request.Host), path
	x.Prefix = cmp.Or(edit.path, x.Prefix)
	return nil
}

// The types of a [PathModifier].
const (
	ReplaceFullPath    = "ReplaceFullPath"
	ReplacePrefixMatch = "ReplacePrefixMatch"
)

// A PathModifier replaces a path, or the prefix of it that matched. The
// replacement is escaped where it must be, then normalised like any path.
type PathModifier struct {
	// Type is the name of the field below that is set.
	Type            string  `json:"type"`
	ReplaceFullPath *string `json:"replaceFullPath,omitempty"`
	// ReplacePrefixMatch takes the place of [Exchange.Prefix]. A trailing slash
	// on either is ignored.
	ReplacePrefixMatch *string `json:"replacePrefixMatch,omitempty"`
}

// A pathEdit is a checked PathModifier. The zero value changes nothing.
type pathEdit struct {
	path       string
	prefixOnly bool
}

// parse checks m, which may be nil.
func (m *PathModifier) parse() (pathEdit, error) {
	var text *string
	switch {
	case m == nil:
		return pathEdit{}, nil
	case m.Type == ReplaceFullPath:
		text = m.ReplaceFullPath
	case m.Type == ReplacePrefixMatch:
		text = m.ReplacePrefixMatch
	default:
		return pathEdit{}, fmt.Errorf("path.type: %q is neither %s nor %s", m.Type, ReplaceFullPath, ReplacePrefixMatch)
	}
	if text == nil {
		return pathEdit{}, errors.New("path: the replacement for type " + m.Type + " is missing")
	}
	path, err := cleanPath(*text)
	if err != nil {
		return pathEdit{}, fmt.Errorf("path: %w", err)
	}
	return pathEdit{path, m.Type == ReplacePrefixMatch}, nil
}

// apply returns the new path for x.
func (e pathEdit) apply(x *Exchange) (string, error) {
	if !e.prefixOnly {
		return cmp.Or(e.path, x.Request.Path), nil
	}
	rest, ok := strings.CutPrefix(x.Request.Path, strings.TrimRight(x.Prefix, "/"))
	if !ok || rest != "" && rest[0] != '/' {
		return "", fmt.Errorf("path %q does not have the prefix %q", x.Request.Path, x.Prefix)
	}
	return joinPath(e.path, rest)
}

// cleanPath turns text from a manifest into an absolute path in normal form.
func cleanPath(text string) (string, error) {
	if !strings.HasPrefix(text, "/") {
		text = "/" + text
	}
	return match.Options{}.NormalizePath(escapePath(text))
}

// joinPath puts a clean prefix before the client's part of a path. That part
// cannot climb out of the prefix, nor start the result with "//", which a
// backend's redirect would turn into a host.
func joinPath(prefix, rest string) (string, error) {
	if rest != "" {
		var err error
		if rest, err = (match.Options{KeepSlashes: true}).NormalizePath(rest); err != nil {
			return "", err
		}
	}
	if prefix = strings.TrimSuffix(prefix, "/"); prefix != "" {
		return prefix + rest, nil
	}
	rest = strings.TrimLeft(rest, "/")
	if after, ok := strings.CutPrefix(rest, `\`); ok { // browsers read it as a slash
		rest = "%5C" + after
	}
	return "/" + rest, nil
}
